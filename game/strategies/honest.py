"""A player who tries, and errs as people do."""

from collections.abc import Generator, Iterable, Sequence
from math import exp
from random import Random

from corpus.names import key
from game.messages import (
    MOST_MARKS,
    AnyMove,
    Card,
    ChooseMove,
    ChooseView,
    Mark,
    MarkMove,
    MarkView,
    NewEntity,
    PassMove,
    Post,
    Profile,
    SameView,
    Spot,
    View,
)
from game.strategies.spelling import Habits, resembles
from game.strategies.strategy import Turn
from game.strategies.truth import Fact, Reading, Sheet, Truth, misread, wording

# Log-odds of getting an average mention right, at skill 0 and 1. Unaided, they give an F1 of 60 and 90.
_WORST, _BEST = 0.47, 2.7
# Log-odds gained by seeing the right answer on offer, and lost to a wrong one.
_RECOGNITION = 1.2
_SUGGESTION = 0.5
# The difficulty of turning down a suggested word that did not look like a name anyway.
_PLAIN_WORD = -1.2
# The share of errors that fall into a mention's own trap.
_COMMON_ERROR = 0.7
_LONGEST_LINE = 200

Span = Reading | Spot | Mark


class Honest:
    """`skill` runs from 0 to 1."""

    def __init__(self, truth: Truth, skill: float, random: Random) -> None:
        self.skill = skill
        self._truth = truth
        self._random = random
        self._ability = _WORST + (_BEST - _WORST) * skill
        self._habits = Habits.draw(skill, random)
        self._pace = random.lognormvariate(0, 0.25)
        self._schooling = random.getrandbits(64)

    @classmethod
    def recruit(cls, count: int, truth: Truth, random: Random) -> list["Honest"]:
        """Players of evenly spread skills, so that a small crowd is not lucky or unlucky."""
        return [cls(truth, (rank + 0.5) / count, Random(random.getrandbits(64))) for rank in range(count)]

    def turn(self, view: View, match: str, round: int) -> Turn:
        if isinstance(view, SameView):
            same = self._compare(*view.profiles)
            return (
                PassMove(match=match, round=round)
                if same is None
                else ChooseMove(int(not same), match=match, round=round)
            )
        sheet = self._truth.sheet(view.post)
        if isinstance(view, ChooseView):
            return ChooseMove(self._choose(view, sheet), match=match, round=round)
        marks = yield from self._mark(view, sheet)
        return MarkMove(marks, match=match, round=round)

    def seconds(self, view: View, move: AnyMove) -> float:
        work = sum(4.0 if mark.new else 2.5 for mark in move.marks) if isinstance(move, MarkMove) else 1.5
        words = 30 if isinstance(view, SameView) else len(view.post.words)
        return (1.5 + 0.2 * words + work) * self._pace * self._random.lognormvariate(0, 0.25)

    def _errs(self, difficulty: float) -> bool:
        return self._random.random() < _chance(difficulty - self._ability)

    def _knows(self, fact: Fact, *, prompted: bool) -> bool:
        """Whether I can tell who is meant. Asking again does not help: the draw is fixed for me and the entity."""
        luck = Random(f"{self._schooling} {fact.entity}").random()
        return fact.entity is not None and luck < _chance(self._ability + prompted * _RECOGNITION - fact.obscurity)

    def _sure(self, *, right: bool) -> bool:
        return self._random.random() > (0.08 if right else 0.3 + 0.2 * self.skill)

    def _read(self, fact: Fact, post: Post, offered: Sequence[Spot]) -> Reading | None:
        """The span and type that I take a mention to have, given the readings that were put before me."""
        readings = [_reading(spot) for spot in offered]
        if fact.reading in readings:
            if not self._errs(fact.difficulty - _RECOGNITION):
                return fact.reading
        elif not self._errs(fact.difficulty + bool(readings) * _SUGGESTION):
            return fact.reading
        if self._random.random() < _COMMON_ERROR:
            wrong = [reading for reading in readings if reading != fact.reading]
            return self._random.choice(wrong) if wrong and fact.trap not in wrong else fact.trap
        return misread(fact.reading, post.words, self._truth.types, self._random)

    def _falls_for(self, spot: Spot, sheet: Sheet) -> bool:
        """Whether I accept a suggested name where there is none."""
        pull = max((lure.difficulty for lure in sheet.lures if _overlap(lure.reading, spot)), default=_PLAIN_WORD)
        return self._errs(pull + _SUGGESTION)

    def _recognise(self, fact: Fact, cards: Iterable[Card]) -> Card | None:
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
        if not fits or not self._knows(fact, prompted=True):
            return None
        return max(
            fits, key=lambda card: (key(card.name) == key(name), card.type == fact.reading.type, card.name == name)
        )

    def _mark(self, view: MarkView, sheet: Sheet) -> Generator[str, list[Card], list[Mark]]:
        marks: list[Mark] = []

        def free(span: Span) -> bool:
            taken: list[Span] = [*view.taboo, *marks]
            return not any(_overlap(span, other) for other in taken)

        for fact in sheet.facts:
            if free(fact.reading):
                hints = [hint for hint in view.hints if _overlap(hint, fact.reading)]
                reading = self._read(fact, view.post, hints)
                if reading and free(reading):
                    hint = next((hint for hint in hints if _reading(hint) == reading), None)
                    marks.append((yield from self._link(fact, reading, view.post, hint)))
        for hint in view.hints:
            baseless = not any(_overlap(hint, fact.reading) for fact in sheet.facts)
            if baseless and free(hint) and self._falls_for(hint, sheet):
                marks.append(_as_mark(_reading(hint), hint.entity, self._sure(right=False)))
        for lure in sheet.lures:
            hinted = any(_overlap(hint, lure.reading) for hint in view.hints)
            if not hinted and free(lure.reading) and self._errs(lure.difficulty):
                marked = _marked(view.post, lure.reading)
                yield marked
                marks.append(_as_mark(lure.reading, self._shrug(marked, lure.reading), self._sure(right=False)))
        return sorted(marks, key=lambda mark: mark.first)[:MOST_MARKS]

    def _link(self, fact: Fact, reading: Reading, post: Post, hint: Spot | None) -> Generator[str, list[Card], Mark]:
        right = reading == fact.reading
        if hint and hint.entity:
            if self._recognise(fact, [hint.entity]):
                return _as_mark(reading, hint.entity, self._sure(right=right))
            if self._errs(fact.difficulty) or (
                fact.entity and not self._knows(fact, prompted=True) and self._coin(0.7)
            ):
                return _as_mark(reading, hint.entity, self._sure(right=False))
        marked = _marked(post, reading)
        offered = yield marked
        card = self._recognise(fact, offered)
        if card is None and fact.entity and self._knows(fact, prompted=False):
            name = self._habits.spell(fact.entity, marked, self._random)[:_LONGEST_LINE]
            if name != marked:
                offered = yield name
                card = self._recognise(fact, offered)
            # Nobody makes a second entity beside one that reads just as they typed it.
            twins = (card for card in offered if key(card.name) == key(name) and card.type == reading.type)
            card = card or next(twins, Card(name, reading.type))
        if card:
            return _as_mark(reading, card, self._sure(right=right))
        guess = next((card for card in offered if card.type == reading.type), fact.namesake)
        if guess and self._coin(0.35 - 0.2 * self.skill):
            return _as_mark(reading, guess, self._sure(right=False))
        return _as_mark(reading, self._shrug(marked, reading), self._sure(right=right and fact.entity is None))

    def _shrug(self, marked: str, reading: Reading) -> Card | None:
        """Not knowing who is meant, some say so, and some accept the marked words as a new entity."""
        return Card(marked, reading.type) if self._coin(0.2 + self._habits.lazy) else None

    def _choose(self, view: ChooseView, sheet: Sheet) -> int | None:
        options = view.options
        facts = [fact for fact in sheet.facts if any(_overlap(option, fact.reading) for option in options)]
        if not facts:
            if not options:
                return None
            index = self._random.randrange(len(options))
            return index if self._falls_for(options[index], sheet) else None
        fact = max(facts, key=lambda fact: sum(_reading(option)[:2] == fact.reading[:2] for option in options))
        reading = self._read(fact, view.post, options)
        if reading is None:
            return None
        fitting = [option for option in options if _reading(option) == reading]
        # The right entity on the right words outweighs a quibble over its type.
        fitting = fitting or [option for option in options if option.entity and _reading(option)[:2] == reading[:2]]
        picked = self._pick_entity(fact, reading, fitting, view.post)
        return None if picked is None else options.index(picked)

    def _pick_entity(self, fact: Fact, reading: Reading, options: Sequence[Spot], post: Post) -> Spot | None:
        bare = next((option for option in options if option.entity is None), None)
        linked = {option.entity: option for option in options if option.entity}
        card = self._recognise(fact, linked)
        if card:
            # An entity without an id claims to be the full name, which a clipped or mistyped one is not.
            flawed = card.id is None and key(card.name) != key(fact.entity or "")
            return bare if flawed and self._coin(0.2 + 0.4 * self.skill) else linked[card]
        linked = {card: option for card, option in linked.items() if card.type == reading.type}
        guessing = fact.entity is not None and not self._knows(fact, prompted=False)
        if linked and (self._errs(fact.difficulty - _RECOGNITION) or (guessing and self._coin(0.5))):
            marked = key(_marked(post, reading))
            lookalikes = [card for card in linked if key(card.name) == marked]
            return linked[self._random.choice(lookalikes or list(linked))]
        return bare

    def _compare(self, one: Profile, other: Profile) -> bool | None:
        """Whether two entities are one, or None if I cannot tell."""
        meant = self._meant(one), self._meant(other)
        if None in meant:
            return resembles(one.entity.name, other.entity.name) if self._coin(0.5) else None
        return (meant[0] == meant[1]) != self._errs(-_RECOGNITION)

    def _meant(self, profile: Profile) -> str | None:
        """The true entity behind a profile: that of its quoted mention, or else the one that bears its name."""
        if profile.post and (spot := profile.spot):
            facts = self._truth.sheet(profile.post).facts
            return next((key(fact.entity) for fact in facts if fact.entity and _overlap(spot, fact.reading)), None)
        return key(profile.entity.name) if self._truth.has_entity(profile.entity.name) else None

    def _coin(self, chance: float) -> bool:
        return self._random.random() < chance


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def _overlap(one: Span, other: Span) -> bool:
    return one.first <= other.last and other.first <= one.last


def _reading(spot: Spot) -> Reading:
    return Reading(spot.first, spot.last, spot.type)


def _marked(post: Post, reading: Reading) -> str:
    return wording(post, reading.first, reading.last)[:_LONGEST_LINE]


def _as_mark(reading: Reading, card: Card | None, sure: bool) -> Mark:
    if card and card.id:
        return Mark(reading.first, reading.last, card.type, entity_id=card.id, sure=sure)
    return Mark(*reading, new=NewEntity(card.name[:_LONGEST_LINE]) if card else None, sure=sure)
