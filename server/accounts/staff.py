"""Appointing and removing staff, for /admin and the command line. These block."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from corpus.errors import Refusal
from store import accounts
from store.accounts import Player, Role
from store.invitations import invite
from store.revisions import next_revision
from store.tables import api_tokens, invitations, players, roles


class Appointment(NamedTuple):
    id: int
    name: str
    role: Role
    project_id: int | None
    has_password: bool


def list_staff(db: Connection) -> list[Appointment]:
    query = select(roles.c.id, players.c.name, roles.c.role, roles.c.project_id, players.c.password.is_not(None))
    return [Appointment(*row) for row in db.execute(query.join_from(roles, players).order_by(players.c.login))]


def appoint_existing(db: Connection, name: str, role: Role, project_id: int | None) -> Player:
    if (player := accounts.player_by_name(db, name)) is None:
        raise Refusal("No account has that name. Check its spelling, or make a new account.")
    accounts.appoint(db, player, role, project_id)
    return player


def invite_staff(db: Connection, name: str, role: Role, project_id: int | None, *, reset: bool) -> tuple[Player, str]:
    """Makes the account if need be, and a link's token. Only with `reset` may that link replace a password."""
    player = accounts.player_by_name(db, name)
    if player and player.password:
        # Anyone can take any free name, so a name alone must not hand over a role.
        if not accounts.roles_of(db, player):
            raise Refusal(f"A player who is not staff has the name {player.name!r}: choose another.")
        if not reset:
            raise Refusal(f"{player.name} has an account already: appoint that, or choose another name.")
    player = player or accounts.register(db, accounts.create_guest(db, name), name, None)
    accounts.appoint(db, player, role, project_id)
    return player, invite(db, player)


def remove_role(db: Connection, role_id: int) -> None:
    """With it go the API tokens and the link that rested on it."""
    held = db.execute(select(roles).where(roles.c.id == role_id)).first()
    if held is None or (player := accounts.player_by_id(db, held.player_id)) is None:
        return
    if held.role == "admin":
        keep_an_admin(db, player)
    db.execute(delete(roles).where(roles.c.id == role_id))
    left = accounts.roles_of(db, player)
    if ("admin", None) not in left:
        theirs = [project_id for role, project_id in left if role == "researcher" and project_id]
        db.execute(delete(api_tokens).where(api_tokens.c.player_id == player.id, ~api_tokens.c.project_id.in_(theirs)))
    if not left:
        db.execute(delete(invitations).where(invitations.c.player_id == player.id))


def keep_an_admin(db: Connection, leaving: Player) -> None:
    """Refuses unless an admin who can sign in would remain."""
    # Taken for its lock, so that two admins cannot each leave it to the other.
    next_revision(db)
    others = select(players.c.id).join(roles).where(roles.c.role == "admin", players.c.id != leaving.id)
    if ("admin", None) in accounts.roles_of(db, leaving) and not db.scalar(others.where(players.c.password != "")):
        raise Refusal("This is the last admin. Appoint another first, and wait until they have set a password.")
