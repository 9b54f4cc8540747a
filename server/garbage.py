"""Collecting cyclic garbage without stalling thousands of players.

Young objects are collected in passes of a few milliseconds. A pass over everything takes up to a second, so it waits
until memory has really grown.
"""

import asyncio
import gc
import sys

_GROWTH, _CHECK_SECONDS = 1.4, 10


async def collect_garbage() -> None:
    gc.set_threshold(1000, 2, 2**31 - 1)
    blocks = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        if (now := sys.getallocatedblocks()) > _GROWTH * blocks:
            gc.collect()
            blocks = sys.getallocatedblocks()
        blocks = min(blocks, now)
