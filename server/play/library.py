"""What a worker holds of one project in memory: its settings, its working set of texts and its KB."""

import asyncio

from msgspec import Struct
from sqlalchemy import Connection, bindparam, func, select

from corpus.records import Text
from kb.catalog import Catalog, Changes, Sense, read_changes
from matchmaking.dealer import Dealer
from matchmaking.holding import has_screened
from matchmaking.known import read_entry_texts
from matchmaking.supply import (
    Briefing,
    Tagged,
    apply_briefing,
    apply_tagged,
    moderated_since,
    read_briefing,
    read_fresh,
    read_tagged,
)
from server.play.roll import Entry, Roll, read_roll
from server.runtime.database import Database
from store.projects import Project, project_by_id
from store.revisions import read_head
from store.tables import payouts

_SPARE_TEXTS, _MOST_AT_ONCE = 128, 2000
_PAID = select(payouts.c.member_id).where(payouts.c.revision > bindparam("after")).correlate(None)
_ARRIVED = select(payouts.c.member_id, func.sum(payouts.c.points)).where(payouts.c.member_id.in_(_PAID))
_ARRIVED = _ARRIVED.group_by(payouts.c.member_id)


class Tidings(Struct):
    promoted: list[Sense] = []
    # Each member's total of pending points that have arrived, where it has changed.
    arrived: dict[int, int] = {}
    # Members whom a ruling has changed.
    changed: list[int] = []


class _Update(Struct):
    revision: int
    project: Project
    dealer: Dealer
    briefing: Briefing
    changes: Changes
    arrived: dict[int, int]
    roll: list[Entry]


class Library:
    def __init__(self, database: Database, project: Project) -> None:
        self.project = project
        self.dealer = Dealer()
        self.catalog = Catalog()
        self.entry_texts: dict[int, Text] = {}
        self.has_screened = False
        self.roll = Roll()
        self._database = database
        self._lock = asyncio.Lock()
        self.revision = self._tagging_revision = 0
        # Where in the seeded order fresh texts go on, by whether they are screened. None when they have run out.
        self._draws: dict[bool, int | None] = {}
        self._readings: dict[bool, asyncio.Task[None]] = {}
        self._demand = 0

    async def follow(self) -> Tidings:
        """Takes in what has changed in the database."""
        async with self._lock:
            tagged, update = await self._database.run(self._read)
            if tagged:
                self._tagging_revision = tagged.revision
                apply_tagged(self.dealer, tagged)
            if update is None:
                return Tidings()
            if update.dealer is not self.dealer:
                update.dealer.usage, self.dealer, self._draws = self.dealer.usage, update.dealer, {}
            self.project, self.revision = update.project, update.revision
            apply_briefing(self.dealer, update.briefing)
            self.roll.apply(update.roll)
            return Tidings(self.catalog.apply(update.changes), update.arrived, [each.member_id for each in update.roll])

    def _read(self, db: Connection) -> tuple[Tagged | None, _Update | None]:
        # In this order, so that a text that enters the working set has guesses at least as new.
        return read_tagged(db, self.project.id, self._tagging_revision, self.dealer), self._read_update(db)

    def _read_update(self, db: Connection) -> _Update | None:
        revision, _ = read_head(db)
        if revision == self.revision:
            return None
        project, after = project_by_id(db, self.project.id), self.revision
        # Texts may have come or gone, so the working set is begun again.
        renewed = not after or project.edition != self.project.edition
        if renewed or moderated_since(db, project.id, after):
            self.has_screened = has_screened(db, project)
            self.entry_texts = read_entry_texts(db, project.id)
        arrived = dict(db.execute(_ARRIVED, {"after": after}).all()) if after else {}
        dealer = Dealer() if renewed else self.dealer
        briefing = read_briefing(db, project, 0 if renewed else after, dealer)
        changes, roll = read_changes(db, project.id, after), read_roll(db, project.id, after)
        return _Update(revision, project, dealer, briefing, changes, arrived, roll)

    async def stock_up(self, wanted: int, *, screened: bool = False) -> None:
        """Makes sure of so many fresh texts of that kind, if the project has them."""
        self._demand += wanted
        try:
            while self._is_short(wanted, screened):
                # One read serves all who wait. In a queue for the lock, each would take a turn of the event loop.
                if (reading := self._readings.get(screened)) is None or reading.done():
                    reading = self._readings[screened] = asyncio.create_task(self._read_fresh(screened))
                await asyncio.shield(reading)
        finally:
            self._demand -= wanted

    def _is_short(self, wanted: int, screened: bool) -> bool:
        shelf = self.dealer.fresh_screened if screened else self.dealer.fresh
        return len(shelf) < wanted and self._draws.get(screened, -1) is not None

    async def _read_fresh(self, screened: bool) -> None:
        async with self._lock:
            if (draw := self._draws.get(screened, -1)) is not None:
                count = min(self._demand, _MOST_AT_ONCE) + _SPARE_TEXTS
                stocks, self._draws[screened] = await self._database.run(
                    read_fresh, self.project, draw, count, screened
                )
                for stock in stocks:
                    self.dealer.add(stock)
