"""Many accounts at one network address. A class looks just like that, so it only ever adds to other signs."""

from collections.abc import Mapping

from scoring.cheating.signs import MOST_TIES, Sign

_MANY, _CROWD = 3, 0.2
# Where one account in so many is banned, the others are probably the same person, and not their classmates.
_FEW, _EVASION = 4, 0.55


def shared_address(neighbours: Mapping[int, bool], *, public: bool) -> Sign | None:
    """`neighbours` are the other members at the player's address, each with whether they are banned."""
    banned = sum(neighbours.values())
    if not public or (len(neighbours) < _MANY and not banned):
        return None
    first = sorted(neighbours, key=lambda member: (not neighbours[member], member))[:MOST_TIES]
    others = "1 other account" if len(neighbours) == 1 else f"{len(neighbours)} other accounts"
    words = f"Plays from the same network address as {others}" + (f", {banned} of them banned." if banned else ".")
    strength = _EVASION if banned * _FEW >= len(neighbours) else _CROWD
    return Sign("address", strength, words, dict.fromkeys(first, strength))
