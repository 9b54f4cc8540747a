"""This worker's copies of its players' matches. A step is stored before it is believed, and before anyone hears."""

import asyncio
import time
from collections.abc import Callable

from sqlalchemy.exc import IntegrityError

from game import actions
from game.clock import overdue_at
from game.deal import Deal, Move
from game.match import Match, fold
from game.rows import deal_writes, end_writes, latest_match, move_writes, recover_match
from server.cluster.notes import Moved
from server.cluster.peers import Peers
from server.runtime.database import Database

Action = Callable[[Match, float], list[Move]]


class Table:
    """One match in memory."""

    __slots__ = ("absent_since", "lock", "match", "member_ids", "overdue")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.member_ids = [seat.member_id for seat in match.deal.seats]
        self.lock = asyncio.Lock()
        # None unless the clock is running.
        self.overdue = overdue_at(match)
        self.absent_since: dict[int, float] = {}

    def seat_of(self, member_id: int) -> int:
        return self.member_ids.index(member_id)


class Referee:
    def __init__(self, database: Database, peers: Peers, tell: Callable[[Table, Match], None]) -> None:
        """`tell` is given each table that has changed, with its match as it was before."""
        self.tables: dict[str, Table] = {}
        # The table of each connected player, and since when each is connected.
        self.seated: dict[int, Table] = {}
        self.present: dict[int, float] = {}
        self._database = database
        self._peers = peers
        self._tell = tell

    def is_playing(self, member_id: int) -> bool:
        table = self.seated.get(member_id)
        return table is not None and not table.match.is_over(table.seat_of(member_id))

    async def start(self, deal: Deal) -> None:
        await self._database.writer.commit(deal_writes(deal))
        table = self.tables.setdefault(deal.id, Table(fold(deal)))
        for member_id in table.member_ids:
            self._seat(member_id, table)
        self._release(table)

    async def arrive(self, member_id: int, match_id: str | None) -> None:
        self.present[member_id] = time.time()
        if match_id and not self.is_playing(member_id):
            await self.visit(match_id, member_id)

    async def rejoin(self, member_id: int) -> None:
        """For a match that another worker has started, or whose commit only seemed to fail."""
        if match_id := await self._database.run(latest_match, member_id):
            await self.visit(match_id, member_id)

    async def visit(self, match_id: str, member_id: int | None = None) -> None:
        """Reads the match, and puts it before the player unless they have since begun another."""
        if table := self.tables.get(match_id):
            await self.reread(table)
            table = self.tables.setdefault(match_id, table)
        else:
            table = self.tables.setdefault(match_id, Table(await self._database.run(recover_match, match_id)))
        if member_id and not self.is_playing(member_id):
            self._seat(member_id, table)
        self._release(table)

    def depart(self, member_id: int) -> None:
        """A dropped socket is not yet leaving. A solo match waits for ever."""
        self.present.pop(member_id, None)
        if table := self.seated.pop(member_id, None):
            self._release(table)

    async def act(self, table: Table, action: Action) -> None:
        """Raises Refusal if the rules forbid it, and SQLAlchemyError if it could not be stored."""
        async with table.lock:
            try:
                await self._store(table, action)
            except IntegrityError:
                # The database knows of a move that we do not: another worker's, or one whose commit seemed to fail.
                self._adopt(table, await self._database.run(recover_match, table.match.deal.id))
                await self._store(table, action)

    async def leave(self, table: Table, member_id: int) -> None:
        await self.act(table, lambda match, now: actions.leave(match, table.seat_of(member_id), now))

    async def hear(self, note: Moved) -> None:
        if table := self.tables.get(note.match_id):
            async with table.lock:
                before, after = table.match, actions.after(table.match, note.moves)
                if ends := end_writes(after, [seat for seat in after.seats if not before.is_over(seat)]):
                    await self._database.writer.commit(ends)
                self._adopt(table, after)

    async def reread(self, table: Table) -> None:
        async with table.lock:
            self._adopt(table, await self._database.run(recover_match, table.match.deal.id))

    def forget(self, table: Table) -> None:
        if self.tables.get(table.match.deal.id) is table:
            del self.tables[table.match.deal.id]

    async def _store(self, table: Table, action: Action) -> None:
        before = table.match
        if moves := action(before, time.time()):
            after = actions.after(before, moves)
            await self._database.writer.commit(move_writes(before, moves, after))
            self._adopt(table, after)
            for member_id in table.member_ids:
                if member_id not in self.present and (place := self._peers.locate(member_id)):
                    self._peers.post(Moved(before.deal.project_id, before.deal.id, moves), place[0])

    def _adopt(self, table: Table, match: Match) -> None:
        before, table.match = table.match, match
        if len(match.moves) != len(before.moves) or not match.deal.rounds:
            if match.round != before.round or not match.live:
                table.overdue = overdue_at(match)
            self._tell(table, before)
            self._release(table)

    def _seat(self, member_id: int, table: Table) -> None:
        if member_id in self.present:
            earlier, self.seated[member_id] = self.seated.get(member_id), table
            if earlier:
                self._release(earlier)

    def _release(self, table: Table) -> None:
        """Forgets a table that has no clock running and nobody watching."""
        if table.overdue is None and all(self.seated.get(member_id) is not table for member_id in table.member_ids):
            self.forget(table)
