"""Keeping the background processes alive, on one worker of all those that share a database."""

import asyncio
import logging
import os
import sys
from contextlib import suppress

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from store.database import JobLock

_RESTART_SECONDS, _LOCK_SECONDS = 5, 2

log = logging.getLogger("byname")


async def run_jobs(engine: Engine, database_url: str) -> None:
    """Until cancelled. While the lock changes hands two may run, which wastes work and harms nothing."""
    lock = JobLock(engine)

    async def has_lock() -> bool:
        with suppress(SQLAlchemyError):
            return await asyncio.to_thread(lock.take)
        return False

    try:
        while True:
            if await has_lock():
                async with asyncio.TaskGroup() as group:
                    jobs = [group.create_task(_keep_running(name, database_url)) for name in ("labelling", "tagging")]
                    while await has_lock():
                        await asyncio.sleep(_LOCK_SECONDS)
                    for job in jobs:
                        job.cancel()
            await asyncio.sleep(_LOCK_SECONDS)
    finally:
        lock.release()


async def _keep_running(name: str, database_url: str) -> None:
    """Runs the module of that name in this package until cancelled. A job ends when its standard input closes."""
    # The matrices are small: more threads would only spin.
    env = os.environ | {"DATABASE_URL": database_url, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    while True:
        job = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", f"server.jobs.{name}", stdin=asyncio.subprocess.PIPE, env=env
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
