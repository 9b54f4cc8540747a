"""One-time links that sign a player in, or make the first admin. Only hashes of their tokens are stored."""

import secrets
import time

from msgspec import Struct
from sqlalchemy import Connection, delete, insert, select

from store.accounts import Player, has_admin, hash_token, player_by_id
from store.tables import invitations

INVITATION_SECONDS = 7 * 86400


class Invitation(Struct):
    # None for the link that makes the first admin.
    player: Player | None


def invite(db: Connection, player: Player | None) -> str:
    """A one-time link's token. It replaces any earlier link for the same purpose."""
    token, player_id = secrets.token_urlsafe(24), player.id if player else None
    db.execute(delete(invitations).where(invitations.c.player_id == player_id))
    row = {"token_hash": hash_token(token), "player_id": player_id, "expires_at": time.time() + INVITATION_SECONDS}
    db.execute(insert(invitations), row)
    return token


def find_invitation(db: Connection, token: str) -> Invitation | None:
    current = (invitations.c.token_hash == hash_token(token), invitations.c.expires_at > time.time())
    row = db.execute(select(invitations.c.player_id).where(*current)).first()
    if row is None or (row.player_id is None and has_admin(db)):
        return None
    return Invitation(None if row.player_id is None else player_by_id(db, row.player_id))


def spend_invitation(db: Connection, token: str) -> bool:
    return db.execute(delete(invitations).where(invitations.c.token_hash == hash_token(token))).rowcount == 1
