"""Adding a researcher's entities to the KB."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Engine

from corpus.names import key
from corpus.records import Alias, Entity
from kb.ids import given_id
from store.database import chunks, upsert
from store.revisions import next_revision
from store.tables import aliases, entities


def import_entities(engine: Engine, project_id: int, given: Iterable[Entity]) -> None:
    with engine.begin() as db:
        revision = next_revision(db)
        common = {"project_id": project_id, "imported": True, "revision": revision}
        add_entity = upsert(db, entities).on_conflict_do_update(
            index_elements=["project_id", "id"], set_={"imported": True, "listed": True, "revision": revision}
        )
        add_alias = upsert(db, aliases).on_conflict_do_update(
            index_elements=["project_id", "entity_id", "key"], set_={"imported": True, "revision": revision}
        )
        for chunk in chunks(given):
            for entity in chunk:
                entity.entity_id = entity.entity_id or given_id(
                    entity.name, entity.type, entity.wikidata, entity.description
                )
            db.execute(add_entity, [common | _entity_row(entity) for entity in chunk])
            db.execute(add_alias, [common | row for entity in chunk for row in _alias_rows(entity)])


def _entity_row(entity: Entity) -> dict[str, Any]:
    row = {name: getattr(entity, name) for name in ("name", "type", "description", "url", "wikidata")}
    return row | {"id": entity.entity_id, "key": key(entity.name), "listed": True}


def _alias_rows(entity: Entity) -> Iterable[dict[str, Any]]:
    every = (Alias(alias) if isinstance(alias, str) else alias for alias in (entity.name, *entity.aliases))
    for alias_key, alias in {key(alias.alias): alias for alias in every}.items():
        note = alias.notes[0] if alias.notes else ""
        row = {"key": alias_key, "wording": alias.alias, "note": note, "promoted": False, "uses": len(alias.texts)}
        yield row | {"entity_id": entity.entity_id}
