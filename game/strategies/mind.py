"""What an honest player notices, knows and gets wrong."""

from collections.abc import Iterable, Sequence
from math import exp
from random import Random

from corpus.names import key
from game.messages import (
    Card,
    Post,
    Profile,
    Spot,
)
from game.strategies.spans import Reading, overlap, reading_of
from game.strategies.spelling import resembles
from game.strategies.truth import Fact, Sheet, Truth, misread

# Log-odds of getting an average mention right, at skill 0 and 1. Unaided, they give an F1 of 60 and 90.
_WORST, _BEST = 0.47, 2.7
# Log-odds gained by seeing the right answer on offer, and lost to a wrong one.
_RECOGNITION = 1.2
_SUGGESTION = 0.5
# The difficulty of turning down a suggested word that did not look like a name anyway.
_PLAIN_WORD = -1.2
# The share of errors that fall into a mention's own trap.
_COMMON_ERROR = 0.7


class Mind:
    def __init__(self, truth: Truth, skill: float, random: Random) -> None:
        self._truth = truth
        self._skill = skill
        self._random = random
        self._ability = _WORST + (_BEST - _WORST) * skill
        self._schooling = random.getrandbits(64)

    def errs(self, difficulty: float) -> bool:
        return self._random.random() < _chance(difficulty - self._ability)

    def misjudges(self, difficulty: float) -> bool:
        """With the right answer on offer."""
        return self.errs(difficulty - _RECOGNITION)

    def knows(self, fact: Fact, *, prompted: bool) -> bool:
        """Whether I can tell who is meant. Asking again does not help: the draw is fixed for me and the entity."""
        luck = Random(f"{self._schooling} {fact.entity}").random()
        return fact.entity is not None and luck < _chance(self._ability + prompted * _RECOGNITION - fact.obscurity)

    def sure(self, *, right: bool) -> bool:
        return self._random.random() > (0.08 if right else 0.3 + 0.2 * self._skill)

    def read(self, fact: Fact, post: Post, offered: Sequence[Spot]) -> Reading | None:
        """The span and type that I take a mention to have, given the readings that were put before me."""
        readings = [reading_of(spot) for spot in offered]
        if fact.reading in readings:
            if not self.misjudges(fact.difficulty):
                return fact.reading
        elif not self.errs(fact.difficulty + bool(readings) * _SUGGESTION):
            return fact.reading
        if self._random.random() < _COMMON_ERROR:
            wrong = [reading for reading in readings if reading != fact.reading]
            return self._random.choice(wrong) if wrong and fact.trap not in wrong else fact.trap
        return misread(fact.reading, post.words, self._truth.types, self._random)

    def falls_for(self, spot: Spot, sheet: Sheet) -> bool:
        """Whether I accept a suggested name where there is none."""
        pull = max((lure.difficulty for lure in sheet.lures if overlap(lure.reading, spot)), default=_PLAIN_WORD)
        return self.errs(pull + _SUGGESTION)

    def recognise(self, fact: Fact, cards: Iterable[Card]) -> Card | None:
        """The card that names the mention's entity best, if one does and I know it."""
        name = fact.entity
        if name is None:
            return None
        fits = [
            card
            for card in cards
            if key(card.name) == key(name)
            or (card.type == fact.reading.type and resembles(card.name, name) and not self._truth.has_entity(card.name))
        ]
        if not fits or not self.knows(fact, prompted=True):
            return None
        return max(
            fits, key=lambda card: (key(card.name) == key(name), card.type == fact.reading.type, card.name == name)
        )

    def compare(self, one: Profile, other: Profile) -> bool | None:
        """Whether two entities are one, or None if I cannot tell."""
        meant = self._meant(one), self._meant(other)
        if None in meant:
            return resembles(one.entity.name, other.entity.name) if self.coin(0.5) else None
        return (meant[0] == meant[1]) != self.misjudges(0)

    def _meant(self, profile: Profile) -> str | None:
        """The true entity behind a profile: that of its quoted mention, or else the one that bears its name."""
        if profile.post and (spot := profile.spot):
            facts = self._truth.sheet(profile.post).facts
            return next((key(fact.entity) for fact in facts if fact.entity and overlap(spot, fact.reading)), None)
        return key(profile.entity.name) if self._truth.has_entity(profile.entity.name) else None

    def coin(self, chance: float) -> bool:
        return self._random.random() < chance


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
