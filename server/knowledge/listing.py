"""Entities as a reader may see them: one, several by id, or a page of all."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Row, Select, func, select, tuple_

from server.knowledge.memo import until_changed
from server.knowledge.privacy import Screen, visible
from server.knowledge.private_names import PRIVATE
from server.knowledge.readers import Reader
from store.database import chunks
from store.tables import aliases, entities

PAGE = 30
_BYNAMES = 3
_ENTITY = select(entities, PRIVATE.label("private"))


class Listing(Struct):
    id: str
    name: str
    type: str
    description: str
    url: str
    wikidata: str | None
    listed: bool
    deleted: bool
    merged_into: str | None
    approved: bool
    # A person whom outsiders may not see.
    private: bool
    # The most used aliases other than the name.
    bynames: list[str]


class Page(Struct):
    listings: list[Listing]
    # Where the next page starts: the last entity's sort value and id.
    onward: tuple[str, str] | None = None


def find_listing(db: Connection, reader: Reader, entity_id: str) -> Listing | None:
    """Listed or not, so that the caller can follow a merge or offer to restore."""
    query = _ENTITY.where(entities.c.project_id == reader.project.id, entities.c.id == entity_id)
    return next(
        iter(_listings(db, reader, db.execute(query.where(~PRIVATE) if reader.outsider else query).all())), None
    )


def listings_of(db: Connection, reader: Reader, ids: Sequence[str]) -> list[Listing]:
    """Those that the reader may see, in the order given."""
    query = _ENTITY.where(visible(reader))
    rows = {row.id: row for some in chunks(ids) for row in db.execute(query.where(entities.c.id.in_(some)))}
    return _listings(db, reader, [rows[each] for each in dict.fromkeys(ids) if each in rows])


def merged_into(db: Connection, reader: Reader, entity_id: str) -> list[Listing]:
    e = entities.c
    # `edited` brings in a small index, which SQLite would pass over if it had to sort.
    query = _ENTITY.where(e.project_id == reader.project.id, e.edited, e.merged_into == entity_id)
    return _listings(db, reader, sorted(db.execute(query), key=lambda row: row.key))


def browse(db: Connection, reader: Reader, type: str, *, recent: bool, after: tuple[str, str] | None) -> Page:
    """By name or by latest change. Raises ValueError if `after` came from no such page."""
    e = entities.c
    query: Select[Any] = _ENTITY.where(visible(reader)).limit(PAGE + 1)
    if type:
        query = query.where(e.type == type)
    if recent:
        query = query.order_by(e.revision.desc(), e.id.desc())
        if after:
            revision = min(abs(int(after[0])), 1 << 62)
            query = query.where(e.revision <= revision, tuple_(e.revision, e.id) < (revision, after[1]))
    else:
        query = query.order_by(e.key, e.id)
        if after:
            query = query.where(e.key >= after[0], tuple_(e.key, e.id) > after)
    rows = db.execute(query).all()
    page = Page(_listings(db, reader, rows[:PAGE]))
    if len(rows) > PAGE:
        last = rows[PAGE - 1]
        page.onward = str(last.revision) if recent else last.key, last.id
    return page


def count_types(db: Connection, reader: Reader) -> dict[str, int]:
    """The project's own types first."""
    counts = Counter(dict.fromkeys(reader.project.settings.types, 0))
    for type, private, count in _census(db, reader.project.id):
        if not (private and reader.outsider):
            counts[type] += count
    return dict(+counts)


@until_changed
def _census(db: Connection, project_id: int) -> list[tuple[str, bool, int]]:
    e = entities.c
    kinds = select(e.type, PRIVATE.label("private")).where(e.project_id == project_id, e.listed).subquery()
    query = select(kinds.c.type, kinds.c.private, func.count()).group_by(*kinds.c).order_by(kinds.c.type)
    return [(type, private, count) for type, private, count in db.execute(query)]


def _listings(db: Connection, reader: Reader, rows: Sequence[Row[Any]]) -> list[Listing]:
    a, screen = aliases.c, Screen(db, reader)
    query = select(a.entity_id, a.key, a.wording, a.uses).where(
        a.project_id == reader.project.id, a.imported | a.promoted
    )
    known = defaultdict(list)
    for ids in chunks(row.id for row in rows):
        for alias in db.execute(query.where(a.entity_id.in_(ids))):
            known[alias.entity_id].append(alias)
    listings = []
    for row in rows:
        others = sorted(
            (each for each in known[row.id] if each.key != row.key), key=lambda each: (-each.uses, each.key)
        )
        fields = {name: getattr(row, name) for name in Listing.__struct_fields__ if name != "bynames"}
        listing = Listing(**fields, bynames=[each.wording for each in others[:_BYNAMES]])
        if not screen.passes(row.description, [row.name]):
            listing.description = ""
        if not screen.passes(row.url, [row.name]):
            listing.url = ""
        listings.append(listing)
    return listings
