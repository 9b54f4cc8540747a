"""A player's grades, told so coarsely that no round can be picked out as a check."""

from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import Connection, select

from scoring.grades import Grade
from scoring.trust import trust
from server.profiles.standings import of_ended_matches
from store.tables import grades, members

_SHORTEST_RUN = 5
_MOST_RUNS = 12
# A gain in trust below this is not worth a tip.
_NOTABLE = 0.05


class Run(NamedTuple):
    """Some answers in a row."""

    percent: int
    # The day of the last one.
    until: str


class Chart(NamedTuple):
    runs: list[Run]
    overall: int
    # Where the axis starts.
    floor: int


class Trust(NamedTuple):
    percent: int
    # What would raise it most: new, marks, links, votes or decoys. None if nothing would by much.
    lever: str | None


def read_chart(db: Connection, member_id: int) -> Chart | None:
    """None until there are enough graded answers for one run."""
    g = grades.c
    query = select(g.at, g.hits, g.marked + g.wanted).where(g.member_id == member_id, g.marked + g.wanted > 0)
    rows = db.execute(query.where(of_ended_matches(members.c.id == member_id)).order_by(g.move_id))
    return chart_of([(at, hits, size) for at, hits, size in rows])


def chart_of(answers: list[tuple[float, int, int]]) -> Chart | None:
    """Each answer is its time, its hits, and its marks and labels together."""
    if not (count := min(len(answers) // _SHORTEST_RUN, _MOST_RUNS)):
        return None
    cuts = pairwise(len(answers) * place // count for place in range(count + 1))
    runs = [Run(_percent(answers[start:end]), _day(answers[end - 1][0])) for start, end in cuts]
    return Chart(runs, _percent(answers), 50 if all(run.percent >= 50 for run in runs) else 0)


def _percent(answers: list[tuple[float, int, int]]) -> int:
    return round(200 * sum(hits for _, hits, _ in answers) / sum(size for _, _, size in answers))


def _day(at: float) -> str:
    moment = datetime.fromtimestamp(at, UTC)
    return f"{moment.day} {moment:%b}"


def explain_trust(total: Grade) -> Trust:
    """Asks the rule itself what a perfect record of each kind would gain, so the tip cannot drift from it."""
    perfect = {
        "marks": total._replace(hits=total.wanted, marked=total.wanted),
        "links": total._replace(links_right=total.links_wanted, links_given=total.links_wanted),
        "votes": total._replace(votes_right=total.votes),
        "decoys": total._replace(decoys_taken=0),
    }
    now = trust(total)
    lever = max(perfect, key=lambda kind: trust(perfect[kind]))
    percent = 5 * round(20 * now)
    if trust(perfect[lever]) - now >= _NOTABLE:
        return Trust(percent, lever)
    if now > 1 - 2 * _NOTABLE:
        return Trust(percent, None)
    # Trust is a product, so with two factors at nothing, mending one gains nothing.
    return Trust(percent, "new" if now else "marks")
