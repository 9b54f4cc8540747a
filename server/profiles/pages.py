"""A member's summary, leaderboards and profile."""

import msgspec
from quart import Blueprint, abort
from quart.typing import ResponseReturnValue

from scoring.badges import earned_badges
from server.profiles.visits import find_visit

blueprint = Blueprint("profiles", __name__, url_prefix="/p/<key>")


@blueprint.get("/summary")
async def summary(key: str) -> ResponseReturnValue:
    if (visit := await find_visit(key)) is None:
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
