"""The one counter that orders every change to derived rows.

Whoever raises it holds its row until commit, so revisions become visible in order, with no gaps to miss.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Select, bindparam, select, update

from store.database import chunks, upsert
from store.tables import head, stale, texts

_HEAD = select(head.c.revision, head.c.last_move)
_CLAIM = update(head).where(head.c.revision == bindparam("seen"))


def read_head(db: Connection) -> tuple[int, int]:
    """The latest revision, and the last move that labels have taken in."""
    revision, last_move = db.execute(_HEAD).one()
    return revision, last_move


def next_revision(db: Connection) -> int:
    db.execute(update(head).values(revision=head.c.revision + 1))
    return read_head(db)[0]


def claim_revision(db: Connection, seen: int, last_move: int) -> bool:
    """Takes the revision after `seen`, unless someone else has changed what the caller read."""
    return db.execute(_CLAIM, {"seen": seen, "revision": seen + 1, "last_move": last_move}).rowcount == 1


def mark_stale(db: Connection, text_ids: Iterable[int]) -> None:
    """Queues texts to be labelled again, unless they are deleted. The transaction must have taken a revision."""
    for ids in chunks(text_ids):
        mark_selected_stale(db, select(texts.c.id).where(texts.c.id.in_(ids)))


def mark_selected_stale(db: Connection, text_ids: Select[Any]) -> None:
    db.execute(upsert(db, stale).from_select(["text_id"], text_ids).on_conflict_do_nothing())
