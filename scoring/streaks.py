"""Days played in a row. A day is a number of days since 1970, in UTC."""

from collections.abc import Set
from typing import NamedTuple


class Streak(NamedTuple):
    days: int
    # Whether today has been played. If not, the streak lasts until midnight.
    today: bool
    longest: int


def streak_of(played: Set[int], today: int) -> Streak:
    runs: dict[int, int] = {}
    for day in sorted(played):
        runs[day] = runs.get(day - 1, 0) + 1
    return Streak(runs.get(today) or runs.get(today - 1, 0), today in played, max(runs.values(), default=0))


def week_start(day: int) -> int:
    """The Monday of that day's week. Day 0 was a Thursday."""
    return day - (day + 3) % 7
