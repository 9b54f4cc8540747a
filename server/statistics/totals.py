"""The figures that the database can add up, over the whole project."""

from itertools import accumulate
from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, cast, func, select

from matchmaking.holding import count_withheld
from server.labelling.disputes import stalled_texts
from server.statistics.figures import Checks, Effort, Progress
from store.projects import project_by_id
from store.tables import grades, members, texts

_WEEK = 7 * 86400
_PROGRESS_STEPS, _CHECK_STEPS, _CHECKS_PER_STEP = 48, 12, 10
# Fewer texts than this set no pace.
_LEAST_FOR_PACE = 5

t, g = texts.c, grades.c


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def read_progress(db: Connection, project_id: int, now: float) -> Progress:
    ours = t.project_id == project_id
    counts = dict(db.execute(select(t.status, func.count()).where(ours).group_by(t.status)).all())
    times = sorted(db.scalars(select(t.finished_at).where(ours, t.finished_at.is_not(None))))
    stalled = len(stalled_texts(db, project_id))
    progress = Progress(
        open=counts.get("open", 0) - stalled,
        finished=counts.get("finished", 0),
        disputed=counts.get("disputed", 0) + stalled,
        reference=counts.get("reference", 0),
        stalled=stalled,
        history=[],
        expected_finish=None,
        withheld=count_withheld(db, project_by_id(db, project_id)),
    )
    if times:
        step = (times[-1] - times[0]) / _PROGRESS_STEPS or 1
        closed = [0] * _PROGRESS_STEPS
        for at in times:
            closed[min(int((at - times[0]) / step), _PROGRESS_STEPS - 1)] += 1
        ends = (min(times[0] + step * (place + 1), times[-1]) for place in range(_PROGRESS_STEPS))
        progress.history = list(dict.fromkeys([(times[0], 0), *zip(ends, accumulate(closed), strict=True)]))
        since = max(now - _WEEK, times[0])
        if progress.playable and (lately := sum(at >= since for at in times)) >= _LEAST_FOR_PACE:
            progress.expected_finish = now + progress.playable * (now - since) / lately
    return progress


def read_effort(db: Connection, project_id: int, players: int) -> Effort:
    sums = (
        func.count(),
        func.sum(t.answers),
        func.sum(t.answers * t.seconds),
        func.sum(t.label_count).filter(t.finished_at.is_not(None)),
    )
    query = select(t.status, t.needed, *sums).where(t.project_id == project_id, t.answers > 0)
    rows = db.execute(query.group_by(t.status, t.needed)).all()
    answers, seconds, labels = (sum(row[column] or 0 for row in rows) for column in (3, 4, 5))
    needed = sorted((row[1], row[2]) for row in rows if row.status == "finished")
    return Effort(
        players=players,
        answers=answers,
        hours=seconds / 3600,
        labels=labels,
        answers_per_finished_text=ratio(sum(n * count for n, count in needed), sum(count for _, count in needed)),
        answers_needed=needed,
        labels_per_player_hour=ratio(3600 * labels, seconds),
        mean_lifetime_minutes=ratio(seconds / 60, players),
    )


def read_checks(db: Connection, project_id: int) -> Checks:
    def of_checks(*columns: ColumnElement[Any]) -> Any:
        return select(*columns).join_from(members, grades).where(members.c.project_id == project_id, g.checks > 0)

    count, failed, first, last = db.execute(
        of_checks(func.count(), func.sum(g.checks_failed), func.min(g.at), func.max(g.at))
    ).one()
    if not count:
        return Checks(0, 0, None, [])
    # A little long, so that the last check falls inside the last step.
    length = 1.001 * (last - first) / min(max(count // _CHECKS_PER_STEP, 1), _CHECK_STEPS) or 1
    elapsed = (g.at - first) / length
    step = (cast(elapsed, Integer) if db.dialect.name == "sqlite" else func.floor(elapsed)).label("step")
    query = of_checks(func.max(g.at), func.sum(g.hits), func.sum(g.marked + g.wanted), step)
    rows = db.execute(query.group_by("step").order_by("step")).all()
    accuracy = ratio(2 * sum(row[1] for row in rows), sum(row[2] for row in rows))
    return Checks(count, failed, accuracy, [(at, 2 * hits / size) for at, hits, size, _ in rows if size])
