"""What the dishonest players have in common: they are quick, and most never read the post."""

from collections.abc import Generator, Iterable, Iterator
from random import Random
from typing import Self

from game.messages import (
    MOST_MARKS,
    AnyMove,
    Card,
    ChooseMove,
    ChooseView,
    Mark,
    MarkMove,
    MarkView,
    NewEntity,
    Post,
    Reveal,
    SameView,
    Spot,
    View,
)
from game.rounds.same import DIFFERENT, SAME
from game.strategies.spans import LONGEST_LINE
from game.strategies.spelling import resembles
from game.strategies.strategy import Turn
from game.strategies.truth import Truth

# Yields KB queries, as a turn does, and returns the mentions to mark, best first.
Marking = Generator[str, list[Card], list[Spot]]


class Cheat:
    def __init__(self, types: list[str], random: Random) -> None:
        self._types = types
        self._usual_type = "PERSON" if "PERSON" in types else types[0]
        self._random = random

    @classmethod
    def recruit(cls, count: int, truth: Truth, random: Random) -> list[Self]:
        """Of the truth they get only the types, which every browser is sent."""
        return [cls(truth.types, Random(random.getrandbits(64))) for _ in range(count)]

    def turn(self, view: View, match: str, round: int) -> Turn:
        if isinstance(view, SameView):
            return ChooseMove(SAME if self._same(view) else DIFFERENT, match=match, round=round)
        if isinstance(view, ChooseView):
            return ChooseMove(self._choose(view), match=match, round=round)
        wanted = yield from self._mark(view)
        return MarkMove(_allowed(wanted, view.taboo), match=match, round=round)

    def seconds(self, view: View, move: AnyMove) -> float:
        taps = len(move.marks) if isinstance(move, MarkMove) else 0
        return (1 + 0.4 * taps) * self._random.lognormvariate(0, 0.25)

    def watch(self, view: View, reveal: Reveal) -> None:
        """Learn from a finished round."""

    def _mark(self, view: MarkView) -> Marking:
        yield from ()
        return self._spots(view)

    def _spots(self, view: MarkView) -> list[Spot]:
        """For cheats that never search the KB."""
        raise NotImplementedError

    def _choose(self, view: ChooseView) -> int | None:
        """The reading that says most, which is most often the right one."""
        return best(map(fullness, view.options))

    def _same(self, view: SameView) -> bool:
        one, other = (profile.entity.name for profile in view.profiles)
        return resembles(one, other) or resembles(other, one)


def best(scores: Iterable[tuple[int, ...]]) -> int | None:
    """The index of the first of the highest."""
    return max(enumerate(scores), key=lambda each: each[1], default=(None,))[0]


def fullness(spot: Spot) -> tuple[int, int, int]:
    card = spot.entity
    return bool(card), bool(card and card.id), spot.last - spot.first


def capital_runs(post: Post) -> Iterator[tuple[int, int]]:
    """Capitalised words in a row, but for one that merely opens a sentence or is too short to be a name."""
    words, first = post.words, 0
    for at, word in enumerate([*words, "."]):
        if not word[0].isupper():
            opens = first == 0 or words[first - 1][-1] in ".!?:"
            if at - first > 1 or (at > first and not opens and len(words[first]) > 1):
                yield first, at - 1
            first = at + 1


def _allowed(spots: Iterable[Spot], taboo: list[Spot]) -> list[Mark]:
    taken = {at for spot in taboo for at in range(spot.first, spot.last + 1)}
    marks = []
    for spot in spots:
        if taken.isdisjoint(places := range(spot.first, spot.last + 1)):
            taken.update(places)
            card = spot.entity
            new = NewEntity(card.name[:LONGEST_LINE]) if card and not card.id else None
            marks.append(Mark(spot.first, spot.last, spot.type, card.id if card else None, new))
    return sorted(marks[:MOST_MARKS], key=lambda mark: mark.first)
