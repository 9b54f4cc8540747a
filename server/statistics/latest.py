"""Each project's last statistics, renewed behind the reader's back so that no page waits for them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from server.statistics.figures import Statistics
from store.projects import Project

log = logging.getLogger("byname")

# How long a page waits for a project's first figures.
_PATIENCE = 0.15
# Figures that were quick last time are waited for longer, so that a class's overview is never behind.
_QUICK, _PATIENCE_IF_QUICK = 0.3, 1.5
# Renewing takes a tenth of the time at most, so that matches are not slowed.
_REST_PER_COST = 10
# Labels also change without new answers: by a refit, or by a decision of the staff.
_LONGEST_LIFE = 5


class _Kept(NamedTuple):
    statistics: Statistics
    edition: int
    heard: int
    cost: float

    def is_due(self, project: Project) -> bool:
        age = time.time() - self.statistics.made_at
        if project.edition != self.edition:
            return True
        return age > _REST_PER_COST * self.cost and (project.heard != self.heard or age > _LONGEST_LIFE)


class Latest:
    def __init__(self, read: Callable[[Project], Awaitable[Statistics]]) -> None:
        self._read = read
        self._kept: dict[int, _Kept] = {}
        self._renewals: dict[int, asyncio.Task[None]] = {}
        # The game needs the other database threads.
        self._turn = asyncio.Lock()

    async def get(self, project: Project) -> Statistics | None:
        """None while the first are being worked out."""
        kept = self._kept.get(project.id)
        if project.id not in self._renewals and (kept is None or kept.is_due(project)):
            renewal = self._renewals[project.id] = asyncio.create_task(self._renew(project))
            if kept is None or kept.cost < _QUICK:
                await asyncio.wait([renewal], timeout=_PATIENCE_IF_QUICK if kept else _PATIENCE)
        kept = self._kept.get(project.id)
        return kept.statistics if kept else None

    def is_renewing(self, project: Project) -> bool:
        return project.id in self._renewals

    async def _renew(self, project: Project) -> None:
        try:
            async with self._turn:
                began = time.monotonic()
                statistics = await self._read(project)
                self._kept[project.id] = _Kept(statistics, project.edition, project.heard, time.monotonic() - began)
        except Exception:
            log.exception("The statistics of project %d could not be worked out.", project.id)
        finally:
            del self._renewals[project.id]
