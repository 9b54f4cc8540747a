"""How many players follow each strategy."""

from math import isfinite

from corpus.errors import Refusal
from game.strategies import STRATEGIES


def parse_mix(mix: str) -> dict[str, float]:
    """Read "honest=0.7,ring=0.3". Shares are relative, and a bare name has a share of 1."""
    shares: dict[str, float] = {}
    for part in mix.split(","):
        name, equals, number = (piece.strip() for piece in part.partition("="))
        if name not in STRATEGIES:
            raise Refusal(f"--mix names the unknown strategy {name!r}; choose from {', '.join(STRATEGIES)}.")
        try:
            share = float(number) if equals else 1.0
        except ValueError:
            share = -1
        if share < 0 or not isfinite(share):
            raise Refusal(f"--mix gives {name} the share {number!r}; write a number, as in {name}=0.7.")
        shares[name] = shares.get(name, 0) + share
    if not any(shares.values()):
        raise Refusal("--mix has no players in it; give a strategy a share above 0.")
    return shares


def apportion(shares: dict[str, float], players: int) -> dict[str, int]:
    """Whole numbers that add up to `players`, by largest remainder."""
    total = sum(shares.values())
    quotas = {name: share / total * players for name, share in shares.items()}
    seats = {name: int(quota) for name, quota in quotas.items()}
    for name in sorted(quotas, key=lambda name: seats[name] - quotas[name])[: players - sum(seats.values())]:
        seats[name] += 1
    return {name: count for name, count in seats.items() if count}
