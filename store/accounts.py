"""Players, their sign-ins, staff roles and memberships. Only hashes of tokens are stored."""

import secrets
import time
from collections.abc import Iterable
from hashlib import sha256
from typing import Any, Literal

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from corpus.errors import Refusal
from corpus.names import key
from corpus.screening import is_offensive
from store.database import chunks, upsert
from store.tables import api_tokens, barred_names, invitations, members, players, roles, signins

Role = Literal["researcher", "moderator", "admin"]

SIGNIN_SECONDS = 180 * 86400
SIGNIN_COOKIE = "byname"
LONGEST_NAME = 40
DELETED_NAME = "Former player"
_HOLDER = select(players).join(signins)
_HOLDER = _HOLDER.where(signins.c.token_hash == bindparam("token_hash"), signins.c.expires_at > bindparam("now"))


class Player(Struct, frozen=True):
    id: int
    name: str
    guest: bool
    password: str | None = None
    # Folded. A moderator has taken it from view, but they still sign in with it, which keeps it taken.
    former_name: str | None = None


def hash_token(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def _player(row: Row[Any]) -> Player:
    renamed = row.login is not None and row.login != key(row.name)
    return Player(row.id, row.name, row.login is None, row.password, row.login if renamed else None)


def _find(db: Connection, condition: ColumnElement[bool]) -> Player | None:
    row = db.execute(select(players).where(condition)).first()
    return _player(row) if row else None


def create_guest(db: Connection, name: str, *, simulated: bool = False, twin_of: int | None = None) -> Player:
    row = {"name": name, "simulated": simulated, "twin_of": twin_of, "created_at": time.time()}
    return _player(db.execute(insert(players).returning(players), row).one())


def twin_of(db: Connection, player: Player) -> Player | None:
    return _find(db, players.c.twin_of == player.id)


def person(player_id: int) -> Select[int]:
    """The ids of a player and of their second tab."""
    both = players.alias()
    return select(both.c.id).where((both.c.id == player_id) | (both.c.twin_of == player_id))


def player_by_id(db: Connection, player_id: int) -> Player | None:
    return _find(db, players.c.id == player_id)


def player_by_name(db: Connection, name: str) -> Player | None:
    return _find(db, players.c.login == key(name))


def register(db: Connection, player: Player, name: str, password_hash: str | None) -> Player:
    """Gives a player a name to sign in with. Names that differ only in case, accents or spacing are one name."""
    name = " ".join(name.split())
    if not key(name) or len(name) > LONGEST_NAME or not name.isprintable():
        raise Refusal(f"A name needs 1 to {LONGEST_NAME} characters, with a letter or digit among them.")
    barred = db.scalar(select(barred_names).where(barred_names.c.name_hash == hash_token(key(name))))
    if barred or is_offensive(name) or key(name) == key(DELETED_NAME):
        raise Refusal("That name is not allowed here: choose another.")
    guest = update(players).where(players.c.id == player.id, players.c.login.is_(None), players.c.deleted_at.is_(None))
    try:
        if not db.execute(guest.values(name=name, login=key(name), password=password_hash)).rowcount:
            raise Refusal("Only a guest can choose a name.")
    except IntegrityError:
        raise Refusal("That name is taken: choose another.") from None
    return Player(player.id, name, False, password_hash)


def bar_name(db: Connection, name: str) -> None:
    db.execute(upsert(db, barred_names).on_conflict_do_nothing(), {"name_hash": hash_token(key(name))})


def change_password(db: Connection, player: Player, password_hash: str) -> str:
    """Ends every sign-in, API token and link, since any may be a thief's. Returns the token of a new sign-in."""
    if not _replace_password(db, player, password_hash):
        raise Refusal("This account has just been changed elsewhere. Sign in again.")
    sign_out_everywhere(db, player)
    db.execute(delete(invitations).where(invitations.c.player_id == player.id))
    return sign_in(db, player)


def sign_in_by_password(db: Connection, player: Player) -> str | None:
    """None if the password was changed, or the account deleted, while it was being checked."""
    return sign_in(db, player) if _replace_password(db, player, player.password) else None


def _replace_password(db: Connection, player: Player, password_hash: str | None) -> bool:
    unchanged = (players.c.id == player.id, players.c.password == player.password, players.c.deleted_at.is_(None))
    return db.execute(update(players).where(*unchanged).values(password=password_hash)).rowcount == 1


def sign_in(db: Connection, player: Player) -> str:
    token = secrets.token_urlsafe(32)
    row = {"token_hash": hash_token(token), "player_id": player.id, "expires_at": time.time() + SIGNIN_SECONDS}
    db.execute(insert(signins), row)
    return token


def signed_in(db: Connection, token: str) -> Player | None:
    return holder_of(db, hash_token(token))


def holder_of(db: Connection, token_hash: str) -> Player | None:
    row = db.execute(_HOLDER, {"token_hash": token_hash, "now": time.time()}).first()
    return _player(row) if row else None


def current_signins(db: Connection, token_hashes: Iterable[str]) -> set[str]:
    query = select(signins.c.token_hash).where(signins.c.expires_at > time.time())
    return {each for some in chunks(token_hashes) for each in db.scalars(query.where(signins.c.token_hash.in_(some)))}


def sign_out(db: Connection, token: str) -> None:
    db.execute(delete(signins).where(signins.c.token_hash == hash_token(token)))


def sign_out_everywhere(db: Connection, player: Player) -> None:
    """API tokens end too, since whoever stole a sign-in could have made one."""
    for table in (signins, api_tokens):
        db.execute(delete(table).where(table.c.player_id == player.id))


def drop_expired(db: Connection, now: float) -> None:
    for table in (signins, invitations):
        db.execute(delete(table).where(table.c.expires_at <= now))


def has_admin(db: Connection) -> bool:
    return db.scalar(select(roles.c.id).where(roles.c.role == "admin").limit(1)) is not None


def roles_of(db: Connection, player: Player) -> set[tuple[Role, int | None]]:
    """Each role with its project, which is None for an admin, or a researcher who has none."""
    return {(row.role, row.project_id) for row in db.execute(select(roles).where(roles.c.player_id == player.id))}


def appoint(db: Connection, player: Player, role: Role, project_id: int | None) -> None:
    if (role, project_id) not in roles_of(db, player):
        db.execute(insert(roles), {"player_id": player.id, "role": role, "project_id": project_id})


def join(db: Connection, player: Player, project_id: int, notice_version: str) -> int:
    """Records that the player accepted this version of the research notice. Returns the member's id."""
    row = {"project_id": project_id, "player_id": player.id, "notice_version": notice_version, "joined_at": time.time()}
    statement = upsert(db, members).on_conflict_do_update(
        index_elements=["player_id", "project_id"], set_={"notice_version": notice_version}
    )
    member_id: int = db.execute(statement.returning(members.c.id), row).scalar_one()
    return member_id


def memberships(db: Connection, player: Player) -> dict[int, tuple[int, str]]:
    """For each project's id, the member's id and the version of the notice accepted."""
    rows = db.execute(select(members).where(members.c.player_id == player.id))
    return {row.project_id: (row.id, row.notice_version) for row in rows}
