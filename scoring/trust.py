"""How far a player's points are backed by answers that turned out right.

Agreement alone cannot tell honest players from two who share a lazy rule or a code. Grades can.
"""

from scoring.grades import Grade

CHECK_PENALTY = 30

# Points that count before any answer has been graded, and how many more each right answer backs. An honest player's
# right answer comes with about 30.
_CREDIT, _BACKED = 1000, 100
# A first match can go badly by chance. So trust has a floor, which is gone after so many marks, labels and votes.
_NEWCOMER_FLOOR, _NEWCOMER_EVIDENCE = 0.25, 80


def trust(total: Grade) -> float:
    """From 0 to 1, for the sum of a player's grades. Each way of not trying has a factor of its own.

    The factors reach 0, so that playing more rounds cannot make up for playing them blindly.
    """
    # Squared, so that accuracy counts for more than luck with partners.
    marks = _ramp(_share(2 * total.hits, total.marked + total.wanted, prior=0.7, weight=12), 0.4, 0.95) ** 2
    votes = _ramp(_share(total.votes_right, total.votes, prior=0.7, weight=8), 0.4, 0.6)
    right_links = _ramp(_share(total.links_right, total.links_given, prior=0.85, weight=8), 0.5, 0.75)
    # Somebody who never says who is meant still does part of the work.
    any_links = 0.25 + 0.75 * _ramp(_share(total.links_right, total.links_wanted, prior=0.5, weight=6), 0.1, 0.35)
    # However good the machine is, copying it means copying its mistakes.
    decoys = 1 - _ramp(_share(total.decoys_taken, total.decoys, prior=0.1, weight=4), 0.4, 0.7)
    floor = _NEWCOMER_FLOOR * (1 - _ramp(total.marked + total.wanted + total.votes, 0, _NEWCOMER_EVIDENCE))
    return max(marks * votes * right_links * any_links * decoys, floor)


def ranked_points(points: int, total: Grade) -> int:
    """`total` is all of the player's grades, whichever period the points are from."""
    backed = _CREDIT + _BACKED * (total.hits + total.votes_right)
    return round(min(max(points, 0), backed) * trust(total))


def _share(part: int, whole: int, *, prior: float, weight: float) -> float:
    return (part + prior * weight) / (whole + weight)


def _ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)
