"""What each worker has counted. A scrape reaches any one of them, so they leave their readings in Redis."""

import asyncio
from contextlib import suppress

import msgspec
import psutil
from msgspec import Struct

from server.play.sockets import Sockets
from server.settings import Settings

SHARE_SECONDS = 5
_STALE_SECONDS, _PATIENCE = 3 * SHARE_SECONDS, 1
_KEY = "byname:readings"


class Usage(Struct):
    cpu_seconds: float = 0
    memory_bytes: int = 0


class Reading(Struct):
    sockets: int
    matches: int
    events: dict[str, int]
    refused: int
    ack_buckets: list[int]
    ack_seconds: float
    usage: dict[str, Usage]


_STAMPED = msgspec.msgpack.Decoder(tuple[int, Reading])


class Readings:
    def __init__(self, name: str, sockets: Sockets, settings: Settings) -> None:
        self._name = name
        self._sockets = sockets
        self._turn = asyncio.Lock()
        self._redis = None
        if url := settings.redis_url:
            # Slow to import, and most servers have no Redis.
            from redis.asyncio import Redis

            unchecked = settings.redis_self_signed and url.startswith("rediss:")
            self._redis = Redis.from_url(url, ssl_cert_reqs="none") if unchecked else Redis.from_url(url)

    async def exchange(self) -> dict[str, Reading]:
        """Every worker's, by name. It shares its own first, so that no later scrape sees a counter fall."""
        async with self._turn:
            usage, meter = await asyncio.to_thread(_usage), self._sockets.events.meter
            counts = dict(meter.events), meter.refused, list(meter.ack_buckets), meter.ack_seconds
            own = Reading(len(self._sockets), self._sockets.matches, *counts, usage)
            return await self._swap(own) | {self._name: own}

    async def share(self) -> None:
        await self.exchange()

    async def close(self) -> None:
        if self._redis:
            await self._redis.aclose()

    async def _swap(self, own: Reading) -> dict[str, Reading]:
        found: dict[str, Reading] = {}
        if self._redis is None:
            return found
        from redis.exceptions import RedisError

        with suppress(RedisError, OSError):
            async with asyncio.timeout(_PATIENCE):
                # Machines' clocks differ.
                now, _ = await self._redis.time()
                batch = self._redis.pipeline(transaction=False)
                batch.hset(_KEY, self._name, msgspec.msgpack.encode((now, own)))
                batch.expire(_KEY, _STALE_SECONDS)
                batch.hgetall(_KEY)
                *_, stored = await batch.execute()
                for name, data in stored.items():
                    # During an upgrade, a worker of another version may write another form.
                    with suppress(msgspec.DecodeError):
                        at, reading = _STAMPED.decode(data)
                        if now - at <= _STALE_SECONDS:
                            found[name.decode()] = reading
                if gone := [name for name in stored if name.decode() not in found]:
                    await self._redis.hdel(_KEY, *gone)
        return found


def _usage() -> dict[str, Usage]:
    """Of this worker, and of all the processes that it has started."""
    process = psutil.Process()
    times = process.cpu_times()
    background = Usage(times.children_user + times.children_system)
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            background.cpu_seconds += sum(child.cpu_times()[:4])
            background.memory_bytes += child.memory_info().rss
    return {"worker": Usage(times.user + times.system, process.memory_info().rss), "background": background}
