"""The ledger of ranked points. It is read from matches, payouts and grades, so it follows when those are rebuilt."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Executable, bindparam, case, func, select

from scoring.grades import Grade
from scoring.trust import CHECK_PENALTY, ranked_points
from store.tables import grades, matches, members, moves, payouts, players, seats

OFF_BOARDS = members.c.unranked | members.c.excluded | members.c.banned


class Standing(Struct):
    member_id: int
    name: str
    # Real, and not opted out.
    on_boards: bool
    ranked: int
    rounds: int
    # The sum of all their grades.
    grade: Grade


class Takings(Struct, gc=False):
    """What one member has from one period."""

    ranked: int
    rounds: int


class Account(Struct):
    member_id: int
    name: str
    # Not simulated, not a second tab, and not taken off the boards.
    real: bool
    opted_in: bool
    grade: Grade
    # For each period asked for. None where they have neither played a ranked match nor been paid.
    periods: list[Takings | None]
    # Real, but for any ruling.
    person: bool = True


def read_standings(db: Connection, project_id: int, since: float = 0) -> list[Standing]:
    """Everyone who has played a ranked round or been paid since then, most ranked points first."""
    standings = [
        Standing(each.member_id, each.name, each.real and each.opted_in, takings.ranked, takings.rounds, each.grade)
        for each in read_accounts(db, project_id, [since])
        if (takings := each.periods[0])
    ]
    return sorted(standings, key=lambda standing: (-standing.ranked, standing.member_id))


def read_accounts(db: Connection, project_id: int, starts: Sequence[float]) -> list[Account]:
    """Every member's, for the periods from each of these times until now, in one pass over each table."""
    return _read(db, "project_id", project_id, starts)


def read_account(db: Connection, member_id: int, starts: Sequence[float]) -> Account:
    return _read(db, "id", member_id, starts)[0]


def of_ended_matches(whose: ColumnElement[bool]) -> ColumnElement[bool]:
    """Grades wait for the end of their match. A figure that moved after one round would show it to be a check."""
    own = (moves.c.match_id == seats.c.match_id) & (moves.c.seat == seats.c.seat)
    under_way = select(moves.c.id).select_from(members.join(seats).join(moves, own))
    return grades.c.move_id.not_in(under_way.where(whose, seats.c.ended_at.is_(None)).correlate(None))


def _read(db: Connection, column: str, value: int, starts: Sequence[float]) -> list[Account]:
    count = len(starts)
    given = {"whose": value} | {f"start{place}": start for place, start in enumerate(starts)}
    *sums, people = _queries(column, count)
    won, arrived, graded = ({row[0]: row[1:] for row in db.execute(query, given)} for query in sums)
    nothing: Sequence[Any] = (None,) * 2 * count
    accounts = []
    for member_id, name, person, off, opted_in in db.execute(people, given):
        played, paid, marks = (found.get(member_id, nothing) for found in (won, arrived, graded))
        grade = Grade(*marks[count:]) if member_id in graded else Grade()
        periods: list[Takings | None] = []
        for place in range(count):
            points = (played[place] or 0) + (paid[place] or 0) - CHECK_PENALTY * (marks[place] or 0)
            absent = played[place] is None and paid[place] is None
            periods.append(None if absent else Takings(ranked_points(points, grade), played[count + place] or 0))
        accounts.append(Account(member_id, name, person and not off, opted_in, grade, periods, person))
    return accounts


@cache
def _queries(column: str, periods: int) -> list[Executable]:
    """Built once, since building them costs more than running them for one member."""
    whose = members.c[column] == bindparam("whose")

    def by_period(amount: ColumnElement[int], at: ColumnElement[float]) -> list[ColumnElement[int]]:
        return [func.sum(case((at >= bindparam(f"start{place}"), amount))) for place in range(periods)]

    won = select(
        members.c.id, *by_period(seats.c.points, seats.c.ended_at), *by_period(seats.c.rounds, seats.c.ended_at)
    )
    won = won.select_from(members.join(seats).join(matches, matches.c.id == seats.c.match_id))
    arrived = select(members.c.id, *by_period(payouts.c.points, payouts.c.at)).join_from(members, payouts)
    arrived = arrived.where(payouts.c.points != 0)
    totals = (func.sum(grades.c[name]) for name in Grade._fields)
    graded = select(members.c.id, *by_period(grades.c.checks_failed, grades.c.at), *totals).join_from(members, grades)
    sums = (won.where(matches.c.mode == "ranked"), arrived, graded.where(of_ended_matches(whose)))
    person = ~players.c.simulated & players.c.twin_of.is_(None)
    people = select(members.c.id, players.c.name, person, OFF_BOARDS, members.c.on_boards).join_from(members, players)
    return [*(query.where(whose).group_by(members.c.id) for query in sums), people.where(whose)]
