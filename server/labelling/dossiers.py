"""Reading all that has been said of some texts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache, partial
from typing import Any

from msgspec import Struct
from sqlalchemy import Column, Connection, bindparam, select

from corpus.records import MENTIONS, Answer, Mention, Status
from game.deal import MoveKind
from game.rows import ANSWER
from kb.redirects import Redirects
from scoring.grades import Grade, grade
from scoring.verdicts import Case
from server.labelling.screening import description_of, screen, unquoted, words_of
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
    excluded: bool = False
    # Muted or excluded.
    hushed: bool = False
    # Worked out once for a move that is kept between batches: its answer after merges, and its latest grade with the
    # readings of the labels that gave it.
    followed: Answer | None = None
    latest: tuple[object, Grade] | None = None

    def grade(self, answer: Answer, text: str, labels: list[Mention], readings: object) -> Grade:
        if self.latest is None or self.latest[0] != readings:
            self.latest = readings, grade(answer, text, labels)
        return self.latest[1]

    def graded(self, grade: Grade) -> dict[str, Any]:
        """The row that holds this grade, or an empty one if it is stored."""
        if (digest := hash(grade)) == self.digest:
            return {}
        return {"move_id": self.id, "member_id": self.member_id, "at": self.at, "digest": digest} | grade._asdict()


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


def read_excluded(db: Connection) -> set[int]:
    return set(db.scalars(_EXCLUDED))


def read_moves(
    db: Connection, subject: Column[int], subject_ids: Iterable[int], without: Set[int] = frozenset()
) -> dict[int, list[Heard]]:
    """All reading of answers for labels passes here. `without` are members to take as excluded too."""
    heard: dict[int, list[Heard]] = defaultdict(list)
    hidden: dict[int, set[str]] = defaultdict(set)
    excluded = read_excluded(db) | without
    query = _MOVES.add_columns(subject).where(subject.in_(bindparam("ids"))).order_by(subject, moves.c.id)
    for ids in chunks(subject_ids):
        for row in db.execute(query, {"ids": ids}).all():
            heard[row[-1]].append(hear(row, excluded, hidden[row[-1]]))
    return heard


def hear(row: Sequence[Any], excluded: Set[int], hidden: set[str]) -> Heard:
    """`hidden` are the hushed members' words in the earlier moves on its subject. This move's are added."""
    stored, *fields, muted, recording_of = row[:13]
    move = Heard(None, *fields)
    move.excluded = move.member_id in excluded
    move.hushed = muted or move.excluded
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


def read_dossiers(db: Connection, text_ids: Iterable[int], without: Set[int] = frozenset()) -> list[Dossier]:
    text_ids = sorted(text_ids)
    return open_dossiers(db, text_ids, read_moves(db, moves.c.text_id, text_ids, without))


def open_dossiers(db: Connection, text_ids: Iterable[int], heard: Mapping[int, list[Heard]]) -> list[Dossier]:
    dossiers = []
    redirects_of, described = cache(partial(Redirects, db)), cache(partial(description_of, db))
    for ids in chunks(sorted(text_ids)):
        for text_id, project_id, source_id, body, given, status, blind, reserved in db.execute(
            _TEXTS, {"ids": ids}
        ).all():
            redirects, its_moves = redirects_of(project_id), heard.get(text_id, [])
            answers = []
            for move in its_moves:
                if answer := move.answer:
                    if answer.vote:
                        answer = redirects.answer(unquoted(answer, project_id, described), body)
                    else:
                        answer = move.followed = move.followed or redirects.answer(answer, body)
                    answers.append(answer)
            reference = redirects.mentions(MENTIONS.decode(given)) if status == "reference" else None
            case = Case(source_id, body, answers, reference)
            dossiers.append(Dossier(text_id, project_id, status, blind, reserved, case, its_moves, redirects))
    return dossiers
