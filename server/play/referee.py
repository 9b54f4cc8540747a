"""The matches that this worker's players are in. A step is stored before it is believed, and before anyone hears."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from sqlalchemy.exc import IntegrityError, NoResultFound, SQLAlchemyError

from game import actions
from game.clock import overdue_at
from game.deal import Deal, Move
from game.match import Match, fold
from game.rows import deal_writes, move_writes, read_match
from server.database import Database
from server.tasks import Tasks

# How long a live match waits for a player whose socket has dropped, or for anyone after a restart.
ABSENT_SECONDS = 20

Action = Callable[[Match, float], list[Move]]


class Table:
    """One match in memory."""

    __slots__ = ("lock", "match", "timer")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.lock = asyncio.Lock()
        self.timer: asyncio.TimerHandle | None = None

    def seat_of(self, member_id: int) -> int:
        return 0 if self.match.deal.seats[0].member_id == member_id else 1


class Referee:
    def __init__(self, database: Database, tasks: Tasks, tell: Callable[[Table, Match], Awaitable[None]]) -> None:
        """`tell` is given each table that has changed, with its match as it was before."""
        self._database = database
        self._tasks = tasks
        self._tell = tell
        self._tables: dict[str, Table] = {}
        # The table of each connected player.
        self.seated: dict[int, Table] = {}
        self._present: set[int] = set()

    async def start(self, deal: Deal) -> None:
        await self._database.writer.commit(deal_writes(deal))
        table = self._tables[deal.id] = Table(fold(deal))
        self._set_clock(table)
        for seat in deal.seats:
            earlier = self.seated.pop(seat.member_id, None)
            if seat.member_id in self._present:
                self.seated[seat.member_id] = table
            if earlier:
                self._release(earlier)

    async def watch(self, match_id: str) -> None:
        """Makes sure that the match's clock is running, if it has one."""
        self._release(await self._open(match_id))

    async def _open(self, match_id: str) -> Table:
        if match_id not in self._tables:
            match = await self._database.run(read_match, match_id)
            if match_id not in self._tables:
                table = self._tables[match_id] = Table(match)
                self._set_clock(table, at_least=ABSENT_SECONDS)
        return self._tables[match_id]

    async def arrive(self, member_id: int, match_id: str | None) -> None:
        self._present.add(member_id)
        if match_id and member_id not in self.seated:
            table = await self._open(match_id)
            if member_id in self._present:
                self.seated.setdefault(member_id, table)
            self._release(table)

    async def revisit(self, member_id: int, match_id: str) -> None:
        """Puts an ended match before the player again."""
        table = await self._open(match_id)
        if member_id in self._present:
            earlier, self.seated[member_id] = self.seated.get(member_id, table), table
            self._release(earlier)
        self._release(table)

    def depart(self, member_id: int) -> None:
        """A dropped socket is not yet leaving. A solo match waits for ever."""
        self._present.discard(member_id)
        if table := self.seated.pop(member_id, None):
            seat = table.seat_of(member_id)

            def leave_if_absent(match: Match, now: float) -> list[Move]:
                return actions.leave(match, seat, now) if match.live and member_id not in self._present else []

            if table.match.live and not table.match.is_over(seat):
                self._tasks.later(ABSENT_SECONDS, lambda: self._insist(table, leave_if_absent))
            self._release(table)

    async def dismiss(self, table: Table, member_id: int) -> None:
        """Has a player who was sent away leave at once."""
        await self._insist(table, lambda match, now: actions.leave(match, table.seat_of(member_id), now))

    async def act(self, table: Table, action: Action) -> None:
        """Raises Refusal if the rules forbid it, and SQLAlchemyError if it could not be stored."""
        async with table.lock:
            before = table.match
            if not (moves := action(before, time.time())):
                return
            after = actions.after(before, moves)
            try:
                await self._database.writer.commit(move_writes(before, moves, after))
            except IntegrityError:
                # The database knows of a move that we do not, such as one whose commit seemed to fail.
                await self._adopt(table, await self._database.run(read_match, before.deal.id))
                raise
            await self._adopt(table, after)

    async def _adopt(self, table: Table, match: Match) -> None:
        before, table.match = table.match, match
        if (match.round, match.live) != (before.round, before.live):
            self._set_clock(table)
        await self._tell(table, before)
        self._release(table)

    async def _insist(self, table: Table, action: Action) -> None:
        try:
            await self.act(table, action)
        except NoResultFound:
            self._tables.pop(table.match.deal.id, None)
        except SQLAlchemyError:
            self._tasks.later(ABSENT_SECONDS, lambda: self._insist(table, action))

    def _set_clock(self, table: Table, at_least: float = 0) -> None:
        if table.timer:
            table.timer.cancel()
            table.timer = None
        if (overdue := overdue_at(table.match)) is not None:
            # The loop's timers may fire a little early.
            wait = max(overdue - time.time(), at_least) + 0.05
            table.timer = self._tasks.later(wait, lambda: self._insist(table, actions.time_outs))

    def _release(self, table: Table) -> None:
        """Forgets a table that has no clock running and nobody watching."""
        deal = table.match.deal
        if table.timer is None and all(self.seated.get(seat.member_id) is not table for seat in deal.seats):
            self._tables.pop(deal.id, None)
