"""The database as the event loop uses it: nothing here blocks."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import InternalError, OperationalError

from store.writer import Writer

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.writer = Writer(engine)
        self._threads = ThreadPoolExecutor(4, "database")
        self._failed_at = -float("inf")

    @property
    def failed_at(self) -> float:
        """When it last could not be read or written, on the monotonic clock."""
        return max(self._failed_at, self.writer.failed_at)

    async def run(
        self, work: Callable[Concatenate[Connection, Arguments], Result], *args: Arguments.args, **kw: Arguments.kwargs
    ) -> Result:
        """Runs `work` in a transaction on another thread. Moves go through the writer instead."""

        def transact() -> Result:
            with self.engine.begin() as db:
                return work(db, *args, **kw)

        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, transact)
        except (OperationalError, InternalError):
            self._failed_at = time.monotonic()
            raise

    async def close(self) -> None:
        await self.writer.close()
        self._threads.shutdown()
        self.engine.dispose()
