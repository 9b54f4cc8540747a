"""The queue, the closed cases, the log and the leaderboards."""

from functools import partial
from typing import Any, Literal

from msgspec import Struct
from quart import Blueprint, current_app, redirect
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection, Row, select

from server.moderation.access import PREFIX, Id, Paged, address, render, viewer_of
from server.moderation.queue import PAGE, Viewer, claim_next, list_cases
from server.moderation.review import Entry, read_review
from server.moderation.rulings import read_outcomes, read_rulings
from server.profiles.keeping import Keeper
from server.web.context import services
from server.web.guard import COSTLY, READS, WRITES, Page, guarded
from store.accounts import Player
from store.projects import Project
from store.tables import cases, members, players

blueprint = Blueprint("lists", __name__, url_prefix=PREFIX)


class Leaving(Struct):
    after: Id | None = None


class Period(Struct):
    period: Literal["today", "week", "all"] = "week"
    page: Page = 1


def _paged(rows: list[Any], page: int) -> dict[str, object]:
    return {"rows": rows[:PAGE], "page": page, "more": len(rows) > PAGE}


@blueprint.get("/", defaults={"closed": False})
@blueprint.get("/closed", defaults={"closed": True})
@guarded("staff", READS)
async def queue(project: Project, player: Player, given: Paged, closed: bool) -> ResponseReturnValue:
    viewer = await viewer_of(project, player)
    found = await services().database.run(list_cases, viewer, given.page, closed=closed)
    outcomes = await services().database.run(read_outcomes, [each.id for each in found]) if closed else {}
    return await render("queue", project, viewer, closed=closed, outcomes=outcomes, **_paged(found, given.page))


@blueprint.post("/next")
@guarded("staff", WRITES)
async def next_case(project: Project, player: Player, given: Leaving) -> ResponseReturnValue:
    case_id = await services().database.run(claim_next, await viewer_of(project, player), given.after)
    return redirect(address(project, case_id), 303)


@blueprint.get("/log")
@guarded("staff", READS)
async def log(project: Project, player: Player, given: Paged) -> ResponseReturnValue:
    viewer = await viewer_of(project, player)
    found = await services().database.run(read_rulings, viewer.may_see, page=given.page)
    return await render("log", project, viewer, **_paged(found, given.page))


@blueprint.get("/boards")
@guarded("staff", COSTLY)
async def boards(project: Project, player: Player, given: Period) -> ResponseReturnValue:
    viewer, database = await viewer_of(project, player), services().database
    keepers: dict[int, Keeper[dict[str, list[Entry]]]] = current_app.extensions.setdefault("reviews", {})
    review = await keepers.setdefault(project.id, Keeper(partial(database.run, read_review, project.id))).get()
    first = (given.page - 1) * PAGE
    entries = review[given.period][first : first + PAGE + 1]
    people = await database.run(_people, viewer, [entry.member_id for entry in entries])
    shown = {"period": given.period, "first": first, "people": people}
    return await render("boards", project, viewer, **shown, **_paged(entries, given.page))


def _people(db: Connection, viewer: Viewer, member_ids: list[int]) -> dict[int, Row[Any]]:
    """Read afresh, since a ruling must show at once."""
    source = members.join(players).outerjoin(cases, (cases.c.member_id == members.c.id) & viewer.may_see)
    query = select(members, players.c.name, cases.c.open).select_from(source).where(members.c.id.in_(member_ids))
    return {row.id: row for row in db.execute(query)}
