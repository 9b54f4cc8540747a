"""One project's KB in memory, kept up to date from the database's revisions."""

from bisect import bisect_left, insort
from collections.abc import Iterator

from msgspec import Struct
from sqlalchemy import Connection, select

from corpus.names import fold, key
from corpus.records import Mention
from store.tables import aliases, entities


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


class Sense(Struct, gc=False):
    """One meaning of one wording: an alias, as its row has it."""

    entity_id: str
    key: str
    wording: str
    uses: int = 0
    note: str = ""
    listed: bool = True
    finders: bytes | None = None


class Changes(Struct):
    entries: list[Entry]
    senses: list[Sense]


def read_changes(db: Connection, project_id: int, after: int) -> Changes:
    e, a = entities.c, aliases.c
    entry = select(e.id, e.name, e.type, e.description, e.wikidata, e.listed)
    sense = select(a.entity_id, a.key, a.wording, a.uses, a.note, a.imported | a.promoted, a.finders)
    # Aliases first, so that each one's entity is among those read.
    senses = [Sense(*row) for row in db.execute(sense.where(a.project_id == project_id, a.revision > after))]
    entries = [Entry(*row) for row in db.execute(entry.where(e.project_id == project_id, e.revision > after))]
    return Changes(entries, senses)


class Catalog:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._senses: dict[str, dict[str, Sense]] = {}
        # Sorted, for prefixes. Each key, and each tail of one that starts at a word, as "tail key".
        self._tails: list[str] = []
        self._names: dict[str, dict[str, Sense]] = {}

    def apply(self, changes: Changes) -> list[Sense]:
        """Returns the aliases that have just entered the KB."""
        tails: list[str] = []
        for entry in changes.entries:
            self.entries[entry.id] = entry
            self._file(self._names, Sense(entry.id, key(entry.name), entry.name, listed=entry.listed), tails)
        entered = [sense for sense in changes.senses if self._file(self._senses, sense, tails)]
        if len(tails) > 100:
            self._tails = sorted(self._tails + tails)
        else:
            for tail in tails:
                insort(self._tails, tail)
        return entered

    def _file(self, shelf: dict[str, dict[str, Sense]], sense: Sense, tails: list[str]) -> bool:
        if sense.key not in self._senses and sense.key not in self._names:
            words = fold(sense.wording).split()
            tails += [f"{''.join(words[first:])} {sense.key}" for first in range(len(words))]
        senses = shelf.setdefault(sense.key, {})
        known = senses.pop(sense.entity_id, None)
        if sense.listed:
            senses[sense.entity_id] = sense
        return sense.listed and known is None

    def senses(self, wording_key: str) -> list[Sense]:
        """What a wording can mean, as an alias or as a name, most used first."""
        found = self._names.get(wording_key, {}) | self._senses.get(wording_key, {})
        return sorted(found.values(), key=lambda sense: -sense.uses)

    def has_prefix(self, prefix: str) -> bool:
        place = bisect_left(self._tails, prefix)
        return place < len(self._tails) and self._tails[place].startswith(prefix)

    def keys_with(self, prefix: str, most: int) -> Iterator[str]:
        """Keys that have the prefix at the start of one of their words."""
        place = bisect_left(self._tails, prefix)
        for tail in self._tails[place : place + most]:
            if not tail.startswith(prefix):
                return
            yield tail.partition(" ")[2]
