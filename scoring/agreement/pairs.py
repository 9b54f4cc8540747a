"""Pairs of judges, compared on the tokens that both judged."""

from dataclasses import dataclass

import numpy as np

from scoring.agreement.arrays import Floats, Ints, ratio
from scoring.agreement.grids import Grids, Stack


@dataclass
class Tables:
    """What Cohen's kappa needs of each pair's contingency table. Pairs lie along the axes after the first."""

    # Tokens agreed on, then the first judge's count in each category, then the second's.
    cells: Floats

    @property
    def margins(self) -> list[Floats]:
        return np.split(self.cells[1:], 2)

    @property
    def tokens(self) -> Floats:
        tokens: Floats = self.margins[0].sum(axis=0)
        return tokens

    @property
    def observed(self) -> Floats:
        """Tokens on which the two differ."""
        observed: Floats = self.tokens - self.cells[0]
        return observed

    @property
    def expected(self) -> Floats:
        """Tokens on which they would differ by chance."""
        (one, other), tokens = self.margins, self.tokens
        return np.nan_to_num(ratio(tokens**2 - (one * other).sum(axis=0), tokens))

    @property
    def cohen(self) -> Floats:
        return 1 - ratio(self.observed, self.expected)


def seats(stack: Stack) -> tuple[Ints, Ints]:
    """The first and the second judge of each pair in a text."""
    one, other = np.triu_indices(stack.players.shape[1], 1)
    return one, other


def text_tables(stack: Stack) -> Tables:
    """By text and pair."""
    chosen = stack.one_hot()
    one, other = seats(stack)
    flat = chosen.reshape(*stack.players.shape, -1)
    agreed = (flat @ flat.swapaxes(1, 2))[None, :, one, other]
    # By category, text, judge and partner: the judge's count among the tokens that the partner judged.
    counts = chosen.transpose(2, 0, 1, 3) @ chosen.sum(axis=2).swapaxes(1, 2)
    return Tables(np.concatenate([agreed, counts[:, :, one, other], counts[:, :, other, one]]))


class Pairs:
    """The pairs of players who share a text. Only those are kept, since most of a crowd never meet."""

    def __init__(self, grids: Grids) -> None:
        self._players = len(grids.players)
        self._rows = 1 + 2 * grids.categories
        found = [np.unique(self._keys_of(stack)) for stack in grids.stacks]
        self._keys = np.unique(np.concatenate([np.zeros(0, np.int64), *found]))
        self.one, self.other = np.divmod(self._keys, self._players)

    def _keys_of(self, stack: Stack) -> Ints:
        one, other = seats(stack)
        return stack.players[:, one] * self._players + stack.players[:, other]

    def find(self, stack: Stack) -> Ints:
        """The index of each pair of each text."""
        return np.searchsorted(self._keys, self._keys_of(stack))

    def empty_tables(self) -> Tables:
        return Tables(np.zeros((self._rows, len(self._keys))))
