"""The batching writer: many players' writes share one commit, and each learns its own outcome."""

import asyncio
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from store.bulk import Row, Statement, execute_many
from store.database import LOCK_SECONDS, take_turns

Write = tuple[Statement, Row]

# Under load, commits start this far apart, so that batches grow. A write to an idle writer does not wait.
_APART, _APART_PER_WRITE = 0.014, 0.003


_Entry = tuple[Sequence[Write], asyncio.Future[None]]


class Writer:
    """Its thread goes from commit to commit by itself, so a busy event loop does not lengthen the wait between them."""

    def __init__(self, engine: Engine) -> None:
        # When the database last failed, on the monotonic clock.
        self.failed_at = -float("inf")
        self._engine = engine
        self._db: Connection | None = None
        # The writes of this turn of the loop, and those handed over. None ends the thread.
        self._turn: list[_Entry] = []
        self._queue: SimpleQueue[list[_Entry] | None] = SimpleQueue()
        self._thread = Thread(target=self._run, name="writer", daemon=True)
        self._thread.start()

    def commit(self, writes: Sequence[Write]) -> asyncio.Future[None]:
        """Resolves once all the writes are on disk, or fails with none of them stored."""
        loop = asyncio.get_running_loop()
        if not self._turn:
            loop.call_soon(self._hand_over)
        self._turn.append((writes, future := loop.create_future()))
        return future

    async def close(self) -> None:
        self._hand_over()
        self._queue.put(None)
        await asyncio.to_thread(self._thread.join)

    def _hand_over(self) -> None:
        if turn := self._turn:
            self._turn = []
            self._queue.put(turn)

    def _run(self) -> None:
        is_open = True
        while is_open:
            turns = [self._queue.get()]
            turns += [self._queue.get() for _ in range(self._queue.qsize())]
            is_open = None not in turns
            if batch := [entry for turn in turns for entry in turn or ()]:
                due = time.monotonic() + min(_APART, _APART_PER_WRITE * len(batch))
                errors = self._store([writes for writes, _ in batch])
                batch[0][1].get_loop().call_soon_threadsafe(_resolve, batch, errors)
                time.sleep(max(due - time.monotonic(), 0))
        self._disconnect()

    def _store(self, batch: list[Sequence[Write]]) -> list[Exception | None]:
        rows: dict[Statement, list[Row]] = {}
        for writes in batch:
            for statement, row in writes:
                rows.setdefault(statement, []).append(row)
        try:
            db = self._db = self._db or self._connect()
            with db.begin():
                _take_lock(db)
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
            # Checkpoints are left to the labelling job, which commits soon after and keeps no player waiting.
            db.connection.cursor().execute("PRAGMA wal_autocheckpoint=20000")
            db.connection.cursor().execute("PRAGMA busy_timeout=1")
        return db

    def _disconnect(self) -> None:
        if db := self._db:
            self._db = None
            with suppress(SQLAlchemyError):
                db.close()


def _take_lock(db: Connection) -> None:
    """SQLite by itself asks ever more seldom, and so sleeps on long after the lock is free."""
    if db.dialect.name != "sqlite":
        return take_turns(db)
    deadline = time.monotonic() + LOCK_SECONDS
    while time.monotonic() < deadline:
        try:
            db.connection.cursor().execute("BEGIN IMMEDIATE")
            break
        except sqlite3.Error as error:
            if not getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                break
    # Without the lock, the next statement raises the error as SQLAlchemy's.
    return None


def _resolve(batch: list[_Entry], errors: list[Exception | None]) -> None:
    for (_, future), error in zip(batch, errors, strict=True):
        if future.cancelled():
            continue
        if error:
            future.set_exception(error)
        else:
            future.set_result(None)
