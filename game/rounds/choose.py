"""Choose: one tap decides between rival readings of one mention."""

from corpus.errors import Refusal
from corpus.records import Answer, Mention, Vote
from game.messages import AnyMove, ChooseMove, ChooseView, Said
from game.rounds.base import TextRound, Vocabulary
from scoring.points import picked


class ChooseRound(TextRound, tag="choose"):
    # Likeliest first.
    options: list[Mention]
    # For each seat, the options' indexes as its screen has them. Always tapping the first must agree with nobody.
    orders: list[list[int]]

    pace = (20, 0.5)

    def view(self, seat: int) -> ChooseView:
        return ChooseView(self.passage.post(), [self.passage.spot(self.options[index]) for index in self.orders[seat]])

    def read(self, seat: int, move: AnyMove, vocabulary: Vocabulary) -> Answer:
        if not isinstance(move, ChooseMove):
            raise Refusal("This is a Choose round: send a choice or pass.")
        if move.choice is not None and move.choice >= len(self.options):
            raise Refusal("That is not one of this round's options.")
        choice = None if move.choice is None else self.orders[seat][move.choice]
        answer = self._answer([])
        answer.vote = Vote(self.options, choice)
        return answer

    def said(self, seat: int, answer: Answer) -> Said:
        option = picked(answer)
        return Said(choice=self.orders[seat].index(self.options.index(option)) if option else None)

    def guess(self, seat: int) -> Said:
        return Said(choice=self.orders[seat].index(0))
