"""Judgements as arrays of tokens, with texts of like shape stacked so that numpy takes many at once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpus.tokens import Tokens
from scoring.agreement.arrays import Floats, Ints
from scoring.verdicts import Case

_MISSING, _NO_TYPE = -1, 0
_WIDTH_STEP = 16
# Bounds the memory that one stack's pairs of judges take.
_CELLS_IN_STACK = 1 << 20


@dataclass
class Stack:
    """Texts with the same number of judges."""

    # Indexes of the cases.
    texts: Ints
    # By text and judge. Rising within a text, so a pair of players always comes in one order.
    players: Ints
    # By text, judge and token. Padding is missing, like taboo.
    labels: NDArray[np.int32]
    categories: int

    def one_hot(self) -> Floats:
        """By text, judge, category and token. A missing value is in no category."""
        chosen: Floats = (self.labels[:, :, None, :] == np.arange(self.categories)[:, None]).astype(np.float64)
        return chosen


class Grids:
    """Takes cases as `judged` leaves them. Those with fewer than two judges are in no stack."""

    def __init__(self, cases: list[Case]) -> None:
        self.size = len(cases)
        self.players = sorted({answer.player for case in cases for answer in case.answers})
        types = {mention.type for case in cases for answer in case.answers for mention in answer.mentions}
        numbers = {name: number for number, name in enumerate(sorted({name.upper() for name in types}), _NO_TYPE + 1)}
        self._category = {name: numbers[name.upper()] for name in types}
        self.categories = len(numbers) + 1
        self.stacks = list(self._stack(cases))

    def _stack(self, cases: list[Case]) -> Iterator[Stack]:
        numbers = {player: number for number, player in enumerate(self.players)}
        shapes: dict[tuple[int, int], list[tuple[int, NDArray[np.int32]]]] = defaultdict(list)
        for index, case in enumerate(cases):
            if len(case.answers) > 1:
                grid = self._grid(case)
                shapes[len(grid), grid.shape[1]].append((index, grid))
        for (judges, width), members in shapes.items():
            step = max(1, _CELLS_IN_STACK // (judges * (judges + width) * self.categories))
            for first in range(0, len(members), step):
                texts, grids = zip(*members[first : first + step], strict=True)
                players = [[numbers[answer.player] for answer in cases[index].answers] for index in texts]
                yield Stack(np.array(texts), np.array(players), np.array(grids), self.categories)

    def _grid(self, case: Case) -> NDArray[np.int32]:
        tokens = Tokens(case.text)
        grid = np.full((len(case.answers), (len(tokens) // _WIDTH_STEP + 1) * _WIDTH_STEP), _NO_TYPE, np.int32)
        grid[:, len(tokens) :] = _MISSING
        for judge, answer in enumerate(case.answers):
            # Where one judge's marks share a token, the longest is written last and wins.
            for mention in sorted(answer.mentions, key=lambda mark: (mark.end - mark.start, mark.start, mark.type)):
                first, last = tokens.positions(mention.start, mention.end)
                grid[judge, first : last + 1] = self._category[mention.type]
            for mention in answer.taboo:
                first, last = tokens.positions(mention.start, mention.end)
                grid[judge, first : last + 1] = _MISSING
        return grid
