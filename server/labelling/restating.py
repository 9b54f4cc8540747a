"""Stating again what the KB says of each alias and entity that players gave it.

`growth` keeps the first note, description and finders that it meets. This derives them from all the evidence.
"""

from collections import defaultdict
from collections.abc import Set
from typing import Any

from sqlalchemy import Connection, Engine, Row, Table, select, union, update

from scoring.promotion import SIGHTING, Pair, Sighting, earns_promotion
from server.labelling.finders import credit, earliest_answers
from server.labelling.screening import hidden_words
from server.labelling.sightings import best_sighting, first_note, list_finders
from store.database import chunks
from store.projects import project_by_id
from store.revisions import mark_stale, next_revision
from store.tables import aliases, changes, entities, evidence, texts

# Each run holds the write lock.
_ENTITIES_AT_ONCE = 100


def restate_kb(engine: Engine, project_id: int) -> None:
    """Leaves texts stale if their briefs may quote what has changed."""
    made = select(entities.c.id).where(entities.c.project_id == project_id, ~entities.c.imported)
    sighted = select(evidence.c.entity_id).where(evidence.c.project_id == project_id)
    noted = select(aliases.c.entity_id).where(aliases.c.project_id == project_id, aliases.c.note != "")
    with engine.connect() as db:
        entity_ids = sorted(db.scalars(union(made, sighted, noted)))
        hidden = hidden_words(db, project_id)
    in_play = select(texts.c.id).where(texts.c.project_id == project_id, texts.c.status == "open")
    for ids in chunks(entity_ids, _ENTITIES_AT_ONCE):
        with engine.connect() as db:
            run = _Run(db, project_id, ids, hidden)
            if run.restate():
                if run.reworded:
                    sighted_in = select(evidence.c.text_id).where(
                        evidence.c.project_id == project_id, evidence.c.entity_id.in_(run.reworded)
                    )
                    mark_stale(db, db.scalars(union(in_play.where(texts.c.brief.is_not(None)), sighted_in)).all())
                db.commit()


class _Run:
    def __init__(self, db: Connection, project_id: int, entity_ids: list[str], hidden: Set[str]) -> None:
        self._db, self._project_id, self._ids, self._hidden = db, project_id, entity_ids, hidden
        self._revision = next_revision(db)
        self._settings = project_by_id(db, project_id).settings
        self._changed = False
        # Entities whose description or aliases the briefs have wrong.
        self.reworded: list[str] = []

    def restate(self) -> bool:
        """Whether anything changed."""
        rows = sorted(self._rows(evidence, "entity_id"), key=lambda row: (row.text_id, row.place))
        seen = [(row.text_id, SIGHTING.decode(row.sighting)) for row in rows]
        by_pair: dict[Pair, list[Sighting]] = defaultdict(list)
        by_entity: dict[str, list[Sighting]] = defaultdict(list)
        for _, sighting in seen:
            by_pair[sighting.pair].append(sighting)
            by_entity[sighting.pair[0]].append(sighting)
        earliest, supported = earliest_answers(self._db, seen), set()
        for alias in self._rows(aliases, "entity_id"):
            pair = alias.entity_id, alias.key
            values = self._alias(alias, by_pair[pair], earliest.get(pair))
            # It was promoted under a lower threshold.
            if alias.promoted and by_pair[pair] and not earns_promotion(by_pair[pair], self._settings):
                values["promoted"] = False
                self.reworded.append(alias.entity_id)
            self._save(aliases, alias, values)
            if values.get("promoted", alias.promoted):
                supported.add(alias.entity_id)
        edited = {change.entity_id for change in self._rows(changes, "entity_id") if change.action == "edit"}
        for entity in self._rows(entities, "id"):
            if not entity.imported:
                words = {} if entity.id in edited else self._entity_words(entity, by_entity[entity.id])
                if words.get("description", entity.description) != entity.description:
                    self.reworded.append(entity.id)
                self._save(entities, entity, words | {"listed": entity.listed and entity.id in supported})
        return self._changed

    def _alias(self, alias: Row[Any], sightings: list[Sighting], earliest: tuple[int, int] | None) -> dict[str, Any]:
        kept, note = self._shown(alias.note), first_note(sightings)
        values: dict[str, Any] = {"note": (kept or note) if alias.imported else (note or kept)}
        if alias.promoted and sightings:
            values |= {"finders": list_finders(sightings), "found_by": None, "found_move": None}
            if earliest:
                credit(values, *earliest)
            if not alias.imported:
                values["wording"] = best_sighting(sightings).wording
        return values

    def _entity_words(self, entity: Row[Any], sightings: list[Sighting]) -> dict[str, Any]:
        settled = sorted((each for each in sightings if each.settled), key=lambda each: not each.reference)
        # A merge, a deletion or a researcher's own labels take the place of the sighting that gave the words.
        superseded = entity.merged_into or entity.deleted or any(each.reference for each in settled)
        sources: list[Any] = [each.mention for each in settled] + ([entity] if superseded else [])
        return {
            name: next(filter(None, (self._shown(getattr(each, name)) for each in sources)), "")
            for name in ("description", "url")
        }

    def _shown(self, words: str) -> str:
        return "" if words in self._hidden else words

    def _rows(self, table: Table, column: str) -> list[Row[Any]]:
        ours = (table.c.project_id == self._project_id, table.c[column].in_(self._ids))
        return list(self._db.execute(select(table).where(*ours)))

    def _save(self, table: Table, row: Row[Any], values: dict[str, Any]) -> None:
        if any(getattr(row, name) != value for name, value in values.items()):
            this = (column == getattr(row, column.name) for column in table.primary_key)
            self._db.execute(update(table).where(*this).values(revision=self._revision, **values))
            self._changed = True
