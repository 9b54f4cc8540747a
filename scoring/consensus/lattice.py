"""Mentions do not overlap, so spans compete. Forward-backward sums over all labellings without an overlap.

Spans that overlap, directly or through others, form a cluster. One step advances every cluster at once.
"""

from itertools import pairwise

import numpy as np

from scoring.consensus.arrays import Floats, Ints


class Lattice:
    """Takes spans sorted by start, on one axis on which texts do not meet."""

    def __init__(self, starts: Ints, ends: Ints) -> None:
        opens = np.ones(len(starts), dtype=bool)
        opens[1:] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
        self.cluster = np.cumsum(opens) - 1
        self._forward = _Sweep(starts, ends, self.cluster)
        self._backward = _Sweep(-ends, -starts, -self.cluster)

    def marginals(self, scores: Floats) -> Floats:
        """The chance that each span is a mention, given the log odds that it would have with no rivals."""
        before, whole = self._forward.sums(scores)
        after, _ = self._backward.sums(scores)
        return np.exp(np.minimum(before + scores + after - whole, 0))


class _Sweep:
    def __init__(self, starts: Ints, ends: Ints, cluster: Ints) -> None:
        self.order = np.argsort(ends, kind="stable")
        ranked = cluster[self.order]
        first = np.searchsorted(ranked, cluster)
        self.last = np.searchsorted(ranked, cluster, side="right") - 1
        clear = np.searchsorted(ends[self.order], starts, side="right") - 1
        # Position -1 is a spare cell that stands for the empty labelling.
        self.clear = np.where(clear < first, -1, clear)
        depth = np.arange(len(starts)) - first[self.order]
        by_depth = np.argsort(depth, kind="stable")
        bounds = [0, *np.cumsum(np.bincount(depth)).tolist()]
        self.steps = [by_depth[low:high] for low, high in pairwise(bounds)]

    def sums(self, scores: Floats) -> tuple[Floats, Floats]:
        """For each span, the log weight of its cluster's labellings that end before it, and of them all."""
        sums = np.zeros(len(scores) + 1)
        scores, clear = scores[self.order], self.clear[self.order]
        for depth, at in enumerate(self.steps):
            sums[at] = np.logaddexp(sums[at - 1] if depth else 0, scores[at] + sums[clear[at]])
        return sums[self.clear], sums[self.last]
