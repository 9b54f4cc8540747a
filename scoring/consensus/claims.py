"""Answers laid out as rows of evidence about links. A *claim* is what one answer said of one entity for one span."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from corpus.records import Mention
from scoring.consensus.arrays import columns
from scoring.consensus.entities import group, linked
from scoring.spelling import same_entity
from scoring.verdicts import Case

# A mark's link was the player's own, a hint's, or a copy of the words. A vote picked it, picked a rival, or neither.
GIVEN, HINTED, COPIED, PICKED, PASSED, REJECTED = range(6)
KINDS = 6

UNSURE = 0.7
OTHER_EDGE = 0.9
# Lazy players all copy, so further copies tell nothing new.
MOST_COPIES = 2.5
# Waving a name through is easy, so a voter who says that it is not the full one counts for more.
_OBJECTION = 2


class Referent(Struct, gc=False):
    """An entity put forward for one span."""

    # Each wording of it, with the support that it had.
    given: list[tuple[Mention, float]]
    supporters: list[int]
    named: bool
    opposed: bool = False


class Claims:
    def __init__(self, players: Mapping[str, int]) -> None:
        self.referents: list[Referent] = []
        # For each span that has any, the positions of its referents.
        self.of_span: dict[int, range] = {}
        self._players = players
        self._rows: list[float] = []
        self._referents: list[float] = []
        self._count = 0

    def add(self, case: Case, voices: list[str], spans: list[tuple[int, int]], first: int) -> None:
        said: list[tuple[int, Mention, int]] = []
        for index, answer in enumerate(case.answers):
            if vote := answer.vote:
                picked = vote.options[vote.choice] if vote.choice is not None else None
                rest = PASSED if picked and linked(picked) else REJECTED
                said += [
                    (index, option, PICKED if number == vote.choice else rest)
                    for number, option in enumerate(vote.options)
                    if linked(option)
                ]
            else:
                for mark in answer.mentions:
                    if linked(mark):
                        said.append((index, mark, _kind(mark, answer.hints)))
        places = {(mention.start, mention.end) for _, mention, _ in said}
        for span, (start, end) in enumerate(spans, first):
            if close := {place for place in places if place[0] < end and _near(*place, start, end)}:
                near = [claim for claim in said if (claim[1].start, claim[1].end) in close]
                self._add_span(case, voices, span, start, end, _without_namesakes(near))
        self._count += len(case.answers)

    def _add_span(
        self, case: Case, voices: list[str], span: int, start: int, end: int, near: list[tuple[int, Mention, int]]
    ) -> None:
        numbers = group([mention for _, mention, _ in near])
        referents = [Referent([], [], False) for _ in range(max(numbers) + 1)]
        offers = [(index, number) for (index, _, kind), number in zip(near, numbers, strict=True) if kind >= PICKED]
        # Options that differ only in span or type put one entity to the voter twice. It counts once, at its best.
        claims: dict[tuple[int, int], tuple[int, float, bool]] = {}
        for (index, mention, kind), number in zip(near, numbers, strict=True):
            exact = mention.start == start and mention.end == end
            weight = (1 if exact else OTHER_EDGE) * (UNSURE if mention.sure is False and kind < PICKED else 1)
            referent = referents[number]
            # A vote speaks to the spelling only where it had two to choose from.
            contest = kind == PICKED and offers.count((index, number)) > 1
            referent.given.append((mention, weight * (contest or _spelling_weight(mention, kind, case.text))))
            if kind <= PICKED and index not in referent.supporters[-1:]:
                referent.supporters.append(index)
                referent.named |= kind < COPIED
            if (index, number) not in claims or kind < claims[index, number][0]:
                claims[index, number] = kind, weight, exact

        # A name that nobody typed out or found in the KB is the full one only if voters clearly say so.
        leads = [0] * len(referents)
        copiers: list[set[str]] = [set() for _ in referents]
        for (index, number), (kind, _, _) in claims.items():
            if kind == COPIED:
                copiers[number].add(voices[index])
            elif kind >= PICKED:
                leads[number] += (kind == PICKED) - _OBJECTION * (kind == REJECTED)
                referents[number].opposed |= kind > PICKED
        for referent, lead in zip(referents, leads, strict=True):
            referent.named |= lead > 0

        speakers = {index for index, _ in claims}
        shared = len({voices[index] for index in speakers}) < len(speakers)
        echoes = Counter(voices[index] for index in speakers) if shared else None
        fuller = any(referent.named for referent in referents)
        first = len(self.referents)
        for (index, number), (kind, weight, exact) in claims.items():
            if echoes:
                weight /= echoes[voices[index]]
            if kind == COPIED:
                weight *= 0 if fuller and not referents[number].named else min(1, MOST_COPIES / len(copiers[number]))
            player = self._players.get(case.answers[index].player, len(self._players))
            self._rows += (first + number, player, kind, self._count + index, exact, weight)

        truth = next((m for m in case.reference or () if m.start == start and m.end == end and linked(m)), None)
        for referent in referents:
            right = -1 if truth is None else any(same_entity(truth, mention) for mention, _ in referent.given)
            self._referents += (span, right)
        self.referents += referents
        self.of_span[span] = range(first, len(self.referents))

    def close(self) -> None:
        rows = columns(self._rows, 6)
        self.referent, self.player, self.kind, self.answer, self.exact = rows[:5].astype(np.int64, order="C")
        self.weight = rows[5].copy()
        # For each referent: its span, and 1 or 0 where the reference has a link there, else -1.
        self.span, self.truth = columns(self._referents, 2).astype(np.int64, order="C")
        del self._rows, self._referents


def _without_namesakes(near: list[tuple[int, Mention, int]]) -> list[tuple[int, Mention, int]]:
    """A KB entity that voters turned down for a new one of the same name must not swallow it."""
    picked_new = {index: mention for index, mention, kind in near if kind == PICKED and not mention.entity_id}
    if not picked_new:
        return near
    refuted: Counter[str | None] = Counter(
        mention.entity_id
        for index, mention, _ in near
        if mention.entity_id and index in picked_new and same_entity(mention, picked_new[index])
    )
    if not refuted:
        return near
    refuted -= Counter(mention.entity_id for _, mention, kind in near if kind <= PICKED)
    return [claim for claim in near if claim[1].entity_id not in refuted]


def _spelling_weight(mention: Mention, kind: int, text: str) -> float:
    """A copy that mends the accents, capitals or spaces of the words was typed with care."""
    if kind == COPIED:
        return 0.1 if mention.entity == text[mention.start : mention.end] else 0.75
    return kind < COPIED


def _kind(mark: Mention, hints: list[Mention]) -> int:
    if mark.copied and not mark.entity_id:
        return COPIED
    return HINTED if hints and any(hint.overlaps(mark) and same_entity(hint, mark) for hint in hints) else GIVEN


def _near(first: int, last: int, start: int, end: int) -> bool:
    """Whether they share enough to be one mention: "the Hoosiers" and "Hoosiers", but not "York" in a long title."""
    return 5 * (min(last, end) - max(first, start)) >= 2 * (max(last, end) - min(first, start))
