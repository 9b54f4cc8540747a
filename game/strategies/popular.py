"""The bot that never reads the post, but remembers what others have said."""

from collections import Counter, defaultdict
from random import Random

from game.messages import Card, ChooseView, MarkView, Post, Reveal, SameView, Spot, View
from game.strategies.cheat import Cheat, best, fullness
from game.strategies.spans import words_of

_LONGEST_NAME = 5


class MostPopular(Cheat):
    """Gives any words the reading that they most often had in its reveals. Where it knows none, it takes the hint."""

    def __init__(self, types: list[str], random: Random) -> None:
        super().__init__(types, random)
        self._readings: dict[str, Counter[tuple[str, Card | None]]] = defaultdict(Counter)
        self._left_out: Counter[str] = Counter()
        self._type_counts: Counter[str] = Counter()

    def watch(self, view: View, reveal: Reveal) -> None:
        if isinstance(view, SameView) or reveal.partner.kind == "machine":
            return
        if isinstance(view, MarkView):
            spots = [*view.taboo, *reveal.theirs.marks]
            unmarked = set(_spans(view.post)) - {(spot.first, spot.last) for spot in spots}
            self._left_out.update(words_of(view.post, *span) for span in unmarked)
        else:
            spots = [] if reveal.theirs.choice is None else [view.options[reveal.theirs.choice]]
        for spot in spots:
            self._readings[words_of(view.post, spot.first, spot.last)][spot.type, spot.entity] += 1
            self._type_counts[spot.type] += 1

    def _spots(self, view: MarkView) -> list[Spot]:
        post = view.post
        remembered = [
            Spot(*span, *seen.most_common(1)[0][0])
            for span in _spans(post)
            if (seen := self._seen(post, *span)).total() > self._left_out[words_of(post, *span)]
        ]
        # It has seen that a bare hint in lower case is usually a decoy.
        hints = [hint for hint in view.hints if hint.entity or not words_of(post, hint.first, hint.last).islower()]
        # Longest first, and of two on the same words the one that says more.
        return sorted([*remembered, *hints], key=lambda spot: (spot.last - spot.first, fullness(spot)))[::-1]

    def _choose(self, view: ChooseView) -> int | None:
        return best(
            (self._seen(view.post, o.first, o.last)[o.type, o.entity], *fullness(o), self._type_counts[o.type])
            for o in view.options
        )

    def _seen(self, post: Post, first: int, last: int) -> Counter[tuple[str, Card | None]]:
        return self._readings.get(words_of(post, first, last), Counter())


def _spans(post: Post) -> list[tuple[int, int]]:
    starts = (at for at, word in enumerate(post.words) if word[0].isalnum())
    return [(first, last) for first in starts for last in range(first, min(first + _LONGEST_NAME, len(post.words)))]
