"""Array helpers. Each adds in a fixed order, so that a text's result is the same to the last bit in any batch."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def total(groups: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values, or of their rows, in each group."""
    if values.ndim == 1:
        return np.bincount(groups, values, size).astype(np.float64, copy=False)
    sums = np.empty((size, values.shape[1]))
    for column in range(values.shape[1]):
        sums[:, column] = np.bincount(groups, values[:, column], size)
    return sums


def across(values: Floats) -> Floats:
    """The sum of each row."""
    sums = values[:, 0].copy()
    for column in values.T[1:]:
        sums += column
    return sums


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / across(odds)[:, None]


def logit(chance: Floats) -> Floats:
    chance = np.clip(chance, 1e-9, 1 - 1e-9)
    return np.log(chance / (1 - chance))


def sigmoid(score: Floats) -> Floats:
    odds_against: Floats = np.exp(-np.clip(score, -30, 30))
    return 1 / (1 + odds_against)


def columns(rows: list[float], width: int) -> Floats:
    """The columns of a table whose rows were written one after another."""
    return np.fromiter(rows, np.float64, len(rows)).reshape(-1, width).T
