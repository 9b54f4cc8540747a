"""What the detectors look at: a player's latest rounds, each beside all else that is known of its text."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from corpus.records import Answer, Mention
from scoring.grades import Grade

Reading = tuple[int, int, str]

# The reliability of a stranger, and how many marks and labels that guess is worth.
UNKNOWN, _GUESS = 0.55, 4
_NO_CREDIT, _FULL_CREDIT = 0.45, 0.7
_MOST_MET = 6


class Said(Struct, gc=False):
    member: int
    answer: Answer
    # The F-measure that the player's marks can be expected to have.
    reliability: float = UNKNOWN
    # None while the text is open.
    grade: Grade | None = None
    # Its id, which is in order of time.
    move: int = 0

    @property
    def credit(self) -> float:
        """How much it counts against someone who differs, from 0 to 1. Cheats must not cast doubt on their partners."""
        return min(max((self.reliability - _NO_CREDIT) / (_FULL_CREDIT - _NO_CREDIT), 0), 1)

    @property
    def is_marking(self) -> bool:
        """Whether it speaks for the whole text, silence included."""
        return self.answer.vote is None and not self.answer.partial


class Sheet(Struct):
    """One text, with its likeliest labels so far and everyone's answers."""

    text: str
    labels: list[Mention]
    said: list[Said]

    @property
    def words(self) -> int:
        return len(self.text.split())


class Meeting(Struct, gc=False):
    """The readings of two players on one text, where both were free to mark."""

    other: Said
    mine: set[Reading]
    theirs: set[Reading]


class Round(Struct, dict=True):
    sheet: Sheet
    mine: Said

    @cached_property
    def meetings(self) -> list[Meeting]:
        """With the latest others who marked this text, if the player marked it too."""
        mine = self.mine
        others = [each for each in self.sheet.said if mine.is_marking and each.is_marking and each is not mine]
        return [
            Meeting(each, _free(mine.answer, each.answer), _free(each.answer, mine.answer))
            for each in others[-_MOST_MET:]
        ]


def readings(mentions: list[Mention]) -> set[Reading]:
    return {(each.start, each.end, each.type) for each in mentions}


def _free(answer: Answer, other: Answer) -> set[Reading]:
    if not other.taboo:
        return readings(answer.mentions)
    return readings([mark for mark in answer.mentions if not any(map(mark.overlaps, other.taboo))])


def total(grades: Iterable[Grade | None]) -> Grade:
    return Grade(*map(sum, zip(*filter(None, grades), strict=True)))


def early_reliability(hits: int, marks_and_labels: int) -> float:
    """From the few grades of a player whom the consensus model does not know yet."""
    return (2 * hits + UNKNOWN * _GUESS) / (marks_and_labels + _GUESS)
