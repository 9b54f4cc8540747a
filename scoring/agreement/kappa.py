"""Cohen's kappa for pairs, and Davies and Fleiss's for many judges: all pairs' disagreement over that expected."""

from dataclasses import dataclass

import numpy as np

from scoring.agreement.arrays import Floats, Ints, optional, ratio
from scoring.agreement.figures import PlayerAgreement
from scoring.agreement.grids import Grids, Stack
from scoring.agreement.pairs import Pairs, Tables, seats, text_tables


@dataclass
class Kappas:
    # For each text, from that text alone: the kappa, and each judge's mean with the others.
    texts: Floats
    judges: dict[int, list[float | None]]
    # For each text: its part of the overall observed and expected disagreement.
    sums: Floats
    players: list[PlayerAgreement]


def kappa(sums: Floats) -> Floats:
    return 1 - ratio(sums[:, 0], sums[:, 1])


def kappas(grids: Grids, weights: Floats) -> Kappas:
    """`weights` says how much a pair of judges of each text counts in the overall kappa."""
    pairs = Pairs(grids)
    plain, weighted = pairs.empty_tables(), pairs.empty_tables()
    texts, sums = np.full(grids.size, np.nan), np.zeros((grids.size, 2))
    judges: dict[int, list[float | None]] = {}
    for stack in grids.stacks:
        tables, places = text_tables(stack), pairs.find(stack).ravel()
        for row, cells in enumerate(tables.cells):
            np.add.at(plain.cells[row], places, cells.ravel())
            np.add.at(weighted.cells[row], places, (cells * weights[stack.texts, None]).ravel())
        sums[stack.texts, 0] = observed = tables.observed.sum(axis=1)
        texts[stack.texts] = 1 - ratio(observed, tables.expected.sum(axis=1))
        judges.update(zip(stack.texts.tolist(), _judge_means(stack, tables), strict=True))
    rates = weighted.cells / np.where(weighted.tokens > 0, weighted.tokens, 1)
    # The tables are made again rather than kept, as they grow with the square of the judges.
    for stack in grids.stacks:
        sums[stack.texts, 1] = _expected_part(text_tables(stack), Tables(rates[:, pairs.find(stack)])).sum(axis=1)
    return Kappas(texts, judges, sums * weights[:, None], _players(grids, pairs, plain))


def _expected_part(text: Tables, rates: Tables) -> Floats:
    """The derivative of a pair's expected disagreement by the weight of one text.

    The parts add up to the whole exactly. In a resample they also follow, to first order, the shift in the judges'
    rates, which spares the bootstrap from pooling every pair again.
    """
    (one, other), (one_rate, other_rate) = text.margins, rates.margins
    chance = (one_rate * other_rate).sum(axis=0)
    part: Floats = text.tokens * (1 + chance) - (one * other_rate + other * one_rate).sum(axis=0)
    return part


def _means(one: Ints, other: Ints, tables: Tables, size: int) -> Floats:
    """Each judge's mean over the pairs whose kappa is defined, weighted by their tokens."""
    cohen = tables.cohen.ravel()
    weight = np.where(np.isnan(cohen), 0, tables.tokens.ravel())

    def total(values: Floats) -> Floats:
        return (np.bincount(one.ravel(), values, size) + np.bincount(other.ravel(), values, size)).astype(np.float64)

    return ratio(total(np.nan_to_num(cohen) * weight), total(weight))


def _judge_means(stack: Stack, tables: Tables) -> list[list[float | None]]:
    numbers = np.arange(stack.players.size).reshape(stack.players.shape)
    one, other = seats(stack)
    means = _means(numbers[:, one], numbers[:, other], tables, numbers.size)
    return [optional(row) for row in means.reshape(numbers.shape)]


def _players(grids: Grids, pairs: Pairs, tables: Tables) -> list[PlayerAgreement]:
    size = len(grids.players)
    texts = np.zeros(size, np.int64)
    for stack in grids.stacks:
        np.add.at(texts, stack.players.ravel(), 1)
    partners = np.bincount(np.concatenate([pairs.one, pairs.other]), minlength=size)
    means = optional(_means(pairs.one, pairs.other, tables, size))
    players = map(PlayerAgreement, grids.players, means, texts.tolist(), partners.tolist())
    return sorted(players, key=lambda player: (player.kappa is None, player.kappa or 0))
