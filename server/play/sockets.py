"""The Socket.IO endpoint: who may connect, and the one place where messages are validated."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import msgspec
import socketio
from socketio.exceptions import ConnectionRefusedError
from sqlalchemy.exc import NoResultFound, SQLAlchemyError
from starlette.types import Receive, Scope, Send
from werkzeug.http import parse_cookie

from corpus.errors import Refusal
from game.messages import AnyMove, Hello, Leave, Play, Reply, Report, Search
from game.rows import unfinished_live_matches
from server.accounts.signins import COOKIE
from server.database import Database
from server.play.hall import Hall
from server.play.library import Library
from server.play.lines import LARGEST_MESSAGE, Line
from server.play.sessions import Session, note_visit, open_session
from server.rates import Rates, network
from server.tasks import Tasks
from store.accounts import hash_token
from store.projects import project_by_id

PATH = "/socket.io/"
# Room for a lecture hall with two tabs each, on a network that keeps dropping them.
SOCKETS_PER_ADDRESS, CONNECTS_PER_ADDRESS, CONNECTS_PER_SIGNIN = 2000, 6000, 120
_FOLLOW_SECONDS = 0.2
_PAIRS_SECONDS = 5
_SWEEP_SECONDS = 30
_OK = Reply(ok=True)

log = logging.getLogger("byname")


class Event(NamedTuple):
    """Only a member of the project can send any. All share their socket's allowance, and some have one of their own."""

    decoder: msgspec.json.Decoder[Any]
    handler: Callable[[Hall, Session, Any], Awaitable[Reply | None]]
    per_minute: int | None = None


async def _search(hall: Hall, session: Session, message: Search) -> Reply:
    return Reply(ok=True, entities=hall.search(session, message.query))


EVENTS = {
    "play": Event(msgspec.json.Decoder(Play), Hall.play, per_minute=120),
    "move": Event(msgspec.json.Decoder(AnyMove), Hall.move),
    "leave": Event(msgspec.json.Decoder(Leave), lambda hall, session, message: hall.leave(session)),
    "report": Event(msgspec.json.Decoder(Report), Hall.report, per_minute=120),
    "search": Event(msgspec.json.Decoder(Search), _search),
}
_NAME = msgspec.json.Decoder(str)


class Sockets:
    def __init__(self, database: Database, tasks: Tasks, rates: Rates, speed: float) -> None:
        # With no `cors_allowed_origins`, only pages of our own origin may connect.
        self._server = socketio.AsyncServer(
            async_mode="asgi", transports=["websocket"], max_http_buffer_size=LARGEST_MESSAGE, async_handlers=False
        )
        self._database = database
        self._tasks = tasks
        self._rates = rates
        self._speed = speed
        self._halls: dict[int, Hall] = {}
        self._opening = asyncio.Lock()
        self._sessions: dict[str, Session] = {}
        self._lines: dict[str, Line] = {}
        self._open_at: Counter[str] = Counter()
        self._server.on("connect", self._connect)
        self._server.on("disconnect", self._disconnect)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The ASGI application for WebSockets."""
        place = network((scope.get("client") or [""])[0])
        room = self._open_at[place] < SOCKETS_PER_ADDRESS and self._rates.allow("sockets", place, CONNECTS_PER_ADDRESS)
        # A `sid` would attach it to another socket's session.
        if scope["path"] != PATH or b"sid" in scope["query_string"] or not room:
            return await send({"type": "websocket.close"})
        line = Line(receive, send, self._speed)
        self._open_at[place] += 1
        try:
            await self._server.handle_request({**scope, "line": line}, line.receive, line.send)
        finally:
            self._open_at[place] -= 1
            if not self._open_at[place]:
                del self._open_at[place]
        return None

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
            await self._server.disconnect(session.sid)

    async def close_player(self, player_id: int) -> None:
        for session in [session for session in self._sessions.values() if session.player_id == player_id]:
            await self._server.disconnect(session.sid)

    async def _connect(self, sid: str, environ: dict[str, Any], auth: object = None) -> None:
        scope = environ["asgi.scope"]
        try:
            hello = msgspec.convert(auth, Hello)
            token = parse_cookie(environ.get("HTTP_COOKIE")).get(COOKIE, "")
            if token and not self._rates.allow("connects", hash_token(token), CONNECTS_PER_SIGNIN):
                raise Refusal("You have connected too often. Wait a minute.")
            address = (scope.get("client") or [""])[0]
            if (session := await self._database.run(open_session, sid, hello, token, address)) is None:
                raise Refusal("sign-in")
            hall = await self._hall(session.project_id)
            earlier = hall.sessions.get(session.seat.member_id)
            if earlier and earlier.tab != hello.tab and hello.elsewhere == "refuse":
                raise Refusal("elsewhere")
            line: Line = scope["line"]
            self._sessions[sid], self._lines[sid] = session, line
            await hall.enter(session)
        except Refusal as refusal:
            raise ConnectionRefusedError(str(refusal)) from None
        except msgspec.ValidationError as error:
            raise ConnectionRefusedError(f"The greeting is malformed: {error}.") from None
        except SQLAlchemyError:
            await self._disconnect(sid)
            raise ConnectionRefusedError("The database is not answering just now.") from None
        if earlier:
            self._sessions.pop(earlier.sid, None)
            await self._send(earlier.sid, "replaced", None)
        line.listener, line.greet = partial(self._handle, sid), lambda: self._tasks.start(hall.show(session))

    async def _disconnect(self, sid: str, reason: object = None) -> None:
        self._lines.pop(sid, None)
        if (session := self._sessions.pop(sid, None)) and (hall := self._halls.get(session.project_id)):
            hall.exit(session)
            with suppress(SQLAlchemyError):
                await self._database.writer.commit([note_visit(session.seat.member_id)])

    async def _handle(self, sid: str, parts: list[msgspec.Raw]) -> Reply:
        """Always replies: a handler that raised would leave the browser waiting."""
        try:
            if (session := self._sessions.get(sid)) is None:
                return Reply(ok=False, error="This connection has been closed.", retry=True)
            if not 0 < len(parts) <= 2 or (event := EVENTS.get(name := _NAME.decode(parts[0]))) is None:
                raise Refusal(f"Send one of the events {', '.join(EVENTS)}, with one message.")
            if event.per_minute and not self._rates.allow(name, session.seat.member_id, event.per_minute):
                raise Refusal("You have done that too often. Wait a minute.")
            message = event.decoder.decode(parts[1] if len(parts) > 1 else b"{}")
            return await event.handler(self._halls[session.project_id], session, message) or _OK
        except msgspec.DecodeError as error:
            return Reply(ok=False, error=f"The message is malformed: {error}.")
        except Refusal as refusal:
            return Reply(ok=False, error=str(refusal))
        except SQLAlchemyError as error:
            log.warning("A move could not be stored: %s", error.args[0])
            return Reply(ok=False, error="That could not be stored just now.", retry=True)
        except Exception:
            log.exception("An event failed.")
            return Reply(ok=False, error="Something went wrong on our side.")

    async def _send(self, sid: str, event: str, message: msgspec.Struct | None) -> None:
        if line := self._lines.get(sid):
            line.emit(event, message)
            if event in ("replaced", "closed"):
                await self._server.disconnect(sid)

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
                    await self._server.disconnect(session.sid)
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
