"""A project's totals."""

from msgspec import Struct
from sqlalchemy import Connection, Engine, func, select

from store.tables import aliases, cases, matches, members, models, moves, seats, tagging, texts


class Counts(Struct):
    texts: int  # all but reference
    finished: int
    disputed: int
    answers: int
    answers_on_finished: int
    aliases_promoted: int
    fitting_seconds: float


def count_project(engine: Engine, project_id: int) -> Counts:
    by_status = select(texts.c.status, func.count()).where(texts.c.project_id == project_id).group_by(texts.c.status)
    promoted = select(func.count()).where(aliases.c.project_id == project_id, aliases.c.promoted)
    every = select(func.count()).join_from(members, moves).where(members.c.project_id == project_id)
    with engine.connect() as db:
        statuses = dict(db.execute(by_status).all())
        answered = by_status.join_from(texts, moves).where(moves.c.kind == "answer")
        answers = dict(db.execute(answered).all())
        return Counts(
            texts=sum(statuses.values()) - statuses.get("reference", 0),
            finished=statuses.get("finished", 0),
            disputed=statuses.get("disputed", 0),
            answers=db.scalar(every.where(moves.c.kind == "answer")) or 0,
            answers_on_finished=answers.get("finished", 0),
            aliases_promoted=db.scalar(promoted) or 0,
            fitting_seconds=sum(
                db.scalar(select(table.c.cpu_seconds).where(table.c.project_id == project_id)) or 0
                for table in (models, tagging)
            ),
        )


def count_texts(engine: Engine, project_id: int) -> int:
    with engine.connect() as db:
        return db.scalar(select(func.count()).where(texts.c.project_id == project_id)) or 0


def matches_until_flagged(db: Connection, project_id: int) -> dict[int, int]:
    """For each member with an open case, the ranked matches that they had finished when it opened."""
    ranked = select(func.count()).join_from(seats, matches).where(matches.c.mode == "ranked")
    before = ranked.where(seats.c.member_id == cases.c.member_id, seats.c.ended_at <= cases.c.opened_at)
    query = select(cases.c.member_id, before.scalar_subquery())
    query = query.where(cases.c.project_id == project_id, cases.c.open, cases.c.member_id.is_not(None))
    return dict(db.execute(query).all())
