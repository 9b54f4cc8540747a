"""One simulated player at a browser: queues, searches, thinks and moves, match after match."""

import asyncio
from array import array
from collections import Counter
from dataclasses import dataclass, field
from time import monotonic

from game.messages import AnyMove, Leave, PassMove, Play, Progress, Reply, Search, Snapshot, View
from game.strategies import Cheat
from server.simulation.cast import Actor
from server.simulation.client import Client, Event

# Real seconds.
_RETRY_PAUSE = 0.1
_EXHAUSTED_PAUSE = 0.3
# People hurry as the clock runs down.
_USABLE_SHARE_OF_ROUND = 0.8


@dataclass
class Tally:
    """What the players have seen between them."""

    answers_acked: int = 0
    ack_seconds: "array[float]" = field(default_factory=lambda: array("d"))
    refusals: Counter[str] = field(default_factory=Counter)
    last_move_at: float = field(default_factory=monotonic)
    moves_in_flight: int = 0
    # No more moves are sent, so that each one sent is also counted.
    closed: bool = False


class Player:
    def __init__(self, client: Client, actor: Actor, tally: Tally, speed: float) -> None:
        # The last request to play found no texts.
        self.exhausted = False
        self._client = client
        self._actor = actor
        self._tally = tally
        self._speed = speed
        self._wants_match = False
        self._match = ""
        self._round = -1
        self._in_entry_test = False
        self._view: View | None = None
        # The round that awaits my move, and when it was heard of.
        self._due: tuple[Progress, View, float] | None = None

    async def play(self) -> None:
        """Runs until it is cancelled or the tally is closed."""
        while not self._tally.closed:
            if self._client.has_event() or not (self._due or self._wants_match):
                self._hear(await self._client.next_event())
            elif self._due:
                due, self._due = self._due, None
                await self._take_turn(*due)
            else:
                await self._queue()

    def _hear(self, event: Event) -> None:
        if isinstance(event, Snapshot):
            self._wants_match = event.state in ("idle", "exhausted")
            if event.state in ("playing", "exhausted"):
                self.exhausted = event.state == "exhausted"
            if event.state == "playing" and event.match:
                if event.match.now.match != self._match:
                    self._match, self._round = event.match.now.match, -1
                    self._in_entry_test = event.match.mode == "entry"
                self._follow(event.match.now)
        elif isinstance(event, Progress) and event.match == self._match:
            self._follow(event)

    def _follow(self, now: Progress) -> None:
        if now.reveal and self._view and now.reveal.round == self._round and isinstance(self._actor.strategy, Cheat):
            self._actor.strategy.watch(self._view, now.reveal)
        if now.over:
            self._match, self._due, self._wants_match = "", None, True
        elif now.view and now.round > self._round:
            self._round, self._view = now.round, now.view
            self._due = None if now.locked else (now, now.view, monotonic())

    async def _queue(self) -> None:
        if self.exhausted:
            await asyncio.sleep(_EXHAUSTED_PAUSE)
        self._wants_match = not (await self._call("play", Play())).ok
        if self._wants_match:
            await asyncio.sleep(_RETRY_PAUSE)

    async def _take_turn(self, now: Progress, view: View, heard_at: float) -> None:
        strategy = self._actor.entrant if self._in_entry_test else self._actor.strategy
        turn = strategy.turn(view, now.match, now.round)
        try:
            query = next(turn)
            while True:
                query = turn.send((await self._call("search", Search(query))).entities or [])
        except StopIteration as done:
            move: AnyMove = done.value
        delay = (self._actor.entrant if self._actor.patient else strategy).seconds(view, move) / self._speed
        if clock := now.clock:
            delay = clock.opens_in + min(delay, _USABLE_SHARE_OF_ROUND * (clock.closes_in - clock.opens_in))
            # As the play page does.
            move.lingered = clock.opens_in
        await asyncio.sleep(heard_at + delay - monotonic())
        if self._tally.closed:
            return
        if await self._move(move):
            if not self._in_entry_test:
                self._actor.sent(view, move)
        # Solo play is untimed, so a refused move would leave the player stuck.
        elif not now.clock and not await self._move(PassMove(match=now.match, round=now.round)):
            await self._call("leave", Leave())

    async def _move(self, move: AnyMove) -> bool:
        """False if the server refused it."""
        tally = self._tally
        if tally.closed:
            return True
        tally.moves_in_flight += 1
        sent_at = monotonic()
        try:
            reply = await self._call("move", move)
        finally:
            tally.moves_in_flight -= 1
        tally.last_move_at = monotonic()
        if reply.ok and not isinstance(move, PassMove):
            tally.answers_acked += 1
            tally.ack_seconds.append(tally.last_move_at - sent_at)
        return reply.ok

    async def _call(self, event: str, message: object) -> Reply:
        while not (reply := await self._client.call(event, message)).ok:
            self._tally.refusals[f"{event}: {reply.error}"] += 1
            if not reply.retry:
                break
            await asyncio.sleep(_RETRY_PAUSE)
        return reply
