"""Every note that one worker sends to others."""

from msgspec import Struct

from game.deal import Move
from matchmaking.dealer import Hold
from matchmaking.lobby import Sitter, Ticket


class Alive(Struct, tag=True):
    """Every second. If the sum of the sender's members' ids is not what the receiver thinks, a note was lost."""

    checksum: int


class WhoIsThere(Struct, tag=True):
    pass


class Roster(Struct, tag=True):
    """All of the sender's members, each with their tab."""

    tabs: dict[int, str]


class Departed(Struct, tag=True):
    member_id: int


class SignedOut(Struct, tag=True):
    player_id: int | None = None
    token_hash: str | None = None


class ForHall(Struct, tag=True):
    project_id: int


class Arrived(ForHall):
    member_id: int
    tab: str
    at: float


class Waiting(ForHall):
    """Players who have found nobody on their own worker: in the lobby, or with a friend's code."""

    tickets: list[Ticket]
    hosts: dict[int, str]


class Invite(ForHall):
    """To the worker of a waiting player, the host: deal them a match with this guest, if they still wait."""

    host_id: int
    code: str
    guest: Sitter


class Replied(ForHall):
    """To the guest's worker, which reads from the database whether there is a match."""

    host_id: int
    guest_id: int


class Befriended(ForHall):
    circle: str
    voice: str


class Dealt(ForHall):
    """So that other workers do not ask for the same answers."""

    holds: list[Hold]
    pair_id: int | None
    member_ids: list[int]
    until: float


class Moved(ForHall):
    """To the worker of the other seat, once the moves are stored."""

    match_id: str
    moves: list[Move]


Note = (
    Alive
    | WhoIsThere
    | Roster
    | Departed
    | SignedOut
    | Arrived
    | Waiting
    | Invite
    | Replied
    | Befriended
    | Dealt
    | Moved
)
