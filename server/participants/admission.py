"""Who may play a project that is only for participants, and letting a participant in."""

from random import Random

from sqlalchemy import ColumnElement, Connection, select, update

from game.guests import guest_name
from store import accounts
from store.accounts import Player
from store.projects import Project
from store.tables import participants


def may_play(db: Connection, project: Project, player: Player | None) -> bool:
    if not project.settings.participants_only:
        return True
    if player is None:
        return False
    if any(role == "admin" or project_id == project.id for role, project_id in accounts.roles_of(db, player)):
        return True
    return db.scalar(select(participants.c.id).where(*is_participant(project, player))) is not None


def is_participant(project: Project, player: Player) -> tuple[ColumnElement[bool], ...]:
    return participants.c.project_id == project.id, participants.c.player_id == player.id


def new_player(db: Connection, number: int) -> Player:
    player = accounts.create_guest(db, guest_name(Random()))
    db.execute(update(participants).where(participants.c.id == number).values(player_id=player.id))
    return player


def enter(db: Connection, project: Project, player: Player) -> str:
    accounts.join(db, player, project.id, project.settings.notice_version)
    return accounts.sign_in(db, player)
