"""What a moderator can do about a suspect, and how each is taken back."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select, update

from corpus.errors import Refusal
from game.guests import guest_name
from kb import curation
from matchmaking.holding import set_held, set_screened
from server.exclusion import rebrief, set_excluded, set_muted
from server.moderation.queue import Case
from store.members import change_member
from store.tables import entities, members, players, texts

# What taking a ruling back needs to know. It is stored as JSON.
Undo = dict[str, Any]


class Action(NamedTuple):
    title: str
    about: str
    done: str
    # What the player reads. Empty unless it is a ruling against them.
    told: str = ""


ACTIONS = {
    "dismiss": Action("Dismiss", "Nothing more needs doing.", "Dismissed"),
    "uphold": Action("Turn down the appeal", "The rulings that stand are kept.", "Appeal turned down"),
    "warn": Action("Warn", "They are shown your reason.", "Warned", "You have been warned"),
    "rename": Action("Rename", "They get a guest’s name.", "Renamed", "Your name has been changed"),
    "mute": Action(
        "Hide their words",
        "Their notes and descriptions.",
        "Words hidden",
        "Your notes and descriptions are hidden from other players",
    ),
    "unrank": Action(
        "Remove from the boards", "They can still play.", "Off the boards", "You have been taken off the leaderboards"
    ),
    "exclude": Action(
        "Exclude their answers",
        "With a preview, and a ban if you like.",
        "Answers excluded",
        "Your answers no longer count",
    ),
    "ban": Action("Ban", "Their past answers still count.", "Banned", "You are banned from this game"),
    "keep": Action("Keep", "It goes back into play.", "Kept"),
    "screen": Action("Mark as screened", "Only players who opt in get it.", "Screened"),
    "remove": Action("Remove", "It stays out of play.", "Removed"),
    "delete": Action("Delete", "Its labels lose their link.", "Deleted"),
}
AGAINST_PLAYER = [name for name, action in ACTIONS.items() if action.told]
# The member's column that is set while such a ruling stands.
FLAGS = {"mute": "muted", "unrank": "unranked", "exclude": "excluded", "ban": "banned"}
_SETTERS: dict[str, Callable[[Connection, int, int, bool], object]] = {"mute": set_muted, "exclude": set_excluded}


def on_offer(db: Connection, case: Case) -> list[str]:
    """The actions that would change something."""
    closing = ["uphold" if case.appealed else "dismiss"] if case.open else []
    if case.member_id:
        member = db.execute(select(members).where(members.c.id == case.member_id)).one()
        present = [] if _player(db, case.member_id).deleted_at else ["warn", "rename"]
        return [*closing, *present, *(name for name, flag in FLAGS.items() if not getattr(member, flag))]
    if case.text_id:
        held, screened = _state_of_post(db, case.text_id).values()
        useful = {"keep": held, "screen": held or not screened, "remove": not held}
        return [name for name, changes in useful.items() if changes or case.open]
    this = (entities.c.project_id == case.project_id, entities.c.id == case.entity_id)
    return [*closing, "delete"] if db.scalar(select(entities.c.listed).where(*this)) else closing


def apply(db: Connection, case: Case, action: str, by: int) -> Undo:
    if case.member_id:
        undo = _rename(db, case.member_id) if action == "rename" else {}
        _set(db, case.project_id, case.member_id, action, True)
        return undo
    if case.text_id:
        before = _state_of_post(db, case.text_id)
        _set_post(db, case.project_id, case.text_id, action == "remove", before["screened"] or action == "screen")
        return before
    if case.entity_id and action == "delete":
        curation.delete(db, case.project_id, case.entity_id, by)
    return {}


def revert(db: Connection, case: Case, action: str, undo: Undo, by: int) -> None:
    if case.member_id:
        if action == "exclude" and db.scalar(select(members.c.withdrawn).where(members.c.id == case.member_id)):
            raise Refusal("They have since withdrawn their answers, which therefore stay excluded.")
        if action == "rename":
            _restore_name(db, case.member_id, undo)
        _set(db, case.project_id, case.member_id, action, False)
    elif case.text_id:
        _set_post(db, case.project_id, case.text_id, undo["held"], undo["screened"])
    elif case.entity_id and action == "delete":
        curation.restore(db, case.project_id, case.entity_id, by)


def _set(db: Connection, project_id: int, member_id: int, action: str, value: bool) -> None:
    if action in _SETTERS:
        _SETTERS[action](db, project_id, member_id, value)
    else:
        change_member(db, member_id, **({FLAGS[action]: value} if action in FLAGS else {}))


def _rename(db: Connection, member_id: int) -> Undo:
    player, name = _player(db, member_id), guest_name(Random())
    _set_name(db, player.id, name)
    return {"old_name": player.name, "new_name": name}


def _restore_name(db: Connection, member_id: int, undo: Undo) -> None:
    """A name that has changed again since, as a deleted account's has, is left alone."""
    player = _player(db, member_id)
    if player.name == undo.get("new_name"):
        _set_name(db, player.id, undo["old_name"])


def _player(db: Connection, member_id: int) -> Row[Any]:
    return db.execute(select(players).join(members).where(members.c.id == member_id)).one()


def _set_name(db: Connection, player_id: int, name: str) -> None:
    """A player has one name in all their projects."""
    db.execute(update(players).where(players.c.id == player_id).values(name=name))
    for member in db.execute(select(members).where(members.c.player_id == player_id)).all():
        change_member(db, member.id)
        rebrief(db, member.project_id, member.id)


def _state_of_post(db: Connection, text_id: int) -> Undo:
    return db.execute(select(texts.c.held, texts.c.screened).where(texts.c.id == text_id)).one()._asdict()


def _set_post(db: Connection, project_id: int, text_id: int, held: bool, screened: bool) -> None:
    set_screened(db, project_id, text_id, screened)
    set_held(db, project_id, text_id, held)
