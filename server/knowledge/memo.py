"""Remembers what takes a pass over all of a KB's entities, until one of them changes."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from sqlalchemy import Connection, func, select

from store.tables import entities

Result = TypeVar("Result")


def until_changed(work: Callable[[Connection, int], Result]) -> Callable[[Connection, int], Result]:
    kept: dict[int, tuple[object, Result]] = {}

    @wraps(work)
    def remembered(db: Connection, project_id: int) -> Result:
        latest = select(func.max(entities.c.revision)).where(entities.c.project_id == project_id)
        state = (db.engine, db.scalar(latest))
        known = kept.get(project_id)
        if known is None or known[0] != state:
            known = kept[project_id] = state, work(db, project_id)
        return known[1]

    return remembered
