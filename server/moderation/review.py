"""The leaderboards as a moderator reads them."""

import time
from statistics import median
from typing import NamedTuple

from sqlalchemy import Connection

from matchmaking.known import DAY
from scoring.grades import Grade
from scoring.trust import trust
from server.profiles.boards import PERIODS, period_starts
from server.profiles.standings import read_accounts

# A climber has so many times the points of the last day's middle player, among at least so many.
_TIMES_THE_USUAL, _ENOUGH_PLAYERS = 3, 5


class Entry(NamedTuple):
    member_id: int
    points: int
    rounds: int
    trust: float
    grade: Grade
    climber: bool


def read_review(db: Connection, project_id: int) -> dict[str, list[Entry]]:
    """Each period's board, with those whom players do not see on it."""
    now = time.time()
    starts = [*period_starts(int(now // DAY)), now - DAY]
    accounts = [each for each in read_accounts(db, project_id, starts) if each.person]
    total, recent = (
        {each.member_id: takings.ranked for each in accounts if (takings := each.periods[place])}
        for place in (PERIODS.index("all"), len(PERIODS))
    )
    sudden = climbers(recent, total)
    return {
        period: sorted(
            (
                Entry(each.member_id, won.ranked, won.rounds, trust(each.grade), each.grade, each.member_id in sudden)
                for each in accounts
                if (won := each.periods[place])
            ),
            key=lambda entry: (-entry.points, entry.member_id),
        )
        for place, period in enumerate(PERIODS)
    }


def climbers(recent: dict[int, int], total: dict[int, int]) -> set[int]:
    """Those who won most of their points lately, and far more than others did. A steady leader is not one."""
    scores = [points for points in recent.values() if points]
    if len(scores) < _ENOUGH_PLAYERS:
        return set()
    bar = _TIMES_THE_USUAL * median(scores)
    return {member_id for member_id, points in recent.items() if points >= bar and 2 * points > total[member_id]}
