"""Pending points: what a pioneer's answer is owed once others have had their say."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection

from corpus.records import Answer
from server.labelling.dossiers import Heard
from store.database import upsert
from store.tables import payouts


def _pioneers(heard: list[Heard]) -> list[Heard]:
    """The answers that had no partner's to be scored against."""
    live = [move.match_id for move in heard if move.live and move.answer]
    answered: dict[str, int] = Counter(live) if live else {}
    return [move for move in heard if move.answer and not move.recorded and answered.get(move.match_id, 1) == 1]


def payouts_due(heard: list[Heard], earned: Callable[[Answer], int]) -> list[dict[str, Any]]:
    """The changes to what these moves have been paid. One that is no longer a pioneer's gives its points back."""
    points = {move.id: earned(move.answer) for move in _pioneers(heard) if move.answer}
    due = [(move, points.get(move.id, 0)) for move in heard if points.get(move.id, 0) != (move.paid or 0)]
    # Points that come in place of a match with an excluded member belong to the days of play, and not on today's board.
    at = max(move.at for move in heard) if due and any(move.excluded for move in heard) else None
    common = {"at": at or time.time()}
    return [common | {"move_id": move.id, "member_id": move.member_id, "points": owed} for move, owed in due]


def pay(db: Connection, rows: list[dict[str, Any]], revision: int) -> None:
    if rows:
        add = upsert(db, payouts)
        changed = {"points": add.excluded.points, "revision": revision}
        add = add.on_conflict_do_update(index_elements=["move_id"], set_=changed)
        db.execute(add, [row | {"revision": revision} for row in rows])
