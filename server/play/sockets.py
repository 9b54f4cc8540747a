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
from sqlalchemy.exc import SQLAlchemyError
from starlette.types import Receive, Scope, Send
from werkzeug.http import parse_cookie

from corpus.errors import Refusal
from game.messages import AnyMove, Hello, Leave, Play, Reply, Report, Search
from server.cluster.notes import ForHall, Note, SignedOut
from server.cluster.peers import BEAT_SECONDS, Peers
from server.cluster.rates import Rates, network
from server.play.hall import Hall
from server.play.halls import Halls
from server.play.library import Library
from server.play.lines import LARGEST_MESSAGE, Line
from server.play.meter import Meter
from server.play.sessions import Session, note_visit, open_session
from server.play.wire import EXTENSION
from server.runtime.database import Database
from server.runtime.garbage import collect_garbage
from server.runtime.tasks import Tasks
from store.accounts import SIGNIN_COOKIE, current_signins, hash_token

PATH = "/socket.io/"
# Room for a lecture hall with two tabs each, on a network that keeps dropping them.
SOCKETS_PER_ADDRESS, CONNECTS_PER_ADDRESS, CONNECTS_PER_SIGNIN = 2000, 6000, 120
_SIGNIN_SECONDS, _DRAIN_SECONDS = 30, 5
_OK = Reply(ok=True)
_CLOSED = Reply(ok=False, error="This connection is closing.", retry=True)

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
    def __init__(self, database: Database, peers: Peers, tasks: Tasks, rates: Rates, speed: float) -> None:
        # With no `cors_allowed_origins`, only pages of our own origin may connect.
        self._server = socketio.AsyncServer(
            async_mode="asgi", transports=["websocket"], max_http_buffer_size=LARGEST_MESSAGE, async_handlers=False
        )
        self._database = database
        self._tasks = tasks
        self._rates = rates
        self._speed = speed
        self._peers = peers
        self._halls = Halls(database, peers, tasks, self._send, speed)
        self._under_way = 0
        self.draining = False
        self.meter = Meter()
        self._sessions: dict[str, Session] = {}
        self._lines: dict[str, Line] = {}
        self._open_at: Counter[str] = Counter()
        self._server.on("connect", self._connect)
        self._server.on("disconnect", self._disconnect)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The ASGI application for WebSockets."""
        place = network((scope.get("client") or [""])[0])
        room = self._open_at[place] < SOCKETS_PER_ADDRESS and await self._rates.allow(
            "sockets", place, CONNECTS_PER_ADDRESS
        )
        # A `sid` would attach it to another socket's session.
        if scope["path"] != PATH or b"sid" in scope["query_string"] or not room or self.draining:
            return await send({"type": "websocket.close"})
        line = Line(scope["extensions"][EXTENSION]["wire"], receive, send, self._speed)
        self._open_at[place] += 1
        try:
            await self._server.handle_request({**scope, "line": line}, line.receive, line.send)
        finally:
            self._open_at[place] -= 1
            if not self._open_at[place]:
                del self._open_at[place]
        return None

    def __len__(self) -> int:
        return len(self._sessions)

    @property
    def matches(self) -> int:
        """Those under way that this worker has a player in."""
        referees = (hall.referee for hall in self._halls.open.values())
        return len(
            {table for each in referees for member_id, table in each.seated.items() if each.is_playing(member_id)}
        )

    def start(self) -> None:
        self._halls.start()
        self._tasks.start(collect_garbage())
        self._tasks.start(self._peers.listen(self._hear))
        self._tasks.every(BEAT_SECONDS, self._peers.beat)
        self._tasks.every(_SIGNIN_SECONDS, self._check_signins)

    async def drain(self) -> None:
        """Takes nothing new, and waits for what is under way to be stored and acknowledged."""
        self.draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while self._under_way:
                    await asyncio.sleep(0.01)

    async def library(self, project_id: int) -> Library:
        """The project's, up to date."""
        hall = await self._halls.get(project_id)
        await hall.follow()
        return hall.library

    async def close_signin(self, token: str) -> None:
        self._peers.post(note := SignedOut(token_hash=hash_token(token)))
        await self._close(note)

    async def close_player(self, player_id: int) -> None:
        self._peers.post(note := SignedOut(player_id=player_id))
        await self._close(note)

    async def _connect(self, sid: str, environ: dict[str, Any], auth: object = None) -> None:
        scope = environ["asgi.scope"]
        try:
            hello = msgspec.convert(auth, Hello)
            token = parse_cookie(environ.get("HTTP_COOKIE")).get(SIGNIN_COOKIE, "")
            if token and not await self._rates.allow("connects", token, CONNECTS_PER_SIGNIN):
                raise Refusal("You have connected too often. Wait a minute.")
            address = (scope.get("client") or [""])[0]
            if (session := await self._database.run(open_session, sid, hello, token, address)) is None:
                raise Refusal("sign-in")
            hall = await self._halls.get(session.project_id)
            earlier = hall.sessions.get(session.seat.member_id)
            _, tab = (None, earlier.tab) if earlier else self._peers.locate(session.seat.member_id) or (None, hello.tab)
            if tab != hello.tab and hello.elsewhere == "refuse":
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
            self._send(earlier.sid, "replaced", None)
        # Socket.IO would keep it for as long as the socket is open, and never reads it again.
        environ.clear()
        line.listener, line.greet = partial(self._handle, sid), partial(hall.show, session)

    async def _disconnect(self, sid: str, reason: object = None) -> None:
        self._lines.pop(sid, None)
        if (session := self._sessions.pop(sid, None)) and (hall := self._halls.open.get(session.project_id)):
            hall.exit(session)
            with suppress(SQLAlchemyError):
                await self._database.writer.commit([note_visit(session.seat.member_id)])

    async def _handle(self, sid: str, parts: list[msgspec.Raw]) -> Reply:
        """Always replies: a handler that raised would leave the browser waiting."""
        if (session := self._sessions.get(sid)) is None or self.draining:
            return _CLOSED
        self._under_way += 1
        began = time.monotonic()
        try:
            if not 0 < len(parts) <= 2 or (event := EVENTS.get(name := _NAME.decode(parts[0]))) is None:
                raise Refusal(f"Send one of the events {', '.join(EVENTS)}, with one message.")
            if event.per_minute and not session.allowances[name].spend(
                event.per_minute / 60 * self._speed, event.per_minute
            ):
                raise Refusal("You have done that too often. Wait a minute.")
            message = event.decoder.decode(parts[1] if len(parts) > 1 else b"{}")
            reply = await event.handler(self._halls.open[session.project_id], session, message) or _OK
            self.meter.count(name, time.monotonic() - began)
            return reply
        except msgspec.DecodeError as error:
            reply = Reply(ok=False, error=f"The message is malformed: {error}.")
        except Refusal as refusal:
            reply = Reply(ok=False, error=str(refusal))
        except SQLAlchemyError as error:
            log.warning("A move could not be stored: %s", error.args[0])
            reply = Reply(ok=False, error="That could not be stored just now.", retry=True)
        except Exception:
            log.exception("An event failed.")
            reply = Reply(ok=False, error="Something went wrong on our side.")
        finally:
            self._under_way -= 1
        self.meter.refused += 1
        return reply

    def _send(self, sid: str, event: str, message: msgspec.Struct | None) -> None:
        if line := self._lines.get(sid):
            line.emit(event, message)
            if event in ("replaced", "closed"):
                line.listener = _closed
                self._tasks.start(self._server.disconnect(sid))

    def _hear(self, worker: str, note: Note) -> None:
        if isinstance(note, SignedOut):
            self._tasks.start(self._close(note))
        elif isinstance(note, ForHall) and (hall := self._halls.open.get(note.project_id)):
            hall.hear(worker, note)

    async def _close(self, note: SignedOut) -> None:
        for session in list(self._sessions.values()):
            if session.player_id == note.player_id or session.token_hash == note.token_hash:
                await self._server.disconnect(session.sid)

    async def _check_signins(self) -> None:
        """For those that have expired, or whose end this worker was not told of."""
        held = {session.token_hash for session in self._sessions.values()}
        for token_hash in held - await self._database.run(current_signins, held) if held else ():
            await self._close(SignedOut(token_hash=token_hash))


async def _closed(parts: list[msgspec.Raw]) -> Reply:
    return _CLOSED
