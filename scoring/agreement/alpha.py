"""Krippendorff's alpha for nominal values."""

import numpy as np

from scoring.agreement.arrays import Floats, ratio
from scoring.agreement.grids import Grids


def alpha_sums(grids: Grids) -> Floats:
    """For each text: the coincidences that disagree, then the pairable values in each category."""
    sums = np.zeros((grids.size, 1 + grids.categories))
    for stack in grids.stacks:
        counts = stack.one_hot().sum(axis=1)
        counts *= counts.sum(axis=1, keepdims=True) > 1
        judges = counts.sum(axis=1)
        sums[stack.texts, 0] = ((judges**2 - (counts**2).sum(axis=1)) / np.maximum(judges - 1, 1)).sum(axis=1)
        sums[stack.texts, 1:] = counts.sum(axis=2)
    return sums


def alpha(sums: Floats) -> Floats:
    """One figure for each row of `alpha_sums`, or of totals of them."""
    observed, counts = sums[:, 0], sums[:, 1:]
    values = counts.sum(axis=1)
    return 1 - ratio(observed * (values - 1), values**2 - (counts**2).sum(axis=1))
