"""Pairs of entities that may be one: the machine proposes them, and players or staff decide."""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct
from sqlalchemy import Connection, Executable, bindparam, select, update

from kb.catalog import Entry
from store.database import upsert
from store.tables import duplicates, entities

_ENTRY = Entry.__struct_fields__


class Duplicate(Struct):
    id: int
    one: Entry
    other: Entry
    # How many voices have said so.
    same: int
    different: int


def propose(db: Connection, project_id: int, pairs: Iterable[tuple[str, str]]) -> None:
    """A pair is put to players once, whatever they make of it."""
    rows = [{"project_id": project_id, "one": min(pair), "other": max(pair), "status": "open"} for pair in pairs]
    if rows:
        db.execute(upsert(db, duplicates).on_conflict_do_nothing(), rows)


def open_pairs(
    db: Connection, project_id: int, statuses: Sequence[str] = ("open", "disputed"), limit: int = 200
) -> list[Duplicate]:
    """The oldest undecided pairs of which both are still in the KB."""
    rows = db.execute(_open_pairs(), {"project": project_id, "statuses": list(statuses), "most": limit})
    return [Duplicate(row[0], Entry(*row[3:9]), Entry(*row[9:]), row[1], row[2]) for row in rows]


@cache
def _open_pairs() -> Executable:
    d, one, other = duplicates.c, entities.alias(), entities.alias()
    query = select(d.id, d.same, d.different, *one.c[_ENTRY], *other.c[_ENTRY]).select_from(duplicates)
    for side, entity_id in ((one, d.one), (other, d.other)):
        query = query.join(side, (side.c.project_id == d.project_id) & (side.c.id == entity_id) & side.c.listed)
    query = query.where(d.project_id == bindparam("project"), d.status.in_(bindparam("statuses")))
    return query.order_by(d.id).limit(bindparam("most"))


def dismiss(db: Connection, project_id: int, pair_id: int) -> None:
    """Staff say that they are different."""
    pair = (duplicates.c.project_id == project_id, duplicates.c.id == pair_id)
    db.execute(update(duplicates).where(*pair).values(status="different"))
