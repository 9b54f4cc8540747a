"""Reading all that has been said of some texts."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from corpus.records import Answer, Mention, Status
from game.deal import MoveKind
from game.rows import ANSWER
from scoring.verdicts import Case
from store.database import chunks
from store.tables import members, moves, payouts, players, texts

MENTIONS = msgspec.json.Decoder(list[Mention])

_TEXTS = select(
    texts.c.id, texts.c.project_id, texts.c.source_id, texts.c.body, texts.c.given, texts.c.status, texts.c.blind
).where(texts.c.id.in_(bindparam("ids")))
_MOVES = (
    select(
        *moves.c["text_id", "answer", "id", "match_id", "member_id", "kind", "at", "live", "recorded"],
        players.c.name,
        payouts.c.points,
    )
    .select_from(moves.join(members).join(players).outerjoin(payouts, payouts.c.move_id == moves.c.id))
    .where(moves.c.text_id.in_(bindparam("ids")))
    .order_by(moves.c.text_id, moves.c.id)
)


class Heard(NamedTuple):
    """One move on a text."""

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


class Dossier(Struct):
    text_id: int
    project_id: int
    status: Status
    blind: bool
    case: Case
    moves: list[Heard]

    def is_unrevealed(self) -> bool:
        """One seat of a live round has moved and the other has not, so nothing of it may reach players yet."""
        live = [move.match_id for move in self.moves if move.live]
        return len(live) != 2 * len(set(live))

    def pioneers(self) -> list[Heard]:
        """The answers that had no partner's to be scored against."""
        answered = [move.match_id for move in self.moves if move.answer]
        return [move for move in self.moves if move.answer and not move.recorded and answered.count(move.match_id) == 1]


def read_dossiers(db: Connection, text_ids: Iterable[int]) -> list[Dossier]:
    dossiers: dict[int, Dossier] = {}
    for ids in chunks(sorted(text_ids)):
        for text_id, project_id, source_id, body, given, status, blind in db.execute(_TEXTS, {"ids": ids}).all():
            case = Case(source_id, body, [], MENTIONS.decode(given) if status == "reference" else None)
            dossiers[text_id] = Dossier(text_id, project_id, status, blind, case, [])
        for text_id, stored, *fields in db.execute(_MOVES, {"ids": ids}).all():
            dossier, answer = dossiers[text_id], ANSWER.decode(stored) if stored else None
            dossier.moves.append(Heard(answer, *fields))
            if answer:
                dossier.case.answers.append(answer)
    return list(dossiers.values())
