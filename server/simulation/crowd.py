"""All the simulated players of a run, from signing in until there is nothing left to do."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Network
from time import monotonic
from typing import Literal

from game.messages import Hello, Play
from server.simulation.cast import Actor
from server.simulation.client import Client, sign_in_guest
from server.simulation.player import Player, Tally
from server.simulation.process import ServerProcess
from store.counts import Counts

Ending = Literal["done", "exhausted", "time"]

# Reserved for benchmarks (RFC 2544). They appear in a header only.
_ADDRESSES = IPv4Network("198.18.0.0/15")

_CONNECTING_AT_ONCE = 16
_WATCH_EVERY = 0.5
_QUIET_SECONDS = 4
_SECONDS_FOR_LAST_ACKS = 10


@dataclass(frozen=True)
class Outcome:
    """Measured from when all are connected until the last acknowledgement."""

    ending: Ending
    seconds: float
    tally: Tally
    cpu_seconds: float
    fitting_seconds: float
    peak_rss_bytes: int


class Crowd:
    def __init__(self, server: ServerProcess, project_key: str, count: Callable[[], Counts], speed: float) -> None:
        self._server = server
        self._project_key = project_key
        self._count = count
        self._speed = speed
        self._tally = Tally()
        self._clients: list[Client] = []
        self._peak_rss = 0

    async def play(self, actors: Sequence[Actor], seconds: float) -> Outcome:
        door = asyncio.Semaphore(_CONNECTING_AT_ONCE)
        try:
            async with asyncio.TaskGroup() as group:
                joining = [group.create_task(self._join(seat, each, door)) for seat, each in enumerate(actors)]
            return await self._measure([task.result() for task in joining], seconds)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            await asyncio.gather(*(client.close() for client in self._clients))

    async def _join(self, seat: int, actor: Actor, door: asyncio.Semaphore) -> Player:
        address = str(_ADDRESSES[seat + 1])
        async with door:
            actor.cookie = cookie = await sign_in_guest(self._server.port, self._project_key, address)
            client = await Client.connect(self._server.port, cookie, Hello(self._project_key, "tab"), address=address)
            self._clients.append(client)
            # They take screened posts, or those would never finish. A second snapshot follows.
            await client.next_event()
            await client.call("play", Play(screened=True))
        return Player(client, actor, self._tally, self._speed)

    async def _measure(self, players: Sequence[Player], seconds: float) -> Outcome:
        fitting_before = self._count().fitting_seconds
        cpu_before = self._server.usage().cpu_seconds
        started = self._tally.last_move_at = monotonic()
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(player.play()) for player in players]
            ending = await self._watch(players, started + seconds)
            await self._await_last_acks()
            for task in tasks:
                task.cancel()
        elapsed = monotonic() - started
        usage = self._server.usage()
        return Outcome(
            ending,
            elapsed,
            self._tally,
            cpu_seconds=usage.cpu_seconds - cpu_before,
            fitting_seconds=self._count().fitting_seconds - fitting_before,
            peak_rss_bytes=max(self._peak_rss, usage.rss_bytes),
        )

    async def _watch(self, players: Sequence[Player], deadline: float) -> Ending:
        while (left := deadline - monotonic()) > 0:
            await asyncio.sleep(min(left, _WATCH_EVERY))
            self._server.check_alive()
            # In a thread, or the wait would show up as the server's latency.
            counts = await asyncio.to_thread(self._sample)
            if counts.finished + counts.disputed >= counts.texts:
                return "done"
            quiet = monotonic() - self._tally.last_move_at > _QUIET_SECONDS
            if quiet and all(player.exhausted for player in players):
                return "exhausted"
        return "time"

    def _sample(self) -> Counts:
        self._peak_rss = max(self._peak_rss, self._server.usage().rss_bytes)
        return self._count()

    async def _await_last_acks(self) -> None:
        self._tally.closed = True
        deadline = monotonic() + _SECONDS_FOR_LAST_ACKS
        while self._tally.moves_in_flight and monotonic() < deadline:
            await asyncio.sleep(0.01)
