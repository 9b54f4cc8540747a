"""What moderators have decided about a project's members, as a worker holds it."""

from collections.abc import Iterable

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from game.masking import Mask, Reported
from store.members import with_twin
from store.tables import cases, members, players, rulings

_CHANGED = (
    select(members.c.id, players.c.name, *members.c["muted", "banned", "revision"])
    .join_from(members, players)
    .where(members.c.project_id == bindparam("project"), members.c.revision > bindparam("after"))
)


class Entry(Struct):
    member_id: int
    name: str
    muted: bool
    banned: bool
    revision: int


class Roll:
    """Only members who have ever been changed are on it."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.names: dict[int, str] = {}
        self.muted: set[int] = set()

    def apply(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.entries[entry.member_id], self.names[entry.member_id] = entry, entry.name
            (self.muted.add if entry.muted else self.muted.discard)(entry.member_id)

    def mask(self, reported: Reported) -> Mask:
        return Mask(self.muted, self.names, reported)


def read_roll(db: Connection, project_id: int, after: int) -> list[Entry]:
    return [Entry(*row) for row in db.execute(_CHANGED, {"project": project_id, "after": after})]


def has_unseen_rulings(db: Connection, member_id: int) -> bool:
    r = rulings.c
    unseen = select(r.id).join_from(rulings, cases).where(r.seen_at.is_(None), r.undone_at.is_(None))
    query = unseen.where(r.action != "dismiss", cases.c.member_id.in_(with_twin(db, member_id)))
    return db.scalar(query.limit(1)) is not None
