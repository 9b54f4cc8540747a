"""Which entity a mention refers to. Its referents compete with each other and with "none of these"."""

import numpy as np

from scoring.consensus.arrays import Floats, total
from scoring.consensus.claims import PICKED
from scoring.consensus.model import Model
from scoring.consensus.table import Table

# An entity that came to a player's mind is likelier than one that was only put to a vote.
MARKED = 0.8


def believe(model: Model, table: Table, blend: Floats) -> Floats:
    """The chance that each referent is the entity, if its span is a mention."""
    claims = table.claims
    worth = model.rates.claims[claims.player, claims.kind] * claims.weight * model.rates.standing[claims.player]
    marked = total(claims.referent, (claims.kind < PICKED) * claims.weight, len(claims.span)) > 0
    prior = blend[0] + MARKED * marked
    odds: Floats = np.exp(np.clip(prior + blend[1] * total(claims.referent, worth, len(claims.span)), -200, 200))
    rivals: Floats = total(claims.span, odds, table.size)[claims.span]
    return odds / (1 + rivals)
