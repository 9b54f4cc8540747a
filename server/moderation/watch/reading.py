"""Reading the evidence on some members."""

from collections import Counter
from collections.abc import Collection, Iterable

from sqlalchemy import Connection, bindparam, func, select

from corpus.records import MENTIONS
from game.rows import ANSWER
from scoring.cheating.evidence import UNKNOWN, Round, Said, Sheet, early_reliability
from scoring.consensus import Model
from scoring.grades import Grade
from store.database import chunks
from store.tables import grades, moves, texts

# Only the latest answers are read, so that a look costs little, and a good past hides nothing.
WINDOW = 48
# A check in a crowd has hundreds of answers, and the latest few tell as much.
_MOST_OTHERS = 20

_LATEST = (
    select(moves.c.text_id)
    .where(moves.c.member_id == bindparam("member"), moves.c.kind == "answer", moves.c.text_id.is_not(None))
    .order_by(moves.c.id.desc())
    .limit(bindparam("most"))
)
_OWN = _LATEST.add_columns(texts.c.body, moves.c.answer, *grades.c[Grade._fields]).select_from(
    moves.join(texts).outerjoin(grades)
)
_TEXTS = select(texts.c.id, texts.c.body, texts.c.labels).where(texts.c.id.in_(bindparam("ids")))
_ANSWERS = (
    select(moves.c.text_id, moves.c.member_id, moves.c.answer, *grades.c[Grade._fields])
    .outerjoin_from(moves, grades)
    .where(moves.c.text_id.in_(bindparam("ids")), moves.c.kind == "answer")
    .order_by(moves.c.text_id.desc(), moves.c.id.desc())
)
_RECORDS = (
    select(grades.c.member_id, func.sum(grades.c.hits), func.sum(grades.c.marked + grades.c.wanted))
    .where(grades.c.member_id.in_(bindparam("ids")))
    .group_by(grades.c.member_id)
)


def latest_texts(db: Connection, member_id: int, most: int = WINDOW) -> list[int]:
    return list(db.scalars(_LATEST, {"member": member_id, "most": most}))


def read_own_rounds(db: Connection, member_id: int) -> list[Round]:
    """Without the labels and anyone else's answers, at a tenth of the cost."""
    rows = db.execute(_OWN, {"member": member_id, "most": WINDOW}).all()
    own = ((body, _said(member_id, stored, counts)) for _, body, stored, *counts in rows)
    return [Round(Sheet(body, [], [said]), said) for body, said in own]


def _said(member_id: int, stored: bytes, counts: list[int]) -> Said:
    return Said(member_id, ANSWER.decode(stored), grade=None if counts[0] is None else Grade(*counts))


def read_sheets(db: Connection, text_ids: Iterable[int], member_ids: Collection[int] | None = None) -> dict[int, Sheet]:
    """With everyone's answers, or else with these members' and the latest of the others'."""
    sheets, others = {}, Counter[int]()
    for ids in chunks(text_ids):
        for text_id, body, labels in db.execute(_TEXTS, {"ids": ids}).all():
            sheets[text_id] = Sheet(body, MENTIONS.decode(labels) if labels else [], [])
        for text_id, member_id, stored, *counts in db.execute(_ANSWERS, {"ids": ids}).all():
            is_other = member_ids is not None and member_id not in member_ids
            others[text_id] += is_other
            if not is_other or others[text_id] <= _MOST_OTHERS:
                sheets[text_id].said.append(_said(member_id, stored, counts))
    for sheet in sheets.values():
        sheet.said.reverse()
    return sheets


def read_rounds(db: Connection, member_ids: Iterable[int], model: Model) -> dict[int, list[Round]]:
    latest = {member_id: latest_texts(db, member_id) for member_id in member_ids}
    sheets = read_sheets(db, set().union(*latest.values()), latest)
    _add_reliability(db, [said for sheet in sheets.values() for said in sheet.said], model)
    return {
        member_id: [
            Round(sheet, said)
            for sheet in filter(None, map(sheets.get, dict.fromkeys(text_ids)))
            for said in sheet.said
            if said.member == member_id
        ]
        for member_id, text_ids in latest.items()
    }


def _add_reliability(db: Connection, everyone: list[Said], model: Model) -> None:
    players = {said.member: said.answer.player for said in everyone}
    known = {member_id: model.reliability(player) for member_id, player in players.items() if model.knows(player)}
    for ids in chunks(players.keys() - known.keys()):
        known |= {member_id: early_reliability(hits, of) for member_id, hits, of in db.execute(_RECORDS, {"ids": ids})}
    for said in everyone:
        said.reliability = known.get(said.member, UNKNOWN)
