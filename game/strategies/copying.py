"""A player who finds every name, and never troubles to say who is meant."""

from random import Random
from typing import Self

from corpus.names import key
from game.messages import AnyMove, Card, ChooseView, MarkView, SameView, Spot, View
from game.strategies.cheat import Cheat, best
from game.strategies.spans import words_of
from game.strategies.truth import Truth


class CopyName(Cheat):
    """Its spans and types are all right. Each becomes a new entity, named by the marked words."""

    _truth: Truth

    @classmethod
    def recruit(cls, count: int, truth: Truth, random: Random) -> list[Self]:
        players = super().recruit(count, truth, random)
        for player in players:
            player._truth = truth
        return players

    def seconds(self, view: View, move: AnyMove) -> float:
        """It has to skim the post."""
        return super().seconds(view, move) + (0 if isinstance(view, SameView) else 0.1 * len(view.post.words))

    def _spots(self, view: MarkView) -> list[Spot]:
        spots = []
        for fact in self._truth.sheet(view.post).facts:
            first, last, type = fact.reading
            words = words_of(view.post, first, last)
            spots.append(Spot(first, last, type, Card(words, type) if key(words) else None))
        return spots

    def _choose(self, view: ChooseView) -> int | None:
        """The right span and type, under the marked words or else under no name."""
        right = {fact.reading for fact in self._truth.sheet(view.post).facts}
        scores = []
        for option in view.options:
            card = option.entity
            copied = card is not None and key(card.name) == key(words_of(view.post, option.first, option.last))
            scores.append(((option.first, option.last, option.type) in right, copied, card is None))
        return best(scores) if any(fits for fits, *_ in scores) else None
