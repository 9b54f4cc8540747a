"""One project's connected players: their lobby, their matches, and all that they are told."""

import asyncio
import logging
import time
from random import Random

import msgspec
from sqlalchemy.exc import SQLAlchemyError

from corpus.errors import Refusal
from game import actions
from game.deal import Deal
from game.match import Match
from game.messages import AnyMove, Card, Me, News, Promotion, Snapshot
from game.rounds import MarkRound
from game.rows import new_match_id
from game.views import card, look_up, match_state, progress
from matchmaking.dealer import RESERVED_SECONDS
from matchmaking.dealing import make_rounds
from matchmaking.lobby import Ticket, pair
from matchmaking.pairs import Pairs
from server.database import Database
from server.play.library import Library
from server.play.referee import Referee, Table
from server.play.sessions import Send, Session
from server.tasks import Tasks
from store.accounts import member_of
from store.projects import Project

log = logging.getLogger("byname")


class Hall:
    def __init__(self, project: Project, database: Database, tasks: Tasks, send: Send, speed: float) -> None:
        self.library = Library(database, project)
        self.pairs = Pairs()
        self.referee = Referee(database, tasks, self._tell)
        self.sessions: dict[int, Session] = {}
        self._tasks = tasks
        self._send = send
        self._speed = speed
        self._random = Random()
        self._lobby: dict[int, Ticket] = {}
        # Out of the lobby, with a match on its way to the database.
        self._seating: set[int] = set()

    async def enter(self, session: Session) -> None:
        self.sessions[session.seat.member_id] = session
        await self.referee.arrive(session.seat.member_id, session.latest_match)

    def exit(self, session: Session) -> None:
        member_id = session.seat.member_id
        if self.sessions.get(member_id) is session:
            del self.sessions[member_id]
            self._lobby.pop(member_id, None)
            self.referee.depart(member_id)

    async def show(self, session: Session, *, exhausted: bool = False) -> None:
        member_id, now = session.seat.member_id, time.time()
        me = Me(session.seat.name, session.won + session.arrived, session.guest)
        snapshot = Snapshot(me, list(self.library.project.settings.types), "exhausted" if exhausted else "idle")
        ticket, table = self._lobby.get(member_id), self.referee.seated.get(member_id)
        if self._is_playing(member_id):
            snapshot.state = "playing"
        elif ticket or member_id in self._seating:
            snapshot.state, snapshot.wait = "waiting", round(max(ticket.until - now, 0), 2) if ticket else 0
        if table and snapshot.state in ("idle", "playing"):
            snapshot.match = match_state(table.match, table.seat_of(member_id), now)
        await self._send(session.sid, "snapshot", snapshot)

    async def play(self, session: Session, *, solo: bool) -> None:
        member_id = session.seat.member_id
        if self._is_playing(member_id) or member_id in self._seating:
            await self.show(session)
        elif solo:
            self._lobby.pop(member_id, None)
            await self._seat([[member_id]])
        else:
            if member_id not in self._lobby:
                wait = self.library.project.settings.lobby_seconds / self._speed
                self._lobby[member_id] = Ticket(member_id, session.seat.voice, time.time() + wait)
                self._tasks.later(wait + 0.005, self._run_lobby)
            await self._run_lobby()
            if member_id in self._lobby:
                await self.show(session)

    async def move(self, session: Session, message: AnyMove) -> None:
        table = self.referee.seated.get(session.seat.member_id)
        if table is None or table.match.deal.id != message.match:
            raise Refusal("You are not in that match.")
        seat, entities = table.seat_of(session.seat.member_id), self.library.catalog.entries
        await self.referee.act(table, lambda match, now: actions.play(match, seat, message, entities, now))

    async def leave(self, session: Session) -> None:
        member_id = session.seat.member_id
        self._lobby.pop(member_id, None)
        if self._is_playing(member_id):
            table = self.referee.seated[member_id]
            await self.referee.act(table, lambda match, now: actions.leave(match, table.seat_of(member_id), now))
        else:
            await self.show(session)

    def search(self, session: Session, query: str) -> list[Card]:
        """Ranked for the post that the player has in front of them."""
        context = ""
        if self._is_playing(session.seat.member_id):
            match = self.referee.seated[session.seat.member_id].match
            if isinstance(round := match.deal.rounds[match.round], MarkRound):
                context = " ".join([*round.passage.thread[-1:], round.passage.body])
        return look_up(self.library.catalog, query, context)

    async def follow(self) -> None:
        """Takes in new labels, and tells players what they have brought about."""
        tidings = await self.library.follow()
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

    def _is_playing(self, member_id: int) -> bool:
        table = self.referee.seated.get(member_id)
        return table is not None and not table.match.is_over(table.seat_of(member_id))

    async def _run_lobby(self) -> None:
        wave = pair(list(self._lobby.values()), time.time())
        self._lobby = {ticket.member_id: ticket for ticket in wave.waiting}
        await self._seat([[ticket.member_id for ticket in table] for table in wave.tables])

    async def _seat(self, tables: list[list[int]]) -> None:
        member_ids = [member_id for table in tables for member_id in table]
        self._seating.update(member_ids)
        exhausted = False
        try:
            for table in tables:
                await self._start_match(table)
            exhausted = True
        except SQLAlchemyError as error:
            log.warning("A match could not be stored: %s", error.args[0])
        finally:
            self._seating.difference_update(member_ids)
        for member_id in member_ids:
            if session := self.sessions.get(member_id):
                await self.show(session, exhausted=exhausted)

    async def _start_match(self, member_ids: list[int]) -> None:
        """Does nothing for players who have no texts left."""
        library = self.library
        await library.stock_up(library.project.settings.rounds)
        sessions = [self.sessions[member_id] for member_id in member_ids if member_id in self.sessions]
        if not sessions:
            return
        settings, now = library.project.settings, time.time()
        seen = sessions[0].seen | sessions[1].seen if len(sessions) > 1 else sessions[0].seen
        until = now + RESERVED_SECONDS / self._speed
        pair_round = self.pairs.take(seen, now, until)
        picks = library.dealer.pick(settings.rounds - bool(pair_round), seen, self._random, solo=len(sessions) == 1)
        if picks or pair_round:
            seats = [session.seat for session in sessions]
            library.dealer.reserve(picks, (seat.member_id for seat in seats), until)
            rounds = make_rounds(picks, len(seats), library.catalog, self._random)
            if pair_round:
                rounds.insert(len(rounds) * 3 // 4, pair_round)
            deal = Deal(new_match_id(now), library.project.id, now, self._speed, settings.types, seats, rounds)
            await self.referee.start(deal)
        elif len(sessions) > 1:
            # Each may still have texts that the other has seen.
            await asyncio.gather(*(self._start_match([member_id]) for member_id in member_ids))

    async def _tell(self, table: Table, before: Match) -> None:
        match, now = table.match, time.time()
        for seat, sitter in enumerate(match.deal.seats):
            session = self.sessions.get(sitter.member_id)
            if session is None or before.is_over(seat) or self.referee.seated.get(sitter.member_id) is not table:
                continue
            if match.is_over(seat):
                session.won += match.points(seat)
                shown = (move for (_, place), move in match.moves.items() if place == seat and move.kind != "skipped")
                session.seen.update(match.deal.rounds[move.round].subject for move in shown)
            await self._send(session.sid, "progress", progress(match, seat, now, news_since=before.round))
