"""Same: the Choose round that asks whether two entities of the KB are one."""

from corpus.errors import Refusal
from corpus.records import Answer
from game.messages import AnyMove, ChooseMove, Profile, Said, SameView
from game.rounds.base import Round, Vocabulary

SAME, DIFFERENT = 0, 1


class SameRound(Round, tag="same"):
    duplicate_id: int
    profiles: list[Profile]

    @property
    def subject(self) -> int:
        return -self.duplicate_id

    def seconds(self) -> float:
        return 40

    def view(self, seat: int) -> SameView:
        return SameView(self.profiles)

    def read(self, seat: int, move: AnyMove, vocabulary: Vocabulary) -> Answer:
        if not isinstance(move, ChooseMove) or move.choice not in (SAME, DIFFERENT):
            raise Refusal("This round asks whether two entities are the same: choose 0 for yes or 1 for no, or pass.")
        return Answer("", "", [], same=move.choice == SAME)

    def said(self, seat: int, answer: Answer) -> Said:
        return Said(choice=SAME if answer.same else DIFFERENT)

    def guess(self, seat: int) -> Said:
        return Said(choice=SAME)
