"""Booking the CPU of a long fit while it runs, so that a reader of the total is never far behind."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Engine, Table, update
from sqlalchemy.exc import SQLAlchemyError

_EVERY_SECONDS = 1


class CpuMeter:
    """Adds to a project's `cpu_seconds` in a table, if it has a row there."""

    def __init__(self, engine: Engine, table: Table, project_id: int, since: float | None = None) -> None:
        self._engine, self._table, self._project_id = engine, table, project_id
        self._booked = time.process_time() if since is None else since

    def unbooked(self) -> float:
        """For the caller to store with the result."""
        return time.process_time() - self._booked

    @contextmanager
    def running(self) -> Iterator[None]:
        done = threading.Event()
        thread = threading.Thread(target=self._book, args=[done], daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _book(self, done: threading.Event) -> None:
        ours = update(self._table).where(self._table.c.project_id == self._project_id)
        while not done.wait(_EVERY_SECONDS):
            seconds = self.unbooked()
            with suppress(SQLAlchemyError):
                # One statement that commits itself: the fit may not let this thread run again for a while.
                with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
                    added = db.execute(ours.values(cpu_seconds=self._table.c.cpu_seconds + seconds)).rowcount
                self._booked += seconds * added
