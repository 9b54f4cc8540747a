"""A project's totals."""

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Engine, func, select

from store.tables import aliases, duplicates, members, models, moves, payouts, players, seats, tagging, texts


class Counts(Struct):
    texts: int  # all but reference
    finished: int
    disputed: int
    answers: int
    answers_on_finished: int
    aliases_promoted: int
    fitting_seconds: float


class Standing(Struct):
    member_id: int
    name: str
    points: int
    rounds: int


def count_project(engine: Engine, project_id: int) -> Counts:
    by_status = select(texts.c.status, func.count()).where(texts.c.project_id == project_id).group_by(texts.c.status)
    promoted = select(func.count()).where(aliases.c.project_id == project_id, aliases.c.promoted)
    on_pairs = select(func.count()).join_from(duplicates, moves)
    on_pairs = on_pairs.where(duplicates.c.project_id == project_id, moves.c.kind == "answer")
    with engine.connect() as db:
        statuses = dict(db.execute(by_status).all())
        answered = by_status.join_from(texts, moves).where(moves.c.kind == "answer")
        answers = dict(db.execute(answered).all())
        return Counts(
            texts=sum(statuses.values()) - statuses.get("reference", 0),
            finished=statuses.get("finished", 0),
            disputed=statuses.get("disputed", 0),
            answers=sum(answers.values()) + (db.scalar(on_pairs) or 0),
            answers_on_finished=answers.get("finished", 0),
            aliases_promoted=db.scalar(promoted) or 0,
            fitting_seconds=sum(
                db.scalar(select(table.c.cpu_seconds).where(table.c.project_id == project_id)) or 0
                for table in (models, tagging)
            ),
        )


def standings(engine: Engine, project_id: int) -> list[Standing]:
    with engine.connect() as db:
        return standings_where(db, members.c.project_id == project_id)


def standings_where(db: Connection, condition: ColumnElement[bool]) -> list[Standing]:
    """Points of ended matches plus pending points that have arrived, most first."""
    won, rounds, arrived = (
        select(func.coalesce(func.sum(column), 0)).where(column.table.c.member_id == members.c.id).scalar_subquery()
        for column in (seats.c.points, seats.c.rounds, payouts.c.points)
    )
    query = select(members.c.id, players.c.name, won + arrived, rounds).join_from(members, players).where(condition)
    return sorted((Standing(*row) for row in db.execute(query)), key=lambda standing: -standing.points)


def count_texts(engine: Engine, project_id: int) -> int:
    with engine.connect() as db:
        return db.scalar(select(func.count()).where(texts.c.project_id == project_id)) or 0
