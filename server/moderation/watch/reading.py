"""Reading the evidence on some members."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter

from sqlalchemy import Connection, bindparam, func, select

from corpus.records import MENTIONS
from game.rows import ANSWER
from scoring.cheating.evidence import UNKNOWN, Round, Said, Sheet
from scoring.grades import Grade
from server.moderation.watch.records import Records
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
_SAID = (moves.c.id, moves.c.member_id, moves.c.answer, *grades.c[Grade._fields])
_GRADED = moves.join(texts).outerjoin(grades)
_OWN = _LATEST.add_columns(texts.c.body, *_SAID).select_from(_GRADED)
_TEXTS = select(texts.c.id, texts.c.body, texts.c.labels).where(texts.c.id.in_(bindparam("ids")))
_ANSWERS = select(moves.c.text_id, *_SAID).select_from(_GRADED)
_ANSWERS = _ANSWERS.where(texts.c.id.in_(bindparam("ids")), moves.c.kind == "answer")
_EARLIER = moves.alias()
_FIRST_RECENT = select(_EARLIER.c.id).where(_EARLIER.c.text_id == texts.c.id).order_by(_EARLIER.c.id.desc())
_RECENT = _ANSWERS.where(moves.c.id >= func.coalesce(_FIRST_RECENT.offset(_MOST_OTHERS).limit(1).scalar_subquery(), 0))


def latest_texts(db: Connection, member_id: int, most: int = WINDOW) -> list[int]:
    return list(db.scalars(_LATEST, {"member": member_id, "most": most}))


def read_own_rounds(db: Connection, member_id: int) -> dict[int, Round]:
    """By text, the latest first. Without the labels and anyone else's answers, at a tenth of the cost."""
    rows = db.execute(_OWN, {"member": member_id, "most": WINDOW}).all()
    own = ((text_id, body, _said(*said)) for text_id, body, *said in rows)
    return {text_id: Round(Sheet(body, [], [said]), said) for text_id, body, said in own}


def _said(move_id: int, member_id: int, stored: bytes, *counts: int) -> Said:
    return Said(member_id, ANSWER.decode(stored), UNKNOWN, None if counts[0] is None else Grade._make(counts), move_id)


def read_sheets(
    db: Connection, text_ids: Iterable[int], known: Mapping[int, list[Said]] | None = None
) -> dict[int, Sheet]:
    """With everyone's answers, or else with those `known` of each text and the latest of the others."""
    sheets, read = {}, {said.move for each in (known or {}).values() for said in each}
    for ids in chunks(text_ids):
        for text_id, body, labels in db.execute(_TEXTS, {"ids": ids}).all():
            sheets[text_id] = Sheet(body, MENTIONS.decode(labels) if labels else [], [*known[text_id]] if known else [])
        for text_id, *said in db.execute(_RECENT if known else _ANSWERS, {"ids": ids}).all():
            if said[0] not in read:
                sheets[text_id].said.append(_said(*said))
    for sheet in sheets.values():
        sheet.said.sort(key=attrgetter("move"))
    return sheets


def among_others(db: Connection, own: Mapping[int, Mapping[int, Round]], records: Records) -> dict[int, list[Round]]:
    """Some members' own rounds, now with their texts' labels and other answers."""
    known = defaultdict(list)
    for rounds in own.values():
        for text_id, each in rounds.items():
            known[text_id].append(each.mine)
    sheets = read_sheets(db, known, known)
    records.fill_in(db, [said for sheet in sheets.values() for said in sheet.said])
    return {
        member_id: [Round(sheets[text_id], each.mine) for text_id, each in rounds.items() if text_id in sheets]
        for member_id, rounds in own.items()
    }
