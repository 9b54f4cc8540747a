"""What the text alone says of a candidate: a logistic model of its features, trained on the consensus itself.

It is cross-fitted. Texts fall into folds by id, and a text is judged by weights that never saw its fold, so its own
answers do not come back to it as a second opinion.
"""

import numpy as np
from msgspec import Struct

from scoring.consensus import features
from scoring.consensus.arrays import Floats, Ints, across, logit
from scoring.consensus.table import Table

FOLDS = 5
MOST_EXAMPLES = 60_000
MOST_WEIGHTS = 1_000_000
STEPS = 30
SPAN_PENALTY, TYPE_PENALTY = 15.0, 5.0


class Described:
    def __init__(self, table: Table) -> None:
        rows: list[int] = []
        odd: list[float] = []
        for case, first, last in zip(table.cases, table.bounds, table.bounds[1:], strict=False):
            if first < last:
                features.describe(case.text, table.spans[first:last], rows)
                odd += features.oddness(case.text, table.spans[first:last])
        self.oddness = np.array(odd, dtype=np.float64)
        self.features = features.combine(rows)
        self.fold = np.array([features.hashed(case.id) % FOLDS for case in table.cases], dtype=np.int64)[table.case]


class Wording(Struct):
    # Sorted, and ending in one that no span has, whose weights are zero.
    known: Ints
    # By feature and fold: a weight for being a mention, then one for each type.
    weights: Floats

    @classmethod
    def none(cls, types: int) -> "Wording":
        return cls(np.array([_NO_FEATURE]), np.zeros((1, FOLDS, 1 + types)))

    def scores(self, described: Described) -> Floats:
        """For each candidate, its log odds of being a mention above the usual candidate's, then each type's score."""
        scores = np.zeros((len(described.fold), self.weights.shape[2]))
        for feature in _find(self.known, described.features).T:
            scores += self.weights[feature, described.fold]
        scores[:, 0] -= described.oddness
        return scores


_NO_FEATURE = np.iinfo(np.int64).max


def _find(known: Ints, wanted: Ints) -> Ints:
    at = np.searchsorted(known, wanted)
    return np.where(known[at] == wanted, at, len(known) - 1)


def train(described: Described, belief: Floats, trust: Floats, types: int) -> Wording:
    """Ridge-penalised, for all folds at once, by gradient descent with momentum and a step for each feature."""
    # Only fitting needs it, and it is slow to import.
    from scipy.sparse import csr_array

    rows = np.argsort(np.random.default_rng(0).random(len(trust)) / 2 - trust)[
        : min(MOST_EXAMPLES, (trust > 0.1).sum())
    ]
    found, fold, belief, trust = described.features[rows], described.fold[rows], belief[rows], trust[rows]
    seen, times = np.unique(found, return_counts=True)
    common = np.argsort(-times, kind="stable")[: min((times > 1).sum(), MOST_WEIGHTS // (FOLDS * (1 + types)))]
    if not len(common) or not types:
        return Wording.none(types)
    known = np.append(np.sort(seen[common]), _NO_FEATURE)
    at = _find(known, found).ravel()
    present = (at < len(known) - 1).astype(np.float32)
    design = csr_array((present, at, np.arange(0, at.size + 1, features.WIDTH)), shape=(len(rows), len(known)))
    design.eliminate_zeros()

    real = across(belief)
    usual = float(logit(np.array((real @ trust + 1) / (trust.sum() + 2))))
    taught = trust[:, None] * (fold[:, None] != np.arange(FOLDS))
    typed = belief[:, :types].sum(axis=1)
    # By example, head and fold.
    weight = np.stack([taught, *[taught * typed[:, None]] * types], axis=1).astype(np.float32)
    target = (np.column_stack([real, belief[:, :types]])[:, :, None] * taught[:, None, :]).astype(np.float32)
    penalty = np.repeat([SPAN_PENALTY, *[TYPE_PENALTY] * types], FOLDS).astype(np.float32)
    step = 1 / (penalty + features.WIDTH / 6 * (design.T @ weight.reshape(len(rows), -1)))
    weights, velocity = np.zeros((2, *step.shape), dtype=np.float32)
    for _ in range(STEPS):
        ahead = weights + 0.85 * velocity
        odds = np.exp(np.clip(design @ ahead, -20, 20)).reshape(weight.shape)
        odds[:, 0] /= odds[:, 0] + np.exp(-usual)
        odds[:, 1:] /= np.einsum("ehf->ef", odds[:, 1:])[:, None]
        gradient = design.T @ (odds * weight - target).reshape(len(rows), -1) + penalty * ahead
        velocity = ahead - step * gradient - weights
        weights += velocity
    by_fold = weights.reshape(len(known), 1 + types, FOLDS).transpose(0, 2, 1)
    # Half precision is plenty, and halves the stored model.
    return Wording(known, by_fold.astype(np.float16).astype(np.float64))
