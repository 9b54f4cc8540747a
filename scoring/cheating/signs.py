"""What a detector reports."""

from collections.abc import Iterable
from math import prod
from typing import Literal

from msgspec import Struct

Kind = Literal["checks", "decoys", "speed", "constant", "kappa", "ring", "address", "spread"]


class Sign(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    # From 0 to 1: how much this alone speaks against the player.
    strength: float
    # One sentence for the moderator, with the figures behind it.
    words: str
    # The other members whom it concerns, each with how strongly they are tied to this one, from 0 to 1.
    ties: dict[int, float] = {}


def suspicion(signs: Iterable[Sign]) -> float:
    return 1 - prod(1 - sign.strength for sign in signs)
