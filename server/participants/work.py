"""How much each participant has done, for paying them."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection, Select, case, func, select, update

from store.projects import Project
from store.pseudonyms import pseudonym
from store.tables import matches, members, moves, participants, seats

PAGE = 100
# Reveals and waiting count as work. A longer gap between two moves is a break.
_LONGEST_GAP = 300
_LEFT = ("left", "skipped")
_SAME = (participants.c.player_id == members.c.player_id) & (participants.c.project_id == members.c.project_id)


class Work(Struct):
    token_start: str | None
    prolific_id: str | None
    study_id: str | None
    ran_out: bool
    pseudonym: str
    matches: int
    answers: int
    minutes: float


def list_work(db: Connection, project: Project, page: int = 1) -> list[Work]:
    """One page, in the order of arrival."""
    in_order = recruited_members(project).order_by(participants.c.arrived_at, participants.c.id)
    named = in_order.add_columns(*participants.c["token_start", "prolific_id", "study_id", "ran_out"])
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
        Work(start, prolific_id, study, ran_out, pseudonym(member), played.get(member, 0), *effort.get(member, (0, 0)))
        for member, start, prolific_id, study, ran_out in listed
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


def note_ran_out(db: Connection, member_id: int) -> None:
    """Reads first, since most players are no participants and should not wait to write."""
    theirs = select(participants.c.id).join(members, _SAME).where(members.c.id == member_id, ~participants.c.ran_out)
    if (number := db.scalar(theirs)) is not None:
        db.execute(update(participants).where(participants.c.id == number).values(ran_out=True))


def recruited_members(project: Project) -> Select[int]:
    return select(members.c.id).join_from(members, participants, _SAME).where(members.c.project_id == project.id)
