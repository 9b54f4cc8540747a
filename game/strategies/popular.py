"""The bot that never reads the post, but remembers what others have said."""

from collections import Counter, defaultdict
from random import Random

from game.messages import Card, ChooseView, MarkView, Post, Reveal, SameView, Spot, View
from game.strategies.cheat import Cheat, best, fullness, words_of

_LONGEST_NAME = 5


class MostPopular(Cheat):
    """Gives any words the reading that they most often had in its reveals. Where it knows none, it takes the hint."""

    def __init__(self, types: list[str], random: Random) -> None:
        super().__init__(types, random)
        self._readings: dict[str, Counter[tuple[str, Card | None]]] = defaultdict(Counter)
        self._type_counts: Counter[str] = Counter()

    def watch(self, view: View, reveal: Reveal) -> None:
        if isinstance(view, SameView):
            return
        if isinstance(view, MarkView):
            spots = [*view.taboo, *reveal.theirs.marks]
        else:
            spots = [] if reveal.theirs.choice is None else [view.options[reveal.theirs.choice]]
        for spot in spots:
            self._readings[words_of(view.post, spot.first, spot.last)][spot.type, spot.entity] += 1
            self._type_counts[spot.type] += 1

    def _spots(self, view: MarkView) -> list[Spot]:
        words = view.post.words
        spans = (
            (at, at + length - 1) for length in range(_LONGEST_NAME, 0, -1) for at in range(len(words) - length + 1)
        )
        remembered = [
            Spot(first, last, *seen.most_common(1)[0][0])
            for first, last in spans
            if words[first][0].isalnum() and (seen := self._seen(view.post, first, last))
        ]
        # Longest first, and of two on the same words the one that says more.
        return sorted([*remembered, *view.hints], key=lambda spot: (spot.last - spot.first, fullness(spot)))[::-1]

    def _choose(self, view: ChooseView) -> int | None:
        return best(
            (self._seen(view.post, o.first, o.last)[o.type, o.entity], *fullness(o), self._type_counts[o.type])
            for o in view.options
        )

    def _seen(self, post: Post, first: int, last: int) -> Counter[tuple[str, Card | None]]:
        return self._readings.get(words_of(post, first, last), Counter())
