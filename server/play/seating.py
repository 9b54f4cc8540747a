"""Turning players who want a match into a deal."""

import time
from random import Random

from corpus.records import DEFAULT_TYPES
from game.deal import Deal
from game.entry import LEAST_MENTIONS, built_in_texts, draw_test, known_rounds
from game.messages import Mode
from game.rounds import AnyRound
from game.rows import new_match_id
from matchmaking.dealer import RESERVED_SECONDS
from matchmaking.dealing import make_rounds
from matchmaking.known import DAY, read_daily_texts
from matchmaking.pairs import Pairs
from server.database import Database
from server.play.library import Library
from server.play.sessions import Session


class Seating:
    def __init__(self, library: Library, database: Database, speed: float) -> None:
        self.pairs = Pairs()
        self._library = library
        self._database = database
        self._speed = speed
        self._random = Random()

    async def match(self, sessions: list[Session]) -> Deal | None:
        """None if there is no text that none of them has seen."""
        library, settings = self._library, self._library.project.settings
        await library.stock_up(settings.rounds)
        if screened := library.has_screened and all(session.sees_screened for session in sessions):
            await library.stock_up(settings.rounds, screened=True)
        now = time.time()
        until = now + RESERVED_SECONDS / self._speed
        seen = set(library.entry_texts).union(*(session.seen for session in sessions))
        pair_round = self.pairs.take(seen, now, until)
        count = settings.rounds - bool(pair_round)
        picks = library.dealer.pick(count, seen, self._random, solo=len(sessions) == 1, screened=screened)
        library.dealer.reserve(picks, (session.seat.member_id for session in sessions), until)
        rounds = make_rounds(picks, len(sessions), library.catalog, settings, self._random)
        if pair_round:
            rounds.insert(len(rounds) * 3 // 4, pair_round)
        friends = len({session.circle for session in sessions}) < len(sessions)
        return self._deal(sessions, rounds, "friendly" if friends else "ranked") if rounds else None

    def entry_test(self, session: Session) -> Deal:
        texts = list(self._library.entry_texts.values()) or built_in_texts()
        # A miss has shown the answers, so the next test has other texts for as long as there are any.
        unseen = [text for text in texts if text.id not in session.tested]
        drawn = draw_test(unseen if len(unseen) >= LEAST_MENTIONS else texts, self._random)
        session.tested.update(text.id for text in drawn)
        return self._deal([session], known_rounds(drawn), "entry")

    async def daily_set(self, session: Session) -> Deal:
        texts = await self._database.run(read_daily_texts, session.project_id, int(time.time() // DAY))
        return self._deal([session], known_rounds(texts), "daily")

    def _deal(self, sessions: list[Session], rounds: list[AnyRound], mode: Mode) -> Deal:
        project, now, seats = self._library.project, time.time(), [session.seat for session in sessions]
        types = project.settings.types
        if mode in ("entry", "daily"):
            # The built-in texts have the default types, which a project may lack.
            types = tuple(dict.fromkeys([*types, *DEFAULT_TYPES]))
        return Deal(new_match_id(now), project.id, now, self._speed, types, seats, rounds, mode)
