"""Making a ruling, taking it back, and the log of both."""

import time

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, exists, func, insert, select, update

from corpus.errors import Refusal
from server.moderation.actions import AGAINST_PLAYER, Undo, apply, on_offer, revert
from server.moderation.queue import PAGE, SUSPECTS, TITLE, Case, Viewer, read_case, shorten
from store.revisions import next_revision
from store.tables import appeals, cases, players, rulings

STANDING = rulings.c.undone_at.is_(None)
_by, _undoer = players.alias("by"), players.alias("undoer")


class Outdated(Refusal):
    """The form was drawn before the case last changed, as the second of a double click is."""


class Ruling(Struct):
    id: int
    case_id: int
    suspect: str
    action: str
    reason: str
    at: float
    by: str | None
    seen_at: float | None
    undone_at: float | None
    undone_by: str | None
    undone_reason: str | None


def rule(db: Connection, viewer: Viewer, case_id: int, version: int, action: str, reason: str) -> None:
    """Every ruling closes its case. More can be made on a closed one."""
    case = _take(db, viewer, case_id, version, reason)
    if action not in on_offer(db, case):
        raise Refusal("That action does not apply to this case as it now stands.")
    reviewed = db.execute(select(cases.c.reviewed).where(cases.c.id == case.id)).scalar_one()
    before = {"open": case.open, "closed_at": case.closed_at, "reviewed": reviewed.decode()}
    undo = msgspec.json.encode(before | apply(db, case, action, viewer.id))
    row = {"case_id": case.id, "player_id": viewer.id, "action": action, "reason": reason.strip(), "undo": undo}
    db.execute(insert(rulings), row | {"at": time.time()})
    _close(db, case.id)


def take_back(db: Connection, viewer: Viewer, case_id: int, version: int, ruling_id: int, reason: str) -> None:
    case = _take(db, viewer, case_id, version, reason)
    standing = db.execute(select(rulings).where(rulings.c.case_id == case.id, STANDING).order_by(rulings.c.id)).all()
    if (ruling := next((each for each in standing if each.id == ruling_id), None)) is None:
        raise Refusal("That ruling does not stand in this case.")
    if ruling.id not in reversible(case, [(each.id, each.action) for each in standing]):
        raise Refusal("A later ruling has replaced that one. Take the later one back first.")
    undo: Undo = msgspec.json.decode(ruling.undo)
    revert(db, case, ruling.action, undo, viewer.id)
    undone = {"undone_by": viewer.id, "undone_reason": reason.strip(), "undone_at": time.time()}
    db.execute(update(rulings).where(rulings.c.id == ruling.id).values(undone))
    against = exists().where(rulings.c.case_id == case.id, STANDING, rulings.c.action.in_(AGAINST_PLAYER))
    if ruling.action not in AGAINST_PLAYER:
        if undo.get("open"):
            _reopen(db, case, undo)
        if ruling.action == "uphold":
            db.execute(update(appeals).where(appeals.c.case_id == case.id).values(answered_at=None))
    elif case.appealed and not db.scalar(select(against)):
        _close(db, case.id)


def reversible(case: Case, standing: list[tuple[int, str]]) -> set[int]:
    """Of the ids and actions of the rulings that stand. One that a later one has overwritten must wait its turn."""
    latest = {action if case.member_id else "": ruling_id for ruling_id, action in sorted(standing)}
    return {*latest.values(), *(ruling_id for ruling_id, action in standing if action == "warn")}


def _take(db: Connection, viewer: Viewer, case_id: int, version: int, reason: str) -> Case:
    # The revision first, as every other writer takes it, so that moderators and jobs take turns.
    next_revision(db)
    if (case := read_case(db, viewer, case_id)) is None:
        raise Refusal("There is no such case.")
    if case.version != version:
        raise Outdated("The case changed after you opened it, so nothing more was done. This is how it stands.")
    if case.open and case.claimed_by not in (None, viewer.id):
        raise Refusal(f"{case.claimer} is working on this case. Take it over first.")
    if not reason.strip():
        raise Refusal("Give a reason.")
    db.execute(update(cases).where(cases.c.id == case_id).values(version=version + 1))
    return case


def _close(db: Connection, case_id: int) -> None:
    now = time.time()
    closed = {"open": False, "closed_at": now, "claimed_by": None, "reviewed": cases.c.signs}
    db.execute(update(cases).where(cases.c.id == case_id).values(closed))
    waiting = (appeals.c.case_id == case_id, appeals.c.answered_at.is_(None))
    db.execute(update(appeals).where(*waiting).values(answered_at=now))


def _reopen(db: Connection, case: Case, undo: Undo) -> None:
    """Its reports and signs are unheard again."""
    before = {"open": True, "closed_at": undo["closed_at"], "reviewed": undo["reviewed"].encode()}
    db.execute(update(cases).where(cases.c.id == case.id).values(before))


def read_outcomes(db: Connection, case_ids: list[int]) -> dict[int, str]:
    """The action of each case's latest ruling that stands."""
    query = select(rulings.c.case_id, rulings.c.action).where(rulings.c.case_id.in_(case_ids), STANDING)
    return dict(db.execute(query.order_by(rulings.c.id)).all())


def read_rulings(db: Connection, *which: ColumnElement[bool], page: int | None = None) -> list[Ruling]:
    """The latest change first. With a page, one more than a page if there is another."""
    r = rulings.c
    source = SUSPECTS.join(rulings, r.case_id == cases.c.id).outerjoin(_by, _by.c.id == r.player_id)
    query = select(r.id, r.case_id, TITLE, r.action, r.reason, r.at, _by.c.name, r.seen_at)
    query = query.add_columns(r.undone_at, _undoer.c.name, r.undone_reason)
    query = query.select_from(source.outerjoin(_undoer, _undoer.c.id == r.undone_by)).where(*which)
    query = query.order_by(func.coalesce(r.undone_at, r.at).desc(), r.id.desc())
    if page:
        query = query.offset((page - 1) * PAGE).limit(PAGE + 1)
    return [Ruling(ruling, case, shorten(title), *rest) for ruling, case, title, *rest in db.execute(query)]
