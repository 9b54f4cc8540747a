"""The batching writer: many players' writes share one commit, and each learns its own outcome."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import IntegrityError

from store.bulk import Row, Statement, execute_many
from store.database import take_turns

Write = tuple[Statement, Row]

# Under load, a pause between commits lets batches grow. A write to an idle writer does not wait.
_PAUSE, _PAUSE_PER_WRITE = 0.012, 0.003


class Writer:
    def __init__(self, engine: Engine) -> None:
        # When the database last failed, on the monotonic clock.
        self.failed_at = -float("inf")
        self._engine = engine
        self._db: Connection | None = None
        self._thread = ThreadPoolExecutor(1, "writer")
        self._queue: list[tuple[Sequence[Write], asyncio.Future[None]]] = []
        self._task: asyncio.Task[None] | None = None

    def commit(self, writes: Sequence[Write]) -> asyncio.Future[None]:
        """Resolves once all the writes are on disk, or fails with none of them stored."""
        future = asyncio.get_running_loop().create_future()
        self._queue.append((writes, future))
        if self._task is None:
            self._task = asyncio.create_task(self._drain())
        return future

    async def close(self) -> None:
        while self._task:
            await self._task
        self._thread.submit(self._disconnect)
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            batch, self._queue = self._queue, []
            errors = await loop.run_in_executor(self._thread, self._store, [writes for writes, _ in batch])
            for (_, future), error in zip(batch, errors, strict=True):
                if future.cancelled():
                    continue
                if error:
                    future.set_exception(error)
                else:
                    future.set_result(None)
            await asyncio.sleep(min(_PAUSE, _PAUSE_PER_WRITE * len(batch)))
        self._task = None

    def _store(self, batch: list[Sequence[Write]]) -> list[Exception | None]:
        rows: dict[Statement, list[Row]] = {}
        for writes in batch:
            for statement, row in writes:
                rows.setdefault(statement, []).append(row)
        try:
            db = self._db = self._db or self._connect()
            with db.begin():
                take_turns(db)
                for statement, its_rows in rows.items():
                    execute_many(db, statement, its_rows)
        except IntegrityError as error:
            # One player's conflict must not fail the others.
            return [error] if len(batch) == 1 else [self._store([writes])[0] for writes in batch]
        except Exception as error:
            self.failed_at = time.monotonic()
            self._disconnect()
            return [error] * len(batch)
        return [None] * len(batch)

    def _connect(self) -> Connection:
        db = self._engine.connect()
        db.detach()
        if db.dialect.name == "sqlite":
            # Left to the labelling job, which commits soon after and keeps no player waiting.
            db.connection.cursor().execute("PRAGMA wal_autocheckpoint=20000")
        return db

    def _disconnect(self) -> None:
        if db := self._db:
            self._db = None
            db.close()
