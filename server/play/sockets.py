"""The Socket.IO endpoint: who may connect, and the one place where messages are validated."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import msgspec
import socketio
from socketio.exceptions import ConnectionRefusedError
from socketio.packet import EVENT
from sqlalchemy.exc import NoResultFound, SQLAlchemyError
from werkzeug.http import parse_cookie

from corpus.errors import Refusal
from game.messages import AnyMove, Hello, Leave, Play, Reply, Report, Search
from game.rows import unfinished_live_matches
from server.accounts.signins import COOKIE
from server.database import Database
from server.play.hall import Hall
from server.play.library import Library
from server.play.sessions import Session, note_visit, open_session
from server.tasks import Tasks
from store.projects import project_by_id

LARGEST_MESSAGE = 256_000
_FOLLOW_SECONDS = 0.2
_PAIRS_SECONDS = 5
_SWEEP_SECONDS = 30
_OK = Reply(ok=True)

log = logging.getLogger("byname")

Handler = Callable[[Hall, Session, Any], Awaitable[Reply | None]]


async def _search(hall: Hall, session: Session, message: Search) -> Reply:
    return Reply(ok=True, entities=hall.search(session, message.query))


EVENTS: dict[str, tuple[Any, Handler]] = {
    "play": (Play, Hall.play),
    "move": (AnyMove, Hall.move),
    "leave": (Leave, lambda hall, session, message: hall.leave(session)),
    "report": (Report, Hall.report),
    "search": (Search, _search),
}


class _Json:
    """Lets Socket.IO send our messages as they are."""

    loads = staticmethod(msgspec.json.decode)

    @staticmethod
    def dumps(value: object, **_: object) -> str:
        return msgspec.json.encode(value).decode()


class Sockets:
    def __init__(self, database: Database, tasks: Tasks, speed: float) -> None:
        # With no `cors_allowed_origins`, only pages of our own origin may connect.
        self.server = socketio.AsyncServer(
            async_mode="asgi",
            transports=["websocket"],
            max_http_buffer_size=LARGEST_MESSAGE,
            json=_Json,
            # One event at a time for each socket: they stay in order, and a flood waits in its sender's buffer.
            async_handlers=False,
        )
        self._database = database
        self._tasks = tasks
        self._speed = speed
        self._halls: dict[int, Hall] = {}
        self._opening = asyncio.Lock()
        self._sessions: dict[str, Session] = {}
        self.server.on("connect", self._connect)
        self.server.on("disconnect", self._disconnect)
        self.server.on("*", self._handle)

    def start(self) -> None:
        self._tasks.every(_FOLLOW_SECONDS, self._follow)
        self._tasks.every(_SWEEP_SECONDS, self._sweep)
        self._tasks.every(max(_PAIRS_SECONDS / self._speed, 0.5), self._read_pairs)
        self._tasks.every(_SWEEP_SECONDS / self._speed, self._expire)

    async def library(self, project_id: int) -> Library:
        """The project's, up to date."""
        hall = await self._hall(project_id)
        await hall.follow()
        return hall.library

    async def close_signin(self, token: str) -> None:
        for session in [session for session in self._sessions.values() if session.token == token]:
            await self.server.disconnect(session.sid)

    async def close_player(self, player_id: int) -> None:
        for session in [session for session in self._sessions.values() if session.player_id == player_id]:
            await self.server.disconnect(session.sid)

    async def _connect(self, sid: str, environ: dict[str, Any], auth: object = None) -> None:
        try:
            hello = msgspec.convert(auth, Hello)
            token = parse_cookie(environ.get("HTTP_COOKIE")).get(COOKIE, "")
            address = (environ["asgi.scope"].get("client") or [""])[0]
            if (session := await self._database.run(open_session, sid, hello, token, address)) is None:
                raise ConnectionRefusedError("sign-in")
            hall = await self._hall(session.project_id)
            earlier = hall.sessions.get(session.seat.member_id)
            if earlier and earlier.tab != hello.tab and hello.elsewhere == "refuse":
                raise ConnectionRefusedError("elsewhere")
            self._sessions[sid] = session
            await hall.enter(session)
        except msgspec.ValidationError as error:
            raise ConnectionRefusedError(f"The greeting is malformed: {error}.") from None
        except SQLAlchemyError:
            await self._disconnect(sid)
            raise ConnectionRefusedError("The database is not answering just now.") from None
        if earlier:
            self._sessions.pop(earlier.sid, None)
            await self._send(earlier.sid, "replaced", None)
            await self.server.disconnect(earlier.sid)
        # As a task, so that it follows Socket.IO's own acceptance.
        self._tasks.start(hall.show(session))

    async def _disconnect(self, sid: str, reason: object = None) -> None:
        if (session := self._sessions.pop(sid, None)) and (hall := self._halls.get(session.project_id)):
            hall.exit(session)
            with suppress(SQLAlchemyError):
                await self._database.writer.commit([note_visit(session.seat.member_id)])

    async def _handle(self, event: object, sid: str, *data: object) -> Reply:
        """Always replies: a handler that raised would leave the browser waiting."""
        try:
            if (session := self._sessions.get(sid)) is None:
                return Reply(ok=False, error="This connection has been replaced.", retry=True)
            if not session.may_send(time.monotonic(), self._speed):
                return Reply(ok=False, error="Too many messages: slow down.", retry=True)
            if not isinstance(event, str) or event not in EVENTS or len(data) > 1:
                raise Refusal(f"Send one of the events {', '.join(EVENTS)}, with one message.")
            kind, handler = EVENTS[event]
            message = msgspec.convert(data[0] if data else {}, kind)
            return await handler(self._halls[session.project_id], session, message) or _OK
        except msgspec.ValidationError as error:
            return Reply(ok=False, error=f"The message is malformed: {error}.")
        except Refusal as refusal:
            return Reply(ok=False, error=str(refusal))
        except SQLAlchemyError as error:
            log.warning("A move could not be stored: %s", error.args[0])
            return Reply(ok=False, error="That could not be stored just now.", retry=True)
        except Exception:
            log.exception("The event %r failed.", event)
            return Reply(ok=False, error="Something went wrong on our side.")

    async def _send(self, sid: str, event: str, message: msgspec.Struct | None) -> None:
        # As `emit` would, without the task that it makes for each recipient.
        if transport_id := self.server.manager.eio_sid_from_sid(sid, "/"):
            await self.server.eio.send(transport_id, f"{EVENT}{_Json.dumps((event, message))}")

    async def _hall(self, project_id: int) -> Hall:
        if project_id not in self._halls:
            async with self._opening:
                if project_id not in self._halls:
                    project = await self._database.run(project_by_id, project_id)
                    hall = Hall(project, self._database, self._tasks, self._send, self._speed)
                    await hall.follow()
                    await self._database.run(hall.seating.pairs.read, project_id)
                    self._halls[project_id] = hall
        return self._halls[project_id]

    async def _follow(self) -> None:
        for project_id, hall in list(self._halls.items()):
            try:
                await hall.follow()
            except NoResultFound:
                for session in list(hall.sessions.values()):
                    await self.server.disconnect(session.sid)
                del self._halls[project_id]

    async def _read_pairs(self) -> None:
        for project_id, hall in list(self._halls.items()):
            await self._database.run(hall.seating.pairs.read, project_id)

    async def _sweep(self) -> None:
        """Restarts the clocks of matches that a stopped server left."""
        for match_id, project_id in await self._database.run(unfinished_live_matches):
            await (await self._hall(project_id)).referee.watch(match_id)

    async def _expire(self) -> None:
        for hall in self._halls.values():
            hall.library.dealer.expire(time.time())
