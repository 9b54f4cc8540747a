"""A player who tries, and errs as people do."""

from collections.abc import Generator, Sequence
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
    SameView,
    Spot,
    View,
)
from game.strategies.mind import Mind
from game.strategies.spans import LONGEST_LINE, Reading, Span, overlap, reading_of, words_of
from game.strategies.spelling import Habits
from game.strategies.strategy import Turn
from game.strategies.truth import Fact, Sheet, Truth


class Honest:
    """`skill` runs from 0 to 1."""

    def __init__(self, truth: Truth, skill: float, random: Random) -> None:
        self.skill = skill
        self._truth = truth
        self._random = random
        self._habits = Habits.draw(skill, random)
        self._pace = random.lognormvariate(0, 0.25)
        self._mind = Mind(truth, skill, random)

    @classmethod
    def recruit(cls, count: int, truth: Truth, random: Random) -> list["Honest"]:
        """Players of evenly spread skills, so that a small crowd is not lucky or unlucky."""
        return [cls(truth, (rank + 0.5) / count, Random(random.getrandbits(64))) for rank in range(count)]

    def turn(self, view: View, match: str, round: int) -> Turn:
        if isinstance(view, SameView):
            same = self._mind.compare(*view.profiles)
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

    def _mark(self, view: MarkView, sheet: Sheet) -> Generator[str, list[Card], list[Mark]]:
        marks: list[Mark] = []

        def free(span: Span) -> bool:
            taken: list[Span] = [*view.taboo, *marks]
            return not any(overlap(span, other) for other in taken)

        for fact in sheet.facts:
            if free(fact.reading):
                hints = [hint for hint in view.hints if overlap(hint, fact.reading)]
                reading = self._mind.read(fact, view.post, hints)
                if reading and free(reading):
                    hint = next((hint for hint in hints if reading_of(hint) == reading), None)
                    marks.append((yield from self._link(fact, reading, view.post, hint)))
        for hint in view.hints:
            baseless = not any(overlap(hint, fact.reading) for fact in sheet.facts)
            if baseless and free(hint) and self._mind.falls_for(hint, sheet):
                marks.append(_as_mark(reading_of(hint), hint.entity, self._mind.sure(right=False)))
        for lure in sheet.lures:
            hinted = any(overlap(hint, lure.reading) for hint in view.hints)
            if not hinted and free(lure.reading) and self._mind.errs(lure.difficulty):
                marked = words_of(view.post, lure.reading.first, lure.reading.last)
                yield marked
                marks.append(_as_mark(lure.reading, self._shrug(marked, lure.reading), self._mind.sure(right=False)))
        return sorted(marks, key=lambda mark: mark.first)[:MOST_MARKS]

    def _link(self, fact: Fact, reading: Reading, post: Post, hint: Spot | None) -> Generator[str, list[Card], Mark]:
        right = reading == fact.reading
        if hint and hint.entity:
            if self._mind.recognise(fact, [hint.entity]):
                return _as_mark(reading, hint.entity, self._mind.sure(right=right))
            if self._mind.errs(fact.difficulty) or (
                fact.entity and not self._mind.knows(fact, prompted=True) and self._mind.coin(0.7)
            ):
                return _as_mark(reading, hint.entity, self._mind.sure(right=False))
        marked = words_of(post, reading.first, reading.last)
        offered = yield marked
        card = self._mind.recognise(fact, offered)
        if card is None and fact.entity and self._mind.knows(fact, prompted=False):
            name = self._habits.spell(fact.entity, marked, self._random)[:LONGEST_LINE]
            if name != marked:
                offered = yield name
                card = self._mind.recognise(fact, offered)
            # Nobody makes a second entity beside one that reads just as they typed it.
            twins = (card for card in offered if key(card.name) == key(name) and card.type == reading.type)
            card = card or next(twins, Card(name, reading.type))
        if card:
            return _as_mark(reading, card, self._mind.sure(right=right))
        guess = next((card for card in offered if card.type == reading.type), fact.namesake)
        if guess and self._mind.coin(0.35 - 0.2 * self.skill):
            return _as_mark(reading, guess, self._mind.sure(right=False))
        return _as_mark(reading, self._shrug(marked, reading), self._mind.sure(right=right and fact.entity is None))

    def _shrug(self, marked: str, reading: Reading) -> Card | None:
        """Not knowing who is meant, some say so, and some accept the marked words as a new entity."""
        return Card(marked, reading.type) if self._mind.coin(0.2 + self._habits.lazy) else None

    def _choose(self, view: ChooseView, sheet: Sheet) -> int | None:
        options = view.options
        facts = [fact for fact in sheet.facts if any(overlap(option, fact.reading) for option in options)]
        if not facts:
            if not options:
                return None
            index = self._random.randrange(len(options))
            return index if self._mind.falls_for(options[index], sheet) else None
        fact = max(facts, key=lambda fact: sum(reading_of(option)[:2] == fact.reading[:2] for option in options))
        reading = self._mind.read(fact, view.post, options)
        if reading is None:
            return None
        fitting = [option for option in options if reading_of(option) == reading]
        # The right entity on the right words outweighs a quibble over its type.
        fitting = fitting or [option for option in options if option.entity and reading_of(option)[:2] == reading[:2]]
        picked = self._pick_entity(fact, reading, fitting, view.post)
        return None if picked is None else options.index(picked)

    def _pick_entity(self, fact: Fact, reading: Reading, options: Sequence[Spot], post: Post) -> Spot | None:
        bare = next((option for option in options if option.entity is None), None)
        linked = {option.entity: option for option in options if option.entity}
        card = self._mind.recognise(fact, linked)
        if card:
            # An entity without an id claims to be the full name, which a clipped or mistyped one is not.
            flawed = card.id is None and key(card.name) != key(fact.entity or "")
            return bare if flawed and self._mind.coin(0.2 + 0.4 * self.skill) else linked[card]
        linked = {card: option for card, option in linked.items() if card.type == reading.type}
        guessing = fact.entity is not None and not self._mind.knows(fact, prompted=False)
        if linked and (self._mind.misjudges(fact.difficulty) or (guessing and self._mind.coin(0.5))):
            marked = key(words_of(post, reading.first, reading.last))
            lookalikes = [card for card in linked if key(card.name) == marked]
            return linked[self._random.choice(lookalikes or list(linked))]
        return bare


def _as_mark(reading: Reading, card: Card | None, sure: bool) -> Mark:
    if card and card.id:
        return Mark(reading.first, reading.last, card.type, entity_id=card.id, sure=sure)
    return Mark(*reading, new=NewEntity(card.name[:LONGEST_LINE]) if card else None, sure=sure)
