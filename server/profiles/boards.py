"""One leaderboard, as it was last read, and a player's place in it as they are now."""

from bisect import bisect_left
from collections.abc import Iterable, Set
from typing import NamedTuple

from matchmaking.known import DAY
from scoring.streaks import week_start

PERIODS = ("today", "week", "all")
TOP = 10
NEIGHBOURS = 2


class Row(NamedTuple):
    member_id: int
    name: str
    points: int


class Line(NamedTuple):
    # Equal points share a rank.
    rank: int
    name: str
    points: int
    mine: bool
    # Lines are left out above this one.
    after_gap: bool


def period_starts(day: int) -> list[float]:
    return [day * DAY, week_start(day) * DAY, 0]


def _order(row: Row) -> tuple[int, int]:
    return -row.points, row.member_id


class Board:
    """Holds those who have opted out too. Each request names them, so that opting out or in shows at once."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = sorted(rows, key=_order)
        self._points = {row.member_id: row.points for row in self._rows}

    def rank(self, me: Row, hidden: Set[int]) -> int:
        above = bisect_left(self._rows, -me.points, key=lambda row: -row.points)
        return 1 + above - sum(self._points.get(each, 0) > me.points for each in {*hidden, me.member_id})

    def lines(self, me: Row | None, hidden: Set[int]) -> list[Line]:
        """The top ten, and me among my neighbours."""
        rows = [row for row in self._rows if row.member_id not in hidden and not (me and row.member_id == me.member_id)]
        places = set(range(TOP))
        if me:
            rows.insert(mine := bisect_left(rows, _order(me), key=_order), me)
            places.update(range(mine - NEIGHBOURS, mine + NEIGHBOURS + 1))
        return [
            Line(
                rank=1 + bisect_left(rows, -row.points, key=lambda each: -each.points),
                name=row.name,
                points=row.points,
                mine=row is me,
                after_gap=place > 0 and place - 1 not in places,
            )
            for place in sorted(places)
            if 0 <= place < len(rows) and (row := rows[place])
        ]
