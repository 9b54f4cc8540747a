"""The kinds of round. A new kind subclasses Round and joins AnyRound; the match does not change."""

from game.rounds.base import Passage, Recording, Vocabulary
from game.rounds.choose import ChooseRound
from game.rounds.mark import MarkRound
from game.rounds.same import SameRound

AnyRound = MarkRound | ChooseRound | SameRound

__all__ = ["AnyRound", "ChooseRound", "MarkRound", "Passage", "Recording", "SameRound", "Vocabulary"]
