"""Entities by name or by query, straight from the database."""

from collections.abc import Iterable

from sqlalchemy import Connection, Integer, bindparam, func, or_, select

from corpus.names import key
from corpus.wikidata import wikidata_id
from kb.catalog import ENTRY_COLUMNS, MOST_CHANGES, Catalog, Entry, read_entries, read_senses
from kb.phrases import SMALL_WORDS, phrase_words
from store.database import chunks
from store.tables import aliases, entities

_MOST_CANDIDATES = 4000
_NAMED = select(entities.c.key, *ENTRY_COLUMNS).where(
    entities.c.project_id == bindparam("project"), entities.c.key.in_(bindparam("keys")), entities.c.listed
)


def entities_named(db: Connection, project_id: int, names: Iterable[str]) -> dict[str, list[Entry]]:
    """The listed entities that bear each name, by the name's key."""
    found: dict[str, list[Entry]] = {}
    for keys in chunks({key(name) for name in names}):
        for name_key, *fields in db.execute(_NAMED, {"project": project_id, "keys": keys}):
            found.setdefault(name_key, []).append(Entry(*fields))
    return found


def catalog_for(db: Connection, project_id: int, query: str) -> Catalog:
    """Enough of the KB for one search: all of a small one, and of a big one what shares letters with the query."""
    catalog, a, e = Catalog(), aliases.c, entities.c
    some = select(a.revision).where(a.project_id == project_id).limit(MOST_CHANGES).subquery()
    if db.execute(select(func.count()).select_from(some)).scalar_one() < MOST_CHANGES:
        catalog.take(read_senses(db, project_id), read_entries(db, project_id))
        return catalog
    pasted = wikidata_id(query) or query.strip()
    named = e.id == pasted, e.key == key(query), *([e.wikidata == pasted] if wikidata_id(query) else [])
    ids = {each for test in named for each in db.scalars(select(e.id).where(e.project_id == project_id, test))}
    if words := phrase_words(query[:200]):
        wanted, telling = "".join(words), [word for word in words if word not in SMALL_WORDS][:8] or words[:1]
        # A typo spares one end of its word.
        pieces = {
            piece for word in telling for piece in (word[: max(len(word) // 2, 3)], word[-max(len(word) // 2, 3) :])
        }
        tests = [a.key.like(f"%{piece}%") for piece in pieces]
        if len(wanted) < 6:
            tests += [a.key.like(f"{start}{'%'.join(wanted)}%") for start in ("", "the")]
        shared = sum((test.cast(Integer) for test in tests), a.key.like(f"{wanted}%").cast(Integer) * len(tests))
        likely = select(a.entity_id).where(a.project_id == project_id, or_(*tests))
        likely = likely.order_by((a.key == wanted).desc(), shared.desc(), a.uses.desc(), func.length(a.key))
        ids.update(db.scalars(likely.limit(_MOST_CANDIDATES)))
    for run in chunks(ids):
        catalog.take(read_senses(db, project_id, a.entity_id.in_(run)), read_entries(db, project_id, e.id.in_(run)))
    return catalog
