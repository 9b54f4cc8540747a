"""Matches as rows: the writes that store a step, and reading a match back."""

import secrets

import msgspec
from sqlalchemy import Connection, bindparam, func, insert, select, update

from corpus.records import Answer
from game.deal import Deal, Move
from game.entry import result
from game.match import Match, fold, recorded_member
from store.database import chunks
from store.tables import matches, members, moves, seats
from store.writer import Write

_ADD_MATCH, _ADD_SEAT, _ADD_MOVE = insert(matches), insert(seats), insert(moves)
_END_SEAT = update(seats).where(
    seats.c.match_id == bindparam("match"), seats.c.seat == bindparam("place"), seats.c.ended_at.is_(None)
)
_ADMIT = update(members).where(members.c.id == bindparam("member")).values(admitted=True)
_LATEST = select(seats.c.match_id).where(seats.c.member_id == bindparam("member"))
_LATEST = _LATEST.order_by(seats.c.ended_at.is_not(None), seats.c.match_id.desc()).limit(1)
_SUBJECT = func.coalesce(moves.c.text_id, -moves.c.duplicate_id)
_SEEN = select(_SUBJECT).where(
    moves.c.member_id == bindparam("member"), moves.c.kind != "skipped", _SUBJECT.is_not(None)
)
# Moves that are evidence, unlike those of the entry test and the daily set.
COUNTED = moves.c.text_id.is_not(None) | moves.c.duplicate_id.is_not(None)
DEAL = msgspec.json.Decoder(Deal)
ANSWER = msgspec.json.Decoder(Answer)


def new_match_id(now: float) -> str:
    """In order of time, which keeps the indexes' writes close together."""
    return f"{int(now * 1000):011x}{secrets.token_hex(5)}"


def deal_writes(deal: Deal) -> list[Write]:
    row = {"id": deal.id, "project_id": deal.project_id, "mode": deal.mode, "started_at": deal.started_at}
    ids = [round.subject for round in deal.rounds]
    writes: list[Write] = [
        (_ADD_MATCH, row | {"deal": msgspec.json.encode(deal), "text_ids": msgspec.json.encode(ids)})
    ]
    return writes + [
        (_ADD_SEAT, {"match_id": deal.id, "seat": place, "member_id": seat.member_id})
        for place, seat in enumerate(deal.seats)
    ]


def move_writes(before: Match, made: list[Move], after: Match) -> list[Write]:
    """The moves, and the points of each seat for which they end the match."""
    deal = before.deal
    writes: list[Write] = []
    for move in made:
        round = deal.rounds[move.round]
        row = {
            "match_id": deal.id,
            "round": move.round,
            "seat": move.seat,
            "member_id": deal.seats[move.seat].member_id,
            "text_id": round.subject if round.subject > 0 else None,
            "duplicate_id": -round.subject if round.subject < 0 else None,
            "kind": move.kind,
            "at": move.at,
            "answer": move.answer and msgspec.json.encode(move.answer),
            "comment": move.comment,
            "live": len(deal.seats) > 1,
            "recorded": round.recording is not None,
            "recording_of": recorded_member(round),
        }
        writes.append((_ADD_MOVE, row))
    return writes + end_writes(after, [seat for seat in after.seats if not before.is_over(seat)])


def end_writes(match: Match, places: list[int]) -> list[Write]:
    """For those of the seats whose match is over. Two workers may each store a last move, so either may write these."""
    writes: list[Write] = []
    for seat in filter(match.is_over, places):
        ended_at = max((move.at for move in match.moves.values()), default=match.since)
        end = {"points": match.points(seat), "rounds": len(match.reveals[seat]), "ended_at": ended_at}
        writes.append((_END_SEAT, {"match": match.deal.id, "place": seat, **end}))
        if match.deal.mode == "entry" and (outcome := result(match)) and outcome.passed:
            writes.append((_ADMIT, {"member": match.deal.seats[seat].member_id}))
    return writes


def recover_match(db: Connection, match_id: str) -> Match:
    """Reads it, and ends any seat that a worker stopped before ending."""
    match = read_match(db, match_id)
    if any(map(match.is_over, match.seats)):
        unended = db.scalars(select(seats.c.seat).where(seats.c.match_id == match_id, seats.c.ended_at.is_(None)))
        for statement, row in end_writes(match, list(unended)):
            db.execute(statement, row)
    return match


def count_moves(db: Connection, match_ids: list[str]) -> dict[str, int]:
    query = select(moves.c.match_id, func.count()).group_by(moves.c.match_id)
    return {id: count for ids in chunks(match_ids) for id, count in db.execute(query.where(moves.c.match_id.in_(ids)))}


def read_match(db: Connection, match_id: str) -> Match:
    deal = DEAL.decode(db.execute(select(matches.c.deal).where(matches.c.id == match_id)).scalar_one())
    # A deal that quoted a deleted text has no rounds.
    rows = db.execute(select(moves).where(moves.c.match_id == match_id).order_by(moves.c.id)) if deal.rounds else ()
    return fold(
        deal, (Move(r.round, r.seat, r.kind, r.at, ANSWER.decode(r.answer) if r.answer else None) for r in rows)
    )


def latest_match(db: Connection, member_id: int) -> str | None:
    return db.scalars(_LATEST, {"member": member_id}).first()


def daily_match(db: Connection, member_id: int, since: float) -> str | None:
    query = select(matches.c.id).join_from(seats, matches).where(seats.c.member_id == member_id)
    # Ids are in order of time.
    return db.scalars(query.where(seats.c.match_id >= new_match_id(since)[:11], matches.c.mode == "daily")).first()


def unfinished_live_matches(db: Connection) -> list[tuple[str, int, int, int]]:
    """Ids of the matches whose clock may be running, each with its project's and its two members'."""
    query = select(matches.c.id, matches.c.project_id, func.min(seats.c.member_id), func.max(seats.c.member_id))
    query = query.join_from(seats, matches).where(seats.c.ended_at.is_(None))
    both_there = query.group_by(matches.c.id, matches.c.project_id).having(func.count() > 1)
    return list(db.execute(both_there))


def projects_played_lately(db: Connection) -> set[int]:
    return set(db.scalars(select(matches.c.project_id).order_by(matches.c.id.desc()).limit(1000)))


def texts_in_play(db: Connection, project_id: int) -> set[int]:
    """The texts of every match that someone has yet to finish."""
    query = select(matches.c.text_ids).join_from(seats, matches).where(seats.c.ended_at.is_(None))
    stored = db.scalars(query.where(matches.c.project_id == project_id))
    return {text_id for text_ids in stored for text_id in msgspec.json.decode(text_ids)}


def subjects_seen(db: Connection, member_id: int) -> set[int]:
    return set(db.scalars(_SEEN, {"member": member_id}))
