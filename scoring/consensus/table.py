"""Answers laid out as rows of evidence about candidates: the spans that anyone marked, was hinted or was offered.

A *look* is what one Mark answer did about one candidate, and a *ballot* is what one vote said of one. The rows of one
voice about one candidate share a weight of one.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from corpus.records import Answer, Mention, Vote
from scoring.consensus.arrays import Floats, Ints, columns
from scoring.consensus.claims import Claims
from scoring.consensus.entities import linked
from scoring.consensus.lattice import Lattice
from scoring.verdicts import Case

Span = tuple[int, int]

# What a look found: no mark, the very span, a mark within it, or one that reaches beyond it; a hint of this span that
# was accepted or was not; or an accepted hint of a rival span.
MISSED, EXACT, SHORTER, LONGER, ACCEPTED, IGNORED, MISLED = range(7)
OUTCOMES = 7

UNSURE = 0.6
# A type that came with a hint was not the player's own idea.
HINTED_TYPE = 0.6
# A mark with another edge may be about another thing: "York" and "New York Times".
EDGE_TYPE = 0.5
# "None of these" on options that all have an entity is mostly about the entities.
LINKED_REJECTION = 0.3


class Table:
    """`players` and `types` number what the model knows. Other players share the last row of its rates; other types
    get columns of their own in each case, from `len(types)` on."""

    def __init__(self, cases: Sequence[Case], players: Mapping[str, int], types: Mapping[str, int]) -> None:
        self.cases = cases
        self.spans: list[Span] = []
        self.bounds = [0]
        self.type_columns: list[Mapping[str, int]] = []
        self.claims = Claims(players)
        self._players, self._types = players, types
        self._looks: list[float] = []
        self._ballots: list[float] = []
        self._readers: list[float] = []
        self._votes = 0
        for number, case in enumerate(cases):
            self._add(number, case)
        self.claims.close()

        self.size = len(self.spans)
        self.case: Ints = np.repeat(np.arange(len(cases)), np.diff(self.bounds))
        self.starts, self.ends = np.array(self.spans, dtype=np.int64).reshape(-1, 2).T
        self.lattice = Lattice(self.starts + (self.case << 32), self.ends + (self.case << 32))
        self.lengths = np.array([len(case.text) for case in cases], dtype=np.float64)
        # With few types known, a mention may yet be of one that nobody has used.
        widths = np.array([max(len(known), 1) for known in self.type_columns], dtype=np.int64)
        self.width = int(widths.max(initial=max(len(types), 1)))
        self.possible = np.arange(self.width) < widths[self.case][:, None]
        self.looks = Looks(columns(self._looks, 7))
        self.ballots = Ballots(columns(self._ballots, 7))
        self.readers = Readers(columns(self._readers, 3))
        del self._looks, self._ballots, self._readers

    def _add(self, number: int, case: Case) -> None:
        mentions = list(case.reference or ())
        for answer in case.answers:
            mentions += answer.vote.options if answer.vote else answer.mentions + answer.hints
        types = self._types
        if unknown := {mention.type for mention in mentions}.difference(types):
            types = {name: column for column, name in enumerate([*types, *sorted(unknown)])}
        spans = sorted({(mention.start, mention.end) for mention in mentions if mention.start < mention.end})
        first = len(self.spans)
        self.spans += spans
        self.bounds.append(len(self.spans))
        self.type_columns.append(types)

        voices = [answer.voice or answer.player for answer in case.answers]
        shared = len(set(voices)) < len(voices)
        marks_from, ballots_from = len(self._looks), len(self._ballots)
        heard: list[tuple[float, str]] = []
        voted: list[tuple[float, str]] = []
        whole = [not (answer.vote or answer.partial) for answer in case.answers]
        for answer, voice, complete in zip(case.answers, voices, whole, strict=True):
            player = self._players.get(answer.player, len(self._players))
            if answer.vote:
                self._add_ballots(answer.vote, player, spans, first, types)
            else:
                self._add_looks(answer, player, spans, first, types)
            if complete:
                echoes = sum(w and v == voice for v, w in zip(voices, whole, strict=True)) if shared else 1
                self._readers += (number, player, 1 / echoes)
            if shared:
                heard += [(span, voice) for span in self._looks[marks_from + 7 * len(heard) :: 7]]
                voted += [(span, voice) for span in self._ballots[ballots_from + 7 * len(voted) :: 7]]
        if shared:
            self._share(heard, voted, marks_from, ballots_from)
        if any(map(linked, mentions)):
            self.claims.add(case, voices, spans, first)

    def _share(
        self, heard: list[tuple[float, str]], voted: list[tuple[float, str]], marks_from: int, ballots_from: int
    ) -> None:
        echoes = Counter(heard)
        # One vote may give several ballots on a span, one for each type.
        votes = self._ballots[ballots_from + 6 :: 7]
        echoes.update(pair for pair, _ in set(zip(voted, votes, strict=True)))
        for rows, start, pairs in ((self._looks, marks_from, heard), (self._ballots, ballots_from, voted)):
            for row, pair in enumerate(pairs):
                rows[start + 7 * row + 4] /= echoes[pair]

    def _add_looks(self, answer: Answer, player: int, spans: list[Span], first: int, types: Mapping[str, int]) -> None:
        marks, rows, complete = answer.mentions, self._looks, not answer.partial
        hinted = {(hint.start, hint.end): hint.type for hint in answer.hints} if answer.hints else None
        for index, span in enumerate(spans, first):
            start, end = span
            found: Mention | None = None
            for mark in marks:
                if mark.start < end and start < mark.end:
                    found = mark
                    if mark.start == start and mark.end == end:
                        break
            if found is None:
                if complete and not (answer.taboo and any(t.start < end and start < t.end for t in answer.taboo)):
                    rows += (index, player, IGNORED if hinted and span in hinted else MISSED, 0, 1, 0, 1)
                continue
            hint = hinted.get((found.start, found.end)) if hinted else None
            if found.start == start and found.end == end:
                outcome, typed = (EXACT if hint is None else ACCEPTED), 1.0
            else:
                inside = start <= found.start and found.end <= end
                outcome, typed = (MISLED if hint is not None else SHORTER if inside else LONGER), EDGE_TYPE
            if hint == found.type:
                typed *= HINTED_TYPE
            rows += (index, player, outcome, types[found.type], UNSURE if found.sure is False else 1, typed, complete)

    def _add_ballots(self, vote: Vote, player: int, spans: list[Span], first: int, types: Mapping[str, int]) -> None:
        readings: dict[tuple[int, int], float] = {}
        for number, option in enumerate(vote.options):
            if option.start < option.end:
                reading = first + spans.index((option.start, option.end)), types[option.type]
                if vote.choice is None:
                    readings[reading] = min(readings.get(reading, 0), -LINKED_REJECTION if linked(option) else -1)
                else:
                    readings[reading] = max(readings.get(reading, 0), number == vote.choice)
        plain = not any(map(linked, vote.options))
        for (index, column), stance in readings.items():
            self._ballots += (index, player, column, plain, 1, stance, self._votes)
        self._votes += 1


class Looks:
    def __init__(self, rows: Floats) -> None:
        self.span, self.player, self.outcome, self.said = rows[:4].astype(np.int64, order="C")
        # `typed` is how far the mark's type bears on this span; `complete` is 0 where the answer was cut short.
        self.weight, self.typed, self.complete = rows[4:].copy()


class Ballots:
    def __init__(self, rows: Floats) -> None:
        # `plain` votes had no entity on offer.
        self.span, self.player, self.said, self.plain = rows[:4].astype(np.int64, order="C")
        # `stance` is 1 for the reading picked, 0 for one passed over, and negative where all were rejected.
        self.weight, self.stance = rows[4:6].copy()
        self.vote = rows[6].astype(np.int64)


class Readers:
    """The answers that cover a whole text."""

    def __init__(self, rows: Floats) -> None:
        self.case, self.player = rows[:2].astype(np.int64, order="C")
        self.weight = rows[2].copy()
