"""All the detectors that need only a player's own rounds."""

from collections.abc import Sequence

from scoring.cheating.checks import failed_checks
from scoring.cheating.constant import constant_answers
from scoring.cheating.decoys import accepted_decoys
from scoring.cheating.evidence import Round, total
from scoring.cheating.kappa import low_kappa
from scoring.cheating.ring import closed_circle
from scoring.cheating.signs import Sign
from scoring.cheating.speed import inhuman_speed

_DETECTORS = (failed_checks, accepted_decoys, inhuman_speed, constant_answers, low_kappa, closed_circle)
# The share right, and the marks, labels and votes behind it, that make a comparison with others needless.
_GOOD, _ENOUGH = 0.6, 14
# Good votes do not make up for marks as bad as this.
_POOR = 0.5
# In a young project, cheats who agree finish texts among themselves, so a newcomer's good grades prove little.
_FEWEST_ROUNDS = 22


def detect(rounds: Sequence[Round]) -> list[Sign]:
    return [sign for detector in _DETECTORS if (sign := detector(rounds))]


def does_well(rounds: Sequence[Round]) -> bool:
    """Whether the player's grades leave nothing for the detectors that compare players to find."""
    known = total(each.mine.grade for each in rounds)
    right, whole = 2 * known.hits + known.votes_right, known.marked + known.wanted + known.votes
    if len(rounds) < _FEWEST_ROUNDS or (known.accuracy is not None and known.accuracy < _POOR):
        return False
    # A ring that has become the consensus has good grades too, but not on checks.
    return whole >= _ENOUGH and right >= _GOOD * whole and 2 * known.checks_failed <= known.checks
