"""One player's record, read afresh for each request."""

from msgspec import Struct
from sqlalchemy import Connection, bindparam, case, func, select

from matchmaking.known import DAY
from scoring.badges import Deeds
from scoring.levels import Level, level_at
from scoring.streaks import Streak, streak_of
from server.profiles.boards import period_starts
from server.profiles.standings import OFF_BOARDS, Account, read_account
from store.tables import aliases, matches, members, payouts, seats

_ME = bindparam("member", type_=members.c.id.type)
_PLAYED = select(matches.c.mode, matches.c.started_at, seats.c.ended_at, seats.c.points, seats.c.rounds)
_PLAYED = _PLAYED.join_from(seats, matches).where(seats.c.member_id == _ME, seats.c.ended_at.is_not(None))
_FOUND = select(func.count()).where(aliases.c.found_by == _ME, aliases.c.promoted).scalar_subquery()
_TOTALS = select(func.sum(payouts.c.points), func.count(case((payouts.c.points > 0, 1))), _FOUND)
_TOTALS = _TOTALS.where(payouts.c.member_id == _ME)
_HIDDEN = select(members.c.id).where(members.c.project_id == bindparam("project"), ~members.c.on_boards | OFF_BOARDS)


class Record(Struct):
    account: Account
    points: int
    # Its bounds are on the scale of `points`.
    level: Level
    streak: Streak
    deeds: Deeds
    # Pending points that have been paid.
    arrived: int
    played_daily: bool


def read_record(db: Connection, member_id: int, day: int) -> Record:
    account = read_account(db, member_id, period_starts(day))
    played = db.execute(_PLAYED, {"member": member_id}).all()
    arrived, borne_out, found_first = db.execute(_TOTALS, {"member": member_id}).one()
    points = sum(won for _, _, _, won, _ in played) + (arrived or 0)
    # The entry test can be taken again and again, so its points only shift the ladder.
    practice = sum(won for mode, _, _, won, _ in played if mode == "entry")
    level = level_at(points - practice)
    streak = streak_of({int(ended_at // DAY) for _, _, ended_at, _, rounds in played if rounds}, day)
    return Record(
        account=account,
        points=points,
        level=level._replace(start=level.start + practice, end=level.end + practice),
        streak=streak,
        deeds=Deeds(account.grade, found_first, borne_out, streak.longest),
        arrived=arrived or 0,
        played_daily=any(mode == "daily" and started_at >= day * DAY for mode, started_at, _, _, _ in played),
    )


def read_hidden(db: Connection, project_id: int) -> set[int]:
    """The members who have opted out of the boards, or been taken off them."""
    return set(db.scalars(_HIDDEN, {"project": project_id}))
