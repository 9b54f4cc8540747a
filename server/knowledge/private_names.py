"""The names of a project's private people. Play changes the KB all the time, so only what changed is read again."""

from threading import Lock

from sqlalchemy import ColumnElement, Connection, Engine, func, select

from corpus.names import fold, key
from corpus.records import PERSON_TYPES
from store.database import chunks
from store.tables import aliases, entities

PRIVATE = (
    func.upper(entities.c.type).in_(PERSON_TYPES)
    & (func.coalesce(entities.c.wikidata, "") == "")
    & ~entities.c.approved
)
_SHORTEST_WORD = 3
# Deleted people count too: deleting one is a likely answer to their complaint.
_HIDDEN = PRIVATE & entities.c.merged_into.is_(None)
e, a = entities.c, aliases.c


class PrivateNames:
    """Its sets only grow, so that a page may read them while another page adds to them."""

    def __init__(self, engine: Engine, project_id: int) -> None:
        self.engine, self._project_id = engine, project_id
        # Keys of whole names and aliases.
        self.wordings: set[str] = set()
        # Given names and surnames, folded.
        self.words: set[str] = set()
        self._people: dict[str, str] = {}
        self._revision: int | None = None

    def follow(self, db: Connection) -> bool:
        """False if someone has been renamed or is no longer private, after which it must be made afresh."""
        latest = (select(func.max(each.revision)).where(each.project_id == self._project_id) for each in (e, a))
        revision = max(db.scalar(query) or 0 for query in latest)
        if self._revision is None:
            hidden = (e.project_id == self._project_id, _HIDDEN)
            self._add_people(dict(db.execute(select(e.id, e.name).where(*hidden)).all()))
            self._add_aliases(db, a.entity_id.in_(select(e.id).where(*hidden)))
        elif revision > self._revision and not self._add_changes(db, self._revision):
            return False
        self._revision = revision
        return True

    def _add_changes(self, db: Connection, since: int) -> bool:
        query = select(e.id, e.name, _HIDDEN).where(e.project_id == self._project_id, e.revision > since)
        changed = db.execute(query).all()
        if any(id in self._people and not (hidden and name == self._people[id]) for id, name, hidden in changed):
            return False
        self._add_people(people := {id: name for id, name, hidden in changed if hidden})
        for ids in chunks(people):
            self._add_aliases(db, a.entity_id.in_(ids))
        newer = select(a.entity_id, a.key).where(a.project_id == self._project_id, a.revision > since)
        self.wordings.update([wording for id, wording in db.execute(newer) if wording and id in self._people])
        return True

    def _add_people(self, people: dict[str, str]) -> None:
        self._people |= people
        self.wordings |= {*map(key, people.values())} - {""}
        # Not the "of" and "the" in a name that has capitals.
        proper = {part for name in people.values() for part in name.split() if name.islower() or not part.islower()}
        self.words |= {word for part in proper for word in fold(part).split() if len(word) >= _SHORTEST_WORD} - {"the"}

    def _add_aliases(self, db: Connection, whose: ColumnElement[bool]) -> None:
        self.wordings |= set(db.scalars(select(a.key).where(a.project_id == self._project_id, whose))) - {""}


_kept: dict[int, PrivateNames] = {}
_turn = Lock()


def private_names(db: Connection, project_id: int) -> PrivateNames:
    with _turn:
        names = _kept.get(project_id)
        if names is None or names.engine is not db.engine or not names.follow(db):
            names = _kept[project_id] = PrivateNames(db.engine, project_id)
            names.follow(db)
        return names
