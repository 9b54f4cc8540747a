"""The texts that wait for a researcher."""

from collections.abc import Set

from sqlalchemy import ColumnElement, Connection, and_, bindparam, case, false, func, select

from store.tables import members, moves, texts

# Whoever answered this close to the project's last answer is an active player.
ACTIVE_SECONDS = 7 * 86400
_SHOWN = moves.c.kind != "skipped"
# No open text has been shown to so many.
_MOST_ACTIVE = 500


def stalled_texts(db: Connection, project_id: int) -> set[int]:
    """A new player reopens them."""
    return set(db.scalars(select(texts.c.id).where(_all_stalled(_active_members(db, project_id)))))


def shown_status(stalled: Set[int]) -> ColumnElement[str]:
    """A text's status as users are told it."""
    if not stalled:
        return texts.c.status
    among = texts.c.id.in_(bindparam("stalled", list(stalled), literal_execute=True))
    return case((among, "disputed"), else_=texts.c.status)


def is_stalled(db: Connection, project_id: int, text_id: int) -> bool:
    stalled = _stalled(_active_members(db, project_id))
    return db.scalar(select(texts.c.id).where(texts.c.id == text_id, stalled)) is not None


def next_disputed(db: Connection, project_id: int, text_id: int) -> int | None:
    """The next in the order of import, going round at the end."""
    kinds = (
        and_(texts.c.project_id == project_id, texts.c.status == "disputed"),
        _all_stalled(_active_members(db, project_id)),
    )
    for side in (texts.c.id > text_id, texts.c.id < text_id):
        firsts = (db.scalar(select(func.min(texts.c.id)).where(kind, side)) for kind in kinds)
        if found := [int(each) for each in firsts if each]:
            return min(found)
    return None


def _active_members(db: Connection, project_id: int) -> list[int]:
    latest = select(moves.c.at).where(moves.c.member_id == members.c.id, _SHOWN).order_by(moves.c.id.desc()).limit(1)
    counted = (members.c.project_id == project_id, ~members.c.excluded)
    rows = db.execute(select(members.c.id, latest.scalar_subquery()).where(*counted))
    last = {member_id: at for member_id, at in rows if at is not None}
    since = max(last.values(), default=0) - ACTIVE_SECONDS
    return [member_id for member_id, at in last.items() if at >= since]


def _all_stalled(active: list[int]) -> ColumnElement[bool]:
    # The newest player has seen few texts, and only those can be stalled.
    few = select(moves.c.text_id).where(moves.c.member_id == max(active, default=0))
    return and_(texts.c.id.in_(few), _stalled(active))


def _stalled(active: list[int]) -> ColumnElement[bool]:
    """Open texts that two voices have answered and no active player is left for. Exports call them disputed."""
    if not 0 < len(active) <= _MOST_ACTIVE:
        return false()
    viewers = select(func.count(moves.c.member_id.distinct()).filter(moves.c.member_id.in_(active)))
    viewers = viewers.where(moves.c.text_id == texts.c.id, _SHOWN)
    return and_(texts.c.status == "open", texts.c.voices >= 2, viewers.scalar_subquery() == len(active))
