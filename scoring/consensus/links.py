"""Which entity a mention refers to. Its referents compete with each other and with "none of these"."""

import numpy as np

from scoring.consensus.arrays import Floats, total
from scoring.consensus.model import Model
from scoring.consensus.table import Table

# The log odds of a referent before anyone has spoken for it.
PRIOR = -0.7


def believe(model: Model, table: Table) -> Floats:
    """The chance that each referent is the entity, if its span is a mention."""
    claims = table.claims
    worth = model.rates.claims[claims.player, claims.kind] * claims.weight
    odds: Floats = np.exp(np.clip(PRIOR + total(claims.referent, worth, len(claims.span)), -200, 200))
    return odds / (1 + total(claims.span, odds, table.size)[claims.span])
