"""Opening the database, and the few statements that differ between SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, Engine, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, SQLAlchemyError

from corpus.errors import Refusal

Item = TypeVar("Item")

MIGRATIONS = Path(__file__).parent / "migrations"
# Migrations are numbered, so the newest is known without importing Alembic, which is slow.
NEWEST = max(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
# How long a writer waits for SQLite's one write lock.
LOCK_SECONDS = 30
_MIGRATION_LOCK, _MOVE_LOCK, _JOB_LOCK = 0x6279_6E01, 0x6279_6E02, 0x6279_6E03


def open_database(url: str) -> Engine:
    """Connects, and creates or migrates the tables."""
    engine = connect(url)
    try:
        with engine.connect() as db:
            if _version(db) != NEWEST:
                _migrate(db)
    except DatabaseError as error:
        cause = str(error.orig).strip().splitlines()[0]
        raise Refusal(f"The database {engine.url} cannot be opened ({cause}); check DATABASE_URL.") from None
    return engine


def connect(url: str, *, durable: bool = True) -> Engine:
    """Unless `durable`, a power cut may undo the last commits. That suits rows which can be made again."""
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    if parsed and parsed.get_backend_name() in ("postgres", "postgresql"):
        return create_engine(parsed.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    if parsed and parsed.get_backend_name() == "sqlite" and parsed.database not in (None, "", ":memory:"):
        engine = create_engine(parsed.set(drivername="sqlite"), connect_args={"timeout": LOCK_SECONDS})
        event.listen(engine, "do_connect", lambda *_: _create_private(Path(parsed.database or "")))
        event.listen(engine, "connect", _tune_sqlite)
        if not durable:
            event.listen(engine, "connect", _relax_sqlite)
        return engine
    raise Refusal("DATABASE_URL must look like sqlite:///byname.db or postgresql://user:password@host/name.")


def _create_private(path: Path) -> None:
    """It holds password hashes and secret links. SQLite would let every user of the machine read it."""
    # Never an existing file: closing it would drop this process's locks on it. SQLite reports any other fault.
    with suppress(OSError):
        path.touch(0o600, exist_ok=False)


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # FULL: an acknowledged answer must outlast a power cut too.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON", "cache_size=-4000"):
        connection.execute(f"PRAGMA {pragma}")


def _relax_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # Rarer checkpoints copy a page once for several of its changes.
    for pragma in ("synchronous=NORMAL", "wal_autocheckpoint=6000"):
        connection.execute(f"PRAGMA {pragma}")


def _version(db: Connection) -> str | None:
    exists = inspect(db).has_table("alembic_version")
    return db.scalar(text("SELECT version_num FROM alembic_version")) if exists else None


def _migrate(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    if db.dialect.name == "sqlite":
        # Rebuilding a table with foreign keys on would delete the rows that depend on it.
        db.exec_driver_sql("PRAGMA foreign_keys=OFF")
        db.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    if (_version(db) or "") > NEWEST:
        raise Refusal("The database was written by a newer Byname; upgrade this one.")
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    db.commit()
    db.invalidate()


def take_turns(db: Connection) -> None:
    """Makes writers commit in the order of their row ids, so that a reader who follows ids skips no row."""
    if db.dialect.name == "postgresql":
        db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MOVE_LOCK})")


class JobLock:
    """Held by one worker at a time, for as long as its connection lives. SQLite has only one worker."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._db: Connection | None = None
        self._is_mine = False

    def take(self) -> bool:
        """Whether this worker has it now."""
        if self._engine.dialect.name == "sqlite":
            return True
        try:
            self._db = self._db or self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            check = "true" if self._is_mine else f"pg_try_advisory_lock({_JOB_LOCK})"
            self._is_mine = bool(self._db.exec_driver_sql(f"SELECT {check}").scalar_one())
        except SQLAlchemyError:
            self.release()
            raise
        return self._is_mine

    def release(self) -> None:
        if db := self._db:
            self._db, self._is_mine = None, False
            db.invalidate()
            db.close()


def upsert(db: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return _upsert(db.dialect.name, table)


def _upsert(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def overwrite(db: Connection, table: Table, *columns: str) -> sqlite.Insert | postgresql.Insert:
    """An insert that sets these columns where the primary key is taken."""
    return _overwrite(db.dialect.name, table, columns)


@cache
def _overwrite(dialect: str, table: Table, columns: tuple[str, ...]) -> sqlite.Insert | postgresql.Insert:
    add = _upsert(dialect, table)
    return add.on_conflict_do_update(
        index_elements=table.primary_key, set_={name: add.excluded[name] for name in columns}
    )


def chunks(items: Iterable[Item], size: int = 2000) -> Iterator[list[Item]]:
    """Runs that fit in one statement."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
