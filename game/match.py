"""A match is a pure fold of its moves over its deal. Nothing here reads a clock or keeps a secret."""

from collections.abc import Iterable, Set
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from corpus.records import Answer
from game.deal import Deal, Move
from game.messages import Partner, Reveal, Said
from game.rounds.base import Round
from scoring.points import award, combo_award, decoy_awards, total
from store.pseudonyms import member_of

_SILENT = Said(silent=True)
_MACHINE = Partner("machine")


class Match(Struct, frozen=True):
    deal: Deal
    # By round and seat.
    moves: dict[tuple[int, int], Move]
    # The first round in which a seat has yet to move, and when the one before it ended.
    round: int
    since: float
    # For each seat, the rounds that ended while it was there.
    reveals: tuple[tuple[Reveal, ...], ...]
    gone: frozenset[int]

    @property
    def seats(self) -> range:
        return range(len(self.deal.seats))

    @property
    def live(self) -> bool:
        """Two players are still there, so the clock runs."""
        return len(self.deal.seats) > 1 and not self.gone

    def is_over(self, seat: int) -> bool:
        return seat in self.gone or self.round == len(self.deal.rounds)

    def has_moved(self, seat: int) -> bool:
        return (self.round, seat) in self.moves

    def points(self, seat: int) -> int:
        return sum(reveal.points for reveal in self.reveals[seat])

    def live_partner(self, seat: int) -> Partner:
        other = self.deal.seats[1 - seat]
        return Partner("live", other.name, other.simulated)

    def said(self, round: int, seat: int) -> Said:
        answer = self.moves[round, seat].answer
        return self.deal.rounds[round].said(seat, answer) if answer else _SILENT


def fold(deal: Deal, moves: Iterable[Move] = ()) -> Match:
    return reduce(advance, moves, Match(deal, {}, 0, deal.started_at, ((),) * len(deal.seats), frozenset()))


def without(match: Match, member_ids: Set[int]) -> Match:
    """As it would have gone if these members had passed, and had left no recordings."""
    rounds = [
        replace(each, recording=None) if recorded_member(each) in member_ids else each for each in match.deal.rounds
    ]
    moves = (
        replace(move, kind="pass", answer=None)
        if move.answer and match.deal.seats[move.seat].member_id in member_ids
        else move
        for move in match.moves.values()
    )
    return fold(replace(match.deal, rounds=rounds), moves)


def recorded_member(round: Round) -> int | None:
    """Whose answer is the round's recorded partner."""
    recording = round.recording
    return member_of(recording.answer.player) if recording and not recording.key else None


def advance(match: Match, move: Move) -> Match:
    """The first move for a round and seat wins, so a repeat changes nothing."""
    if (move.round, move.seat) in match.moves:
        return match
    moves = {**match.moves, (move.round, move.seat): move}
    gone = match.gone | {move.seat} if move.kind in ("left", "skipped") else match.gone
    match = Match(match.deal, moves, match.round, match.since, match.reveals, gone)
    while all(map(match.has_moved, match.seats)):
        reveals = tuple(
            earlier if seat in gone else (*earlier, _reveal(match, seat)) for seat, earlier in enumerate(match.reveals)
        )
        ended = max(moves[match.round, seat].at for seat in match.seats)
        match = Match(match.deal, moves, match.round + 1, ended, reveals, gone)
    return match


def _reveal(match: Match, seat: int) -> Reveal:
    round = match.deal.rounds[match.round]
    mine, said = match.moves[match.round, seat].answer, match.said(match.round, seat)
    partner, theirs = _partner(match, seat)
    combo = match.reveals[seat][-1].combo if match.reveals[seat] else 0
    costs = decoy_awards(mine, theirs.mentions if theirs else ()) if mine else []
    if theirs is None:
        pending = total(award(mine, [mine])) if mine else 0
        return Reveal(match.round, said, round.guess(seat), partner, costs, total(costs), pending, combo)
    awards = award(mine, [theirs]) if mine else []
    combo = combo + 1 if awards and not costs else 0
    awards += combo_award(combo) + costs
    return Reveal(match.round, said, round.said(seat, theirs), partner, awards, total(awards), 0, combo)


def _partner(match: Match, seat: int) -> tuple[Partner, Answer | None]:
    """A partner who said nothing costs me nothing: a recording, or else the machine, stands in."""
    if (move := match.moves.get((match.round, 1 - seat))) and move.answer:
        return match.live_partner(seat), move.answer
    if recording := match.deal.rounds[match.round].recording:
        return Partner(
            "key" if recording.key else "recorded", recording.name, recording.answer.simulated
        ), recording.answer
    return _MACHINE, None
