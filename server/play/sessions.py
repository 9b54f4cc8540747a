"""Who is at the other end of a socket."""

import hmac
import time
from array import array
from collections import defaultdict
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from msgspec import Struct, field
from sqlalchemy import Connection, bindparam, func, or_, select, update

from corpus.errors import Refusal
from game.deal import Seat
from game.entry import result
from game.guests import guest_name
from game.masking import Reported
from game.match import Match
from game.messages import Hello, Me, News
from game.rows import latest_match, subjects_seen
from matchmaking.lobby import Sitter
from server.cluster.rates import Allowance, network
from server.participants import may_play
from server.play.reporting import read_reported
from server.play.roll import has_unseen_rulings
from store import accounts
from store.members import change_member, with_twin
from store.projects import Project, project_by_key
from store.pseudonyms import pseudonym
from store.revisions import read_head
from store.tables import members, payouts, seats
from store.writer import Write

# Sends an event, with its message if it has one, to a socket.
Send = Callable[[str, str, Struct | None], None]

_RECENT_PARTNERS = 3
_RULED = ("muted", "unranked", "excluded")
# Built once, since building a statement costs more than running it.
_CHANGE_MEMBER = update(members).where(members.c.id == bindparam("member"))
_MEMBER = select(members).filter_by(player_id=bindparam("player"), project_id=bindparam("project"))
_IS_NEWS = (payouts.c.at > bindparam("since")) & (payouts.c.points > 0)
_POINTS = select(
    func.count().filter(_IS_NEWS),
    func.sum(payouts.c.points).filter(_IS_NEWS),
    func.sum(payouts.c.points),
    select(func.sum(seats.c.points)).filter_by(member_id=bindparam("member")).scalar_subquery(),
).where(payouts.c.member_id == bindparam("member"))


class Terms(NamedTuple):
    """What decides who may come in."""

    key: str
    participants_only: bool


def terms_of(project: Project) -> Terms:
    return Terms(project.key, project.settings.participants_only)


class Session(Sitter):
    sid: str
    tab: str
    token_hash: str
    # Who is signed in, also in a second tab.
    player_id: int
    project_id: int
    guest: bool
    admitted: bool
    # Points from ended matches, and pending points that have arrived.
    won: int
    arrived: int
    away: News
    latest_match: str | None
    # As of when, and on what terms, they were let in.
    revision: int
    terms: Terms
    reported: Reported
    unseen_rulings: bool
    partners: tuple[int, ...] = ()
    # Ids of the texts of the entry tests taken on this connection.
    tested: set[str] = field(default_factory=set)
    allowances: defaultdict[str, Allowance] = field(default_factory=lambda: defaultdict(Allowance))
    opened_at: float = field(default_factory=time.time)

    def meet(self, member_id: int) -> None:
        self.partners = (*self.partners, member_id)[-_RECENT_PARTNERS:]

    def me(self, *, has_screened: bool) -> Me:
        me = Me(self.seat.name, self.won + self.arrived, self.guest, self.admitted)
        me.screened, me.rulings = self.sees_screened if has_screened else None, self.unseen_rulings
        return me

    def end_match(self, match: Match, seat: int) -> None:
        self.won += match.points(seat)
        self.admitted |= bool((outcome := result(match)) and outcome.passed)
        shown = (move for (_, place), move in match.moves.items() if place == seat and move.kind != "skipped")
        self.seen.extend(match.deal.rounds[move.round].subject for move in shown)


def open_session(db: Connection, sid: str, hello: Hello, token: str, address: str) -> Session | None:
    """None unless the token's player has joined the project and accepted its present notice. Refuses the banned."""
    revision, _ = read_head(db)
    project, player = project_by_key(db, hello.project), accounts.signed_in(db, token)
    if project is None or player is None or not may_play(db, project, player):
        return None
    owner = db.execute(_MEMBER, {"player": player.id, "project": project.id}).first()
    if owner and owner.banned:
        raise Refusal("banned")
    if owner is None or owner.notice_version != project.settings.notice_version:
        return None
    member = owner
    # A participant is one player, so their second tab takes the game over.
    if hello.elsewhere == "second-player" and not project.settings.participants_only:
        player = accounts.twin_of(db, player) or accounts.create_guest(db, guest_name(Random()), twin_of=player.id)
        accounts.join(db, player, project.id, project.settings.notice_version)
        member = db.execute(_MEMBER, {"player": player.id, "project": project.id}).one()
    member_id = member.id
    # A second tab that is new has yet to get the rulings on its owner.
    if any(getattr(owner, name) and not getattr(member, name) for name in _RULED):
        change_member(db, owner.id, **{name: getattr(owner, name) for name in _RULED})
    if member.address != (hashed := hash_address(project, address)):
        db.execute(_CHANGE_MEMBER, {"member": member_id, "address": hashed})
    agreed, points, arrived, won = db.execute(_POINTS, {"member": member_id, "since": member.seen_at or 0}).one()
    return Session(
        sid=sid,
        tab=hello.tab,
        token_hash=accounts.hash_token(token),
        player_id=owner.player_id,
        project_id=project.id,
        seat=Seat(member_id, player.name, owner.voice or voice_of(project, owner.id, address)),
        circle=owner.voice or pseudonym(owner.id),
        guest=player.guest,
        admitted=owner.admitted or member.admitted or not project.settings.entry_test,
        # A set would take ten times the memory, and this grows with every round.
        seen=array("q", subjects_seen(db, member_id)),
        won=won or 0,
        arrived=arrived or 0,
        away=News(points=points or 0, away=agreed),
        latest_match=latest_match(db, member_id),
        revision=revision,
        terms=terms_of(project),
        sees_screened=owner.sees_screened,
        reported=read_reported(db, member_id),
        # A ruling gives its member a revision.
        unseen_rulings=bool(owner.revision) and has_unseen_rulings(db, member_id),
    )


def voice_of(project: Project, member_id: int, address: str) -> str:
    """Behind a secret link, players are trusted to be different people. In public, one address is one voice."""
    if not project.public:
        return pseudonym(member_id)
    return "v" + hash_address(project, address)


def hash_address(project: Project, address: str) -> str:
    return hmac.digest(project.salt.encode(), network(address).encode(), "sha256").hex()[:12]


def opt_in(db: Connection, member_id: int, sees_screened: bool) -> None:
    db.execute(update(members).where(members.c.id.in_(with_twin(db, member_id))).values(sees_screened=sees_screened))


def befriend(db: Connection, host: Session, guest: Sitter) -> None:
    """The guest, with their earlier friends, takes the host's voice. Earlier answers keep theirs."""
    both = members.c.id.in_([host.seat.member_id, guest.seat.member_id])
    ours = (members.c.project_id == host.project_id, or_(both, members.c.voice == guest.circle))
    db.execute(update(members).where(*ours).values(voice=host.seat.voice))


def note_visit(member_id: int) -> Write:
    return _CHANGE_MEMBER, {"member": member_id, "seen_at": time.time()}
