"""One page of a project's texts, searched, filtered and sorted."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, case, func, or_, select, true

from matchmaking.holding import fit_for_all
from server.labelling.disputes import shown_status, stalled_texts
from store.projects import project_by_id
from store.tables import texts

PAGE = 50
# Those that need a researcher come first.
STATUSES = ("disputed", "open", "finished", "reference")
# Not a status, but asked for as one: the texts that are screened or held.
WITHHELD = "withheld"
SORTS = ("disagreement", "time", "status", "import")

t = texts.c
_MEASURES = {"disagreement": t.disagreement, "time": t.seconds}
_SHOWN = select(*t["id", "source_id", "body", "blind", "screened", "held", "given", "labels"])
_SHOWN = _SHOWN.add_columns(t.answers, t.disagreement, t.seconds)


class Asked(NamedTuple):
    words: str = ""
    status: str = ""
    sort: str = "disagreement"
    page: int = 1


class Listing(NamedTuple):
    rows: list[Row[Any]]
    more: bool
    # Of the whole project, by status.
    counts: dict[str, int]


class _Run(NamedTuple):
    """Texts that the database can give in order, without sorting them all."""

    where: list[ColumnElement[bool]]
    order: list[ColumnElement[Any]]


def list_texts(db: Connection, project_id: int, asked: Asked) -> Listing:
    query = select(t.status, func.count(), func.min(t.id), func.max(t.id)).where(t.project_id == project_id)
    groups = db.execute(query.group_by(t.status)).all()
    if not groups:
        return Listing([], False, {})
    counts = {group[0]: group[1] for group in groups}
    if stalled := stalled_texts(db, project_id):
        counts |= {"open": counts["open"] - len(stalled), "disputed": counts.get("disputed", 0) + len(stalled)}
    status = shown_status(stalled)
    first, last = min(group[2] for group in groups), max(group[3] for group in groups)
    # The sum keeps SQLite from jumping about by an index, which is several times slower than reading rows in order.
    scan = [t.id.between(first, last), t.project_id + 0 == project_id]
    ids: list[int] = []
    skip = (asked.page - 1) * PAGE
    for where, order in _runs(db, project_id, scan, status, asked):
        found = db.scalars(select(t.id).where(*where).order_by(*order).offset(skip).limit(PAGE + 1 - len(ids))).all()
        ids += found
        if len(ids) > PAGE or asked.words or asked.status == WITHHELD:
            break
        skip = 0 if found or not skip else skip - (db.scalar(select(func.count()).where(*where)) or 0)
    rows = {row.id: row for row in db.execute(_SHOWN.add_columns(status.label("status")).where(t.id.in_(ids[:PAGE])))}
    return Listing([rows[id] for id in ids if id in rows], len(ids) > PAGE, counts)


def _runs(
    db: Connection, project_id: int, scan: list[ColumnElement[bool]], status: ColumnElement[str], asked: Asked
) -> list[_Run]:
    ours, measure = t.project_id == project_id, _MEASURES.get(asked.sort)
    # As an expression, so that SQLite does not prefer the index on status to the one that has the order.
    wanted = [status.concat("") == asked.status] if asked.status else []
    if asked.status == WITHHELD:
        wanted = [~fit_for_all(project_by_id(db, project_id).settings)]
    if asked.words or asked.status == WITHHELD:
        order: list[ColumnElement[Any]] = [t.id]
        if measure is not None:
            order = [measure.desc().nulls_last(), t.id]
        elif asked.sort == "status":
            order = [case({each: place for place, each in enumerate(STATUSES)}, value=status), t.id]
        return [_Run([*scan, *wanted, _matches(db, asked.words) if asked.words else true()], order)]
    if measure is not None:
        return [
            _Run([ours, measure.is_not(None), *wanted], [measure.desc(), t.id.desc()]),
            _Run([*scan, measure.is_(None), *wanted], [t.id]),
        ]
    if asked.sort == "status":
        return [_Run([ours, status == each], [t.draw, t.id]) for each in STATUSES if asked.status in ("", each)]
    return [_Run([*scan, *wanted], [t.id])]


def _matches(db: Connection, words: str) -> ColumnElement[bool]:
    # Both databases ignore the case of ASCII letters only.
    spellings = {words} if words.isascii() else {words, words.lower(), words.title(), words.upper()}
    contains = t.body.contains if db.dialect.name == "sqlite" else t.body.icontains
    return or_(t.source_id == words, *(contains(each, autoescape=True) for each in sorted(spellings)))
