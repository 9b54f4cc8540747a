"""One WebSocket, between the web server and Socket.IO.

Socket.IO opens it, checks its origin, pings it and closes it. Events and their acknowledgements, which are nearly all
the frames, go the short way here: the library would make three tasks for each. Every frame is counted and checked.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable

import msgspec
from starlette.types import Message, Receive, Send

from game.messages import Reply
from server.cluster.rates import Allowance
from server.play.wire import Wire

LARGEST_MESSAGE = 256_000
EVENTS_PER_SECOND, EVENT_BURST = 50, 500
GREETING_SECONDS = 10

# An Engine.IO packet type, then for a message its Socket.IO type.
_PONG, _CONNECT, _DISCONNECT = "3", "40", "41"
_EVENT = re.compile(r"42([0-9]{0,15})(?=\[)")
_PARTS = msgspec.json.Decoder(list[msgspec.Raw])
_encode = msgspec.json.Encoder().encode
_GONE: Message = {"type": "websocket.disconnect", "code": 1008}
_TOO_MANY = Reply(ok=False, error="Too many messages: slow down.", retry=True)

# Is given an event's name and its messages, as yet undecoded.
Listener = Callable[[list[msgspec.Raw]], Awaitable[Reply]]


class Line:
    def __init__(self, wire: Wire, receive: Receive, send: Send, speed: float) -> None:
        # Set once the player is known. `greet` is called when the client has been told so.
        self.listener: Listener | None = None
        self.greet: Callable[[], None] | None = None
        self._receive = receive
        self._send = send
        self._wire = wire
        self._rate = EVENTS_PER_SECOND * speed
        self._allowance = Allowance()
        self._refused = 0
        self._greeted = self._is_open = False
        self._reader: asyncio.Task[object] | None = None

    def emit(self, event: str, message: msgspec.Struct | None) -> None:
        """A snapshot makes up for what comes too early."""
        if self._is_open:
            self._wire.put(b"42" + _encode((event, message)))

    async def send(self, message: Message) -> None:
        """Socket.IO's own frames, in order with ours."""
        if message["type"] != "websocket.send":
            return await self._send(message)
        self._wire.put((frame := message["text"]).encode())
        if frame.startswith(_CONNECT) and self.greet:
            self._is_open = True
            self._wire.forget_handshake()
            self.greet()
        return None

    def end(self) -> None:
        """Socket.IO's last read fails, and its error would hold the whole socket in a cycle."""
        reader, self._reader = self._reader, None
        if reader and reader.done() and not reader.cancelled() and (error := reader.exception()):
            error.__traceback__ = None

    async def receive(self) -> Message:
        """Answers events one at a time, so they stay in order and a flood waits in its sender's buffer."""
        self._reader = asyncio.current_task()
        while True:
            if self.listener:
                message = await self._receive()
            else:
                try:
                    async with asyncio.timeout(GREETING_SECONDS):
                        message = await self._receive()
                except TimeoutError:
                    return _GONE
            if message["type"] != "websocket.receive":
                return message
            frame, allowed = message.get("text") or "", self._allowance.spend(self._rate, EVENT_BURST)
            self._refused = 0 if allowed else self._refused + 1
            if self._refused > EVENT_BURST:
                return _GONE
            try:
                if not (event := _EVENT.match(frame)):
                    return message if self._is_for_library(frame) else _GONE
                parts = _PARTS.decode(frame[event.end() :])
            except (msgspec.DecodeError, RecursionError):
                return _GONE
            if self.listener is None:
                return _GONE
            reply = await self.listener(parts) if allowed else _TOO_MANY
            if event[1]:
                self._wire.put(b"43%b[%b]" % (event[1].encode(), _encode(reply)))

    def _is_for_library(self, frame: str) -> bool:
        if not frame.startswith(_CONNECT) or self._greeted:
            return frame in (_PONG, _DISCONNECT)
        self._greeted = True
        return frame == _CONNECT or isinstance(msgspec.json.decode(frame[len(_CONNECT) :]), dict)
