"""All that is stored about a player, as one file. This blocks.

Every field is named here, so that nothing leaves by accident. Texts' ids, hints, taboo mentions, grades and each
answer's own points stay behind: they would tell the checks and the decoys.
"""

from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, Select, func, select

from corpus.records import Mention
from game.rows import ANSWER
from scoring.points import picked
from store import accounts
from store.accounts import Player
from store.pseudonyms import pseudonym
from store.tables import (
    api_tokens,
    appeals,
    cases,
    matches,
    members,
    moves,
    participants,
    payouts,
    players,
    projects,
    reports,
    roles,
    rulings,
    seats,
    signins,
    texts,
)

_PROJECT = projects.c.name.label("project")
_MEMBERSHIP = ("notice_version", "joined_at", "seen_at", "admitted", "on_boards", "sees_screened")
_READING = ("start", "end", "type", "entity", "entity_id")
_MARK = (*_READING, "sure", "note", "description", "url")


def all_about(db: Connection, player: Player) -> bytes:
    account = select(*players.c["name", "login", "created_at"])
    held = select(roles.c.role, _PROJECT).outerjoin_from(roles, projects)
    tokens = select(_PROJECT, *api_tokens.c["name", "created_at"]).join_from(api_tokens, projects)
    studies = select(_PROJECT, *participants.c["prolific_id", "study_id", "session_id", "arrived_at"])
    studies = studies.join_from(participants, projects)
    joined = select(members.c.id, players.c.name, players.c.twin_of).join_from(members, players)
    joined = joined.where(players.c.id.in_(accounts.person(player.id))).order_by(members.c.id)
    everything = {
        "account": _records(db, account.where(players.c.id == player.id))[0],
        "sign_ins": _records(db, select(signins.c.expires_at).where(signins.c.player_id == player.id)),
        "roles": _records(db, held.where(roles.c.player_id == player.id)),
        "api_tokens": _records(db, tokens.where(api_tokens.c.player_id == player.id)),
        "studies": _records(db, studies.where(participants.c.player_id == player.id)),
        "memberships": [
            {"name": name, "second_tab": twin_of is not None, **_membership(db, member_id)}
            for member_id, name, twin_of in db.execute(joined).all()
        ],
    }
    return msgspec.json.format(msgspec.json.encode(everything))


def _membership(db: Connection, member_id: int) -> dict[str, Any]:
    member = select(_PROJECT, *members.c[_MEMBERSHIP], members.c.address.label("address_hash"))
    ended = (seats.c.member_id == member_id, seats.c.ended_at.is_not(None))
    played = select(matches.c.id, matches.c.mode, matches.c.started_at, *seats.c["ended_at", "rounds", "points"])
    seat = (seats.c.match_id == moves.c.match_id) & (seats.c.seat == moves.c.seat)
    made = select(*moves.c["match_id", "round", "kind", "at", "answer", "comment"], texts.c.body)
    made = made.select_from(moves.join(seats, seat).outerjoin(texts)).where(moves.c.member_id == member_id, *ended)
    arrived = select(func.sum(payouts.c.points)).where(payouts.c.member_id == member_id)
    filed = select(*reports.c["about", "reason", "at"]).where(reports.c.member_id == member_id)
    # A dismissal would tell a cheat what the detectors have noticed.
    ruled = select(*rulings.c["action", "reason", "at", "undone_at"]).where(rulings.c.action != "dismiss")
    against = cases.c.member_id == member_id
    return {
        "pseudonym": pseudonym(member_id),
        **_records(db, member.join_from(members, projects).where(members.c.id == member_id))[0],
        "matches": _records(db, played.join_from(seats, matches).where(*ended).order_by(matches.c.id)),
        "points_arrived_later": db.scalar(arrived) or 0,
        "answers": [_move(row) for row in db.execute(made.where(moves.c.kind != "skipped").order_by(moves.c.id))],
        "reports": _records(db, filed.order_by(reports.c.id)),
        "rulings": _records(db, ruled.join_from(rulings, cases).where(against).order_by(rulings.c.id)),
        "appeals": _records(db, select(*appeals.c["words", "at"]).join_from(appeals, cases).where(against)),
    }


def _move(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    move = {"match": row.match_id, "round": row.round, "kind": row.kind, "at": _time(row.at)}
    if row.answer is None:
        return move | {"comment": row.comment or ""}
    answer = ANSWER.decode(row.answer)
    move |= {"comment": answer.comment, "seconds": answer.seconds, "partial": answer.partial}
    if answer.vote:
        return move | {"chose": _mention(option, row.body, _READING) if (option := picked(answer)) else None}
    if answer.same is not None:
        return move | {"same": answer.same}
    return move | {
        "mentions": [_mention(mention, row.body, _MARK) for mention in answer.mentions],
        "challenged": [_mention(mention, row.body, ("start", "end")) for mention in answer.challenged],
    }


def _mention(mention: Mention, text: str | None, fields: tuple[str, ...]) -> dict[str, Any]:
    """The entry test and the daily set are stored without their texts."""
    said = {"words": text and text[mention.start : mention.end]} | {name: getattr(mention, name) for name in fields}
    return {name: value for name, value in said.items() if value not in (None, "")}


def _records(db: Connection, query: Select[*tuple[Any, ...]]) -> list[dict[str, Any]]:
    return [
        {str(name): _time(value) if name == "at" or name.endswith("_at") else value for name, value in row.items()}
        for row in db.execute(query).mappings()
    ]


def _time(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
