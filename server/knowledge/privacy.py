"""Keeping private people from outsiders: as entities, and by name in anything else that a page shows."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, select

from corpus.names import fold, key
from server.knowledge.memo import until_changed
from server.knowledge.readers import Reader
from store.tables import aliases, entities

_PERSON_TYPES = ("PERSON", "PER")
_LONGEST_WORDING = 12
_SHORTEST_WORD = 3

PRIVATE = (
    func.upper(entities.c.type).in_(_PERSON_TYPES)
    & (func.coalesce(entities.c.wikidata, "") == "")
    & ~entities.c.approved
)


def is_person(type: str) -> bool:
    return type.upper() in _PERSON_TYPES


def visible(reader: Reader) -> ColumnElement[bool]:
    listed = (entities.c.project_id == reader.project.id) & entities.c.listed
    return listed & ~PRIVATE if reader.outsider else listed


class _Names(Struct):
    # Keys of whole names and aliases.
    wordings: set[str]
    # Given names and surnames, folded.
    words: set[str]


@until_changed
def _private_names(db: Connection, project_id: int) -> _Names:
    """Deleted people count too: deleting one is a likely answer to their complaint."""
    e, a = entities.c, aliases.c
    private = (e.project_id == project_id, PRIVATE, e.merged_into.is_(None))
    names = db.scalars(select(e.name).where(*private)).all()
    theirs = a.entity_id.in_(select(e.id).where(*private))
    wordings = {*map(key, names), *db.scalars(select(a.key).where(a.project_id == project_id, theirs))}
    # Not the "of" and "the" in a name that has capitals.
    proper = (part for name in names for part in name.split() if name.islower() or not part.islower())
    words = {word for part in proper for word in fold(part).split() if len(word) >= _SHORTEST_WORD}
    return _Names(wordings - {""}, words - {"the"})


class Screen:
    """Decides which free text a reader may see. In doubt it withholds."""

    def __init__(self, db: Connection, reader: Reader) -> None:
        self._db = db
        self._reader = reader

    @cached_property
    def _names(self) -> _Names:
        return _private_names(self._db, self._reader.project.id)

    def passes(self, text: str, shown: Iterable[str] = ()) -> bool:
        """`shown` are wordings that the page has anyway, so that Paris keeps its posts when a Paris Smith is known."""
        if not self._reader.outsider or not text:
            return True
        harmless = {each for wording in shown for each in (key(wording), *fold(wording).split())}
        words = fold(text).split()
        runs = {run for first in range(len(words)) for run in accumulate(words[first : first + _LONGEST_WORDING])}
        runs -= harmless
        # Folding leaves the s of a possessive on its word.
        runs |= {run.removesuffix("s") for run in runs} - harmless
        return runs.isdisjoint(self._names.wordings) and runs.isdisjoint(self._names.words)
