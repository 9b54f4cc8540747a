"""Adding a researcher's entities to the KB, in short transactions, so that a game in progress goes on."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import (
    JSON,
    Boolean,
    Connection,
    Engine,
    Table,
    and_,
    bindparam,
    cast,
    func,
    literal,
    literal_column,
    select,
    update,
)

from corpus.records import Alias, Entity
from corpus.types import TypeMap
from kb.intake import Identities, Spool
from kb.phrases import words_of
from store.bulk import execute_many
from store.database import chunks, overwrite
from store.projects import project_by_id, save_settings
from store.revisions import next_revision
from store.tables import aliases, entities

_Row = dict[str, Any]
_DETAILS = ("description", "url", "wikidata")


class Imported(Struct):
    entities: int = 0
    aliases: int = 0
    known: int = 0
    deleted: int = 0
    types: tuple[str, ...] = ()


def import_entities(engine: Engine, project_id: int, given: Iterable[Entity]) -> Imported:
    """An entity that the KB has, by id or by Wikidata id, keeps its name and type, and gains what it lacks."""
    with closing(Spool()) as spool:
        with engine.connect() as db:
            before, identities = project_by_id(db, project_id).settings.types, Identities(db, project_id)
        spool.fill(given, identities, types := TypeMap(before))
        counts, undo = Imported(types=types.added_to(before)[len(before) :]), []
        try:
            _change_types(engine, project_id, add=counts.types)
            for chunk in chunks(spool):
                with engine.connect() as db:
                    step = _Step(db, project_id, chunk, counts)
                if step.new or step.joined or step.aliases:
                    undo.append(step.undo())
                    with engine.begin() as db:
                        step.save(db)
        except BaseException:
            for stored in undo:
                with engine.begin() as db:
                    _take_back(db, project_id, stored)
            _change_types(engine, project_id, remove=counts.types)
            raise
    return counts


def _change_types(engine: Engine, project_id: int, add: tuple[str, ...] = (), remove: tuple[str, ...] = ()) -> None:
    if add or remove:
        with engine.begin() as db:
            next_revision(db)
            settings = project_by_id(db, project_id).settings
            types = tuple(type for type in dict.fromkeys(settings.types + add) if type not in remove)
            save_settings(db, project_id, replace(settings, types=types))


class _Step:
    """What some entities add. It is worked out before the write lock is taken, which leaves others their turn."""

    def __init__(self, db: Connection, project_id: int, chunk: list[Entity], counts: Imported) -> None:
        self._project_id = project_id
        self.new: list[_Row] = []
        self.joined: list[_Row] = []
        self.aliases: list[_Row] = []
        self._before: list[_Row] = []
        e, a = entities.c, aliases.c
        query = select(e.id, e.imported, e.listed, e.deleted, e.description, e.url, e.wikidata)
        ids = [entity.entity_id for entity in chunk]
        # The range steers PostgreSQL to the primary key while its statistics still say that the table is empty.
        query = query.where(e.project_id == project_id, e.id.between(ids[0], ids[-1]), e.id.in_(ids))
        known = {row.id: row._asdict() for row in db.execute(query)}
        theirs = select(a.entity_id, a.key, a.imported, a.promoted).where(a.project_id == project_id)
        had = {(row[0], row[1]): row for row in db.execute(theirs.where(a.entity_id.in_(known)))} if known else {}
        for entity in chunk:
            row = known.get(entity.entity_id)
            if row and row["deleted"]:
                counts.deleted += 1
                continue
            if row:
                self._join(row, entity)
            else:
                self._add(entity)
            counts.known += bool(row and row["listed"])
            counts.entities += not (row and row["listed"])
            for alias in _alias_rows(project_id, entity):
                old = had.get((entity.entity_id, alias["key"]))
                counts.aliases += not (old and (old.imported or old.promoted))
                if not (old and old.imported):
                    self.aliases.append(alias)

    def _add(self, entity: Entity) -> None:
        row: _Row = {name: getattr(entity, name) for name in ("name", "type", *_DETAILS)}
        row |= {"project_id": self._project_id, "id": entity.entity_id, "key": "".join(words_of(entity.name))}
        self.new.append(row | {"imported": True, "listed": True, "deleted": False, "edited": False, "approved": False})

    def _join(self, row: _Row, entity: Entity) -> None:
        old = {name: row[name] for name in ("imported", "listed", *_DETAILS)}
        new = {name: row[name] or getattr(entity, name) for name in _DETAILS} | {"imported": True, "listed": True}
        if new != old:
            self.joined.append(_as_change(row["id"], new))
            self._before.append(_as_change(row["id"], old))

    def undo(self) -> bytes:
        pairs = [(row["entity_id"], row["key"]) for row in self.aliases]
        return msgspec.msgpack.encode(([row["id"] for row in self.new], self._before, pairs))

    def save(self, db: Connection) -> None:
        revision = next_revision(db)
        _insert(db, entities, self.new, revision)
        _update_entities(db, self._project_id, self.joined, revision)
        _insert(db, aliases, self.aliases, revision)


def _alias_rows(project_id: int, entity: Entity) -> Iterable[_Row]:
    rows: dict[str, _Row] = {}
    common = {"project_id": project_id, "entity_id": entity.entity_id, "imported": True, "promoted": False}
    for alias in (entity.name, *entity.aliases):
        wording = alias if isinstance(alias, str) else alias.alias
        if alias_key := "".join(words_of(wording)):
            row = rows.setdefault(alias_key, common | {"key": alias_key, "wording": wording, "note": "", "uses": 0})
            if isinstance(alias, Alias):
                row["note"] = row["note"] or next(iter(alias.notes), "")
                row["uses"] = max(row["uses"], len(alias.texts))
    return rows.values()


def _insert(db: Connection, table: Table, rows: list[_Row], revision: int) -> None:
    """Marks a row that is there already as imported. A statement a row would take minutes over a million."""
    if not rows:
        return
    for row in rows:
        row["revision"] = revision
    add = overwrite(db, table, "imported", "revision")
    if db.dialect.name == "sqlite":
        execute_many(db, add, rows)
    else:
        names = list(rows[0])
        given = cast(literal(msgspec.json.encode(rows).decode()), JSON)
        records = func.json_populate_recordset(literal_column(f"NULL::{table.name}"), given).table_valued(*names)
        db.execute(add.from_select(names, select(records)))


def _as_change(entity_id: str, values: _Row) -> _Row:
    return {"entity": entity_id, "now_listed": values["listed"]} | {n: v for n, v in values.items() if n != "listed"}


def _update_entities(db: Connection, project_id: int, rows: list[_Row], revision: int) -> None:
    e = entities.c
    # Staff may have merged or deleted it since it was read.
    listed = and_(bindparam("now_listed", type_=Boolean), ~e.deleted, e.merged_into.is_(None))
    change = update(entities).where(e.project_id == project_id, e.id == bindparam("entity"))
    if rows:
        db.execute(change.values(listed=listed, revision=revision), rows)


def _take_back(db: Connection, project_id: int, undo: bytes) -> None:
    """Rows are withdrawn, not removed: a running game may have seen them."""
    new, before, pairs = msgspec.msgpack.decode(undo)
    revision, a = next_revision(db), aliases.c
    _update_entities(db, project_id, [_as_change(id, {"imported": False, "listed": False}) for id in new], revision)
    _update_entities(db, project_id, before, revision)
    if rows := [{"entity": entity_id, "alias": alias_key} for entity_id, alias_key in pairs]:
        this = a.project_id == project_id, a.entity_id == bindparam("entity"), a.key == bindparam("alias")
        db.execute(update(aliases).where(*this).values(imported=False, revision=revision), rows)
