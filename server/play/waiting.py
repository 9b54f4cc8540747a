"""Players who wait for a stranger or a friend.

Most find a partner on their own worker at once. Those who do not are announced to the other workers, again and again.
Of two workers, the one with the lesser name offers a guest, and the other deals the match.
"""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from matchmaking.lobby import Sitter, Ticket, pair, partner_for
from server.cluster.notes import Befriended, Invite, Replied, Waiting
from server.cluster.peers import Peers
from server.play.referee import Referee
from server.play.sessions import Session, befriend
from server.play.usher import Usher
from server.runtime.database import Database
from server.runtime.tasks import Tasks

_REPLY_SECONDS = 2
# Another worker's player cannot be had at the last moment, so a repeat partner is taken this much earlier.
_LAST_CALL = 1


class WaitingRoom:
    def __init__(
        self,
        project_id: int,
        usher: Usher,
        referee: Referee,
        sessions: Mapping[int, Session],
        database: Database,
        peers: Peers,
        tasks: Tasks,
    ) -> None:
        self.tickets: dict[int, Ticket] = {}
        # Who waits for a friend, with which code.
        self.hosts: dict[int, str] = {}
        self._project_id = project_id
        self._usher = usher
        self._referee = referee
        self._sessions = sessions
        self._database = database
        self._peers = peers
        self._tasks = tasks
        self._lingering: set[Ticket] = set()
        self._replies: dict[int, asyncio.Event] = {}

    def __contains__(self, member_id: int) -> bool:
        return member_id in self.tickets or member_id in self.hosts

    def remove(self, member_id: int) -> None:
        self.tickets.pop(member_id, None)
        self.hosts.pop(member_id, None)

    async def queue(self, session: Session, seconds: float) -> None:
        member_id = session.seat.member_id
        ticket = Ticket(member_id, session.seat.voice, time.time() + seconds, frozenset(session.partners))
        self.tickets[member_id] = ticket
        await self._pair()
        if member_id in self.tickets:
            self._pair_when_due(ticket)

    async def meet_friend(self, session: Session, code: str) -> None:
        if (host_id := self._host_of(code)) is None:
            self.hosts[session.seat.member_id] = code
        else:
            self.remove(host_id)
            host = self._sessions[host_id]
            await self._usher.attend([host, session], self._start_friends(host, session))

    def announce(self) -> None:
        """Of those who were already waiting at the last call."""
        tickets = [ticket for ticket in self.tickets.values() if ticket in self._lingering]
        self._lingering = set(self.tickets.values())
        if tickets or self.hosts:
            self._peers.post(Waiting(self._project_id, tickets, dict(self.hosts)))

    def offer_guests(self, worker: str, note: Waiting) -> None:
        if self._peers.name > worker:
            return
        for ticket in note.tickets:
            if ours := partner_for(ticket, list(self.tickets.values()), time.time() + _LAST_CALL):
                self._send_guest(ours.member_id, worker, ticket.member_id)
        for host_id, code in note.hosts.items():
            if guest_id := self._host_of(code):
                self._send_guest(guest_id, worker, host_id)

    async def take_guest(self, worker: str, note: Invite) -> None:
        waits = self.hosts.get(note.host_id) == note.code if note.code else note.host_id in self.tickets
        if waits and note.host_id != note.guest.seat.member_id:
            self.remove(note.host_id)
            host = self._sessions[note.host_id]
            start = self._start_friends(host, note.guest) if note.code else self._usher.start([host, note.guest])
            await self._usher.attend([host], start)
        self._peers.post(Replied(self._project_id, note.host_id, note.guest.seat.member_id), worker)

    async def hear_reply(self, note: Replied) -> None:
        if waiter := self._replies.get(note.guest_id):
            waiter.set()
        elif note.guest_id in self:
            await self._await_host(self._take_out(note.guest_id), note.host_id)

    def join_circle(self, note: Befriended, *sitters: Sitter) -> None:
        for each in [*sitters, *(each for each in self._sessions.values() if each.circle == note.circle)]:
            each.seat, each.circle = replace(each.seat, voice=note.voice), note.voice

    def _host_of(self, code: str) -> int | None:
        return next((member_id for member_id, its_code in self.hosts.items() if its_code == code), None)

    def _pair_when_due(self, ticket: Ticket) -> None:
        self._tasks.later(ticket.until - time.time() + 0.005, self._pair)

    async def _pair(self) -> None:
        wave = pair(list(self.tickets.values()), time.time())
        self.tickets = {ticket.member_id: ticket for ticket in wave.waiting}
        tables = [[self._sessions[ticket.member_id] for ticket in table] for table in wave.tables]

        async def start() -> None:
            for sessions in tables:
                await self._usher.start(sessions)

        await self._usher.attend([session for table in tables for session in table], start())

    async def _start_friends(self, host: Session, guest: Sitter) -> None:
        await self._database.run(befriend, host, guest)
        note = Befriended(self._project_id, guest.circle, host.seat.voice)
        self.join_circle(note, host, guest)
        self._peers.post(note)
        await self._usher.start([host, guest])

    def _take_out(self, member_id: int) -> tuple[Session, Ticket | None, str]:
        self._usher.busy.add(member_id)
        return self._sessions[member_id], self.tickets.pop(member_id, None), self.hosts.pop(member_id, "")

    def _send_guest(self, guest_id: int, worker: str, host_id: int) -> None:
        guest, _, code = place = self._take_out(guest_id)
        sitter = Sitter(guest.seat, guest.circle, list(guest.seen), guest.sees_screened)
        self._peers.post(Invite(self._project_id, host_id, code, sitter), worker)
        self._replies[guest_id] = asyncio.Event()
        self._tasks.start(self._await_host(place, host_id))

    async def _await_host(self, place: tuple[Session, Ticket | None, str], host_id: int) -> None:
        """The database says whether a match came of it. If none did, the guest has their place back."""
        guest, ticket, code = place
        guest_id = guest.seat.member_id

        async def start() -> None:
            try:
                if waiter := self._replies.get(guest_id):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(waiter.wait(), _REPLY_SECONDS)
                await self._referee.rejoin(guest_id)
            finally:
                self._replies.pop(guest_id, None)
                if self._referee.is_playing(guest_id):
                    guest.meet(host_id)
                elif self._sessions.get(guest_id) is guest and ticket:
                    self.tickets[guest_id] = ticket
                    self._pair_when_due(ticket)
                elif self._sessions.get(guest_id) is guest:
                    self.hosts[guest_id] = code

        await self._usher.attend([guest], start(), may_run_out=False)
