"""A member's summary, leaderboards and profile."""

from functools import partial
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Struct
from quart import Blueprint, Response, abort, redirect, render_template
from quart.typing import ResponseReturnValue
from sqlalchemy import update

from scoring.badges import BADGES, earned_badges
from server.profiles.accuracy import explain_trust, read_chart
from server.profiles.boards import PERIODS
from server.profiles.finds import read_finds
from server.profiles.overview import row_of
from server.profiles.visits import Visit, find_visit
from server.web.context import services
from server.web.guard import READS, WRITES, Flag, Line, guarded
from store.tables import members

blueprint = Blueprint("profiles", __name__, url_prefix="/p/<key>")


class Asked(Struct):
    # In a second tab.
    second: Flag = None
    period: Line = PERIODS[0]
    listed: Line = ""


@blueprint.get("/summary")
@guarded("anyone", READS)
async def summary(key: str, given: Asked) -> ResponseReturnValue:
    if (visit := await find_visit(key, second=given.second is not None)) is None:
        abort(403, "Join this game first.")
    record, level = visit.record, visit.record.level
    return {
        "points": record.points,
        "level": {"number": level.number, "name": level.name, "from": level.start, "to": level.end},
        "streak": {"days": record.streak.days, "today": record.streak.today},
        "rank": visit.ranks,
        "badges": [{"id": b.id, "name": b.name, "why": b.why, "emoji": b.emoji} for b in earned_badges(record.deeds)],
        "found_first": record.deeds.found_first,
        "daily": {"number": visit.overview.daily, "played": record.played_daily},
        "progress": msgspec.structs.asdict(visit.overview.progress),
    }


@blueprint.get("/boards")
@guarded("anyone", READS)
async def boards(key: str, given: Asked) -> ResponseReturnValue:
    visit, period = await _admit(key, given), _period(given)
    me = row_of(visit.record.account, period)
    return await _render("boards", visit, period=period, lines=visit.overview.boards[period].lines(me, visit.hidden))


@blueprint.post("/boards")
@guarded("anyone", WRITES)
async def choose_listing(key: str, given: Asked) -> ResponseReturnValue:
    visit, period = await _admit(key, given), _period(given)
    if given.listed not in ("yes", "no"):
        abort(400, "Say whether to be listed: yes or no.")
    change = (
        update(members).where(members.c.id == visit.record.account.member_id).values(on_boards=given.listed == "yes")
    )
    await services().database.run(lambda db: db.execute(change).close())
    return redirect(_address(visit, "boards", period=period), 303)


@blueprint.get("/me")
@guarded("anyone", READS)
async def profile(key: str, given: Asked) -> ResponseReturnValue:
    visit, database = await _admit(key, given), services().database
    account, earned = visit.record.account, earned_badges(visit.record.deeds)
    return await _render(
        "me",
        visit,
        earned=earned,
        to_earn=[badge for badge in BADGES if badge not in earned],
        chart=await database.run(read_chart, account.member_id),
        trust=explain_trust(account.grade),
        finds=await database.run(read_finds, account.member_id),
    )


async def _admit(key: str, given: Asked) -> Visit:
    if (visit := await find_visit(key, second=given.second is not None)) is None:
        abort(Response("", 303, {"Location": f"/p/{quote(key)}"}))
    return visit


def _period(given: Asked) -> str:
    if given.period not in PERIODS:
        abort(404, "There is no such leaderboard.")
    return given.period


def _address(visit: Visit, page: str, **query: str) -> str:
    """A second tab stays the second player's from page to page."""
    given = urlencode(query | ({"second": ""} if visit.second else {}))
    return f"/p/{visit.project.key}/{page}{'?' if given else ''}{given}"


async def _render(template: str, visit: Visit, **variables: object) -> str:
    return await render_template(
        f"profiles/{template}.html", visit=visit, address=partial(_address, visit), **variables
    )
