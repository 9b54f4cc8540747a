"""This worker's halls, one for each project in use, and their periodic work."""

import asyncio
import time

from sqlalchemy.exc import NoResultFound

from game.messages import Closed
from game.rows import projects_played_lately, unfinished_live_matches
from server.cluster.peers import Peers
from server.play.hall import Hall
from server.play.sessions import Send
from server.runtime.database import Database
from server.runtime.tasks import Tasks
from store.projects import project_by_id

_FOLLOW_SECONDS, _ANNOUNCE_SECONDS, _CLOCK_SECONDS, _PAIRS_SECONDS, _SWEEP_SECONDS = 0.2, 0.25, 1, 5, 30


class Halls:
    def __init__(self, database: Database, peers: Peers, tasks: Tasks, send: Send, speed: float) -> None:
        self.open: dict[int, Hall] = {}
        self._database = database
        self._peers = peers
        self._tasks = tasks
        self._send = send
        self._speed = speed
        self._opening = asyncio.Lock()

    def start(self) -> None:
        self._tasks.start(self._reopen())
        self._tasks.every(_FOLLOW_SECONDS, self._follow)
        self._tasks.every(_ANNOUNCE_SECONDS, self._announce)
        self._tasks.every(max(_CLOCK_SECONDS / self._speed, 0.25), self._keep_time)
        self._tasks.every(_SWEEP_SECONDS, self._sweep)
        self._tasks.every(max(_PAIRS_SECONDS / self._speed, 0.5), self._read_pairs)
        self._tasks.every(max(_SWEEP_SECONDS / self._speed, 0.5), self._expire)

    async def get(self, project_id: int) -> Hall:
        if project_id not in self.open:
            async with self._opening:
                if project_id not in self.open:
                    project = await self._database.run(project_by_id, project_id)
                    hall = Hall(project, self._database, self._peers, self._tasks, self._send, self._speed)
                    await hall.follow()
                    await self._database.run(hall.seating.pairs.read, project_id)
                    self.open[project_id] = hall
        return self.open[project_id]

    async def _reopen(self) -> None:
        """A big KB takes seconds to load, which the first player to come back should not wait for."""
        for project_id in await self._database.run(projects_played_lately):
            await self.get(project_id)

    async def _follow(self) -> None:
        for project_id, hall in list(self.open.items()):
            try:
                await hall.follow()
            except NoResultFound:
                for session in list(hall.sessions.values()):
                    hall.exit(session)
                    self._send(session.sid, "closed", Closed("sign-in"))
                del self.open[project_id]

    async def _announce(self) -> None:
        for hall in self.open.values():
            hall.waiting.announce()

    async def _keep_time(self) -> None:
        for hall in list(self.open.values()):
            await hall.timekeeper.tick()

    async def _read_pairs(self) -> None:
        for project_id, hall in list(self.open.items()):
            await self._database.run(hall.seating.pairs.read, project_id)

    async def _sweep(self) -> None:
        """Restarts the clocks of matches that a stopped worker left, and that nobody has come back to."""
        if not self._peers.is_sure:
            return
        for match_id, project_id, *member_ids in await self._database.run(unfinished_live_matches):
            if not any(map(self._peers.locate, member_ids)):
                referee = (await self.get(project_id)).referee
                if match_id not in referee.tables:
                    await referee.visit(match_id)

    async def _expire(self) -> None:
        for hall in self.open.values():
            hall.library.dealer.expire(time.time())
