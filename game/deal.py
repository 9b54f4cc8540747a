"""The two things that a match is made of: its deal, frozen at the start, and its moves."""

from typing import Literal

from msgspec import Struct

from corpus.records import Answer
from game.messages import Mode
from game.rounds import AnyRound

# `left` fills the round that was on the screen of a player who left, `skipped` those that they never saw.
MoveKind = Literal["answer", "pass", "timeout", "left", "skipped"]


class Seat(Struct, frozen=True, omit_defaults=True):
    member_id: int
    name: str
    voice: str
    simulated: bool = False


class Deal(Struct):
    id: str
    project_id: int
    started_at: float
    # How many times faster than life the clock runs.
    speed: float
    types: tuple[str, ...]
    seats: list[Seat]
    rounds: list[AnyRound]
    mode: Mode = "ranked"


class Move(Struct, frozen=True):
    round: int
    seat: int
    kind: MoveKind
    at: float
    answer: Answer | None = None
    # Why the player passed. An answer holds its own comment.
    comment: str | None = None
