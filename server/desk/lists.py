"""Texts, players and recurring disagreements, each with the most troubled first."""

from typing import Any
from urllib.parse import urlencode

from msgspec import Struct
from quart import Blueprint
from sqlalchemy import Connection, Row, select

from corpus.records import MENTIONS, Mention
from scoring.disagreements import Example
from server.desk import wording
from server.desk.access import PREFIX, render
from server.desk.analysis import latest_statistics, render_analysis
from server.desk.excerpts import Piece, excerpt
from server.statistics.listing import PAGE, SORTS, STATUSES, WITHHELD, Asked, list_texts
from server.web.context import services
from server.web.guard import READS, Line, Page, guarded
from store.projects import Project
from store.tables import members, players, texts

blueprint = Blueprint("desk_lists", __name__, url_prefix=PREFIX)

_LONGEST_SEARCH = 200
# The sign puts the lowest agreement first, and the most answers.
_PLAYER_SORTS = {"kappa": 1, "accuracy": 1, "trust": 1, "answers": -1}


class Listed(Struct):
    q: Line = ""
    status: Line = ""
    sort: Line = ""
    page: Page = 1


@blueprint.get("/texts")
@guarded("researcher", READS)
async def text_list(project: Project, given: Listed) -> str:
    words = given.q.replace("\0", "").strip()[:_LONGEST_SEARCH]
    asked = Asked(words, _choice(given.status, ("", *STATUSES, WITHHELD)), _choice(given.sort, SORTS), given.page)
    listing = await services().database.run(list_texts, project.id, asked)

    def link(**changes: object) -> str:
        values = {"q": asked.words, "status": asked.status, "sort": asked.sort} | changes
        return "?" + urlencode({name: value for name, value in values.items() if value})

    rows = [(row, _labelled(row, words)) for row in listing.rows]
    variables = {"asked": asked, "listing": listing, "rows": rows, "link": link, "statuses": STATUSES}
    return await render("analysis/texts", project, say=wording, **variables)


@blueprint.get("/players")
@guarded("researcher", READS)
async def player_list(project: Project, given: Listed) -> str:
    stats, sort, page = await latest_statistics(project), _choice(given.sort, tuple(_PLAYER_SORTS)), given.page
    ordered = sorted(
        stats.players if stats else [],
        key=lambda each: (getattr(each, sort) is None, _PLAYER_SORTS[sort] * (getattr(each, sort) or 0)),
    )
    rows = ordered[(page - 1) * PAGE : page * PAGE]
    names = await services().database.run(_names, [each.member_id for each in rows])

    def link(**changes: object) -> str:
        return "?" + urlencode({"sort": sort} | changes)

    variables = {"rows": rows, "names": names, "sort": sort, "page": page, "more": len(ordered) > page * PAGE}
    return await render_analysis("players", project, stats, link=link, **variables)


@blueprint.get("/disagreements")
@guarded("researcher", READS)
async def disagreement_list(project: Project) -> str:
    stats = await latest_statistics(project)
    found = stats.disagreements if stats else []
    # Quoted afresh, so that a deleted text is gone at once.
    quoted = await services().database.run(_texts, project.id, {e.text_id for each in found for e in each.examples})

    def quote(example: Example) -> tuple[int, list[Piece]]:
        row = quoted[example.text_id]
        return row.id, excerpt(row.body, [Mention(example.start, example.end, "")], example.start)

    groups: dict[str, list[object]] = {}
    for each in found:
        if examples := [quote(example) for example in each.examples if example.text_id in quoted]:
            groups.setdefault(each.kind, []).append((each, examples))
    return await render_analysis("disagreements", project, stats, groups=groups)


def _choice(asked: str, allowed: tuple[str, ...]) -> str:
    return asked if asked in allowed else allowed[0]


def _labelled(row: Row[Any], words: str) -> list[Piece]:
    stored = row.given if row.status == "reference" else row.labels
    return excerpt(row.body, MENTIONS.decode(stored or b"[]"), row.body.lower().find(words.lower()))


def _names(db: Connection, member_ids: list[int]) -> dict[int, str]:
    query = select(members.c.id, players.c.name).join_from(members, players).where(members.c.id.in_(member_ids))
    return dict(db.execute(query).all())


def _texts(db: Connection, project_id: int, source_ids: set[str]) -> dict[str, Row[Any]]:
    query = select(*texts.c["id", "source_id", "body"]).where(texts.c.project_id == project_id)
    return {row.source_id: row for row in db.execute(query.where(texts.c.source_id.in_(source_ids)))}
