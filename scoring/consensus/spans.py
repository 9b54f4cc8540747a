"""Which spans are mentions, and of which type: the evidence added up, and rivals made to compete."""

import numpy as np

from scoring.consensus.arrays import Floats, across, softmax, total
from scoring.consensus.model import Model
from scoring.consensus.table import Table

# Players' errors are not quite independent.
TEMPER = 0.7
TYPE_TEMPER = 1.2
PRIOR = -0.7


def believe(model: Model, table: Table) -> Floats:
    """The chance that each candidate is a mention of each type."""
    rates, looks, ballots = model.rates, table.looks, table.ballots
    other = len(model.types)
    column = np.minimum(np.arange(table.width), other)

    said = rates.types[looks.player, np.minimum(looks.said, other)][:, column]
    if table.width > other:
        new = np.flatnonzero(looks.said >= other)
        said[new] = rates.type_wrong[looks.player[new], None]
        said[new, looks.said[new]] = rates.type_right[looks.player[new]]
    typed = total(looks.span, said * (looks.weight * looks.typed)[:, None], table.size)
    seen = total(looks.span, rates.looks[looks.player, looks.outcome] * looks.weight[:, None], table.size)[:, column]
    worth = np.where(ballots.stance > 0, rates.picked[ballots.player], -rates.rejected[ballots.player])
    np.add.at(seen, (ballots.span, ballots.said), worth * ballots.stance * ballots.weight)
    voted = np.zeros_like(typed)
    voted[ballots.span, ballots.said] = 1

    types = softmax(np.where(table.possible, TYPE_TEMPER * typed + voted, -np.inf))
    odds = types * np.exp(np.clip(TEMPER * seen + PRIOR, -200, 200))
    whole = across(odds)
    return odds * (table.lattice.marginals(np.log(whole)) / whole)[:, None]


def unseen(model: Model, table: Table) -> Floats:
    """How many mentions each text can be expected to hold that all its readers missed."""
    readers, size = table.readers, len(table.cases)
    voices = total(readers.case, readers.weight, size)
    missed = total(readers.case, readers.weight * model.rates.misses[readers.player], size)
    # A mention that one player missed is likely a hard one, so each further reader finds less.
    expected: Floats = model.density * np.sqrt(table.lengths) * np.exp(missed * np.maximum(voices, 1) ** -0.25)
    return expected
