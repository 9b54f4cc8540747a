"""Moving a SQLite database into an empty PostgreSQL one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
from sqlalchemy import URL, Connection, Table, TypeDecorator, delete, func, select, text
from sqlalchemy.exc import DBAPIError, OperationalError

from corpus.errors import Refusal
from server.runtime.logs import describe
from store.database import connect, open_database
from store.tables import metadata, players, projects


def move(path: Path, database_url: str) -> dict[str, int]:
    """In one transaction. Returns each table's number of rows."""
    if connect(database_url).dialect.name != "postgresql":
        raise Refusal("Set DATABASE_URL to the PostgreSQL database to move into: postgresql://user:password@host/name.")
    try:
        with _alone_with(path) as source, open_database(database_url).begin() as target:
            _clear(target)
            counts = {table.name: _copy(source, target, table) for table in metadata.sorted_tables}
            for table in metadata.sorted_tables:
                _continue_ids(source, target, table)
            target.exec_driver_sql(f"ANALYZE {_all_tables(target)}")
            return counts
    except (DBAPIError, psycopg.Error) as error:
        raise Refusal(f"The move failed, and {path} is as it was ({describe(error)}).") from None


@contextmanager
def _alone_with(path: Path) -> Iterator[Connection]:
    """SQLite grants this lock only if no other process has the file open, and then lets none in."""
    try:
        with closing(sqlite3.connect(path)) as probe:
            probe.execute("SELECT version_num, last_move FROM alembic_version, head")
    except sqlite3.Error as error:
        raise Refusal(f"{path} cannot be read as a Byname database ({error}): name the server's byname.db.") from None
    engine = open_database(URL.create("sqlite", database=str(path)).render_as_string())
    engine.dispose()
    try:
        with engine.connect() as db:
            try:
                for statement in ("PRAGMA busy_timeout=1000", "PRAGMA locking_mode=EXCLUSIVE", "BEGIN EXCLUSIVE"):
                    db.exec_driver_sql(statement)
            except OperationalError:
                raise Refusal(f"{path} is in use, so answers could be left behind: stop the server first.") from None
            yield db
    finally:
        engine.dispose()


def _all_tables(db: Connection) -> str:
    return ", ".join(map(db.dialect.identifier_preparer.format_table, metadata.sorted_tables))


def _clear(target: Connection) -> None:
    """Of what a server writes just by starting."""
    target.exec_driver_sql(f"LOCK TABLE {_all_tables(target)} IN EXCLUSIVE MODE")
    if any(target.scalar(select(table.c.id).limit(1)) is not None for table in (projects, players)):
        raise Refusal("The PostgreSQL database already has projects or accounts: set DATABASE_URL to an empty one.")
    for table in reversed(metadata.sorted_tables):
        target.execute(delete(table))


def _copy(source: Connection, target: Connection, table: Table) -> int:
    dialect, count = target.dialect, 0
    names = ", ".join(dialect.identifier_preparer.quote(column.name) for column in table.columns)
    statement = f"COPY {dialect.identifier_preparer.format_table(table)} ({names}) FROM STDIN"
    # COPY goes round SQLAlchemy, so the types that escape NULs are applied here.
    kinds = (column.type.dialect_impl(dialect) for column in table.columns)
    escaped = [(place, kind) for place, kind in enumerate(kinds) if isinstance(kind, TypeDecorator)]
    with closing(target.connection.cursor()) as cursor, cursor.copy(statement) as copy:
        for row in source.execute(select(table).execution_options(yield_per=1000)):
            values = list(row)
            for place, kind in escaped:
                values[place] = kind.process_bind_param(values[place], dialect)
            copy.write_row(values)
            count += 1
    return count


def _continue_ids(source: Connection, target: Connection, table: Table) -> None:
    """Past those of deleted rows too: labelling would skip a move that took an old id."""
    if (column := table.autoincrement_column) is None:
        return
    ever = source.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": table.name})
    last = max(ever or 0, source.scalar(select(func.max(column))) or 0)
    target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), last + 1, False)))
