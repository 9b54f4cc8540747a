"""How much each participant has done, for paying them."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection, Select, case, func, select

from store.projects import Project
from store.pseudonyms import pseudonym
from store.tables import matches, members, moves, participants, seats

PAGE = 100
# Reveals and waiting count as work. A longer gap between two moves is a break.
_LONGEST_GAP = 300
_LEFT = ("left", "skipped")


class Work(Struct):
    token_start: str | None
    prolific_id: str | None
    study_id: str | None
    pseudonym: str
    matches: int
    answers: int
    minutes: float


def list_work(db: Connection, project: Project, page: int = 1) -> list[Work]:
    """One page, in the order of arrival."""
    in_order = recruited_members(project).order_by(participants.c.arrived_at, participants.c.id)
    named = in_order.add_columns(participants.c.token_start, participants.c.prolific_id, participants.c.study_id)
    listed = db.execute(named.offset((page - 1) * PAGE).limit(PAGE)).all()
    recruited = [row[0] for row in listed]
    played = matches_played(db, recruited)
    gap = moves.c.at - func.lag(moves.c.at).over(partition_by=moves.c.member_id, order_by=moves.c.at)
    made = select(moves.c.member_id, moves.c.kind, gap.label("gap"))
    steps = made.where(moves.c.member_id.in_(recruited), moves.c.kind.in_(("answer", "pass"))).subquery()
    totals = select(
        steps.c.member_id,
        func.sum(case((steps.c.kind == "answer", 1), else_=0)),
        func.sum(case((steps.c.gap <= _LONGEST_GAP, steps.c.gap), else_=0)),
    ).group_by(steps.c.member_id)
    effort = {member: (answers, seconds / 60) for member, answers, seconds in db.execute(totals)}
    return [
        Work(start, prolific_id, study, pseudonym(member), played.get(member, 0), *effort.get(member, (0, 0)))
        for member, start, prolific_id, study in listed
    ]


def matches_played(db: Connection, member_ids: Select[int] | Sequence[int]) -> dict[int, int]:
    """A match counts if it was played to its end with at least one answer. Entry tests and daily sets do not."""
    own = select(moves.c.id).where(moves.c.match_id == seats.c.match_id, moves.c.seat == seats.c.seat)
    query = (
        select(seats.c.member_id, func.count())
        .join_from(seats, matches)
        .where(seats.c.member_id.in_(member_ids), seats.c.ended_at.is_not(None))
        .where(matches.c.mode.in_(("ranked", "friendly")))
        .where(own.where(moves.c.kind == "answer").exists(), ~own.where(moves.c.kind.in_(_LEFT)).exists())
    )
    return dict(db.execute(query.group_by(seats.c.member_id)).all())


def recruited_members(project: Project) -> Select[int]:
    same = (participants.c.player_id == members.c.player_id) & (participants.c.project_id == members.c.project_id)
    return select(members.c.id).join_from(members, participants, same).where(members.c.project_id == project.id)
