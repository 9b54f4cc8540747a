"""What agreement pays. Speed earns nothing, since paying for it breeds careless answers."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from corpus.records import Answer, Mention
from scoring.spelling import same_entity

Reason = Literal["span", "type", "link", "no-names", "choice", "combo", "decoy"]

POINTS: dict[Reason, int] = {"span": 10, "type": 5, "link": 15, "no-names": 15, "choice": 20, "combo": 5, "decoy": -20}
UNAIDED = 2
LONGEST_COMBO = 4
# So that marking everything in a long post is no way to get rich.
ROUND_CAP = 200


class Award(Struct, omit_defaults=True, gc=False):
    """What one agreement paid, and why."""

    reason: Reason
    points: int
    # Index into my marks, for a span, type, link or decoy.
    mark: int | None = None
    # The machine had not suggested it, so it paid more.
    unaided: bool = False


def total(awards: Sequence[Award]) -> int:
    return min(sum(award.points for award in awards), ROUND_CAP)


def award(mine: Answer, others: Sequence[Answer]) -> list[Award]:
    """What my answer earns by agreeing with any of the others."""
    if mine.vote or mine.same is not None:
        agreed = any(_chose_alike(mine, other) for other in others)
        return [Award("choice", POINTS["choice"])] if agreed else []
    if not mine.mentions:
        agreed = not mine.partial and any(_finds_no_names(other, mine.taboo) for other in others)
        return [Award("no-names", POINTS["no-names"])] if agreed else []
    theirs = [mention for other in others for mention in other.mentions]
    awards = []
    for index, mark in enumerate(mine.mentions):
        if any(map(mark.overlaps, mine.challenged)):
            continue
        hinted = _agreements(mark, mine.hints)
        for reason in _agreements(mark, theirs):
            unaided = reason not in hinted
            awards.append(Award(reason, POINTS[reason] * (UNAIDED if unaided else 1), index, unaided))
    return awards


def combo_award(in_a_row: int) -> list[Award]:
    return [Award("combo", POINTS["combo"] * min(in_a_row - 1, LONGEST_COMBO))] if in_a_row > 1 else []


def decoy_awards(mine: Answer, others: Sequence[Mention] = ()) -> list[Award]:
    """What accepting decoys costs. A decoy may be right by accident, so one that the others also have is forgiven."""
    return [
        Award("decoy", POINTS["decoy"], index)
        for decoy in mine.hints
        if decoy.decoy and not any(_accepts(other, decoy) for other in others)
        for index, mark in enumerate(mine.mentions)
        if _accepts(mark, decoy)
    ]


def _accepts(mark: Mention, decoy: Mention) -> bool:
    return (mark.start, mark.end) == (decoy.start, decoy.end) and decoy.entity_id in (None, mark.entity_id)


def arrived(mine: Answer, answers: Sequence[Answer], settled: Sequence[Mention]) -> int:
    """How many of a pioneer's pending points are due: other voices have agreed, or a choice has settled its doubt."""
    option = picked(mine)
    if option and any(_is_reading(label, option) for label in settled):
        return POINTS["choice"]
    return total(award(mine, [other for other in answers if other.voice != mine.voice]))


def _is_reading(label: Mention, option: Mention) -> bool:
    alike = (label.start, label.end, label.type) == (option.start, option.end, option.type)
    return alike and (same_entity(label, option) or not (label.entity or option.entity))


def picked(answer: Answer) -> Mention | None:
    vote = answer.vote
    return vote.options[vote.choice] if vote and vote.choice is not None else None


def _chose_alike(mine: Answer, other: Answer) -> bool:
    return bool(other.vote and picked(other) == picked(mine)) if mine.vote else other.same == mine.same


def _finds_no_names(answer: Answer, taboo: list[Mention]) -> bool:
    whole = not answer.partial and answer.vote is None
    return whole and all(any(map(mention.overlaps, taboo)) for mention in answer.mentions)


def _agreements(mark: Mention, others: Sequence[Mention]) -> list[Reason]:
    alike = [other for other in others if other.start == mark.start and other.end == mark.end]
    reasons: list[Reason] = ["span"] if alike else []
    if any(other.type == mark.type for other in alike):
        reasons.append("type")
    # A name that only copies the words shows no knowledge, so it pays as a type.
    if not mark.copied and any(same_entity(mark, other) and (mark.entity_id or not other.copied) for other in alike):
        reasons.append("link")
    return reasons
