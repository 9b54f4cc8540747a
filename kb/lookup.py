"""Entities by name, straight from the database."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from corpus.names import key
from kb.catalog import Entry
from store.database import chunks
from store.tables import entities


def entities_named(db: Connection, project_id: int, names: Iterable[str]) -> dict[str, list[Entry]]:
    """The listed entities that bear each name, by the name's key."""
    e = entities.c
    query = select(e.key, e.id, e.name, e.type, e.description, e.wikidata, e.listed)
    found: dict[str, list[Entry]] = {}
    for keys in chunks({key(name) for name in names}):
        for name_key, *fields in db.execute(query.where(e.project_id == project_id, e.key.in_(keys), e.listed)):
            found.setdefault(name_key, []).append(Entry(*fields))
    return found
