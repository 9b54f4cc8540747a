"""Collecting cyclic garbage without stalling thousands of players.

Python's own schedule spent a tenth of the time looking for it, and a pass over 5,000 players takes two seconds. Play
makes no cycles, and a socket breaks its own when it ends. Requests do make some, so they are cleared up after.
"""

import asyncio
import gc
import sys
import time
from collections.abc import Callable

_NEW_SECONDS, _NEW_PASSES = 0.1, 100
# Everything is looked at when few would notice, or when memory has grown by more than the players can explain.
_QUIET_SECONDS, _FEW_PLAYERS = 900, 200
_GROWTH, _BLOCKS_PER_PLAYER = 2, 1500


class Collector:
    def __init__(self, count_players: Callable[[], int]) -> None:
        # A request has begun or ended since the last pass over new objects.
        self.is_due = False
        self._count_players = count_players

    async def run(self) -> None:
        gc.disable()
        blocks, collected_at = sys.getallocatedblocks(), time.monotonic()
        while True:
            for _ in range(_NEW_PASSES):
                await asyncio.sleep(_NEW_SECONDS)
                if self.is_due:
                    self.is_due = False
                    gc.collect(0)
                gc.freeze()
            players = self._count_players()
            blocks = min(blocks, now := sys.getallocatedblocks())
            is_quiet = players <= _FEW_PLAYERS and time.monotonic() - collected_at > _QUIET_SECONDS
            if is_quiet or now > _GROWTH * blocks + _BLOCKS_PER_PLAYER * players:
                gc.unfreeze()
                gc.collect()
                blocks, collected_at = sys.getallocatedblocks(), time.monotonic()
