"""Reading all that has been said of some texts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cache, partial
from typing import Any

from msgspec import Struct
from sqlalchemy import Column, Connection, Executable, bindparam, select

from corpus.records import MENTIONS, Answer, Status
from game.deal import MoveKind
from game.rows import ANSWER
from kb.redirects import Redirects
from scoring.grades import Grade
from scoring.verdicts import Case
from server.labelling.screening import Descriptions, description_of, screen, unquoted, words_of
from store.database import chunks
from store.tables import grades, members, moves, payouts, players, texts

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
    members.c.muted,
    moves.c.recording_of,
).select_from(
    moves.join(members)
    .join(players)
    .outerjoin(payouts, payouts.c.move_id == moves.c.id)
    .outerjoin(grades, grades.c.move_id == moves.c.id)
)
NEW_MOVES = _MOVES.add_columns(moves.c.duplicate_id, moves.c.text_id).where(moves.c.id > bindparam("after"))
_EXCLUDED = select(members.c.id).where(members.c.excluded)


class Heard(Struct, gc=False):
    """One move on a text or on a pair of entities. An excluded member's has no answer, and reads as `skipped`."""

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
    excluded: bool
    # Muted or excluded.
    hushed: bool


class Dossier(Struct):
    text_id: int
    project_id: int
    status: Status
    blind: bool
    reserved: bool
    case: Case
    redirects: Redirects
    moves: list[Heard] = []
    # The move behind each of the case's answers.
    answered: list[Heard] = []
    # The first answers' grades, and the readings of the labels that gave them. They last while the dossier is kept.
    grades: list[Grade] = []
    graded_against: object = None

    def add(self, move: Heard, described: Descriptions) -> None:
        self.moves.append(move)
        if answer := move.answer:
            if answer.vote:
                answer = unquoted(answer, self.project_id, described)
            self.case.answers.append(self.redirects.answer(answer, self.case.text))
            self.answered.append(move)


def is_unrevealed(heard: list[Heard]) -> bool:
    """One seat of a live round has moved and the other has not, so nothing of it may reach players yet."""
    live = [move.match_id for move in heard if move.live]
    return len(live) != 2 * len(set(live))


def read_excluded(db: Connection) -> set[int]:
    return set(db.scalars(_EXCLUDED))


def read_moves(
    db: Connection, subject: Column[int], subject_ids: Iterable[int], without: Set[int] = frozenset()
) -> dict[int, list[Heard]]:
    """All reading of answers for labels passes here. `without` are members to take as excluded too."""
    heard: dict[int, list[Heard]] = defaultdict(list)
    hidden: dict[int, set[str]] = defaultdict(set)
    excluded = read_excluded(db) | without
    for ids in chunks(subject_ids):
        for row in db.execute(_moves_on(subject), {"ids": ids}).all():
            heard[row[-1]].append(hear(row, excluded, hidden[row[-1]]))
    return heard


@cache
def _moves_on(subject: Column[int]) -> Executable:
    return _MOVES.add_columns(subject).where(subject.in_(bindparam("ids"))).order_by(subject, moves.c.id)


def hear(row: Sequence[Any], excluded: Set[int], hidden: set[str]) -> Heard:
    """`hidden` are the hushed members' words in the earlier moves on its subject. This move's are added."""
    stored, id, match_id, member_id, kind, at, live, recorded, name, paid, digest, muted, recording_of, *_ = row
    out = member_id in excluded
    move = Heard(None, id, match_id, member_id, kind, at, live, recorded, name, paid, digest, out, muted or out)
    if stored:
        answer = ANSWER.decode(stored)
        if move.hushed:
            hidden |= words_of([answer])
        move.answer = screen(answer, hidden, muted=muted)
    if move.excluded:
        move.answer, move.kind = None, "skipped"
    elif recording_of in excluded:
        move.recorded = False
    return move


def descriptions(db: Connection) -> Descriptions:
    return cache(partial(description_of, db))


def read_dossiers(db: Connection, text_ids: Iterable[int], without: Set[int] = frozenset()) -> list[Dossier]:
    dossiers, text_ids = [], sorted(text_ids)
    redirects_of, described = cache(partial(Redirects, db)), descriptions(db)
    heard = read_moves(db, moves.c.text_id, text_ids, without) if text_ids else {}
    for ids in chunks(text_ids):
        rows = db.execute(_TEXTS, {"ids": ids}).all()
        for text_id, project_id, source_id, body, given, status, blind, reserved in rows:
            redirects = redirects_of(project_id)
            case = Case(
                source_id, body, [], redirects.mentions(MENTIONS.decode(given)) if status == "reference" else None
            )
            dossiers.append(dossier := Dossier(text_id, project_id, status, blind, reserved, case, redirects))
            for move in heard.get(text_id, ()):
                dossier.add(move, described)
    return dossiers
