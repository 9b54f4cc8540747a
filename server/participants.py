"""Recruited players: one-use links and Prolific. These block."""

import re
import secrets
import time
from collections.abc import Sequence
from hmac import compare_digest
from random import Random

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, case, delete, func, insert, select, update

from corpus.errors import Refusal
from game.guests import guest_name
from store import accounts
from store.accounts import Player
from store.database import upsert
from store.projects import Project, project_by_id
from store.tables import matches, members, moves, participants, players, seats, studies

MOST_LINKS = 1000
# Prolific's ids and codes are narrower. This much is safe in an address and in a spreadsheet.
PROLIFIC_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_COMPLETION = "https://app.prolific.com/submissions/complete?cc="
# Reveals and waiting count as work. A longer gap between two moves is a break.
PAGE = 100
_LONGEST_GAP = 300
_LEFT = ("left", "skipped")


class Study(Struct):
    key: str
    code: str
    matches: int


class Standing(Struct, omit_defaults=True):
    """What a Prolific participant's browser may know."""

    played: int
    needed: int
    completion: str | None = None


class Work(Struct):
    token_start: str | None
    prolific_id: str | None
    study_id: str | None
    pseudonym: str
    matches: int
    answers: int
    minutes: float


def may_play(db: Connection, project: Project, player: Player | None) -> bool:
    if not project.settings.participants_only:
        return True
    if player is None:
        return False
    if any(project_id in (None, project.id) for _, project_id in accounts.roles_of(db, player)):
        return True
    return db.scalar(select(participants.c.id).where(*_is(project, player))) is not None


def make_links(db: Connection, project: Project, count: int) -> list[str]:
    """Their tokens, which are not kept whole."""
    if not 1 <= count <= MOST_LINKS:
        raise Refusal(f"Ask for 1 to {MOST_LINKS:,} links at a time.")
    tokens = [secrets.token_hex(16) for _ in range(count)]
    rows = [
        {"project_id": project.id, "token_hash": accounts.hash_token(token), "token_start": token[:6]}
        for token in tokens
    ]
    db.execute(insert(participants), rows)
    return tokens


def count_unused_links(db: Connection, project: Project) -> int:
    return db.scalar(select(func.count()).where(*_unused(project))) or 0


def withdraw_unused_links(db: Connection, project: Project) -> None:
    db.execute(delete(participants).where(*_unused(project)))


def find_link(db: Connection, token: str) -> tuple[Project, int | None] | None:
    """The link's project, and the id of the player that it has made."""
    row = db.execute(select(participants).where(participants.c.token_hash == accounts.hash_token(token))).first()
    return (project_by_id(db, row.project_id), row.player_id) if row else None


def spend_link(db: Connection, project: Project, token: str) -> str | None:
    """The new player's sign-in token, or None if someone else came first."""
    claim = update(participants).where(participants.c.token_hash == accounts.hash_token(token), *_unused(project))
    number = db.scalar(claim.values(arrived_at=time.time()).returning(participants.c.id))
    return None if number is None else _enter(db, project, _new_player(db, number))


def study_of(db: Connection, project: Project) -> Study | None:
    row = db.execute(select(studies).where(studies.c.project_id == project.id)).first()
    return Study(row.key, row.code, row.matches) if row else None


def project_of_study(db: Connection, key: str) -> Project | None:
    project_id = db.scalar(select(studies.c.project_id).where(studies.c.key == key))
    return None if project_id is None else project_by_id(db, project_id)


def save_study(db: Connection, project: Project, code: str, needed: int) -> None:
    """`code` may be the whole completion URL, which is what Prolific offers to copy."""
    code = code.strip().removeprefix(_COMPLETION)
    if not PROLIFIC_WORD.fullmatch(code):
        raise Refusal("A completion code is up to 64 letters and digits, such as C1A2B3C4.")
    if not 1 <= needed <= 1000:
        raise Refusal("A participant may be asked for 1 to 1,000 matches.")
    terms = {"code": code, "matches": needed}
    statement = upsert(db, studies).on_conflict_do_update(index_elements=["project_id"], set_=terms)
    db.execute(statement, {"project_id": project.id, "key": secrets.token_hex(12), **terms})


def end_study(db: Connection, project: Project) -> None:
    db.execute(delete(studies).where(studies.c.project_id == project.id))


def enter_from_prolific(db: Connection, project: Project, ids: dict[str, str], visitor: Player | None) -> str | None:
    """Makes or resumes the participant, and returns a sign-in token. None unless it is shown to be them."""
    arrival = {"project_id": project.id, "arrived_at": time.time(), **ids}
    db.execute(upsert(db, participants).on_conflict_do_nothing(), arrival)
    theirs = (participants.c.project_id == project.id, participants.c.prolific_id == ids["prolific_id"])
    row = db.execute(select(participants).where(*theirs)).one()
    if row.player_id is None:
        return _enter(db, project, _new_player(db, row.id))
    known = db.execute(select(players).where(players.c.id == row.player_id)).one()
    # A Prolific id is known to every researcher whom its owner has worked for.
    # The id of their submission is known only to them and to this study's researcher.
    if visitor and visitor.id == known.id:
        db.execute(update(participants).where(*theirs).values(ids))
    elif known.login is not None or not (row.session_id and compare_digest(row.session_id, ids.get("session_id", ""))):
        return None
    return _enter(db, project, Player(known.id, known.name, known.login is None))


def standing(db: Connection, project: Project, player: Player | None, prolific_id: str = "") -> Standing | None:
    """None unless the player came from Prolific, under that id if one is given."""
    if player is None or (study := study_of(db, project)) is None:
        return None
    theirs = db.scalar(select(participants.c.prolific_id).where(*_is(project, player)))
    if theirs is None or prolific_id not in ("", theirs):
        return None
    played = sum(_matches_played(db, _members(project).where(members.c.player_id == player.id)).values())
    return Standing(played, study.matches, _COMPLETION + study.code if played >= study.matches else None)


def list_work(db: Connection, project: Project, page: int = 1) -> list[Work]:
    """One page, in the order of arrival."""
    in_order = _members(project).order_by(participants.c.arrived_at, participants.c.id)
    named = in_order.add_columns(participants.c.token_start, participants.c.prolific_id, participants.c.study_id)
    listed = db.execute(named.offset((page - 1) * PAGE).limit(PAGE)).all()
    recruited = [row[0] for row in listed]
    played = _matches_played(db, recruited)
    gap = moves.c.at - func.lag(moves.c.at).over(partition_by=moves.c.member_id, order_by=moves.c.at)
    made = select(moves.c.member_id, moves.c.kind, gap.label("gap"))
    steps = made.where(moves.c.member_id.in_(recruited), moves.c.kind.in_(("answer", "pass"))).subquery()
    totals = select(
        steps.c.member_id,
        func.sum(case((steps.c.kind == "answer", 1), else_=0)),
        func.sum(case((steps.c.gap <= _LONGEST_GAP, steps.c.gap), else_=0)),
    ).group_by(steps.c.member_id)
    effort = {member: (answers, seconds / 60) for member, answers, seconds in db.execute(totals)}
    return [
        Work(start, prolific_id, study, accounts.pseudonym(member), played.get(member, 0), *effort.get(member, (0, 0)))
        for member, start, prolific_id, study in listed
    ]


def _matches_played(db: Connection, member_ids: Select[int] | Sequence[int]) -> dict[int, int]:
    """A match counts if it was played to its end with at least one answer. Entry tests and daily sets do not."""
    own = select(moves.c.id).where(moves.c.match_id == seats.c.match_id, moves.c.seat == seats.c.seat)
    query = (
        select(seats.c.member_id, func.count())
        .join_from(seats, matches)
        .where(seats.c.member_id.in_(member_ids), seats.c.ended_at.is_not(None))
        .where(matches.c.mode.in_(("ranked", "friendly")))
        .where(own.where(moves.c.kind == "answer").exists(), ~own.where(moves.c.kind.in_(_LEFT)).exists())
    )
    return dict(db.execute(query.group_by(seats.c.member_id)).all())


def _members(project: Project) -> Select[int]:
    same = (participants.c.player_id == members.c.player_id) & (participants.c.project_id == members.c.project_id)
    return select(members.c.id).join_from(members, participants, same).where(members.c.project_id == project.id)


def _new_player(db: Connection, number: int) -> Player:
    player = accounts.create_guest(db, guest_name(Random()))
    db.execute(update(participants).where(participants.c.id == number).values(player_id=player.id))
    return player


def _enter(db: Connection, project: Project, player: Player) -> str:
    accounts.join(db, player, project.id, project.settings.notice_version)
    return accounts.sign_in(db, player)


def _is(project: Project, player: Player) -> tuple[ColumnElement[bool], ...]:
    return participants.c.project_id == project.id, participants.c.player_id == player.id


def _unused(project: Project) -> tuple[ColumnElement[bool], ...]:
    return participants.c.project_id == project.id, participants.c.arrived_at.is_(None)
