"""One-use links, each of which makes one player."""

import secrets
import time

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from corpus.errors import Refusal
from server.participants.admission import enter, new_player
from store import accounts
from store.projects import Project, project_by_id
from store.tables import participants

MOST_LINKS = 1000


def make_links(db: Connection, project: Project, count: int) -> list[str]:
    """Their tokens, which are not kept whole."""
    if not 1 <= count <= MOST_LINKS:
        raise Refusal(f"Ask for 1 to {MOST_LINKS:,} links at a time.")
    tokens = [secrets.token_hex(16) for _ in range(count)]
    rows = [
        {"project_id": project.id, "token_hash": accounts.hash_token(token), "token_start": token[:6]}
        for token in tokens
    ]
    db.execute(insert(participants), rows)
    return tokens


def count_unused_links(db: Connection, project: Project) -> int:
    return db.scalar(select(func.count()).where(*_unused(project))) or 0


def withdraw_unused_links(db: Connection, project: Project) -> None:
    db.execute(delete(participants).where(*_unused(project)))


def find_link(db: Connection, token: str) -> tuple[Project, int | None] | None:
    """The link's project, and the id of the player that it has made."""
    row = db.execute(select(participants).where(participants.c.token_hash == accounts.hash_token(token))).first()
    return (project_by_id(db, row.project_id), row.player_id) if row else None


def spend_link(db: Connection, project: Project, token: str) -> str | None:
    """The new player's sign-in token, or None if someone else came first."""
    claim = update(participants).where(participants.c.token_hash == accounts.hash_token(token), *_unused(project))
    number = db.scalar(claim.values(arrived_at=time.time()).returning(participants.c.id))
    return None if number is None else enter(db, project, new_player(db, number))


def _unused(project: Project) -> tuple[ColumnElement[bool], ...]:
    return participants.c.project_id == project.id, participants.c.arrived_at.is_(None)
