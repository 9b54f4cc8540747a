"""Turning a count into the strength of a sign."""

from math import log

# A surprise of this many nats, about 1 in 1,100, gives a strength of one half.
_HALF = 7.0
# No one sign is proof.
_MOST = 0.99


def surprise(count: float, trials: float, honest: float) -> float:
    """How unlikely so high a count is for a weak but honest player, whose rate is `honest`: Chernoff's bound, in nats.

    >>> round(surprise(4, 4, 0.5), 2), surprise(1, 4, 0.5)
    (2.77, 0.0)
    """
    if count <= honest * trials or trials <= 0 or honest >= 1:
        return 0.0
    share = min(count / trials, 1)
    rest = (1 - share) * log((1 - share) / (1 - honest)) if share < 1 else 0
    return trials * (share * log(share / honest) + rest)


def strength(nats: float) -> float:
    """Scaled so that `suspicion` adds up the signs' surprises."""
    return round(min(1 - 0.5 ** (nats / _HALF), _MOST), 3)
