"""Filing a player's report against its suspect, and taking a reported post out of play."""

import time

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from corpus.errors import Refusal
from game.masking import Reported
from game.messages import Report
from game.reports import Subject
from game.rows import ANSWER
from matchmaking.holding import set_held
from store.cases import Suspect, file_report
from store.members import with_twin
from store.revisions import next_revision
from store.tables import cases, evidence, members, moves, reports, rulings, texts

REPORTS_AN_HOUR = 20
# Posts out of play at one time. Guests cost nothing to make, so an address has a limit too, with room for a class.
HOLDS_A_PLAYER, HOLDS_AN_ADDRESS = 5, 50
# In a small project, a player holds one post in so many.
_TEXTS_A_HOLD = 10
REPORTS_TO_HOLD_AGAIN = 3
_TEXTS_SEARCHED = 200
_REPORTED = select(cases.c.member_id, cases.c.entity_id, reports.c.about, reports.c.quote).join_from(reports, cases)
_REPORTED = _REPORTED.where(reports.c.member_id == bindparam("member"))


def file(db: Connection, project_id: int, by: int, report: Report, subject: Subject) -> Reported:
    """Returns all that the player has now reported."""
    # First, so that reports take turns and the limits hold.
    next_revision(db)
    mine = reports.c.member_id.in_(me := with_twin(db, by))
    if _count_reports(db, mine, reports.c.at > time.time() - 3600) >= REPORTS_AN_HOUR:
        raise Refusal("You have sent many reports this hour. Pass, and report again later.")
    kind, suspect = _suspect(db, project_id, report, subject)
    if kind == "member_id" and suspect in me:
        raise Refusal("That is your own.")
    is_new = file_report(db, project_id, kind, suspect, by, report.about, report.reason, subject.quote)
    if is_new and kind == "text_id" and _is_due(db, int(suspect)) and _may_hold(db, project_id, by, mine):
        set_held(db, project_id, int(suspect), True)
    return read_reported(db, by)


def read_reported(db: Connection, member_id: int) -> Reported:
    rows = db.execute(_REPORTED, {"member": member_id}).all()
    return Reported(
        members={row.member_id for row in rows if row.member_id},
        entities={row.entity_id for row in rows if row.entity_id and row.about == "entity"},
        words={row.quote for row in rows if row.quote},
    )


def _suspect(db: Connection, project_id: int, report: Report, subject: Subject) -> tuple[Suspect, int | str]:
    if report.about == "post" and (passage := subject.passage):
        # The entry test and the daily set know their texts only by the ids in the researcher's file.
        same = (texts.c.project_id == project_id, texts.c.source_id == passage.source_id, texts.c.body == passage.body)
        if text_id := db.scalar(select(texts.c.id).where(*same)):
            return "text_id", text_id
        raise Refusal("That post is not one of this project’s, so its moderators cannot act on it.")
    member_id = subject.member_id or _author(db, project_id, report, subject)
    if member_id and db.scalar(select(members.c.id).where(members.c.id == member_id)):
        return "member_id", member_id
    if subject.entity_id:
        return "entity_id", subject.entity_id
    if subject.passage and subject.passage.id:
        raise Refusal("No player wrote that. Tell the researchers in a comment.")
    raise Refusal("No player in this project wrote that.")


def _author(db: Connection, project_id: int, report: Report, subject: Subject) -> int | None:
    """Who first typed it: on this post or, for a hint's note, on one behind the same entity."""
    if subject.passage is None:
        return None
    behind = select(evidence.c.text_id).where(
        evidence.c.project_id == project_id, evidence.c.entity_id == (subject.entity_id or "")
    )
    text_ids = [subject.passage.id, *db.scalars(behind.order_by(evidence.c.text_id).limit(_TEXTS_SEARCHED))]
    query = select(moves.c.member_id, moves.c.answer).where(moves.c.text_id.in_(text_ids), moves.c.kind == "answer")
    for row in db.execute(query.order_by(moves.c.id)).all():
        for mention in ANSWER.decode(row.answer).mentions:
            if subject.quote == (mention.note if report.about == "note" else mention.entity):
                return int(row.member_id)
    return None


def _is_due(db: Connection, text_id: int) -> bool:
    """Once a moderator has ruled on a post, it takes several new reports to pull it again."""
    ruled = select(func.max(rulings.c.at)).join_from(rulings, cases)
    ruled_at = db.scalar(ruled.where(cases.c.text_id == text_id, rulings.c.undone_at.is_(None)))
    return not ruled_at or (
        _count_reports(db, cases.c.text_id == text_id, reports.c.at > ruled_at) >= REPORTS_TO_HOLD_AGAIN
    )


def _may_hold(db: Connection, project_id: int, by: int, mine: ColumnElement[bool]) -> bool:
    member = db.execute(select(members.c.address, members.c.excluded).where(members.c.id == by)).one()
    some = select(texts.c.id).where(texts.c.project_id == project_id).limit(HOLDS_AN_ADDRESS * _TEXTS_A_HOLD)
    share = max(db.execute(select(func.count()).select_from(some.subquery())).scalar_one() // _TEXTS_A_HOLD, 1)
    holds = select(func.count(cases.c.id.distinct())).select_from(
        cases.join(reports)
        .join(texts, texts.c.id == cases.c.text_id)
        .join(members, members.c.id == reports.c.member_id)
    )
    holds = holds.where(cases.c.project_id == project_id, cases.c.open, texts.c.held)
    return (
        not member.excluded
        and db.execute(holds.where(mine)).scalar_one() < min(HOLDS_A_PLAYER, share)
        and db.execute(holds.where(members.c.address == member.address)).scalar_one() < max(HOLDS_A_PLAYER, share)
    )


def _count_reports(db: Connection, *where: ColumnElement[bool]) -> int:
    return db.execute(select(func.count()).join_from(reports, cases).where(*where)).scalar_one()
