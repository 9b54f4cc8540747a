"""Who waits, and who plays whom."""

from collections.abc import MutableSequence, Sequence
from functools import partial

from msgspec import Struct

from game.deal import Seat

_LOOK = 20


class Sitter(Struct):
    """All that dealing needs to know of a player."""

    seat: Seat
    # The same for friends, and for two tabs of one player. Their matches are unranked.
    circle: str
    seen: MutableSequence[int]
    sees_screened: bool


class Ticket(Struct, frozen=True):
    member_id: int
    voice: str
    # When the player stops waiting, and takes a repeat partner or plays against recordings.
    until: float
    # The members whom this one has just played with.
    recent: frozenset[int] = frozenset()


class Wave(Struct):
    tables: list[tuple[Ticket, ...]]
    waiting: list[Ticket]


def pair(tickets: Sequence[Ticket], now: float) -> Wave:
    """Longest waiting first. Nobody chooses a partner."""
    wave = Wave([], [])
    queue = list(tickets)
    while queue:
        ticket = queue.pop(0)
        if other := partner_for(ticket, queue, now):
            queue.remove(other)
            wave.tables.append((ticket, other))
        elif now >= ticket.until:
            wave.tables.append((ticket,))
        else:
            wave.waiting.append(ticket)
    return wave


def partner_for(ticket: Ticket, waiting: Sequence[Ticket], now: float) -> Ticket | None:
    """A repeat partner will do only for one who is about to give up."""
    other = min(waiting[:_LOOK], key=partial(_cost, ticket), default=None)
    return other if other and (now >= ticket.until or not _is_repeat(ticket, other)) else None


def _cost(ticket: Ticket, other: Ticket) -> tuple[bool, bool]:
    return _is_repeat(ticket, other), _is_one_voice(ticket, other)


def _is_repeat(ticket: Ticket, other: Ticket) -> bool:
    """Two who keep meeting can learn a code."""
    return other.member_id in ticket.recent or ticket.member_id in other.recent


def _is_one_voice(ticket: Ticket, other: Ticket) -> bool:
    """Their agreement teaches us little."""
    return ticket.voice == other.voice
