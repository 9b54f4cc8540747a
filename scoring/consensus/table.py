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
# Whether each outcome is a mark of the span, a mark with another edge, or silence.
_SOURCE = np.array([2, 0, 1, 1, 0, 2, 1])
# Looks and ballots are as wide as each other, with the span first and the weight fifth.
_ROW, _WEIGHT = 8, 4

UNSURE = 0.6
# No marks at all, where others found several things, may mean that the player did not read the text.
BLANK = 0.6
# A type that came with a hint was not the player's own idea.
HINTED_TYPE = 0.6
# A mark with another edge may be about another thing: "York" and "New York Times".
EDGE_TYPE = 0.5
# "None of these" on options that all have an entity is mostly about the entities.
LINKED_REJECTION = 0.3


class Table:
    """`players` and `types` number what the model knows. Other players share the last row of its rates; other types
    get columns of their own in each case, from `len(types)` on."""

    def __init__(
        self, cases: Sequence[Case], players: Mapping[str, int], types: Mapping[str, int], with_reference: bool = True
    ) -> None:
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
            self._add(number, case, list(case.reference or ()) if with_reference else [])
        self.claims.close()

        self.size = len(self.spans)
        self.case: Ints = np.repeat(np.arange(len(cases)), np.diff(self.bounds))
        self.starts, self.ends = np.array(self.spans, dtype=np.int64).reshape(-1, 2).T
        self.lattice = Lattice(self.starts + (self.case << 32), self.ends + (self.case << 32))
        self.lengths = np.array([len(case.text) for case in cases], dtype=np.float64)
        widths = np.array([max(len(known), 1) for known in self.type_columns], dtype=np.int64)
        self.width = int(widths.max(initial=max(len(types), 1)))
        self.possible = np.arange(self.width) < widths[self.case][:, None]
        self.looks = Looks(columns(self._looks, _ROW))
        self.ballots = Ballots(columns(self._ballots, _ROW))
        self.readers = Readers(columns(self._readers, 3))
        del self._looks, self._ballots, self._readers

    def truth(self) -> Floats:
        """By candidate and type, 1 where the reference has that mention."""
        truth = np.zeros((self.size, self.width))
        for case, types, first, last in zip(self.cases, self.type_columns, self.bounds, self.bounds[1:], strict=False):
            if case.reference:
                right = {(mention.start, mention.end): mention.type for mention in case.reference}
                for row, span in enumerate(self.spans[first:last], first):
                    if span in right and right[span] in types:
                        truth[row, types[right[span]]] = 1
        return truth

    def _add(self, number: int, case: Case, mentions: list[Mention]) -> None:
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
        readers = Counter(a.voice or a.player for a in case.answers if not (a.vote or a.partial)) if shared else None
        written: list[tuple[str, list[float], range]] = []
        for answer, voice in zip(case.answers, voices, strict=True):
            player = self._players.get(answer.player, len(self._players))
            rows = self._ballots if answer.vote else self._looks
            before = len(rows)
            if answer.vote:
                self._add_ballots(answer.vote, player, spans, first, types)
            else:
                if spans:
                    self._add_looks(answer, player, spans, first, types)
                if not answer.partial:
                    self._readers += (number, player, 1 / readers[voice] if readers else 1)
            if shared:
                written.append((voice, rows, range(before, len(rows), _ROW)))
        if shared:
            _share_voices(written)
        if any(map(linked, mentions)):
            self.claims.add(case, voices, spans, first)

    def _add_looks(self, answer: Answer, player: int, spans: list[Span], first: int, types: Mapping[str, int]) -> None:
        marks, taboo, rows, complete = _distinct(answer.mentions), answer.taboo, self._looks, not answer.partial
        hinted = {(hint.start, hint.end): hint.type for hint in answer.hints} if answer.hints else None
        heed = 1 if marks or taboo or spans[-1][0] < spans[0][1] else BLANK
        for index, span in enumerate(spans, first):
            start, end = span
            silent = True
            for mark in marks:
                if mark.start < end and start < mark.end:
                    silent = False
                    hint = hinted.get((mark.start, mark.end)) if hinted else None
                    if mark.start == start and mark.end == end:
                        outcome, typed, share = (EXACT if hint is None else ACCEPTED), 1.0, 1.0
                    elif hinted and span in hinted:
                        outcome, typed, share = IGNORED, 0.0, 1.0
                    else:
                        share = (min(end, mark.end) - max(start, mark.start)) / (mark.end - mark.start)
                        outcome = MISLED if hint is not None else SHORTER if share == 1 else LONGER
                        typed = EDGE_TYPE * share
                    if hint == mark.type:
                        typed *= HINTED_TYPE
                    weight = UNSURE if mark.sure is False else 1
                    rows += (index, player, outcome, types[mark.type], weight, typed, share, complete)
            if silent and complete and not (taboo and any(t.start < end and start < t.end for t in taboo)):
                rows += (index, player, IGNORED if hinted and span in hinted else MISSED, 0, heed, 0, 1, 1)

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
            self._ballots += (index, player, column, plain, 1, stance, self._votes, 0)
        self._votes += 1


def _share_voices(written: list[tuple[str, list[float], range]]) -> None:
    """Takes each answer's voice and the positions of its rows."""
    echoes = Counter((voice, span) for voice, rows, places in written for span in {rows[at] for at in places})
    for voice, rows, places in written:
        for at in places:
            rows[at + _WEIGHT] /= echoes[voice, rows[at]]


def _distinct(marks: list[Mention]) -> list[Mention]:
    return marks if len(marks) < 2 else list({(mark.start, mark.end): mark for mark in marks}.values())


class Looks:
    def __init__(self, rows: Floats) -> None:
        self.span, self.player, self.outcome, self.said = rows[:4].astype(np.int64, order="C")
        # `typed` is how far the mark's type bears on this span, and `share` how much of the mark lies in it.
        # `complete` is 0 where the answer was cut short.
        self.weight, self.typed, self.share, self.complete = rows[4:].copy()
        self.source = _SOURCE[self.outcome]
        self.exact, self.silent = self.source == 0, self.source == 2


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
