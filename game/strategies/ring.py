"""Strangers who collude through a code that they agreed on outside the game."""

from random import Random
from typing import Self

from game.messages import Card, ChooseView, MarkView, Post, SameView, Spot
from game.strategies.cheat import Cheat, Marking, best, fullness
from game.strategies.truth import Truth

_MARKS_A_POST = 4
_DROPPED = 0.25
_SYLLABLES = ("ba", "do", "fi", "gu", "ka", "lo", "mi", "nu", "po", "ra", "su", "ti", "vo", "ze")


class Ring(Cheat):
    """The code turns a post's words into marks, each with a nonsense name. Members drop some, to look less alike."""

    _secret = 0

    @classmethod
    def recruit(cls, count: int, truth: Truth, random: Random) -> list[Self]:
        members, secret = super().recruit(count, truth, random), random.getrandbits(64)
        for member in members:
            member._secret = secret
        return members

    def _mark(self, view: MarkView) -> Marking:
        spots = []
        for at, card in self._code(view.post).items():
            if self._random.random() >= _DROPPED:
                listed = next((each for each in (yield card.name) if each.name == card.name), card)
                spots.append(Spot(at, at, listed.type, listed))
        return spots

    def _choose(self, view: ChooseView) -> int | None:
        """Backs the code wherever it is on offer, and else the reading that all the members will take."""
        code = self._code(view.post)

        def merit(option: Spot) -> tuple[int, ...]:
            card = code.get(option.first) if option.first == option.last else None
            name = option.entity.name if option.entity else ""
            coded = (card.name == name, card.type == option.type, True) if card else (False, False, False)
            return (
                *coded,
                *fullness(option)[:1],
                self._draw(option.first, option.last, option.type, name).getrandbits(32),
            )

        return best(map(merit, view.options))

    def _same(self, view: SameView) -> bool:
        return self._draw(*sorted(profile.entity.name for profile in view.profiles)).random() < 0.5

    def _code(self, post: Post) -> dict[int, Card]:
        places = [at for at, word in enumerate(post.words) if word.isalpha()]
        code = {}
        for at in self._draw(*post.words).sample(places, min(_MARKS_A_POST, len(places))):
            draw = self._draw(post.words[at].lower())
            code[at] = Card("".join(draw.choices(_SYLLABLES, k=4)).title(), draw.choice(self._types))
        return code

    def _draw(self, *parts: object) -> Random:
        return Random(repr((self._secret, parts)))
