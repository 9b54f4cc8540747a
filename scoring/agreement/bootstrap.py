"""Percentile intervals. Texts are what is resampled, because the tokens of one text are not independent."""

import numpy as np

from scoring.agreement.arrays import Floats

RESAMPLES = 1000
_AT_ONCE = 20


def resampled_totals(sums: Floats, seed: int) -> Floats:
    """The column totals of each resample of the rows."""
    size, random = len(sums), np.random.default_rng(seed)
    if size < 2:
        return sums[:0]
    totals = []
    for _ in range(RESAMPLES // _AT_ONCE):
        draws = [np.bincount(random.integers(size, size=size), minlength=size) for _ in range(_AT_ONCE)]
        totals.append(np.array(draws, np.float64) @ sums)
    return np.concatenate(totals)


def interval(resampled: Floats, by_text: Floats) -> tuple[float, float] | None:
    """None unless two texts have the figure: one text, resampled, would claim certainty."""
    resampled = resampled[~np.isnan(resampled)]
    if np.count_nonzero(~np.isnan(by_text)) < 2 or not len(resampled):
        return None
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return low, high
