"""Changes to a member that running servers must hear of."""

from sqlalchemy import Connection, or_, select, update

from store.revisions import next_revision
from store.tables import members, players


def with_twin(db: Connection, member_id: int) -> list[int]:
    """The member and their other tab, which is the same person."""
    mine = select(members.c.project_id, players.c.id, players.c.twin_of).join_from(members, players)
    project_id, player_id, twin_of = db.execute(mine.where(members.c.id == member_id)).one()
    person = or_(players.c.id == (twin_of or player_id), players.c.twin_of == (twin_of or player_id))
    return list(db.scalars(select(members.c.id).join(players).where(members.c.project_id == project_id, person)))


def change_member(db: Connection, member_id: int, **columns: object) -> list[int]:
    """Changes their other tab too, and returns both ids. With no columns, it only has servers read them again."""
    revision, member_ids = next_revision(db), with_twin(db, member_id)
    db.execute(update(members).where(members.c.id.in_(member_ids)).values(revision=revision, **columns))
    return member_ids
