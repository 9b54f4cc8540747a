"""Keeps what takes a pass over a whole project, for a time in proportion to what it cost."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")

log = logging.getLogger("byname")

_SHORTEST_LIFE = 1.0
# So refreshing takes a tenth of one thread at most.
_LIFE_PER_COST = 10
# Nobody should wait this long. Such a value is still served while the next is made, for longer than a match lasts.
_SLOW = 0.25
_GRACE = 100


class _Kept(NamedTuple, Generic[Value]):
    value: Value
    made_at: float
    life: float


class Keeper(Generic[Value]):
    """One value, refreshed on demand and never twice at once."""

    def __init__(self, make: Callable[[], Awaitable[Value]], clock: Callable[[], float] = time.monotonic) -> None:
        self._make = make
        self._clock = clock
        self._kept: _Kept[Value] | None = None
        self._refresh: asyncio.Task[Value] | None = None

    async def get(self) -> Value:
        kept = self._kept
        lives = (self._clock() - kept.made_at) / kept.life if kept else _GRACE
        if kept and lives < 1:
            return kept.value
        if self._refresh is None:
            self._refresh = asyncio.create_task(self._renew())
            self._refresh.add_done_callback(self._done)
        if kept and kept.life > _SLOW * _LIFE_PER_COST and lives < _GRACE:
            return kept.value
        # Others wait for it too, so a visitor who leaves must not cancel it.
        return await asyncio.shield(self._refresh)

    async def _renew(self) -> Value:
        began = self._clock()
        value = await self._make()
        self._kept = _Kept(value, began, max(_SHORTEST_LIFE, _LIFE_PER_COST * (self._clock() - began)))
        return value

    def _done(self, task: asyncio.Task[Value]) -> None:
        self._refresh = None
        if not task.cancelled() and (error := task.exception()):
            log.warning("The leaderboards could not be refreshed: %s", error)
