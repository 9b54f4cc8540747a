"""Working out ended matches' points again, as though the excluded had passed and left no recordings."""

from collections.abc import Collection, Iterable, Set
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, union, update

from game.match import without
from game.rows import read_match
from store.database import chunks
from store.tables import moves, seats

_SAVE = update(seats).where(seats.c.match_id == bindparam("match"), seats.c.seat == bindparam("place"))


class Score(NamedTuple):
    match: str
    place: int
    member_id: int
    points: int


def matches_with(db: Connection, member_ids: Collection[int]) -> list[str]:
    """Those in which they sat, or in which an answer of theirs was a recorded partner."""
    sat = select(seats.c.match_id).where(seats.c.member_id.in_(member_ids))
    return sorted(db.scalars(union(sat, select(moves.c.match_id).where(moves.c.recording_of.in_(member_ids)))))


def just_ended_with(db: Connection, match_ids: Iterable[str], excluded: Set[int]) -> set[str]:
    """Those of these matches that have been scored, by a server that counts everyone, with an excluded member."""
    found: set[str] = set()
    for ids in chunks(match_ids):
        ended = select(seats.c.match_id).where(seats.c.match_id.in_(ids), seats.c.ended_at.is_not(None))
        people = select(moves.c.match_id, moves.c.member_id, moves.c.recording_of).where(moves.c.match_id.in_(ended))
        found.update(match_id for match_id, *both in db.execute(people) if not excluded.isdisjoint(both))
    return found


def find_scores(db: Connection, match_ids: Iterable[str], excluded: Set[int]) -> list[Score]:
    """Only those that differ from the stored ones."""
    scores = []
    for match_id in match_ids:
        ended = db.execute(select(seats).where(seats.c.match_id == match_id, seats.c.ended_at.is_not(None))).all()
        # A match that quoted a deleted text has lost its deal, and keeps its points.
        if ended and (match := read_match(db, match_id)).deal.rounds:
            match = without(match, excluded)
            scores += [
                Score(match_id, seat.seat, seat.member_id, points)
                for seat in ended
                if (points := match.points(seat.seat)) != seat.points
            ]
    return scores


def rescore(db: Connection, match_ids: Iterable[str], excluded: Set[int]) -> None:
    if scores := find_scores(db, match_ids, excluded):
        db.execute(_SAVE, [{"match": each.match, "place": each.place, "points": each.points} for each in scores])
