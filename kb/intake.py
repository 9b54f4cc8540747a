"""A file's entities, read to the end and given their ids before any is stored."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import msgspec
from sqlalchemy import Connection, select

from corpus.records import Entity
from corpus.types import TypeMap
from kb.ids import given_id
from store.tables import entities

_ENTITY = msgspec.msgpack.Decoder(Entity)


class Identities:
    """Which entity of the KB a given one is."""

    def __init__(self, db: Connection, project_id: int) -> None:
        e = entities.c
        query = select(e.id, e.wikidata, e.merged_into).where(e.project_id == project_id).order_by(e.listed)
        self._merged_into: dict[str, str | None] = {}
        self._by_wikidata: dict[str | None, str] = {}
        self._in_file: dict[str, str] = {}
        for entity_id, wikidata, merged_into in db.execute(query):
            self._merged_into[entity_id] = merged_into
            if wikidata:
                self._by_wikidata[wikidata] = entity_id

    def resolve(self, entity: Entity) -> str:
        found = entity.entity_id
        if found not in self._merged_into:
            found = self._by_wikidata.get(entity.wikidata, found)
        if found and entity.wikidata:
            self._in_file.setdefault(entity.wikidata, found)
        found = found or self._in_file.get(entity.wikidata or "")
        found = found or given_id(entity.name, entity.type, entity.wikidata, entity.description)
        while target := self._merged_into.get(found):
            found = target
        return found


class Spool:
    """On disk, and read back by id: an entity's rows come together, and the database's indexes fill in order."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE spool (id, entity)")

    def fill(self, given: Iterable[Entity], identities: Identities, types: TypeMap) -> None:
        def row(entity: Entity) -> tuple[str, bytes]:
            entity.type = types.resolve(entity.type)
            entity.entity_id = identities.resolve(entity)
            return entity.entity_id, msgspec.msgpack.encode(entity)

        self._db.executemany("INSERT INTO spool VALUES (?, ?)", map(row, given))

    def __iter__(self) -> Iterator[Entity]:
        for _, rows in groupby(self._db.execute("SELECT id, entity FROM spool ORDER BY id, rowid"), itemgetter(0)):
            first, *others = (_ENTITY.decode(stored) for _, stored in rows)
            for other in others:
                first.aliases += [other.name, *other.aliases]
                first.description, first.url = first.description or other.description, first.url or other.url
                first.wikidata = first.wikidata or other.wikidata
            yield first

    def close(self) -> None:
        self._db.close()
