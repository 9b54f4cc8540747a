"""The ledger of ranked points. It is read from matches, payouts and grades, so it follows when those are rebuilt."""

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, select

from scoring.grades import Grade
from scoring.trust import CHECK_PENALTY, ranked_points
from store.tables import grades, matches, members, payouts, players, seats


class Standing(Struct):
    member_id: int
    name: str
    # Not simulated, not a second tab, and not opted out.
    on_boards: bool
    ranked: int
    rounds: int
    # The sum of all their grades.
    grade: Grade


def read_standings(db: Connection, project_id: int, since: float = 0) -> list[Standing]:
    """Everyone who has played a ranked round or been paid since then, most ranked points first."""
    ours = members.c.project_id == project_id
    played = select(seats.c.member_id, func.sum(seats.c.points), func.sum(seats.c.rounds))
    played = played.select_from(members.join(seats).join(matches, matches.c.id == seats.c.match_id))
    played = played.where(ours, seats.c.ended_at >= since, matches.c.mode == "ranked").group_by(seats.c.member_id)
    won = {member_id: (points, rounds) for member_id, points, rounds in db.execute(played)}
    paid = select(payouts.c.member_id, func.sum(payouts.c.points)).join_from(members, payouts)
    arrived = dict(db.execute(paid.where(ours, payouts.c.at >= since).group_by(payouts.c.member_id)).all())
    totals = read_grades(db, ours)
    recent = read_grades(db, ours, grades.c.at >= since, grades.c.checks_failed > 0) if since else totals

    shown = members.c.on_boards & ~players.c.simulated & players.c.twin_of.is_(None)
    standings = []
    for member_id, name, on_boards in db.execute(
        select(members.c.id, players.c.name, shown).join_from(members, players).where(ours)
    ):
        if member_id in won or member_id in arrived:
            (points, rounds), total = won.get(member_id, (0, 0)), totals.get(member_id, Grade())
            points += arrived.get(member_id, 0) - CHECK_PENALTY * recent.get(member_id, Grade()).checks_failed
            standings.append(Standing(member_id, name, on_boards, ranked_points(points, total), rounds, total))
    return sorted(standings, key=lambda standing: (-standing.ranked, standing.member_id))


def read_grades(db: Connection, *conditions: ColumnElement[bool]) -> dict[int, Grade]:
    """The sum of each member's grades."""
    query = select(grades.c.member_id, *(func.sum(grades.c[name]) for name in Grade._fields)).join_from(members, grades)
    rows = db.execute(query.where(*conditions).group_by(grades.c.member_id))
    return {member_id: Grade(*sums) for member_id, *sums in rows}
