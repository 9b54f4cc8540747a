"""Collecting cyclic garbage without stalling thousands of players.

Play makes next to none, and Python's own schedule spent a tenth of the time looking for it. A pass over everything
takes up to a second, so it waits until memory has doubled, or for a quarter of an hour.
"""

import asyncio
import gc
import sys
import time

_GROWTH, _CHECK_SECONDS, _LONGEST_WAIT = 2, 5, 900


async def collect_garbage() -> None:
    gc.disable()
    blocks, collected_at = sys.getallocatedblocks(), time.monotonic()
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        blocks = min(blocks, now := sys.getallocatedblocks())
        if now > _GROWTH * blocks or time.monotonic() - collected_at > _LONGEST_WAIT:
            gc.collect()
            blocks, collected_at = sys.getallocatedblocks(), time.monotonic()
