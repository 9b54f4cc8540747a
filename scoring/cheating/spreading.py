"""Suspicion that spreads from confirmed cheats over the graph of shared wrong answers.

Label spreading, from Zhou, Bousquet, Lal, Weston and Schölkopf, "Learning with local and global consistency" (2003):
iterate F = aSF + (1 - a)Y, where S is the graph's symmetrically normalised weights and Y the known labels. There are
two classes. Confirmed cheats start in one, and everyone else in the other, as far as their marks are right.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from itertools import combinations

import numpy as np

from scoring.cheating.evidence import Sheet, readings
from scoring.cheating.signs import Sign, closest

_ALPHA, _STEPS = 0.9, 40
# Honest players share some mistakes, since hard mentions are hard for everyone. An edge rises from nothing to its full
# weight between these shares of two players' mistakes, with so many more counted against the pair.
_USUAL, _TELLING, _DOUBT = 0.25, 0.5, 8
# What flawless marks are worth against a confirmed cheat's 1, and the benefit of the doubt that everyone has.
_GOOD_NAME, _INNOCENCE = 0.3, 0.02
_MOST = 0.9
# The latest answers only, or a check that thousands have had would make millions of pairs.
_MOST_ANSWERS = 40


class Mistakes:
    """Who made the same wrong marks as whom. A hint that both accepted is the machine's mistake, and does not count."""

    def __init__(self, sheets: Iterable[Sheet]) -> None:
        self.shared: Counter[tuple[int, int]] = Counter()
        self._either: Counter[tuple[int, int]] = Counter()
        self._marks: Counter[int] = Counter()
        self._right: Counter[int] = Counter()
        for sheet in sheets:
            labels, wrong = readings(sheet.labels), {}
            for said in sheet.said[-_MOST_ANSWERS:]:
                if said.answer.vote is None:
                    marks = readings(said.answer.mentions)
                    wrong[said.member] = marks - labels - readings(said.answer.hints)
                    self._marks[said.member] += len(marks)
                    self._right[said.member] += len(marks & labels)
            for one, other in combinations(sorted(wrong), 2):
                self.shared[one, other] += len(wrong[one] & wrong[other])
                self._either[one, other] += len(wrong[one] | wrong[other])

    def edges(self) -> dict[tuple[int, int], float]:
        shares = {pair: count / (self._either[pair] + _DOUBT) for pair, count in self.shared.items()}
        return {pair: min((s - _USUAL) / (_TELLING - _USUAL), 1) for pair, s in shares.items() if s > _USUAL}

    def precision(self, member: int) -> float:
        return self._right[member] / self._marks[member]


def spread(mistakes: Mistakes, cheats: Set[int]) -> dict[int, Sign]:
    """A sign for each other member whom suspicion reaches."""
    edges = mistakes.edges()
    ties: dict[int, dict[int, float]] = defaultdict(dict)
    for (one, other), weight in edges.items():
        ties[one][other] = ties[other][one] = weight
    known = {
        member: (1.0, 0.0) if member in cheats else (0.0, _INNOCENCE + _GOOD_NAME * mistakes.precision(member) ** 2)
        for member in ties
    }
    signs = {}
    for member, share in _spread_labels(edges, known).items():
        if share and member not in cheats:
            shared = {other: mistakes.shared[min(member, other), max(member, other)] for other in ties[member]}
            direct = sum(count for other, count in shared.items() if other in cheats)
            words = (
                f"Shares {direct} wrong marks with confirmed cheats, and {sum(shared.values()) - direct} with "
                f"players who are tied to them; {mistakes.precision(member):.0%} of their marks there are right."
            )
            signs[member] = Sign("spread", round(_MOST * share, 3), words, closest(ties[member]))
    return signs


def _spread_labels(edges: dict[tuple[int, int], float], known: dict[int, tuple[float, float]]) -> dict[int, float]:
    """Each node's share of the first class."""
    if not edges:
        return {}
    row = {member: number for number, member in enumerate(known)}
    one, other = np.array([(row[a], row[b]) for a, b in edges]).T
    source, target = np.concatenate([one, other]), np.concatenate([other, one])
    weight = np.tile(list(edges.values()), 2)
    # At least 1, or normalising would make a full tie of a faint one that stands alone.
    degree = np.maximum(np.bincount(source, weight), 1)
    weight = weight / np.sqrt(degree[source] * degree[target])
    belief = start = np.array(list(known.values()), dtype=float).T
    for _ in range(_STEPS):
        flow = np.stack([np.bincount(target, weight * each[source]) for each in belief])
        belief = _ALPHA * flow + (1 - _ALPHA) * start
    return dict(zip(known, (belief[0] / belief.sum(axis=0)).tolist(), strict=True))
