"""One project's connected players: their lobby, their matches, and all that they are told."""

import logging
import time
from collections.abc import Awaitable
from itertools import permutations

import msgspec
from msgspec.structs import replace
from sqlalchemy.exc import SQLAlchemyError

from corpus.errors import Refusal
from game import actions
from game.entry import result
from game.masking import Mask
from game.match import Match
from game.messages import AnyMove, Card, Closed, Me, News, Play, Promotion, Report, Snapshot
from game.reports import subject_of
from game.rounds import MarkRound
from game.rows import daily_match
from game.views import card, look_up, match_state, progress
from matchmaking.known import DAY
from matchmaking.lobby import Ticket, pair
from matchmaking.pairs import Pairs
from server.database import Database
from server.play import reporting
from server.play.door import Door, Review
from server.play.library import Library
from server.play.referee import Referee, Table
from server.play.seating import Seating
from server.play.sessions import Send, Session, befriend, opt_in
from server.tasks import Tasks
from store.accounts import member_of
from store.projects import Project

log = logging.getLogger("byname")


class Hall:
    def __init__(self, project: Project, database: Database, tasks: Tasks, send: Send, speed: float) -> None:
        self.library = Library(database, project)
        self.seating = Seating(self.library, database, speed)
        self.referee = Referee(database, tasks, self._tell)
        self.sessions: dict[int, Session] = {}
        self._door = Door(self.library, database, self.sessions)
        self._tasks = tasks
        self._send = send
        self._speed = speed
        self._database = database
        self._lobby: dict[int, Ticket] = {}
        # Who waits for a friend, with which code.
        self._hosts: dict[int, str] = {}
        # Out of the lobby, with a match on its way to the database.
        self._seating: set[int] = set()

    async def enter(self, session: Session) -> None:
        if earlier := self.sessions.get(session.seat.member_id):
            session.partners, session.tested = earlier.partners, earlier.tested
        self.sessions[session.seat.member_id] = session
        self._door.note([session.seat.member_id])
        await self.referee.arrive(session.seat.member_id, session.latest_match)

    def exit(self, session: Session) -> None:
        member_id = session.seat.member_id
        if self.sessions.get(member_id) is session:
            del self.sessions[member_id]
            self._stop_waiting(member_id)
            self.referee.depart(member_id)

    async def show(self, session: Session, *, exhausted: bool = False) -> None:
        member_id, now = session.seat.member_id, time.time()
        me = Me(session.seat.name, session.won + session.arrived, session.guest, session.admitted)
        me.screened, me.rulings = session.sees_screened if self.library.has_screened else None, session.unseen_rulings
        snapshot = Snapshot(me, list(self.library.project.settings.types), "exhausted" if exhausted else "idle")
        ticket, table = self._lobby.get(member_id), self.referee.seated.get(member_id)
        if self._is_playing(member_id):
            snapshot.state = "playing"
        elif ticket or member_id in self._seating or member_id in self._hosts:
            snapshot.friend = self._hosts.get(member_id, "")
            snapshot.state, snapshot.wait = "waiting", round(max(ticket.until - now, 0), 2) if ticket else 0
        if table and snapshot.state in ("idle", "playing"):
            snapshot.types = list(table.match.deal.types)
            snapshot.match = match_state(table.match, table.seat_of(member_id), now, self._mask(session))
        await self._send(session.sid, "snapshot", snapshot)
        if session.away.away:
            away, session.away = session.away, News()
            await self._send(session.sid, "news", away)

    async def play(self, session: Session, message: Play) -> None:
        member_id = session.seat.member_id
        if message.screened is not None:
            await self._database.run(opt_in, member_id, message.screened)
            session.sees_screened = message.screened
            return await self.show(session)
        if self._is_playing(member_id) or member_id in self._seating:
            return await self.show(session)
        self._stop_waiting(member_id)
        if self.library.project.settings.paused:
            raise Refusal("This game is paused. Come back later.")
        if not session.admitted:
            await self._seat([session], self.referee.start(self.seating.entry_test(session)), may_run_out=False)
        elif message.daily:
            await self._seat([session], self._start_daily(session), may_run_out=False)
        elif message.solo:
            await self._seat([session], self._start_matches([[session]]))
        else:
            await (self._meet_friend(session, message.friend) if message.friend else self._queue(session))
            if member_id in self._lobby or member_id in self._hosts:
                await self.show(session)
        return None

    async def move(self, session: Session, message: AnyMove) -> None:
        table = self.referee.seated.get(session.seat.member_id)
        if table is None or table.match.deal.id != message.match:
            raise Refusal("You are not in that match.")
        seat, entities = table.seat_of(session.seat.member_id), self.library.catalog.entries
        await self.referee.act(table, lambda match, now: actions.play(match, seat, message, entities, now))

    async def leave(self, session: Session) -> None:
        member_id = session.seat.member_id
        self._stop_waiting(member_id)
        if self._is_playing(member_id):
            table = self.referee.seated[member_id]
            await self.referee.act(table, lambda match, now: actions.leave(match, table.seat_of(member_id), now))
        else:
            await self.show(session)

    async def report(self, session: Session, message: Report) -> None:
        member_id, library = session.seat.member_id, self.library
        table = self.referee.seated.get(member_id)
        match, seat = (table.match, table.seat_of(member_id)) if table else (None, 0)
        subject = subject_of(message, match, seat, library.catalog.entries, library.roll.names)
        reported = await self._database.run(reporting.file, session.project_id, member_id, message, subject)
        # Only the first note of each author is kept with the report.
        reported.words |= session.reported.words | {subject.quote}
        session.reported = reported
        await (self.follow() if message.about == "post" else self.show(session))

    def search(self, session: Session, query: str) -> list[Card]:
        """Ranked for the post that the player has in front of them."""
        context = ""
        if self._is_playing(session.seat.member_id):
            match = self.referee.seated[session.seat.member_id].match
            if isinstance(round := match.deal.rounds[match.round], MarkRound):
                context = " ".join([*round.passage.thread[-1:], round.passage.body])
        return look_up(self.library.catalog, query, context, self._mask(session))

    async def follow(self) -> None:
        """Takes in new labels, and tells players what they have brought about."""
        edition = self.library.project.edition
        tidings = await self.library.follow()
        if self.library.project.edition != edition:
            self.seating.pairs = Pairs()
        self._door.note(tidings.changed)
        news: dict[int, News] = {}
        for sense in tidings.promoted:
            promotion = Promotion(sense.wording, card(self.library.catalog.entries[sense.entity_id]))
            for finder in msgspec.json.decode(sense.finders or b"[]"):
                news.setdefault(member_of(finder), News()).promotions.append(promotion)
        for member_id, arrived in tidings.arrived.items():
            if session := self.sessions.get(member_id):
                if arrived > session.arrived:
                    news.setdefault(member_id, News()).points = arrived - session.arrived
                session.arrived = arrived
        for member_id, message in news.items():
            if session := self.sessions.get(member_id):
                await self._send(session.sid, "news", message)
        for review in await self._door.review():
            await self._enforce(review)

    async def _enforce(self, review: Review) -> None:
        session, member_id = review.session, review.session.seat.member_id
        table = self.referee.seated.get(member_id)
        if review.reason:
            self.exit(session)
            await self._send(session.sid, "closed", Closed(review.reason))
            if table and review.reason == "banned":
                await self.referee.dismiss(table, member_id)
            return
        session.seat = replace(session.seat, name=self.library.roll.names.get(member_id, session.seat.name))
        session.unseen_rulings = review.rulings
        # A partner's screen has their name and notes too.
        for each in [seat.member_id for seat in table.match.deal.seats] if table else [member_id]:
            if watcher := self.sessions.get(each):
                await self.show(watcher)

    def _mask(self, session: Session) -> Mask:
        return Mask(self.library.roll.muted, self.library.roll.names, session.reported)

    def _stop_waiting(self, member_id: int) -> None:
        self._lobby.pop(member_id, None)
        self._hosts.pop(member_id, None)

    def _is_playing(self, member_id: int) -> bool:
        table = self.referee.seated.get(member_id)
        return table is not None and not table.match.is_over(table.seat_of(member_id))

    async def _queue(self, session: Session) -> None:
        member_id = session.seat.member_id
        wait = self.library.project.settings.lobby_seconds / self._speed
        self._lobby[member_id] = Ticket(member_id, session.seat.voice, time.time() + wait, frozenset(session.partners))
        self._tasks.later(wait + 0.005, self._run_lobby)
        await self._run_lobby()

    async def _run_lobby(self) -> None:
        wave = pair(list(self._lobby.values()), time.time())
        self._lobby = {ticket.member_id: ticket for ticket in wave.waiting}
        tables = [[self.sessions[ticket.member_id] for ticket in table] for table in wave.tables]
        await self._seat([session for table in tables for session in table], self._start_matches(tables))

    async def _meet_friend(self, session: Session, code: str) -> None:
        host_id = next((member_id for member_id, its_code in self._hosts.items() if its_code == code), None)
        if host_id is None:
            self._hosts[session.seat.member_id] = code
            return
        del self._hosts[host_id]
        host = self.sessions[host_id]

        async def start() -> None:
            await self._database.run(befriend, host, session)
            for each in [host, *(each for each in self.sessions.values() if each.circle == session.circle)]:
                each.seat, each.circle = replace(each.seat, voice=host.seat.voice), host.seat.voice
            await self._start_matches([[host, session]])

        await self._seat([host, session], start())

    async def _start_matches(self, tables: list[list[Session]]) -> None:
        """Does nothing for players who have no texts left."""
        for sessions in tables:
            if deal := await self.seating.match(sessions):
                await self.referee.start(deal)
                for session, other in permutations(sessions, 2):
                    session.partners.append(other.seat.member_id)
            elif len(sessions) > 1:
                # Each may still have texts that the other has seen.
                await self._start_matches([[session] for session in sessions])

    async def _start_daily(self, session: Session) -> None:
        member_id = session.seat.member_id
        if played := await self._database.run(daily_match, member_id, time.time() // DAY * DAY):
            await self.referee.revisit(member_id, played)
        else:
            await self.referee.start(await self.seating.daily_set(session))

    async def _seat(self, sessions: list[Session], start: Awaitable[None], *, may_run_out: bool = True) -> None:
        member_ids = [session.seat.member_id for session in sessions]
        self._seating.update(member_ids)
        try:
            await start
        except SQLAlchemyError as error:
            log.warning("A match could not be stored: %s", error.args[0])
            may_run_out = False
        finally:
            self._seating.difference_update(member_ids)
        for member_id in member_ids:
            if session := self.sessions.get(member_id):
                await self.show(session, exhausted=may_run_out)

    async def _tell(self, table: Table, before: Match) -> None:
        match, now = table.match, time.time()
        for seat, sitter in enumerate(match.deal.seats):
            session = self.sessions.get(sitter.member_id)
            if session is None or before.is_over(seat) or self.referee.seated.get(sitter.member_id) is not table:
                continue
            if match.is_over(seat):
                session.won += match.points(seat)
                session.admitted |= bool((outcome := result(match)) and outcome.passed)
                shown = (move for (_, place), move in match.moves.items() if place == seat and move.kind != "skipped")
                session.seen.update(match.deal.rounds[move.round].subject for move in shown)
            message = progress(match, seat, now, self._mask(session), news_since=before.round)
            await self._send(session.sid, "progress", message)
