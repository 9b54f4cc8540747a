"""What happens to a live match when nothing is heard: time-outs, absences, and moves whose note was lost.

Nobody is timed out or counted as gone for a fault of ours, so all waits start again after one.
"""

import asyncio
import time
from contextlib import suppress

from sqlalchemy.exc import NoResultFound, SQLAlchemyError

from game import actions
from game.rows import count_moves
from server.cluster.peers import Peers
from server.play.referee import Action, Referee, Table
from server.runtime.database import Database

# How long a live match waits for a player whose socket has dropped.
ABSENT_SECONDS = 20
# For one who has just come back to send what they had.
_RETURN_SECONDS = 3
_REREAD_SECONDS = 1


class Timekeeper:
    def __init__(self, referee: Referee, database: Database, peers: Peers) -> None:
        self._referee = referee
        self._database = database
        self._peers = peers
        self._reread_at = 0.0

    async def tick(self) -> None:
        now, present = time.time(), self._referee.present
        running = [table for table in self._referee.tables.values() if table.overdue is not None]
        split = [each for each in running if each.member_ids[0] not in present or each.member_ids[1] not in present]
        if split and now > self._reread_at:
            self._reread_at = now + _REREAD_SECONDS
            await self._reread(split)
        if time.monotonic() - self._database.failed_at < ABSENT_SECONDS:
            return
        due = [(table, action) for table in split if (action := self._absence(table, now))]
        due += [(table, self._time_out(table, now)) for table in running if table.overdue and table.overdue <= now]
        await asyncio.gather(*(self._insist(table, action) for table, action in due))

    async def _reread(self, tables: list[Table]) -> None:
        counts = await self._database.run(count_moves, [table.match.deal.id for table in tables])
        for table in tables:
            if counts.get(table.match.deal.id, 0) > len(table.match.moves):
                with suppress(NoResultFound):
                    await self._referee.reread(table)

    def _absence(self, table: Table, now: float) -> Action | None:
        present = self._referee.present
        absent = [each for each in table.member_ids if each not in present and not self._peers.locate(each)]
        if len(absent) < len(table.member_ids) and present.keys().isdisjoint(table.member_ids):
            # Another worker has one of its players, and so keeps its time.
            self._referee.forget(table)
            return None
        table.absent_since = {each: table.absent_since.get(each, now) for each in absent if self._peers.is_sure}
        gone = [table.seat_of(each) for each, since in table.absent_since.items() if now - since >= ABSENT_SECONDS]
        return (lambda match, at: actions.leave(match, gone[0], at) if match.live else []) if gone else None

    def _time_out(self, table: Table, now: float) -> Action:
        """A player's own worker times them out. Any may, once that has clearly not happened."""
        anyone = now > (table.overdue or now) + ABSENT_SECONDS
        since = (self._referee.present.get(member_id, now) for member_id in table.member_ids)
        seats = [seat for seat, at in enumerate(since) if anyone or now - at > _RETURN_SECONDS]
        round = table.match.round
        return lambda match, at: actions.time_outs(match, at, seats) if match.round == round else []

    async def _insist(self, table: Table, action: Action) -> None:
        try:
            await self._referee.act(table, action)
        except NoResultFound:
            self._referee.forget(table)
        except SQLAlchemyError:
            # It is still due at a later tick.
            return
