"""However good the players and however likely the wording, confidence is capped by how many voices stand behind it.

A voice that found the thing itself counts as one. Two that accepted a hint stay short of 0.9; three can pass it.
"""

import numpy as np

from scoring.consensus import claims
from scoring.consensus.arrays import Floats, logit, sigmoid, total
from scoring.consensus.model import Model
from scoring.consensus.table import ACCEPTED, EXACT, Table

HINTED, COPIED = 0.6, 0.35
_VOICES = (0, 1, 1.2, 1.5, 2, 4)
_CEILING = (0.6, 0.87, 0.88, 0.95, 0.99, 0.999)

_OF_CLAIM = np.zeros(claims.KINDS)
_OF_CLAIM[[claims.GIVEN, claims.PICKED, claims.HINTED, claims.COPIED]] = 1, 1, HINTED, COPIED


def shaded(chance: Floats, shade: Floats) -> Floats:
    """The model takes errors to be more independent than they are, so its odds are too long."""
    return sigmoid(shade[0] + shade[1] * logit(chance))


def temper(belief: Floats, table: Table, model: Model) -> Floats:
    """Beliefs about spans as confidences. None is raised, so rival readings still sum to at most one."""
    best = np.maximum(belief.max(axis=1), 1e-9)
    allowed = np.minimum(np.maximum(shaded(best, model.shade), 0.5), _span_ceiling(table, model.rates.standing))
    tempered: Floats = belief * np.minimum(1, allowed / best)[:, None]
    return tempered


def _span_ceiling(table: Table, standing: Floats) -> Floats:
    looks, ballots = table.looks, table.ballots
    marked = looks.weight * standing[looks.player] * ((looks.outcome == EXACT) + HINTED * (looks.outcome == ACCEPTED))
    picked = ballots.weight * standing[ballots.player] * (ballots.stance > 0)
    return np.interp(total(looks.span, marked, table.size) + total(ballots.span, picked, table.size), _VOICES, _CEILING)


def link_ceiling(table: Table) -> Floats:
    rows = table.claims
    return np.interp(total(rows.referent, rows.weight * _OF_CLAIM[rows.kind], len(rows.span)), _VOICES, _CEILING)
