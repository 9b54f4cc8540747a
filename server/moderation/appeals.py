"""The player's side: the rulings against them, and their one appeal."""

import time
from typing import Annotated, Any

from msgspec import Meta, Struct
from quart import Blueprint, abort, redirect, render_template
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection, Row, insert, select, update

from server.desk import wording
from server.moderation.access import Id
from server.moderation.actions import ACTIONS, AGAINST_PLAYER
from server.moderation.rulings import Ruling, read_rulings
from server.web.context import services
from server.web.guard import READS, WRITES, guarded
from store import accounts
from store.accounts import Player
from store.cases import case_of
from store.members import change_member, with_twin
from store.projects import Project, project_by_key
from store.revisions import next_revision
from store.tables import appeals, cases, rulings

blueprint = Blueprint("appeals", __name__, url_prefix="/p/<key>/rulings")

LONGEST_APPEAL = 2000


class Seen(Struct):
    # The latest ruling on the page, so that one made since is not taken as read.
    through: Id


class Appeal(Struct):
    # A browser counts a line break as one character, and sends two.
    words: Annotated[str, Meta(max_length=2 * LONGEST_APPEAL)]


class Record(Struct):
    project: Project
    member_id: int
    rulings: list[Ruling]
    appeal: Row[Any] | None

    @property
    def standing(self) -> list[Ruling]:
        return [each for each in self.rulings if each.action in AGAINST_PLAYER and not each.undone_at]


def _read(db: Connection, key: str, player: Player) -> Record:
    project = project_by_key(db, key)
    if project is None or project.id not in (memberships := accounts.memberships(db, player)):
        abort(404, "You have not played a game at this link.")
    member_id = memberships[project.id][0]
    theirs = cases.c.member_id.in_(with_twin(db, member_id))
    told = read_rulings(db, theirs, rulings.c.action.in_([*AGAINST_PLAYER, "uphold"]))
    return Record(project, member_id, told, db.execute(select(appeals).join(cases).where(theirs)).first())


@blueprint.get("")
@guarded("player", READS)
async def show(key: str, player: Player) -> ResponseReturnValue:
    record = await services().database.run(_read, key, player)
    words = {"say": wording, "actions": ACTIONS, "longest": LONGEST_APPEAL}
    return await render_template("moderation/rulings.html", record=record, project=record.project, **words)


@blueprint.post("/seen")
@guarded("player", WRITES)
async def acknowledge(key: str, player: Player, given: Seen) -> ResponseReturnValue:
    project = await services().database.run(_acknowledge, key, player, given.through)
    await services().sockets.library(project.id)
    return redirect(f"/p/{project.key}/rulings", 303)


def _acknowledge(db: Connection, key: str, player: Player, through: int) -> Project:
    record = _read(db, key, player)
    if unseen := [each.id for each in record.rulings if each.id <= through and not each.seen_at]:
        change_member(db, record.member_id)
        db.execute(update(rulings).where(rulings.c.id.in_(unseen)).values(seen_at=time.time()))
    return record.project


@blueprint.post("/appeal")
@guarded("player", WRITES)
async def appeal(key: str, player: Player, given: Appeal) -> ResponseReturnValue:
    words = given.words.replace("\r\n", "\n").strip()
    if not 0 < len(words) <= LONGEST_APPEAL:
        abort(400, f"Say why the ruling is wrong, in at most {LONGEST_APPEAL:,} characters.")
    project = await services().database.run(_appeal, key, player, words)
    return redirect(f"/p/{project.key}/rulings", 303)


def _appeal(db: Connection, key: str, player: Player, words: str) -> Project:
    if _read(db, key, player).appeal is None:
        # Read again in turn, so that the second of a double click finds the first.
        next_revision(db)
    record = _read(db, key, player)
    if record.appeal:
        return record.project if record.appeal.words == words else abort(409, "You have already appealed once.")
    if not record.standing:
        abort(409, "No ruling stands against you, so there is nothing to appeal.")
    this = cases.c.id == record.standing[0].case_id
    member_id = db.execute(update(cases).where(this).values(version=cases.c.version + 1).returning(cases.c.member_id))
    case_id = case_of(db, record.project.id, "member_id", member_id.scalar_one(), reopen=True)
    db.execute(insert(appeals), {"case_id": case_id, "words": words, "at": time.time()})
    return record.project
