"""Turning players who want a match into a deal."""

import time
from collections.abc import Sequence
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
from matchmaking.lobby import Sitter
from matchmaking.pairs import Pairs
from server.cluster.notes import Dealt
from server.cluster.peers import Peers
from server.play.library import Library
from server.play.sessions import Session
from server.runtime.database import Database


class Seating:
    def __init__(self, library: Library, database: Database, peers: Peers, speed: float) -> None:
        self.pairs = Pairs()
        self._library = library
        self._database = database
        self._peers = peers
        self._speed = speed
        self._random = Random()

    async def match(self, sitters: Sequence[Sitter]) -> Deal | None:
        """None if there is no text that none of them has seen."""
        library, settings = self._library, self._library.project.settings
        await library.stock_up(settings.rounds)
        if screened := library.has_screened and all(each.sees_screened for each in sitters):
            await library.stock_up(settings.rounds, screened=True)
        now = time.time()
        seen = set(library.entry_texts).union(*(each.seen for each in sitters))
        pair_round = self.pairs.pick(seen, now)
        count = settings.rounds - bool(pair_round)
        picks = library.dealer.pick(count, seen, self._random, solo=len(sitters) == 1, screened=screened)
        holds, member_ids = [pick.hold for pick in picks], [each.seat.member_id for each in sitters]
        pair_id = pair_round.duplicate_id if pair_round else None
        dealt = Dealt(library.project.id, holds, pair_id, member_ids, now + RESERVED_SECONDS / self._speed)
        self.reserve(dealt)
        self._peers.post(dealt)
        rounds = make_rounds(picks, len(sitters), library.catalog, settings, self._random)
        if pair_round:
            rounds.insert(len(rounds) * 3 // 4, pair_round)
        friends = len({each.circle for each in sitters}) < len(sitters)
        return self._deal(sitters, rounds, "friendly" if friends else "ranked") if rounds else None

    def reserve(self, dealt: Dealt) -> None:
        self._library.dealer.reserve(dealt.holds, dealt.member_ids, dealt.until)
        if dealt.pair_id:
            self.pairs.reserve(dealt.pair_id, dealt.until)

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

    def _deal(self, sitters: Sequence[Sitter], rounds: list[AnyRound], mode: Mode) -> Deal:
        project, now, seats = self._library.project, time.time(), [each.seat for each in sitters]
        types = project.settings.types
        if mode in ("entry", "daily"):
            # The built-in texts have the default types, which a project may lack.
            types = tuple(dict.fromkeys([*types, *DEFAULT_TYPES]))
        return Deal(new_match_id(now), project.id, now, self._speed, types, seats, rounds, mode)
