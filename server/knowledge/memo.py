"""Remembers what takes a pass over a whole KB, until that KB changes."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from sqlalchemy import Connection, func, select

from store.tables import aliases, entities

Result = TypeVar("Result")

_TABLES = (entities, aliases)


def until_changed(work: Callable[[Connection, int], Result]) -> Callable[[Connection, int], Result]:
    kept: dict[int, tuple[object, Result]] = {}

    @wraps(work)
    def remembered(db: Connection, project_id: int) -> Result:
        latest = (select(func.max(each.c.revision)).where(each.c.project_id == project_id) for each in _TABLES)
        state = (db.engine, *map(db.scalar, latest))
        known = kept.get(project_id)
        if known is None or known[0] != state:
            known = kept[project_id] = state, work(db, project_id)
        return known[1]

    return remembered
