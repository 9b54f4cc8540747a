"""All the detectors that need only a player's own rounds."""

from collections.abc import Sequence

from scoring.cheating.checks import failed_checks
from scoring.cheating.constant import constant_answers
from scoring.cheating.decoys import accepted_decoys
from scoring.cheating.evidence import Round
from scoring.cheating.kappa import low_kappa
from scoring.cheating.ring import closed_circle
from scoring.cheating.signs import Sign
from scoring.cheating.speed import inhuman_speed

_DETECTORS = (failed_checks, accepted_decoys, inhuman_speed, constant_answers, low_kappa, closed_circle)


def detect(rounds: Sequence[Round]) -> list[Sign]:
    return [sign for detector in _DETECTORS if (sign := detector(rounds))]
