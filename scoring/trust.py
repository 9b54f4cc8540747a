"""How far a player's points are backed by answers that turned out right.

Agreement alone cannot tell honest players from two who share a lazy rule or a code. Grades can.
"""

from scoring.grades import Grade

CHECK_PENALTY = 30


def trust(total: Grade) -> float:
    """From 0 to 1, for the sum of a player's grades. Each way of not trying takes its own factor to nothing."""
    marks = _ramp(_share(2 * total.hits, total.marked + total.wanted, prior=0.7, weight=12), 0.5, 0.9)
    votes = _ramp(_share(total.votes_right, total.votes, prior=0.7, weight=8), 0.4, 0.6)
    right_links = _ramp(_share(total.links_right, total.links_given, prior=0.85, weight=8), 0.5, 0.75)
    # Somebody who knows few of the names still does useful work.
    any_links = 0.6 + 0.4 * _ramp(_share(total.links_right, total.links_wanted, prior=0.5, weight=6), 0.1, 0.4)
    decoys = 1 - _ramp(_share(total.decoys_taken, total.decoys, prior=0.1, weight=3), 0.35, 0.7)
    return marks * votes * right_links * any_links * decoys


def ranked_points(points: int, total: Grade) -> int:
    """`total` is all of the player's grades, whichever period the points are from."""
    return round(max(points, 0) * trust(total))


def _share(part: int, whole: int, *, prior: float, weight: float) -> float:
    return (part + prior * weight) / (whole + weight)


def _ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)
