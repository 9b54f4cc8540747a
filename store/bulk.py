"""One statement for many rows.

On SQLite the rows go straight to the driver. SQLAlchemy takes longer over a row than SQLite does, and would do so
while holding the only write lock.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, Connection, Dialect, Insert, Update
from sqlalchemy.sql.compiler import SQLCompiler

from store.database import chunks

Statement = Insert | Update
Row = Mapping[str, Any]

# Each count of rows up to this is a statement of its own, which stays prepared.
_MOST_VALUES = 32


class _Plan(NamedTuple):
    sql: str
    values: Callable[[Row], tuple[Any, ...]]
    # What a plain insert repeats for each further row.
    further: str


def execute_many(db: Connection, statement: Statement, rows: Sequence[Row]) -> None:
    """The rows have the same keys. The statement should be built once, since it is compiled once."""
    if not rows:
        return
    plan = _plan(statement, db.dialect, tuple(rows[0])) if db.dialect.name == "sqlite" else None
    if plan is None:
        db.execute(statement, rows)
    elif plan.further:
        # The driver gives up the interpreter's lock for each statement, and a busy loop is slow to give it back.
        for run in chunks(map(plan.values, rows), _MOST_VALUES):
            db.exec_driver_sql(plan.sql + plan.further * (len(run) - 1), tuple(chain.from_iterable(run)))
    else:
        db.exec_driver_sql(plan.sql, [*map(plan.values, rows)])


@lru_cache(maxsize=256)
def _plan(statement: ClauseElement, dialect: Dialect, keys: tuple[str, ...]) -> _Plan | None:
    """None if the statement has values of its own, or defaults, which are left to SQLAlchemy."""
    compiled = statement.compile(dialect=dialect, column_keys=keys)
    assert isinstance(compiled, SQLCompiler)
    names = compiled.positiontup or []
    if len(names) < 2 or set(names) != set(keys):
        return None
    row = f"({', '.join('?' * len(names))})"
    return _Plan(compiled.string, itemgetter(*names), f", {row}" if compiled.string.endswith(f"VALUES {row}") else "")
