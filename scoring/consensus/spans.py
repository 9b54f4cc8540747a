"""Which spans are mentions, and of which type: the evidence added up, and rivals made to compete."""

import numpy as np

from scoring.consensus.arrays import Floats, across, softmax, total
from scoring.consensus.model import Model
from scoring.consensus.table import EXACT, MISSED, Table

# Players share mistakes, so n marks weigh as n to the power of one less this.
ECHO = 0.1
# The same beyond two voices, for silence (a hard name is hard for all) and for types (a team passes for its town).
SILENT_ECHO, TYPE_ECHO = 0.1, 0.5
# A long mark speaks for each span within it by this power of the share that the span covers.
SHARE = 0.3
# Against a span that no player of standing put forward.
UNBACKED = 4.0
# A type that was put to a vote had something behind it.
OFFERED = 0.5


class Evidence:
    """Log likelihood ratios by source, candidate and type, which the model's `blend` weighs.

    `of_span`: a constant, marks of the very span, marks with another edge, silence, votes, and the wording.
    `of_type`, which only shares the span's chance out among types: the types given, and the wording.
    """

    def __init__(self, model: Model, table: Table, wording: Floats) -> None:
        rates, looks, ballots, size = model.rates, table.looks, table.ballots, table.size
        other = len(model.types)
        column = np.minimum(np.arange(table.width), other)
        self.table = table
        self.of_span = np.zeros((6, size, table.width))
        self.of_type = np.zeros((2, size, table.width))

        weight = looks.weight * rates.standing[looks.player]
        share = looks.share**SHARE
        worth = rates.looks[looks.player, looks.outcome] * weight * share
        worth += rates.telling[looks.player, np.minimum(looks.said, other)] * weight * (looks.outcome == EXACT)
        sums = total(looks.source * size + looks.span, worth, 3 * size).reshape(3, size)
        sums[0] *= np.maximum(total(looks.span, weight * looks.exact, size), 1) ** -ECHO
        sums[2] *= np.maximum(total(looks.span, weight * looks.silent, size) / 2, 1) ** -SILENT_ECHO
        sums[2] += total(looks.span, rates.looks[looks.player, MISSED] * weight * (1 - share), size)
        backers = total(looks.span, rates.standing[looks.player] * looks.exact, size)
        backers += total(ballots.span, rates.standing[ballots.player] * (ballots.stance > 0), size)
        sums[0] -= UNBACKED * np.maximum(1 - backers, 0)
        self.of_span[0] = 1
        self.of_span[1:4] = sums[:, :, None]
        voted = np.where(ballots.stance > 0, rates.picked[ballots.player], -rates.rejected[ballots.player])
        voted *= rates.standing[ballots.player]
        np.add.at(self.of_span[4], (ballots.span, ballots.said), voted * ballots.stance * ballots.weight)
        self.of_span[5] = wording[:, :1]

        said = rates.types[looks.player, np.minimum(looks.said, other)][:, column]
        if table.width > other:
            new = np.flatnonzero(looks.said >= other)
            said[new] = rates.type_wrong[looks.player[new], None]
            said[new, looks.said[new]] = rates.type_right[looks.player[new]]
        self.of_type[0] = total(looks.span, said * (weight * looks.typed)[:, None], size)
        self.of_type[0] *= np.maximum(total(looks.span, weight * looks.typed, size) / 2, 1)[:, None] ** -TYPE_ECHO
        self.of_type[0, ballots.span, ballots.said] += OFFERED
        self.of_type[1, :, :other] = wording[:, 1:]

    def types(self, blend: Floats) -> Floats:
        scores = blend[6] * self.of_type[0] + blend[7] * self.of_type[1]
        return softmax(np.where(self.table.possible, scores, -np.inf))

    def believe(self, blend: Floats) -> Floats:
        """The chance that each candidate is a mention of each type."""
        scores = sum(weight * source for weight, source in zip(blend, self.of_span, strict=False))
        odds: Floats = self.types(blend) * np.exp(np.clip(scores, -200, 200))
        whole = across(odds)
        return odds * (self.table.lattice.marginals(np.log(whole)) / whole)[:, None]


def unseen(model: Model, table: Table) -> Floats:
    """How many mentions each text can be expected to hold that all its readers missed."""
    readers, size = table.readers, len(table.cases)
    weight = readers.weight * model.rates.standing[readers.player]
    voices = total(readers.case, weight, size)
    missed = total(readers.case, weight * model.rates.misses[readers.player], size)
    # A mention that one player missed is likely a hard one, so each further reader finds less.
    expected: Floats = model.density * np.sqrt(table.lengths) * np.exp(missed * np.maximum(voices, 1) ** -0.25)
    return expected
