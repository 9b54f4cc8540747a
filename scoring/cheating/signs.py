"""What a detector reports."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Literal

from msgspec import Struct

Kind = Literal["checks", "decoys", "speed", "constant", "kappa", "ring", "address", "spread"]

# The suspicion at which a case opens.
OPENS = 0.5
_FAINT = 0.03
# As many as a picture can show.
MOST_TIES = 12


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


def calls_for_review(signs: Sequence[Sign], reviewed: Sequence[Sign] = ()) -> bool:
    """Whether what a moderator has not seen yet is enough for a case by itself."""
    seen = {sign.kind: sign.strength for sign in reviewed}
    # A sign that they dismissed must grow well past what it was, or the same habit would come back for ever.
    unseen = (max(sign.strength - seen.get(sign.kind, 0), 0) for sign in signs)
    return 1 - prod(1 - each for each in unseen) >= OPENS


def closest(ties: Mapping[int, float]) -> dict[int, float]:
    return {member: round(ties[member], 2) for member in sorted(ties, key=lambda member: -ties[member])[:MOST_TIES]}


def strongest(signs: Iterable[Sign]) -> list[Sign]:
    """One of each kind, strongest first, without those too faint to be worth a moderator's reading."""
    kinds: dict[Kind, Sign] = {}
    for sign in sorted(signs, key=lambda sign: -sign.strength):
        kinds.setdefault(sign.kind, sign)
    return [sign for sign in kinds.values() if sign.strength >= _FAINT]
