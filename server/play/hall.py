"""One project's players on this worker: what they ask for, and all that they are told."""

import time

from msgspec.structs import replace

from corpus.errors import Refusal
from game import actions
from game.match import Match
from game.messages import AnyMove, Card, Closed, News, Play, Report, Snapshot
from game.reports import subject_of
from game.views import look_up, match_state, progress, search_context
from matchmaking.pairs import Pairs
from server.cluster.notes import Arrived, Befriended, Dealt, ForHall, Invite, Moved, Replied, Waiting
from server.cluster.peers import Peers
from server.play import reporting
from server.play.door import Door, Review
from server.play.library import Library
from server.play.news import gather_news
from server.play.referee import Referee, Table
from server.play.seating import Seating
from server.play.sessions import Send, Session, opt_in
from server.play.timekeeper import Timekeeper
from server.play.usher import Usher
from server.play.waiting import WaitingRoom
from server.runtime.database import Database
from server.runtime.tasks import Tasks
from store.projects import Project


class Hall:
    def __init__(
        self, project: Project, database: Database, peers: Peers, tasks: Tasks, send: Send, speed: float
    ) -> None:
        self.library = Library(database, project)
        self.seating = Seating(self.library, database, peers, speed)
        self.referee = Referee(database, peers, self._tell)
        self.sessions: dict[int, Session] = {}
        self._door = Door(self.library, database, self.sessions)
        self._tasks = tasks
        self._send = send
        self._speed = speed
        self._database = database
        self._peers = peers
        self.timekeeper = Timekeeper(self.referee, database, peers)
        self._usher = Usher(self.seating, self.referee, database, self.sessions, self.show)
        self.waiting = WaitingRoom(project.id, self._usher, self.referee, self.sessions, database, peers, tasks)

    async def enter(self, session: Session) -> None:
        if earlier := self.sessions.get(session.seat.member_id):
            session.partners, session.tested = earlier.partners, earlier.tested
        self.sessions[session.seat.member_id] = session
        self._door.note([session.seat.member_id])
        self._peers.arrive(Arrived(session.project_id, session.seat.member_id, session.tab, session.opened_at))
        await self.referee.arrive(session.seat.member_id, session.latest_match)

    def exit(self, session: Session) -> None:
        member_id = session.seat.member_id
        if self.sessions.get(member_id) is session:
            del self.sessions[member_id]
            self.waiting.remove(member_id)
            self.referee.depart(member_id)
            self._peers.depart(member_id)

    def hear(self, worker: str, note: ForHall) -> None:
        match note:
            case Moved():
                self._tasks.start(self.referee.hear(note))
            case Dealt():
                self.seating.reserve(note)
            case Waiting():
                self.waiting.offer_guests(worker, note)
            case Invite():
                self._tasks.start(self.waiting.take_guest(worker, note))
            case Replied():
                self._tasks.start(self.waiting.hear_reply(note))
            case Befriended():
                self.waiting.join_circle(note)
            case Arrived() if (session := self.sessions.get(note.member_id)) and session.opened_at < note.at:
                self.exit(session)
                self._send(session.sid, "replaced", None)

    def show(self, session: Session, exhausted: bool = False) -> None:
        member_id, now = session.seat.member_id, time.time()
        me = session.me(has_screened=self.library.has_screened)
        snapshot = Snapshot(me, list(self.library.project.settings.types), "exhausted" if exhausted else "idle")
        ticket, table = self.waiting.tickets.get(member_id), self.referee.seated.get(member_id)
        if self.referee.is_playing(member_id):
            snapshot.state = "playing"
        elif member_id in self.waiting or member_id in self._usher.busy:
            snapshot.friend = self.waiting.hosts.get(member_id, "")
            snapshot.state, snapshot.wait = "waiting", round(max(ticket.until - now, 0), 2) if ticket else 0
        if table and snapshot.state in ("idle", "playing"):
            snapshot.types = list(table.match.deal.types)
            mask = self.library.roll.mask(session.reported)
            snapshot.match = match_state(table.match, table.seat_of(member_id), now, mask)
        self._send(session.sid, "snapshot", snapshot)
        if session.away.away:
            away, session.away = session.away, News()
            self._send(session.sid, "news", away)

    async def play(self, session: Session, message: Play) -> None:
        member_id = session.seat.member_id
        if message.screened is not None:
            await self._database.run(opt_in, member_id, message.screened)
            session.sees_screened = message.screened
            return self.show(session)
        if self.referee.is_playing(member_id) or member_id in self._usher.busy:
            return self.show(session)
        self.waiting.remove(member_id)
        if self.library.project.settings.paused:
            raise Refusal("This game is paused. Come back later.")
        if not session.admitted:
            await self._usher.entry_test(session)
        elif message.daily:
            await self._usher.daily_set(session)
        elif message.solo:
            await self._usher.attend([session], self._usher.start([session]))
        elif message.friend:
            await self.waiting.meet_friend(session, message.friend)
        else:
            await self.waiting.queue(session, self.library.project.settings.lobby_seconds / self._speed)
        if member_id in self.waiting:
            self.show(session)
        return None

    async def move(self, session: Session, message: AnyMove) -> None:
        table = self.referee.seated.get(session.seat.member_id)
        if table is None or table.match.deal.id != message.match:
            raise Refusal("You are not in that match.")
        seat, entities = table.seat_of(session.seat.member_id), self.library.catalog.entries
        await self.referee.act(table, lambda match, now: actions.play(match, seat, message, entities, now))

    async def leave(self, session: Session) -> None:
        member_id = session.seat.member_id
        self.waiting.remove(member_id)
        if self.referee.is_playing(member_id):
            await self.referee.leave(self.referee.seated[member_id], member_id)
        else:
            self.show(session)

    async def report(self, session: Session, message: Report) -> None:
        member_id, library = session.seat.member_id, self.library
        table = self.referee.seated.get(member_id)
        match, seat = (table.match, table.seat_of(member_id)) if table else (None, 0)
        subject = subject_of(message, match, seat, library.catalog.entries, library.roll.names)
        reported = await self._database.run(reporting.file, session.project_id, member_id, message, subject)
        # Only the first note of each author is kept with the report.
        reported.words |= session.reported.words | {subject.quote}
        session.reported = reported
        if message.about == "post":
            await self.follow()
        else:
            self.show(session)

    def search(self, session: Session, query: str) -> list[Card]:
        table = self.referee.seated.get(session.seat.member_id)
        context = search_context(table.match, table.seat_of(session.seat.member_id)) if table else ""
        return look_up(self.library.catalog, query, context, self.library.roll.mask(session.reported))

    async def follow(self) -> None:
        """Takes in new labels, and tells players what they have brought about."""
        edition = self.library.project.edition
        tidings = await self.library.follow()
        if self.library.project.edition != edition:
            self.seating.pairs = Pairs()
        self._door.note(tidings.changed)
        for session, news in gather_news(tidings, self.library.catalog, self.sessions):
            self._send(session.sid, "news", news)
        for review in await self._door.review():
            await self._enforce(review)

    async def _enforce(self, review: Review) -> None:
        session, member_id = review.session, review.session.seat.member_id
        table = self.referee.seated.get(member_id)
        if review.reason:
            self.exit(session)
            self._send(session.sid, "closed", Closed(review.reason))
            if table and review.reason == "banned":
                await self.referee.leave(table, member_id)
            return
        session.seat = replace(session.seat, name=self.library.roll.names.get(member_id, session.seat.name))
        session.unseen_rulings = review.rulings
        # A partner's screen has their name and notes too.
        for each in [seat.member_id for seat in table.match.deal.seats] if table else [member_id]:
            if watcher := self.sessions.get(each):
                self.show(watcher)

    def _tell(self, table: Table, before: Match) -> None:
        match, now = table.match, time.time()
        for seat, sitter in enumerate(match.deal.seats):
            session = self.sessions.get(sitter.member_id)
            if session is None or before.is_over(seat) or self.referee.seated.get(sitter.member_id) is not table:
                continue
            if match.is_over(seat):
                session.end_match(match, seat)
            message = progress(match, seat, now, self.library.roll.mask(session.reported), news_since=before.round)
            self._send(session.sid, "progress", message)
