"""However good the players and however likely the wording, confidence is capped by how many voices stand behind it.

A voice that found the thing itself counts as one. Two that accepted a hint stay short of 0.9; three can pass it.
"""

import numpy as np

from scoring.consensus import claims
from scoring.consensus.arrays import Floats, total
from scoring.consensus.table import ACCEPTED, EXACT, Table

HINTED, COPIED = 0.6, 0.35
_VOICES = (0, 1, 1.2, 1.5, 2, 4)
_CEILING = (0.6, 0.87, 0.88, 0.95, 0.99, 0.999)

_OF_CLAIM = np.zeros(claims.KINDS)
_OF_CLAIM[[claims.GIVEN, claims.PICKED, claims.HINTED, claims.COPIED]] = 1, 1, HINTED, COPIED


def span_ceiling(table: Table) -> Floats:
    looks, ballots = table.looks, table.ballots
    marked = looks.weight * ((looks.outcome == EXACT) + HINTED * (looks.outcome == ACCEPTED))
    picked = ballots.weight * (ballots.stance > 0)
    return np.interp(total(looks.span, marked, table.size) + total(ballots.span, picked, table.size), _VOICES, _CEILING)


def link_ceiling(table: Table) -> Floats:
    rows = table.claims
    return np.interp(total(rows.referent, rows.weight * _OF_CLAIM[rows.kind], len(rows.span)), _VOICES, _CEILING)
