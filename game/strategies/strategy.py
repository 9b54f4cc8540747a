"""What every simulated player can do."""

from collections.abc import Callable, Generator, Sequence
from random import Random
from typing import Protocol

from game.messages import AnyMove, Card, View
from game.strategies.truth import Truth

# Yields KB queries, is sent what each found, and returns the move, so that any transport can drive it.
Turn = Generator[str, list[Card], AnyMove]


class Strategy(Protocol):
    def turn(self, view: View, match: str, round: int) -> Turn:
        """Play one round."""

    def seconds(self, view: View, move: AnyMove) -> float:
        """How long the move took, on the game's clock."""


# Makes a strategy's players all at once, since they may share a secret or a spread of skills.
Recruit = Callable[[int, Truth, Random], Sequence[Strategy]]


def decide(turn: Turn, search: Callable[[str], list[Card]]) -> AnyMove:
    """Run a turn to its move against a KB that is at hand."""
    try:
        query = next(turn)
        while True:
            query = turn.send(search(query))
    except StopIteration as done:
        move: AnyMove = done.value
        return move
