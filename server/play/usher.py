"""Starting matches for players who have left the lobby, and showing them what came of it."""

import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from itertools import permutations

from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from game.rows import daily_match
from matchmaking.known import DAY
from matchmaking.lobby import Sitter
from server.participants import note_ran_out
from server.play.referee import Referee
from server.play.seating import Seating
from server.play.sessions import Session
from server.runtime.database import Database

log = logging.getLogger("byname")

# Sends a snapshot, which says whether the player has run out of texts.
Show = Callable[[Session, bool], None]


class Usher:
    def __init__(
        self, seating: Seating, referee: Referee, database: Database, sessions: Mapping[int, Session], show: Show
    ) -> None:
        # Members whose match is on its way to the database.
        self.busy: set[int] = set()
        self._seating = seating
        self._referee = referee
        self._database = database
        self._sessions = sessions
        self._show = show

    async def entry_test(self, session: Session) -> None:
        await self.attend([session], self._referee.start(self._seating.entry_test(session)), may_run_out=False)

    async def daily_set(self, session: Session) -> None:
        async def start() -> None:
            member_id = session.seat.member_id
            if played := await self._database.run(daily_match, member_id, time.time() // DAY * DAY):
                await self._referee.visit(played, member_id)
            else:
                await self._referee.start(await self._seating.daily_set(session))

        await self.attend([session], start(), may_run_out=False)

    async def start(self, sitters: Sequence[Sitter]) -> None:
        """Deals nothing to players who have no texts left, and nothing alone for another worker's."""
        ours = [each for each in sitters if isinstance(each, Session)]
        if deal := await self._seating.match(sitters):
            await self._referee.start(deal)
            for one, other in permutations(sitters, 2):
                if isinstance(one, Session):
                    one.meet(other.seat.member_id)
        elif len(sitters) > 1:
            # Each may still have texts that the other has seen.
            for session in ours:
                await self.start([session])
        else:
            await self._database.run(note_ran_out, sitters[0].seat.member_id)

    async def attend(self, sessions: Sequence[Session], start: Awaitable[None], *, may_run_out: bool = True) -> None:
        member_ids = [session.seat.member_id for session in sessions]
        self.busy.update(member_ids)
        try:
            await start
        except SQLAlchemyError as error:
            may_run_out = False
            if not isinstance(error, IntegrityError):
                log.warning("A match could not be stored: %s", error.args[0])
            # One of them may have a match already.
            with suppress(SQLAlchemyError):
                for member_id in member_ids:
                    await self._referee.rejoin(member_id)
        finally:
            self.busy.difference_update(member_ids)
        for member_id in member_ids:
            if session := self._sessions.get(member_id):
                self._show(session, may_run_out)
