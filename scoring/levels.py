"""Levels: from a stranger to a byname of one's own."""

from bisect import bisect_right
from typing import NamedTuple

# The first step takes less than a match, and each later one about twice the one before.
_LADDER = (
    (0, "Stranger"),
    (150, "New Face"),
    (600, "Name Dropper"),
    (1_500, "Nicknamer"),
    (3_000, "Local Name"),
    (6_000, "Alias Hunter"),
    (11_000, "Moniker Master"),
    (20_000, "Talk of the Town"),
    (35_000, "Household Name"),
    (60_000, "Living Legend"),
)
_STARTS = [start for start, _ in _LADDER]
# Beyond the ladder, levels keep its last name and come at this interval.
_STRIDE = 40_000


class Level(NamedTuple):
    number: int
    name: str
    # The points at which it starts, and at which the next does.
    start: int
    end: int


def level_at(points: int) -> Level:
    if points >= _STARTS[-1]:
        beyond = (points - _STARTS[-1]) // _STRIDE
        start = _STARTS[-1] + beyond * _STRIDE
        return Level(len(_LADDER) + beyond, _LADDER[-1][1], start, start + _STRIDE)
    number = max(bisect_right(_STARTS, points), 1)
    return Level(number, _LADDER[number - 1][1], _STARTS[number - 1], _STARTS[number])
