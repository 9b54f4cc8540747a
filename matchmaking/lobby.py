"""Who waits, and who plays whom."""

from collections.abc import Sequence

from msgspec import Struct


class Ticket(Struct, frozen=True):
    member_id: int
    voice: str
    # When the player stops waiting and plays against recordings.
    until: float


class Wave(Struct):
    tables: list[tuple[Ticket, ...]]
    waiting: list[Ticket]


def pair(tickets: Sequence[Ticket], now: float) -> Wave:
    """Longest waiting first. Nobody chooses a partner; another voice is preferred, since it teaches us more."""
    wave = Wave([], [])
    queue = list(reversed(tickets))
    while queue:
        ticket = queue.pop()
        if queue:
            others = (place for place in reversed(range(len(queue))[-20:]) if queue[place].voice != ticket.voice)
            wave.tables.append((ticket, queue.pop(next(others, -1))))
        elif now >= ticket.until:
            wave.tables.append((ticket,))
        else:
            wave.waiting.append(ticket)
    return wave
