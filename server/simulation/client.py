"""A lean Socket.IO client. It shares the CPU with the server that it measures, so it speaks only what the game uses."""

import asyncio
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from itertools import count
from typing import Any, Self

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from game.messages import Hello, News, Progress, Reply, Snapshot
from store.accounts import SIGNIN_COOKIE

HOST = "127.0.0.1"

Event = Snapshot | Progress | News

_EVENTS: dict[str, msgspec.json.Decoder[Any]] = {
    "snapshot": msgspec.json.Decoder(Snapshot),
    "progress": msgspec.json.Decoder(Progress),
    "news": msgspec.json.Decoder(News),
}
_decode_event = msgspec.json.Decoder(list[msgspec.Raw]).decode
_decode_ack = msgspec.json.Decoder(tuple[Reply]).decode
_encode = msgspec.json.Encoder().encode

# An Engine.IO packet type, then for a message its Socket.IO type.
_PING, _PONG = "2", "3"
_CONNECT, _DISCONNECT, _EVENT, _ACK, _CONNECT_ERROR = "40", "41", "42", "43", "44"
_PATIENCE = 30


class Disconnected(ConnectionError):
    """The connection is gone."""


class Refused(ConnectionError):
    """The server would not let the player in. The message is its reason."""


async def sign_in_guest(port: int, project: str, address: str | None = None) -> str:
    """Press the play button as a new visitor, and return the cookie's value."""

    def post() -> str:
        headers = {"Origin": _origin(port), "Content-Type": "application/x-www-form-urlencoded", **_forwarded(address)}
        with closing(HTTPConnection(HOST, port, timeout=_PATIENCE)) as connection:
            connection.request("POST", f"/p/{project}", b"", headers)
            response = connection.getresponse()
        for header in response.headers.get_all("Set-Cookie", []):
            if morsel := SimpleCookie(header).get(SIGNIN_COOKIE):
                return morsel.value
        raise Refused(f"a guest got HTTP {response.status} and no cookie")

    return await asyncio.to_thread(post)


class Client:
    """One tab. Events queue up until they are asked for; `frames` holds all that came in, if it is kept."""

    def __init__(self, socket: ClientConnection, keep_frames: bool) -> None:
        self.frames: list[str] = []
        self._keep_frames = keep_frames
        self._socket = socket
        self._ids = count()
        self._replies: dict[int, asyncio.Future[Reply]] = {}
        self._events: asyncio.Queue[Event | Exception] = asyncio.Queue()
        self._admitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(
        cls,
        port: int,
        cookie: str | None,
        hello: Hello | dict[str, Any],
        *,
        address: str | None = None,
        origin: str | None = None,
        keep_frames: bool = False,
    ) -> Self:
        """`address` is what a proxy would forward as the player's own."""
        headers = {"Origin": origin or _origin(port), **_forwarded(address)}
        if cookie is not None:
            headers["Cookie"] = f"{SIGNIN_COOKIE}={cookie}"
        try:
            socket = await connect(
                f"ws://{HOST}:{port}/socket.io/?EIO=4&transport=websocket",
                additional_headers=headers,
                compression=None,
                proxy=None,
                ping_interval=None,
                open_timeout=_PATIENCE,
                close_timeout=1,
                max_size=None,
            )
        except WebSocketException as error:
            raise Refused(str(error)) from error
        client = cls(socket, keep_frames)
        try:
            async with asyncio.timeout(_PATIENCE):
                await client.send_frame(_CONNECT + _encode(hello).decode())
                await client._admitted
        except BaseException:
            client._admitted.cancel()
            await client.close()
            raise
        return client

    async def call(self, event: str, *arguments: object) -> Reply:
        """Emit an event and wait for its acknowledgement. Arguments may be anything that JSON can hold."""
        if self._reader.done():
            raise Disconnected("the connection is closed")
        number = next(self._ids)
        reply: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._replies[number] = reply
        try:
            await self.send_frame(f"{_EVENT}{number}{_encode((event, *arguments)).decode()}")
            return await reply
        finally:
            del self._replies[number]

    async def send_frame(self, frame: str) -> None:
        try:
            await self._socket.send(frame)
        except ConnectionClosed as error:
            raise Disconnected("the connection is closed") from error

    async def next_event(self) -> Event:
        event = await self._events.get()
        if isinstance(event, Exception):
            self._events.put_nowait(event)
            raise event
        return event

    def has_event(self) -> bool:
        return not self._events.empty()

    def cut(self) -> None:
        """Without a word, as a network does."""
        self._socket.transport.abort()

    async def close(self) -> None:
        await self._socket.close()
        await self._reader

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _read(self) -> None:
        ending: Exception = Disconnected("the server closed the connection")
        try:
            async for frame in self._socket:
                if frame == _PING:
                    await self._socket.send(_PONG)
                elif frame == _DISCONNECT:
                    break
                elif isinstance(frame, str):
                    self._take(frame)
        except ConnectionClosed:
            pass
        except (Refused, msgspec.DecodeError) as error:
            ending = error
        self._events.put_nowait(ending)
        waiting: list[asyncio.Future[Any]] = [self._admitted, *self._replies.values()]
        for future in waiting:
            if not future.done():
                future.set_exception(ending)

    def _take(self, frame: str) -> None:
        if self._keep_frames:
            self.frames.append(frame)
        kind = frame[:2]
        if kind == _ACK:
            body = frame.index("[")
            reply = self._replies.get(int(frame[2:body]))
            if reply and not reply.done():
                reply.set_result(_decode_ack(frame[body:])[0])
        elif kind == _EVENT:
            name, *arguments = _decode_event(frame[2:])
            if decoder := _EVENTS.get(msgspec.json.decode(name)):
                self._events.put_nowait(decoder.decode(arguments[0]))
        elif kind == _CONNECT and not self._admitted.done():
            self._admitted.set_result(None)
        elif kind == _CONNECT_ERROR:
            reason = msgspec.json.decode(frame[2:])
            raise Refused(reason.get("message", reason) if isinstance(reason, dict) else reason)


def _origin(port: int) -> str:
    return f"http://{HOST}:{port}"


def _forwarded(address: str | None) -> dict[str, str]:
    return {"X-Forwarded-For": address} if address else {}
