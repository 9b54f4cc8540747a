"""Keeping the background processes alive from inside the server."""

import asyncio
import logging
import os
import sys

_RESTART_SECONDS = 5

log = logging.getLogger("byname")


async def keep_running(name: str, database_url: str) -> None:
    """Runs the job of the package `server.<name>` until cancelled. A job ends when its standard input closes."""
    # The matrices are small: more threads would only spin.
    env = os.environ | {"DATABASE_URL": database_url, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    while True:
        job = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", f"server.{name}.job", stdin=asyncio.subprocess.PIPE, env=env
        )
        try:
            code = await job.wait()
        except asyncio.CancelledError:
            assert job.stdin
            job.stdin.close()
            await job.wait()
            raise
        log.error("The %s process ended with code %s, and will be restarted.", name, code)
        await asyncio.sleep(_RESTART_SECONDS)
