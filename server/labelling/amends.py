"""The queue of members whose answers or words have begun or ceased to count. It is stored, so it outlasts a crash."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select, update

from game.rows import COUNTED
from store.database import upsert
from store.revisions import mark_selected_stale, next_revision
from store.tables import amends, members, moves

# About as long as a live round lasts.
_POSTPONED_SECONDS = 30


class Amend(NamedTuple):
    member_id: int
    revision: int
    recount: bool


def queue_amends(db: Connection, member_ids: Collection[int], *, recount: bool) -> None:
    """Their own texts are labelled again at once. The rest waits for `refit`."""
    revision = next_revision(db)
    # Anyone may delete a guest account, and that must not cost a fit when nothing rests on it.
    if db.scalar(select(moves.c.id).where(moves.c.member_id.in_(member_ids), COUNTED).limit(1)) is None:
        return
    theirs = select(moves.c.text_id).where(moves.c.member_id.in_(member_ids), moves.c.text_id.is_not(None))
    mark_selected_stale(db, theirs.distinct())
    row = {"revision": revision, "due_at": 0}
    add = upsert(db, amends).on_conflict_do_update(
        index_elements=["member_id"], set_=row | ({"recount": True} if recount else {})
    )
    db.execute(add, [row | {"member_id": member_id, "recount": recount} for member_id in member_ids])


def projects_to_amend(db: Connection, now: float) -> set[int]:
    return set(db.scalars(select(members.c.project_id).join_from(amends, members).where(amends.c.due_at <= now)))


def read_amends(db: Connection, project_id: int) -> list[Amend]:
    query = select(*amends.c[Amend._fields]).join(members).where(members.c.project_id == project_id)
    return [Amend(*row) for row in db.execute(query)]


def in_open_rounds(db: Connection, member_id: int) -> bool:
    """Whether a text of theirs is in a half-answered live round, so that the KB may not hear of it yet."""
    theirs = select(moves.c.text_id).where(moves.c.member_id == member_id).correlate(None)
    halves = select(moves.c.text_id).where(moves.c.text_id.in_(theirs), moves.c.live)
    return db.scalar(halves.group_by(moves.c.text_id, moves.c.match_id).having(func.count() == 1).limit(1)) is not None


def close_amends(db: Connection, done: Sequence[Amend], unfinished: Collection[int]) -> None:
    """A member who has been ruled on again since stays in the queue."""
    for each in done:
        same = (amends.c.member_id == each.member_id, amends.c.revision == each.revision)
        if each.member_id in unfinished:
            db.execute(update(amends).where(*same).values(recount=False, due_at=time.time() + _POSTPONED_SECONDS))
        else:
            db.execute(delete(amends).where(*same))
