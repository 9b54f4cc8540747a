"""Pending points: what a pioneer's answer is owed once others have had their say."""

import time
from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection

from corpus.records import Answer
from server.labelling.dossiers import Heard
from store.bulk import execute_many
from store.database import overwrite
from store.tables import payouts


def _pioneers(heard: list[Heard]) -> list[Heard]:
    """The answers that had no partner's to be scored against."""
    alone: dict[str, Heard] = {}
    for move in heard:
        if move.answer and not move.recorded and not alone.pop(move.match_id, None):
            alone[move.match_id] = move
    return list(alone.values())


def payouts_due(heard: list[Heard], earned: Callable[[Answer], int]) -> list[dict[str, Any]]:
    """The changes to what these moves have been paid. One that is no longer a pioneer's gives its points back."""
    points = {move.id: earned(move.answer) for move in _pioneers(heard) if move.answer}
    due = [(move, owed) for move in heard if (owed := points.get(move.id, 0)) != (move.paid or 0)]
    if not due:
        return []
    # Points that come in place of a match with an excluded member belong to the days of play, and not on today's board.
    at = max(move.at for move in heard) if any(move.excluded for move in heard) else None
    common = {"at": at or time.time()}
    return [common | {"move_id": move.id, "member_id": move.member_id, "points": owed} for move, owed in due]


def pay(db: Connection, rows: list[dict[str, Any]], revision: int) -> None:
    execute_many(db, overwrite(db, payouts, "points", "revision"), [row | {"revision": revision} for row in rows])
