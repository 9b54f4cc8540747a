"""The working set: which texts are in play, and which of them a table gets next.

Started texts always come before fresh ones, and fresh ones come in seeded random order. So the set stays as small as
the players allow, and whenever play stops, the finished texts are close to a random sample.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from heapq import merge
from itertools import chain, islice
from operator import attrgetter
from random import Random

from msgspec import Struct

from corpus.records import Mention
from game.rounds import Passage, Recording
from kb.usage import UNTAUGHT, Usage
from matchmaking.briefs import Brief, Question

# Long enough for a match. After it, a text that was dealt but not answered is offered to others.
RESERVED_SECONDS = 600
# How far the dealer looks for the most doubtful texts.
_LOOK = 100
# A check is drawn from so many that have waited longest.
_CHECKS_IN_TURN = 20
# Each answer to a check has all its answers weighed again, so it makes way for a new one while there are plenty.
_WORN, _PLENTY_OF_CHECKS = 16, 300

_WEIGHT = attrgetter("brief.weight")

# A text's id, and which of its questions, or None for a Mark round.
Hold = tuple[int, int | None]


class Stock(Struct):
    """One text in the working set."""

    passage: Passage
    given: list[Mention]
    brief: Brief
    # Members who hold it but have not been heard yet: for which question, if any, and until when.
    dealt: dict[int, tuple[int | None, float]] = {}
    # What hints are made from: the tagger's guesses, and how the project uses the KB's aliases.
    guessed: list[Mention] = []
    usage: Usage = UNTAUGHT
    draw: int = 0
    # It or its thread has slurs or spam.
    screened: bool = False
    # The ids of the texts in its thread, shown or held.
    above: tuple[int, ...] = ()

    def wanted(self) -> list[Question | None]:
        """The rounds that nobody holds yet. None is a Mark round."""
        held = [about for about, _ in self.dealt.values()]
        if self.brief.marks:
            return [None] if self.brief.marks > len(held) else []
        return [] if None in held else [each for each in self.brief.questions if _about(each) not in held]


class Pick(Struct):
    stock: Stock
    question: Question | None = None

    @property
    def recording(self) -> Recording | None:
        return (self.question or self.stock.brief).recording

    @property
    def hold(self) -> Hold:
        return self.stock.passage.id, _about(self.question)


def _about(question: Question | None) -> int | None:
    return question.options[0].start if question else None


class Dealer:
    def __init__(self) -> None:
        self.fresh: dict[int, Stock] = {}
        # Apart, so that tables that do not take them need not look through them.
        self.fresh_screened: dict[int, Stock] = {}
        self._started: dict[int, Stock] = {}
        # The started texts that want a round, by its kind.
        self._marks: dict[int, Stock] = {}
        self._questions: dict[int, Stock] = {}
        self.checks: dict[int, Stock] = {}
        self.usage = UNTAUGHT
        # Other workers' holds on texts that this one has yet to read.
        self._early: dict[int, dict[int, tuple[int | None, float]]] = {}

    def stocks(self) -> list[Stock]:
        return [*self._started.values(), *self.fresh.values(), *self.fresh_screened.values(), *self.checks.values()]

    def get(self, text_id: int) -> Stock | None:
        fresh = self.fresh.get(text_id) or self.fresh_screened.get(text_id)
        return self._started.get(text_id) or fresh or self.checks.get(text_id)

    def add(self, stock: Stock) -> None:
        text_id, stock.usage = stock.passage.id, self.usage
        if early := self._early.pop(text_id, None):
            stock.dealt = {member: hold for member, hold in early.items() if member not in stock.brief.heard}
        if stock.passage.check:
            self.checks[text_id] = stock
            self._retire_if_worn(stock)
        elif stock.brief.heard or (stock.dealt and text_id not in self._started):
            self._file(stock)
        elif text_id not in self._started:
            (self.fresh_screened if stock.screened else self.fresh)[text_id] = stock

    def rebrief(self, stock: Stock, brief: Brief) -> None:
        stock.brief = brief
        for member_id in brief.heard:
            stock.dealt.pop(member_id, None)
        (self._retire_if_worn if stock.passage.check else self._file)(stock)

    def drop(self, text_id: int) -> None:
        for shelf in (self.fresh, self.fresh_screened, self._started, self._marks, self._questions, self.checks):
            shelf.pop(text_id, None)

    def expire(self, now: float) -> None:
        self._early = {id: dealt for id, dealt in self._early.items() if any(at >= now for _, at in dealt.values())}
        for stock in list(self._started.values()):
            if any(until < now for _, until in stock.dealt.values()):
                stock.dealt = {member: hold for member, hold in stock.dealt.items() if hold[1] >= now}
                self._file(stock)

    def pick(self, count: int, seen: Set[int], random: Random, *, solo: bool, screened: bool = False) -> list[Pick]:
        """Up to `count` rounds on different texts that nobody at the table has seen. Changes nothing."""
        picks: dict[int, Pick] = {}

        def unseen(stocks: Iterable[Stock]) -> Iterator[Stock]:
            for stock in stocks:
                if (
                    (text_id := stock.passage.id) not in seen
                    and text_id not in picks
                    and (screened or not stock.screened)
                ):
                    yield stock

        def take(offers: Iterable[Pick], up_to: int) -> None:
            for pick in islice(offers, max(min(up_to, count) - len(picks), 0)):
                picks[pick.stock.passage.id] = pick

        def doubtful(shelf: dict[int, Stock]) -> Iterator[Pick]:
            for stock in unseen(sorted(islice(unseen(shelf.values()), _LOOK), key=_WEIGHT, reverse=True)):
                yield Pick(stock, stock.wanted()[0])

        def held(*, spread: bool = False) -> Iterator[Pick]:
            stocks: Iterable[Stock] = islice(unseen(self._started.values()), 5 * _LOOK)
            stocks = sorted(stocks, key=lambda stock: len(stock.dealt)) if spread else stocks
            return (Pick(stock, None if stock.brief.marks else stock.brief.questions[0]) for stock in stocks)

        # One round on a text whose answer is known measures the players.
        checks = list(islice(unseen(self.checks.values()), _CHECKS_IN_TURN if count > 3 else 0))
        if checks:
            count -= 1
        take(doubtful(self._questions), (count + 1) // 2)
        take((pick for pick in doubtful(self._marks) if pick.recording), count)
        if solo:
            alone = sum(pick.recording is None for pick in picks.values())
            take((pick for pick in held() if pick.recording), alone + (count + 1) // 2)
        fresh = merge(self.fresh.values(), self.fresh_screened.values() if screened else (), key=lambda each: each.draw)
        take(chain(doubtful(self._marks), map(Pick, unseen(fresh))), count)
        take(doubtful(self._questions), count)
        if not picks:
            # All that is left is in other hands. A spare answer is better than a player turned away.
            take(held(spread=True), count)
        return [*picks.values(), Pick(random.choice(checks))] if picks and checks else list(picks.values())

    def reserve(self, holds: Iterable[Hold], member_ids: Sequence[int], until: float) -> None:
        for text_id, about in holds:
            dealt = dict.fromkeys(member_ids, (about, until))
            if (stock := self.get(text_id)) is None:
                self._early.setdefault(text_id, {}).update(dealt)
            elif stock.passage.check:
                # To the back, so that every check gets answers.
                self.checks[text_id] = self.checks.pop(text_id)
            else:
                stock.dealt.update(dealt)
                self._file(stock)

    def _retire_if_worn(self, check: Stock) -> None:
        if len(check.brief.heard) >= _WORN and len(self.checks) > _PLENTY_OF_CHECKS:
            self.drop(check.passage.id)

    def _file(self, stock: Stock) -> None:
        text_id, wanted = stock.passage.id, stock.wanted()
        self.fresh.pop(text_id, None)
        self.fresh_screened.pop(text_id, None)
        self._started[text_id] = stock
        for shelf, belongs in ((self._marks, wanted == [None]), (self._questions, any(wanted))):
            if belongs:
                shelf[text_id] = stock
            else:
                shelf.pop(text_id, None)
