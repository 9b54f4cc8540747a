"""The moves that each action makes. The caller stores them, and only then folds them in."""

from collections.abc import Iterable, Mapping
from functools import reduce

from corpus.errors import Refusal
from game.clock import closes_at, overdue_at
from game.deal import Move
from game.match import Match, advance
from game.messages import AnyMove, PassMove
from game.rounds import Vocabulary
from kb.catalog import Entry
from store.pseudonyms import pseudonym


def play(match: Match, seat: int, message: AnyMove, entities: Mapping[str, Entry], now: float) -> list[Move]:
    """No moves for a repeat. Raises Refusal if the message breaks the rules."""
    if earlier := match.moves.get((message.round, seat)):
        if earlier.kind in ("answer", "pass") or isinstance(message, PassMove):
            return []
        raise Refusal("That round had already closed, so this answer was not counted.")
    if message.round != match.round or match.is_over(seat):
        raise Refusal("That round is not in play.")
    if isinstance(message, PassMove):
        # The browser passes for a player who has walked away.
        closes = closes_at(match)
        late = closes is not None and now > closes - 1 / match.deal.speed
        return (
            _time_out(match, seat, now)
            if late
            else [Move(match.round, seat, "pass", now, None, message.comment.strip() or None)]
        )
    sitter = match.deal.seats[seat]
    answer = match.deal.rounds[match.round].read(seat, message, Vocabulary(match.deal.types, entities))
    answer.player, answer.voice, answer.simulated = pseudonym(sitter.member_id), sitter.voice, sitter.simulated
    answer.comment = message.comment.strip()
    answer.seconds = round(max(now - match.since - message.lingered, 0) * match.deal.speed, 2)
    return [Move(match.round, seat, "answer", now, answer)]


def leave(match: Match, seat: int, now: float) -> list[Move]:
    """Fills the seat's remaining rounds."""
    return [
        Move(round, seat, "left" if round == match.round else "skipped", now)
        for round in range(match.round, len(match.deal.rounds))
        if (round, seat) not in match.moves
    ]


def time_outs(match: Match, now: float, seats: Iterable[int] = (0, 1)) -> list[Move]:
    overdue = overdue_at(match)
    if overdue is None or now < overdue:
        return []
    return [move for seat in seats if not match.has_moved(seat) for move in _time_out(match, seat, now)]


def _time_out(match: Match, seat: int, now: float) -> list[Move]:
    """A second time-out in a row is leaving, so that a partner does not wait out every round."""
    previous = match.moves.get((match.round - 1, seat))
    return (
        leave(match, seat, now)
        if previous and previous.kind == "timeout"
        else [Move(match.round, seat, "timeout", now)]
    )


def after(match: Match, moves: list[Move]) -> Match:
    return reduce(advance, moves, match)
