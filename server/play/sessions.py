"""Who is at the other end of a socket."""

import hmac
from collections.abc import Awaitable, Callable
from random import Random

from msgspec import Struct
from sqlalchemy import Connection, func, select

from game.deal import Seat
from game.guests import guest_name
from game.messages import Hello
from game.rows import latest_match, subjects_seen
from store import accounts
from store.projects import Project, project_by_key
from store.tables import payouts, seats

# Sends an event, with its message if it has one, to a socket.
Send = Callable[[str, str, Struct | None], Awaitable[None]]


class Session(Struct):
    sid: str
    tab: str
    token: str
    project_id: int
    seat: Seat
    guest: bool
    seen: set[int]
    # Points from ended matches, and pending points that have arrived.
    won: int
    arrived: int
    latest_match: str | None


def open_session(db: Connection, sid: str, hello: Hello, token: str, address: str) -> Session | None:
    """None unless the token's player has joined the project and accepted its present notice."""
    project, player = project_by_key(db, hello.project), accounts.signed_in(db, token)
    if project is None or player is None:
        return None
    member_id, notice_version = accounts.memberships(db, player).get(project.id, (0, None))
    if notice_version != project.settings.notice_version:
        return None
    voice = voice_of(project, member_id, address)
    if hello.elsewhere == "second-player":
        player = accounts.twin_of(db, player) or accounts.create_guest(db, guest_name(Random()), twin_of=player.id)
        member_id = accounts.join(db, player, project.id, project.settings.notice_version)
    won = db.scalar(select(func.sum(seats.c.points)).where(seats.c.member_id == member_id)) or 0
    return Session(
        sid,
        hello.tab,
        token,
        project.id,
        Seat(member_id, player.name, voice),
        player.guest,
        subjects_seen(db, member_id),
        won,
        points_arrived(db, [member_id]).get(member_id, 0),
        latest_match(db, member_id),
    )


def voice_of(project: Project, member_id: int, address: str) -> str:
    """Behind a secret link, players are trusted to be different people. In public, one address is one voice."""
    if not project.public:
        return accounts.pseudonym(member_id)
    return "v" + hmac.digest(project.salt.encode(), address.encode(), "sha256").hex()[:12]


def points_arrived(db: Connection, member_ids: list[int]) -> dict[int, int]:
    query = select(payouts.c.member_id, func.sum(payouts.c.points)).where(payouts.c.member_id.in_(member_ids))
    return dict(db.execute(query.group_by(payouts.c.member_id)).all())
