"""Keeping the labelling process alive from inside the server."""

import asyncio
import logging
import os
import sys

_RESTART_SECONDS = 5

log = logging.getLogger("byname.labelling")


async def keep_labelling(database_url: str) -> None:
    """Runs until cancelled."""
    # The matrices are small: more threads would only spin.
    env = os.environ | {"DATABASE_URL": database_url, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    while True:
        job = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "server.labelling.job", stdin=asyncio.subprocess.PIPE, env=env
        )
        try:
            code = await job.wait()
        except asyncio.CancelledError:
            assert job.stdin
            job.stdin.close()
            await job.wait()
            raise
        log.error("The labelling process ended with code %s, and will be restarted.", code)
        await asyncio.sleep(_RESTART_SECONDS)
