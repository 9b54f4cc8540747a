"""The overview's plots. Coordinates are percentages from the top left, so a plot stretches and its text does not."""

import math
from typing import NamedTuple

from server.desk.wording import count, moment, number, percent
from server.statistics.figures import Checks, Effort, HintRun, Progress

_MOST_BARS = 16
# A forecast further off than so many times the play so far would squeeze that out of sight.
_FURTHEST = 20


class Point(NamedTuple):
    x: float
    y: float
    told: str


class Line(NamedTuple):
    # first, second or forecast
    style: str
    points: list[Point]
    dotted: bool = True


class Plot(NamedTuple):
    # Places on an axis, each with its label.
    levels: list[tuple[float, str]]
    ticks: list[tuple[float, str]]
    lines: tuple[Line, ...] = ()
    bars: tuple[Point, ...] = ()


def progress_plot(progress: Progress) -> Plot | None:
    if len(progress.history) < 2:
        return None
    (start, _), (last, closed) = progress.history[0], progress.history[-1]
    finish = progress.expected_finish
    if finish and finish - last > _FURTHEST * (last - start):
        finish = None
    end, total = finish or last, closed + progress.playable
    top = _round_up(total if finish else closed)

    def point(at: float, texts: int) -> Point:
        return Point(_along(at, start, end), _height(texts, top), f"{texts:,} by {moment(at, end - start)}")

    lines = [Line("first", [point(*each) for each in progress.history], dotted=last == start)]
    if finish:
        lines.append(Line("forecast", [point(last, closed), point(finish, total)], dotted=False))
    return Plot(_count_levels(top), _time_ticks(start, end), tuple(lines))


def answers_plot(effort: Effort) -> Plot | None:
    if not effort.answers_needed:
        return None
    first = effort.answers_needed[0][0]
    last = min(max(effort.answers_needed[-1][0], first + 4), first + _MOST_BARS - 1)
    counts = dict.fromkeys(range(first, last + 1), 0)
    for answers, texts in effort.answers_needed:
        counts[min(answers, last)] += texts
    top, bars, ticks = _round_up(max(counts.values())), [], []
    for answers, texts in counts.items():
        x = _along(answers, first - 0.5, last + 0.5)
        label = f"{answers}+" if answers == last < effort.answers_needed[-1][0] else str(answers)
        bars.append(Point(x, _height(texts, top), f"{count(texts, 'text')} took {label}"))
        ticks.append((x, label))
    return Plot(_count_levels(top), ticks, bars=tuple(bars))


def checks_plot(checks: Checks) -> Plot | None:
    if not checks.history:
        return None
    start, end = checks.history[0][0], checks.history[-1][0]
    points = [
        Point(_along(at, start, end), _height(share, 1), f"{percent(share)} by {moment(at, end - start)}")
        for at, share in checks.history
    ]
    return Plot(_share_levels(), _time_ticks(start, end), (Line("first", points),))


def hints_plot(runs: list[HintRun]) -> Plot | None:
    if not runs:
        return None
    # Evenly spaced, since the KB may stand still for a while.
    places = [_along(place, 0, len(runs) - 1) for place in range(len(runs))]

    def line(style: str, shares: list[float | None]) -> Line:
        points = [
            Point(x, _height(share, 1), f"{percent(share)} at {run.aliases:,} aliases")
            for x, run, share in zip(places, runs, shares, strict=True)
            if share is not None
        ]
        return Line(style, points)

    lines = line("first", [run.precision for run in runs]), line("second", [run.recall for run in runs])
    return Plot(_share_levels(), [(x, number(run.aliases)) for x, run in zip(places, runs, strict=True)][::3], lines)


def _along(value: float, low: float, high: float) -> float:
    return round(100 * (value - low) / (high - low), 2) if high > low else 50


def _height(value: float, top: float) -> float:
    return round(100 - 100 * value / top, 2)


def _round_up(most: int) -> int:
    """To a number whose half is round too."""
    unit: int = 10 ** int(math.log10(max(most / 2, 1)))
    return next(2 * step * unit for step in (1, 2, 3, 4, 5, 6, 8, 10) if 2 * step * unit >= most)


def _count_levels(top: int) -> list[tuple[float, str]]:
    return [(100, "0"), (50, number(top // 2)), (0, number(top))]


def _share_levels() -> list[tuple[float, str]]:
    return [(100, "0%"), (50, "50%"), (0, "100%")]


def _time_ticks(start: float, end: float) -> list[tuple[float, str]]:
    return [(x, moment(start + (end - start) * x / 100, end - start)) for x in ((0, 50, 100) if end > start else (50,))]
