"""How a batch of new labels changes the KB: which aliases and entities enter it, and which lose their support."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import msgspec
from sqlalchemy import Connection, Table, bindparam, exists, select, update

from corpus.names import key
from kb.catalog import Entry
from kb.lookup import entities_named
from scoring.promotion import SIGHTING, Pair, Sighting, earns_promotion
from server.labelling.evidence import read_evidence, sample_evidence, save_evidence
from server.labelling.finders import credit, earliest_answers
from server.labelling.pairs import propose_pairs
from server.labelling.sightings import best_sighting, count_uses, first_note, group_by_pair, list_finders, support_of
from store.bulk import execute_many
from store.database import chunks, overwrite
from store.projects import Project
from store.revisions import mark_stale
from store.tables import aliases, entities, evidence

_OF_PAIRS = {
    table: select(table).where(
        table.c.project_id == bindparam("project"),
        table.c.entity_id.in_(bindparam("ids")),
        table.c.key.in_(bindparam("keys")),
    )
    for table in (aliases, evidence)
}
_SUPPORTED = exists().where(
    aliases.c.project_id == entities.c.project_id, aliases.c.entity_id == entities.c.id, aliases.c.promoted
)
_UNLIST_ORPHANS = (
    update(entities)
    .where(entities.c.project_id == bindparam("project"), entities.c.id.in_(bindparam("ids")))
    .where(~entities.c.imported, ~_SUPPORTED)
    .values(listed=False)
)


class Growth:
    """Reads and decides when it is made. `save` writes."""

    def __init__(
        self, db: Connection, project: Project, sightings: Mapping[int, list[Sighting]], new_names: set[str]
    ) -> None:
        self._db = db
        self._project = project
        self._sightings = sightings = {id: [s for s in found if s.mention.entity] for id, found in sightings.items()}
        self._before = read_evidence(db, sightings)
        old, new = group_by_pair(self._before.values()), group_by_pair(sightings.values())
        pairs = list(new | old)
        self._aliases = {(row["entity_id"], row["key"]): dict(row) for row in self._rows(db, aliases, pairs)}
        self._changed: set[Pair] = set()
        self._entities: dict[str, Sighting] = {}
        self._entered: dict[str, tuple[Entry, set[str]]] = {}
        self._withdrawn: set[Pair] = set()
        self._waiting: set[int] = set()

        unsure = [pair for pair in pairs if self._needs_recount(pair, old[pair], new[pair])]
        names = new_names.union(each.mention.entity or "" for pair in unsure for each in new[pair])
        self.named = entities_named(db, project.id, names)
        elsewhere: dict[Pair, dict[int, list[Sighting]]] = {pair: defaultdict(list) for pair in unsure}
        for row in self._rows(db, evidence, unsure):
            if row["text_id"] not in sightings and (pair := (row["entity_id"], row["key"])) in elsewhere:
                elsewhere[pair][row["text_id"]].append(SIGHTING.decode(row["sighting"]))
        for pair in pairs:
            self._update_uses(pair, old[pair], new[pair])
        for pair, others in elsewhere.items():
            if self._recount(pair, [each for found in others.values() for each in found] + new[pair]):
                self._waiting.update(others)
        self._credit_finders(elsewhere)

    def _credit_finders(self, recounted: Mapping[Pair, Mapping[int, list[Sighting]]]) -> None:
        """An alias that was not recounted has kept its finders, so only an earlier answer takes its credit."""
        found = {pair for pair, alias in self._aliases.items() if alias["promoted"] and alias["finders"] != b"[]"}
        groups = (self._sightings, *recounted.values())
        behind = ((id, s) for group in groups for id, seen in group.items() for s in seen if s.pair in found)
        for pair, (move_id, member_id) in earliest_answers(self._db, behind).items():
            held = self._aliases[pair]["found_move"]
            if held is None or move_id < held or (pair in recounted and move_id != held):
                credit(self._aliases[pair], move_id, member_id)
                self._changed.add(pair)

    def _rows(self, db: Connection, table: Table, pairs: list[Pair]) -> list[Any]:
        """At least the rows of these pairs."""
        keys = defaultdict(list)
        for entity_id, alias_key in pairs:
            keys[entity_id].append(alias_key)
        # Small runs, since the index is probed for every id with every key.
        runs = ({"ids": ids, "keys": [each for id in ids for each in keys[id]]} for ids in chunks(keys, 16))
        ours = {"project": self._project.id}
        return [row for run in runs for row in db.execute(_OF_PAIRS[table], run | ours).mappings().all()]

    def is_listed(self, pair: Pair) -> bool:
        alias = self._aliases.get(pair)
        return bool(alias and (alias["imported"] or alias["promoted"]))

    def withdrawals(self) -> list[tuple[str, str]]:
        """The aliases that leave the KB, each as its wording and its entity's id."""
        return [(self._aliases[pair]["wording"], pair[0]) for pair in self._withdrawn]

    def _needs_recount(self, pair: Pair, old: list[Sighting], new: list[Sighting]) -> bool:
        """A common alias has thousands of sightings. They are read only if it may lose its place or a finder."""
        if not self.is_listed(pair):
            return True
        alias, lost = self._aliases[pair], support_of(old) - support_of(new)
        if alias["imported"] or not lost:
            return False
        return not lost.isdisjoint(msgspec.json.decode(alias["finders"] or b"[]")) or not self._stands_elsewhere(pair)

    def _stands_elsewhere(self, pair: Pair) -> bool:
        """Whether a few sightings outside this batch earn the promotion by themselves."""
        others = sample_evidence(self._db, self._project.id, pair, but=self._sightings)
        return earns_promotion(others, self._project.settings)

    def _update_uses(self, pair: Pair, old: list[Sighting], new: list[Sighting]) -> None:
        if (alias := self._aliases.get(pair)) and old != new:
            uses, note = alias["uses"] + count_uses(new) - count_uses(old), alias["note"] or first_note(new)
            if (uses, note) != (alias["uses"], alias["note"]):
                alias |= {"uses": uses, "note": note}
                self._changed.add(pair)

    def _has_namesake(self, sightings: list[Sighting]) -> bool:
        """Whether the KB has an entity of the same name that a new one has yet to be told apart from."""
        mention = sightings[0].mention
        named = self.named.get(key(mention.entity or ""), [])
        if any(entry.id == mention.entity_id for entry in named) or any(each.reference for each in sightings):
            return False
        if not named or any(entry.id in each.unlike for entry in named for each in sightings):
            return False
        # In a rebuild the two may come in the other order, so the vote counts for both.
        ids = [entry.id for entry in named]
        stored = select(evidence.c.sighting).where(evidence.c.project_id == self._project.id)
        theirs = [*map(SIGHTING.decode, self._db.scalars(stored.where(evidence.c.entity_id.in_(ids)).limit(500)))]
        theirs += [each for found in self._sightings.values() for each in found if each.mention.entity_id in ids]
        return not any(mention.entity_id in each.unlike for each in theirs)

    def _recount(self, pair: Pair, sightings: list[Sighting]) -> bool:
        """Whether the alias enters or leaves the KB."""
        listed = self.is_listed(pair)
        earned = earns_promotion(sightings, self._project.settings) and (listed or not self._has_namesake(sightings))
        if earned == listed:
            return False
        self._changed.add(pair)
        if not earned:
            self._aliases[pair]["promoted"] = False
            self._withdrawn.add(pair)
            return True
        best = best_sighting(sightings)
        self._aliases[pair] = {
            "project_id": self._project.id,
            "entity_id": pair[0],
            "key": pair[1],
            "wording": best.wording,
            "imported": False,
            "promoted": True,
            "uses": count_uses(sightings),
            "note": first_note(sightings),
            "finders": list_finders(sightings),
            "found_by": None,
            "found_move": None,
        }
        self._entities.setdefault(pair[0], best)
        name = best.mention.entity or ""
        named = self.named.setdefault(key(name), [])
        entry = Entry(pair[0], name, best.mention.type, best.mention.description, best.mention.wikidata, True)
        if all(each.id != entry.id for each in named):
            named.append(entry)
        # A researcher's own entities are taken to be different.
        if not best.reference:
            self._entered.setdefault(entry.id, (entry, set()))[1].add(pair[1])
        return True

    def save(self, db: Connection, revision: int) -> None:
        save_evidence(db, self._project.id, self._before, self._sightings)
        save = overwrite(db, aliases, "promoted", "uses", "note", "finders", "found_by", "found_move", "revision")
        execute_many(db, save, [self._aliases[pair] | {"revision": revision} for pair in self._changed])
        rows = [self._entity_row(each) | {"revision": revision} for each in self._entities.values()]
        execute_many(db, overwrite(db, entities, "listed", "revision"), rows)
        for ids in chunks({entity_id for entity_id, _ in self._withdrawn}):
            db.execute(_UNLIST_ORPHANS, {"project": self._project.id, "ids": ids, "revision": revision})
        mark_stale(db, self._waiting)
        if self._entered:
            propose_pairs(db, self._project.id, self._entered)

    def _entity_row(self, sighting: Sighting) -> dict[str, Any]:
        mention = sighting.mention
        row = {name: getattr(mention, name) for name in ("type", "description", "url", "wikidata")}
        row |= {"project_id": self._project.id, "id": mention.entity_id, "imported": False, "listed": True}
        return row | {"name": mention.entity, "key": key(mention.entity or "")}
