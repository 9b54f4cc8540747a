"""The aliases that a player found first."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from store.tables import aliases, entities

SHOWN = 12


class Find(NamedTuple):
    wording: str
    entity_id: str
    name: str
    type: str


def read_finds(db: Connection, member_id: int) -> list[Find]:
    """The latest ones."""
    a, e = aliases.c, entities.c
    query = select(a.wording, e.id, e.name, e.type)
    query = query.join_from(aliases, entities, (e.project_id == a.project_id) & (e.id == a.entity_id))
    query = query.where(a.found_by == member_id, a.promoted, e.listed).order_by(a.found_move.desc(), a.key)
    return [Find(*row) for row in db.execute(query.limit(SHOWN))]
