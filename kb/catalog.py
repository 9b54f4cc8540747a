"""One project's KB in memory, kept up to date from the database's revisions."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, bindparam, select

from corpus.names import key
from corpus.records import Mention
from kb.index import Index
from store.tables import aliases, entities

# Applying this many aliases holds the event loop for about a fifth of a second.
MOST_CHANGES = 20_000


class Entry(Struct, gc=False):
    """An entity, as its row has it."""

    id: str
    name: str
    type: str
    description: str
    wikidata: str | None
    listed: bool

    def mention(self, start: int, end: int, note: str = "") -> Mention:
        return Mention(
            start, end, self.type, self.name, self.id, self.wikidata, note=note, description=self.description
        )


ENTRY_COLUMNS = entities.c[Entry.__struct_fields__]


class Sense(Struct, gc=False):
    """One meaning of one wording: an alias, as its row has it."""

    entity_id: str
    key: str
    wording: str
    uses: int = 0
    note: str = ""
    listed: bool = True
    finders: bytes | None = None


_ENTRIES = select(*ENTRY_COLUMNS).where(entities.c.project_id == bindparam("project"))
_SENSES: Select[*tuple[Any, ...]] = select(
    *aliases.c["entity_id", "key", "wording", "uses", "note"],
    aliases.c.imported | aliases.c.promoted,
    aliases.c.finders,
).where(aliases.c.project_id == bindparam("project"))
_CHANGED_ENTRIES = _ENTRIES.where(entities.c.revision > bindparam("after"))
_CHANGED_SENSES = _SENSES.where(aliases.c.revision > bindparam("after")).limit(bindparam("most"))


class Changes(Struct):
    entries: list[Entry]
    senses: list[Sense]
    # In place of very many changes, the whole KB. `senses` then has only those that players found.
    whole: "Catalog | None" = None


def read_changes(db: Connection, project_id: int, after: int) -> Changes:
    """Does all that is slow, so that `apply` can run on the event loop."""
    since = {"project": project_id, "after": after, "most": MOST_CHANGES}
    # Aliases first, so that each one's entity is among those read.
    if len(rows := db.execute(_CHANGED_SENSES, since).all()) < MOST_CHANGES:
        return Changes([Entry(*row) for row in db.execute(_CHANGED_ENTRIES, since)], [Sense(*row) for row in rows])
    found = list(read_senses(db, project_id, aliases.c.revision > after, aliases.c.promoted))
    whole = Catalog()
    whole.take(read_senses(db, project_id), read_entries(db, project_id))
    return Changes([], found, whole)


def read_entries(db: Connection, project_id: int, *conditions: ColumnElement[bool]) -> Iterable[Entry]:
    for rows in db.execute(_ENTRIES.where(*conditions), {"project": project_id}).partitions(2000):
        yield from [Entry(*row) for row in rows]


def read_senses(db: Connection, project_id: int, *conditions: ColumnElement[bool]) -> Iterable[Sense]:
    for rows in db.execute(_SENSES.where(*conditions), {"project": project_id}).partitions(2000):
        yield from [Sense(*row) for row in rows]


class Catalog:
    def __init__(self) -> None:
        # Unlisted ones too, since answers may name them.
        self.entries: dict[str, Entry] = {}
        self.index = Index()
        # The wordings that posts have used, which a big import would otherwise crowd out of a search.
        self.used = Index()
        # Tuples, since the garbage collector stops visiting them.
        self._aliases: dict[str, tuple[Sense, ...]] = {}
        self._senses: dict[str, tuple[Sense, ...]] = {}
        self._by_wikidata: dict[str, tuple[str, ...]] = {}

    def apply(self, changes: Changes) -> list[Sense]:
        """Returns the aliases that have just entered the KB."""
        entered = [
            sense
            for sense in changes.senses
            if sense.listed and all(known.key != sense.key for known in self._aliases.get(sense.entity_id, ()))
        ]
        if changes.whole:
            vars(self).update(vars(changes.whole))
        else:
            self.take(changes.senses, changes.entries)
        return [sense for sense in entered if (entry := self.entries.get(sense.entity_id)) and entry.listed]

    def take(self, senses: Iterable[Sense], entries: Iterable[Entry]) -> None:
        """Files new and changed rows."""
        changed: dict[str, tuple[Sense, ...]] = defaultdict(tuple)
        for sense in senses:
            changed[sense.entity_id] += (sense,)
        for entry in entries:
            self._refile(entry, changed.pop(entry.id, ()))
        for entity_id, own in changed.items():
            if known := self.entries.get(entity_id):
                self._refile(known, own)

    def _refile(self, entry: Entry, changed: tuple[Sense, ...]) -> None:
        before = {}
        if entry.id in self.entries:
            before = {sense.key: sense for sense in self.wordings(entry.id)}
            changed = tuple({sense.key: sense for sense in self._aliases[entry.id] + changed}.values())
            for wording_key in before:
                self._senses[wording_key] = tuple(s for s in self._senses[wording_key] if s.entity_id != entry.id)
        self.entries[entry.id] = entry
        self._aliases[entry.id] = tuple([sense for sense in changed if sense.listed])
        if entry.wikidata and entry.id not in (ids := self._by_wikidata.get(entry.wikidata, ())):
            self._by_wikidata[entry.wikidata] = (*ids, entry.id)
        for sense in self.wordings(entry.id):
            # One copy of each string, where the rows brought several.
            sense.entity_id = entry.id
            if sense.wording == entry.name:
                sense.wording = entry.name
            others, old = self._senses.get(sense.key, ()), before.get(sense.key)
            self._senses[sense.key] = (*others, sense)
            if not (old and old.wording == sense.wording) and not (others and others[-1].wording == sense.wording):
                self.index.add(sense.key, sense.wording)
            if sense.uses and not (old and old.uses):
                self.used.add(sense.key, sense.wording)

    def wordings(self, entity_id: str) -> tuple[Sense, ...]:
        """A listed entity's aliases, with its name among them."""
        entry, own = self.entries[entity_id], self._aliases[entity_id]
        if not entry.listed:
            return ()
        if entry.name in [sense.wording for sense in own]:
            return own
        name_key = key(entry.name)
        return own if name_key in [sense.key for sense in own] else (*own, Sense(entity_id, name_key, entry.name))

    def senses(self, wording_key: str) -> list[Sense]:
        """The listed entities that a wording can mean, as an alias or as a name, most used first."""
        found = self._senses.get(wording_key, ())
        return sorted(found, key=lambda sense: (-sense.uses, sense.entity_id)) if len(found) > 1 else list(found)

    def has_prefix(self, prefix: str) -> bool:
        """False if no key starts so."""
        return self.index.keys.has_prefix(prefix)

    def identified(self, identifier: str) -> list[Entry]:
        """The listed entities with this id of ours or of Wikidata's."""
        found = (self.entries.get(each) for each in (identifier, *self._by_wikidata.get(identifier, ())))
        return list({e.id: e for e in found if e and e.listed and identifier in (e.id, e.wikidata)}.values())
