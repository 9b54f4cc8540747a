"""The relay over Redis: a channel for each worker, and one for all."""

import asyncio
import logging
from contextlib import suppress
from itertools import groupby
from operator import itemgetter

import msgspec
from limits import RateLimitItemPerMinute
from limits.aio.storage import RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter
from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import RedisError

from corpus.errors import Refusal
from server.cluster.notes import Note
from server.cluster.relay import Hear, Relay

_PATIENCE, _RETRY_SECONDS = 1, 0.5
# A worker hears its own heartbeat every second, so a longer silence is a dead connection.
_SILENCE = 4
_LONGEST_BACKLOG = 10_000
_PARCEL = msgspec.msgpack.Decoder(tuple[str, list[Note]])
_FAULTS = (RedisError, OSError)

log = logging.getLogger("byname")


class RedisRelay(Relay):
    def __init__(self, url: str, *, self_signed: bool = False) -> None:
        super().__init__()
        options = {"ssl_cert_reqs": "none"} if self_signed and url.startswith("rediss:") else {}
        try:
            # Hosts allow few connections.
            self._pool = BlockingConnectionPool.from_url(
                url, max_connections=5, timeout=_PATIENCE, socket_connect_timeout=_PATIENCE, **options
            )
        except ValueError:
            raise Refusal("REDIS_URL must look like redis://host:6379 or rediss://:password@host:6379.") from None
        self._redis = Redis(connection_pool=self._pool)
        storage = RedisStorage("async+redis://", implementation="redispy", connection_pool=self._pool)  # type: ignore[arg-type]
        self._shared = FixedWindowRateLimiter(storage)
        # Channels are not kept apart by Redis's numbered databases, as keys are.
        self._prefix = f"byname:{self._pool.connection_kwargs.get('db', 0)}:"
        self._outbox: list[tuple[str, Note]] = []
        self._has_post = asyncio.Event()
        self._is_up = False

    async def listen(self, hear: Hear) -> None:
        sender = asyncio.create_task(self._send())
        warned = False
        try:
            while True:
                try:
                    await self._receive(hear)
                except _FAULTS as error:
                    if self._is_up or not warned:
                        log.warning("Redis is not answering, so this worker pairs only its own players: %r", error)
                    self._is_up, warned = False, True
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            sender.cancel()
            await self._pool.disconnect()

    def post(self, note: Note, to: str | None = None) -> None:
        if self._is_up and len(self._outbox) < _LONGEST_BACKLOG:
            self._outbox.append((self._prefix + (to or "all"), note))
            self._has_post.set()

    async def hit(self, key: str, per_minute: int) -> bool:
        """Without Redis, each worker counts for itself."""
        within = await super().hit(key, per_minute)
        if within and self._is_up:
            with suppress(*_FAULTS):
                async with asyncio.timeout(_PATIENCE):
                    return await self._shared.hit(RateLimitItemPerMinute(per_minute), key)
        return within

    async def _receive(self, hear: Hear) -> None:
        async with self._redis.pubsub() as channels:
            async with asyncio.timeout(_SILENCE):
                await channels.subscribe(self._prefix + "all", self._prefix + self.name)
            while message := await channels.get_message(timeout=_SILENCE):
                self._is_up = True
                if message["type"] == "message":
                    self._unpack(message["data"], hear)
        raise TimeoutError

    @staticmethod
    def _unpack(parcel: bytes, hear: Hear) -> None:
        try:
            sender, notes = _PARCEL.decode(parcel)
        except msgspec.DecodeError:
            # From a worker of another version, during an upgrade.
            return
        for note in notes:
            asyncio.get_running_loop().call_soon(hear, sender, note)

    async def _send(self) -> None:
        while await self._has_post.wait():
            self._has_post.clear()
            waiting, self._outbox = self._outbox, []
            with suppress(*_FAULTS):
                async with asyncio.timeout(_PATIENCE), self._redis.pipeline(transaction=False) as batch:
                    for channel, run in groupby(waiting, key=itemgetter(0)):
                        batch.publish(channel, msgspec.msgpack.encode((self.name, [note for _, note in run])))
                    await batch.execute()
