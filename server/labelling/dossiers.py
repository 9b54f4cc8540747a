"""Reading all that has been said of some texts."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import Column, Connection, bindparam, select

from corpus.records import Answer, Mention, Status
from game.deal import MoveKind
from game.rows import ANSWER
from kb.redirects import Redirects
from scoring.grades import Grade
from scoring.verdicts import Case
from store.database import chunks
from store.tables import grades, members, moves, payouts, players, texts

MENTIONS = msgspec.json.Decoder(list[Mention])

_TEXTS = select(
    texts.c.id,
    texts.c.project_id,
    texts.c.source_id,
    texts.c.body,
    texts.c.given,
    texts.c.status,
    texts.c.blind,
    texts.c.reserved,
).where(texts.c.id.in_(bindparam("ids")))
_MOVES = select(
    *moves.c["answer", "id", "match_id", "member_id", "kind", "at", "live", "recorded"],
    players.c.name,
    payouts.c.points,
    grades.c.digest,
).select_from(
    moves.join(members)
    .join(players)
    .outerjoin(payouts, payouts.c.move_id == moves.c.id)
    .outerjoin(grades, grades.c.move_id == moves.c.id)
)


class Heard(NamedTuple):
    """One move on a text or on a pair of entities."""

    answer: Answer | None
    id: int
    match_id: str
    member_id: int
    kind: MoveKind
    at: float
    live: bool
    recorded: bool
    name: str
    paid: int | None
    digest: int | None

    def payout(self, points: int) -> dict[str, Any]:
        """The row that pays so much, or an empty one if that has been paid."""
        row = {"move_id": self.id, "member_id": self.member_id, "points": points, "at": time.time()}
        return {} if points == (self.paid or 0) else row

    def graded(self, grade: Grade) -> dict[str, Any]:
        """The row that holds this grade, or an empty one if it is stored."""
        row = {"move_id": self.id, "member_id": self.member_id, "at": self.at, "digest": hash(grade)}
        return {} if hash(grade) == self.digest else row | grade._asdict()


class Dossier(Struct):
    text_id: int
    project_id: int
    status: Status
    blind: bool
    reserved: bool
    case: Case
    moves: list[Heard]
    redirects: Redirects


def is_unrevealed(heard: list[Heard]) -> bool:
    """One seat of a live round has moved and the other has not, so nothing of it may reach players yet."""
    live = [move.match_id for move in heard if move.live]
    return len(live) != 2 * len(set(live))


def pioneers(heard: list[Heard]) -> list[Heard]:
    """The answers that had no partner's to be scored against."""
    answered = Counter(move.match_id for move in heard if move.answer)
    return [move for move in heard if move.answer and not move.recorded and answered[move.match_id] == 1]


def read_moves(db: Connection, subject: Column[int], subject_ids: Iterable[int]) -> dict[int, list[Heard]]:
    heard: dict[int, list[Heard]] = defaultdict(list)
    query = _MOVES.add_columns(subject).where(subject.in_(bindparam("ids"))).order_by(subject, moves.c.id)
    for ids in chunks(subject_ids):
        for stored, *fields, subject_id in db.execute(query, {"ids": ids}).all():
            heard[subject_id].append(Heard(ANSWER.decode(stored) if stored else None, *fields))
    return heard


def read_dossiers(db: Connection, text_ids: Iterable[int]) -> list[Dossier]:
    dossiers = []
    redirects_of = cache(partial(Redirects, db))
    for ids in chunks(sorted(text_ids)):
        heard = read_moves(db, moves.c.text_id, ids)
        for text_id, project_id, source_id, body, given, status, blind, reserved in db.execute(
            _TEXTS, {"ids": ids}
        ).all():
            redirects = redirects_of(project_id)
            answers = [redirects.answer(move.answer, body) for move in heard[text_id] if move.answer]
            reference = redirects.mentions(MENTIONS.decode(given)) if status == "reference" else None
            case = Case(source_id, body, answers, reference)
            dossiers.append(Dossier(text_id, project_id, status, blind, reserved, case, heard[text_id], redirects))
    return dossiers
