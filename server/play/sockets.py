"""The Socket.IO endpoint: who may connect, and when a socket is closed."""

from collections import Counter
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
import socketio
from socketio.exceptions import ConnectionRefusedError
from sqlalchemy.exc import SQLAlchemyError
from starlette.types import Receive, Scope, Send
from werkzeug.http import parse_cookie

from corpus.errors import Refusal
from game.messages import Hello
from server.cluster.notes import ForHall, Note, SignedOut
from server.cluster.peers import BEAT_SECONDS, Peers
from server.cluster.rates import Rates, network
from server.play.events import Events, turn_away
from server.play.halls import Halls
from server.play.library import Library
from server.play.lines import LARGEST_MESSAGE, Line
from server.play.sessions import Session, note_visit, open_session
from server.play.wire import EXTENSION
from server.runtime.database import Database
from server.runtime.tasks import Tasks
from store.accounts import SIGNIN_COOKIE, current_signins, hash_token

PATH = "/socket.io/"
# Room for a lecture hall with two tabs each, on a network that keeps dropping them.
SOCKETS_PER_ADDRESS, CONNECTS_PER_ADDRESS, CONNECTS_PER_SIGNIN = 2000, 6000, 120
_SIGNIN_SECONDS = 30


class Sockets:
    def __init__(self, database: Database, peers: Peers, tasks: Tasks, rates: Rates, speed: float) -> None:
        # With no `cors_allowed_origins`, only pages of our own origin may connect.
        self._server = socketio.AsyncServer(
            async_mode="asgi",
            transports=["websocket"],
            max_http_buffer_size=LARGEST_MESSAGE,
            async_handlers=False,
            # A WebSocket that misses a ping is closed by its own reader, so no task need go round them all.
            monitor_clients=False,
        )
        self._database = database
        self._tasks = tasks
        self._rates = rates
        self._speed = speed
        self._peers = peers
        self._halls = Halls(database, peers, tasks, self._send, speed)
        self._sessions: dict[str, Session] = {}
        self.events = Events(self._halls, self._sessions, speed)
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
        if scope["path"] != PATH or b"sid" in scope["query_string"] or not room or self.events.draining:
            return await send({"type": "websocket.close"})
        line = Line(scope["extensions"].pop(EXTENSION)["wire"], receive, send, self._speed)
        self._open_at[place] += 1
        try:
            await self._server.handle_request({**scope, "line": line}, line.receive, line.send)
        finally:
            line.end()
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
        self._tasks.start(self._peers.listen(self._hear))
        self._tasks.every(BEAT_SECONDS, self._peers.beat)
        self._tasks.every(_SIGNIN_SECONDS, self._check_signins)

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
        line.listener, line.greet = partial(self.events.handle, sid), partial(hall.show, session)

    async def _disconnect(self, sid: str, reason: object = None) -> None:
        self._lines.pop(sid, None)
        if (session := self._sessions.pop(sid, None)) and (hall := self._halls.open.get(session.project_id)):
            hall.exit(session)
            with suppress(SQLAlchemyError):
                await self._database.writer.commit([note_visit(session.seat.member_id)])

    def _send(self, sid: str, event: str, message: msgspec.Struct | None) -> None:
        if line := self._lines.get(sid):
            line.emit(event, message)
            if event in ("replaced", "closed"):
                line.listener = turn_away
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
