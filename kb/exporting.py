"""The KB as records: listed entities, and their aliases with the evidence for each."""

from collections.abc import Iterator, Sequence

import msgspec
from sqlalchemy import Connection, Engine, select

from corpus.records import Alias, Entity
from store.tables import aliases, entities, evidence, texts

_PAGE = 2000


class _Sighting(msgspec.Struct):
    """What an export needs of a stored sighting."""

    settled: bool
    notes: list[str] = []


_SIGHTING = msgspec.json.Decoder(_Sighting)


def export_entities(engine: Engine, project_id: int) -> Iterator[Entity]:
    e, after = entities.c, ""
    page = select(e.id).where(e.project_id == project_id, e.listed).order_by(e.id).limit(_PAGE)
    while True:
        with engine.connect() as db:
            ids = db.scalars(page.where(e.id > after)).all()
            found = read_entities(db, project_id, ids)
        if not ids:
            return
        yield from found
        after = ids[-1]


def read_entities(db: Connection, project_id: int, ids: Sequence[str]) -> list[Entity]:
    """In the order of `ids`. A name is among the aliases only if it has evidence of its own."""
    e, a, v = entities.c, aliases.c, evidence.c
    query = select(e.name, e.type, e.id, e.description, e.url, e.wikidata)
    found = {row.id: Entity(*row) for row in db.execute(query.where(e.project_id == project_id, e.id.in_(ids)))}
    listed = select(a.entity_id, a.key, a.wording, a.note).where(a.imported | a.promoted).order_by(a.entity_id, a.key)
    own = {
        (entity_id, key): Alias(wording, [note] if note else [])
        for entity_id, key, wording, note in db.execute(listed.where(a.project_id == project_id, a.entity_id.in_(ids)))
    }
    seen = select(v.entity_id, v.key, texts.c.source_id, v.sighting).join_from(evidence, texts)
    seen = seen.where(v.project_id == project_id, v.entity_id.in_(ids)).order_by(v.text_id, v.place)
    for entity_id, key, text_id, stored in db.execute(seen):
        if (alias := own.get((entity_id, key))) and (sighting := _SIGHTING.decode(stored)).settled:
            alias.texts.append(text_id)
            alias.notes += sighting.notes
    for (entity_id, _), alias in own.items():
        entity = found[entity_id]
        if alias.texts or alias.notes:
            entity.aliases.append(Alias(alias.alias, [*dict.fromkeys(alias.notes)], [*dict.fromkeys(alias.texts)]))
        elif alias.alias != entity.name:
            entity.aliases.append(alias)
    return [found[entity_id] for entity_id in ids if entity_id in found]
