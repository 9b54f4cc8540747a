"""Whom to listen to at all. EM rewards any players who agree, so a ring with a secret code would vouch for itself.

A player's *standing* is how often players of standing bear their marks out. Iterated from equal standing, it flows to
the largest body of players who agree, or to those who agree with the reference. Most players keep all of it. A partner
counts no more for agreeing, or for turning up on the same texts, more often than is usual.
"""

import numpy as np

from scoring.consensus.arrays import Flags, Floats, Ints, total
from scoring.consensus.table import EXACT, LONGER, Table

ROUNDS = 12
# How many players' word the reference is worth.
REFERENCE = 30.0
# A mark is borne out this much by one with another edge or type.
NEARLY = 0.2
# The benefit of the doubt, in marks compared.
DOUBT = 20.0
# Standing rises from none to full between these shares of the usual support.
NONE, FULL = 0.4, 0.7
# Small differences must feed on themselves for two camps to part, so the early rounds are harsher.
HARSH = 1.1
LEAST = 0.01


def standing(table: Table, known: Flags, truth: Floats, rows: int) -> Floats:
    """`known` says which candidates are in reference texts, and `truth` what the reference has there."""
    player, partner, tried, borne = _pairs(table, rows)
    expected = total(player, tried, rows)[player] * total(partner, tried, rows)[partner] / max(tried.sum(), 1)
    fair = np.minimum(1, (expected + DOUBT) / tried)
    # One who marks next to nothing bears nobody out, which says nothing of them.
    bearing = (total(partner, borne, rows) + 1) / (total(partner, tried, rows) + 2)
    fair *= np.interp(bearing, (0.02, 0.1), (0, 1))[partner]

    looks = table.looks
    at = (looks.outcome == EXACT) & known[looks.span]
    right = NEARLY * truth[looks.span[at]].sum(axis=1) + (1 - NEARLY) * truth[looks.span[at], looks.said[at]]
    checked = REFERENCE * np.bincount(looks.player[at], minlength=rows)
    passed = REFERENCE * total(looks.player[at], right, rows)

    # A few checks can go badly by chance.
    slack = np.sqrt(REFERENCE * checked)

    result = np.ones(rows)
    for number in range(ROUNDS):
        weight = fair * result[partner]
        usual = (weight * result[player] @ borne + DOUBT / 2) / (weight * result[player] @ tried + DOUBT)
        usual_pass = (result @ passed + REFERENCE * DOUBT * usual) / (result @ checked + REFERENCE * DOUBT)
        support = total(player, weight * np.minimum(borne / usual, tried + np.sqrt(tried)), rows)
        vouched = np.maximum(passed / usual_pass, np.minimum(passed / usual_pass + slack, checked))
        share = (support + vouched + DOUBT) / (total(player, weight * tried, rows) + checked + DOUBT)
        result = np.interp(share, (NONE, HARSH if number < ROUNDS - 3 else FULL), (LEAST, 1))
    return result


def _pairs(table: Table, rows: int) -> tuple[Ints, Ints, Floats, Floats]:
    """For each two players who met: how many of the one's marks the other looked at, and how many they bore out."""
    # Only fitting needs it, and it is slow to import.
    from scipy.sparse import csr_array

    looks = table.looks
    unaided, exact = looks.outcome <= LONGER, looks.outcome == EXACT
    # Two marks within one span are one player's one opinion of it.
    once = np.append(True, (np.diff(looks.span) != 0) | (np.diff(looks.player) != 0))[: len(exact)]

    def by_player(at: Flags, column: Ints) -> "csr_array[np.float64]":
        return csr_array((looks.weight[at], (looks.player[at], column[at])), shape=(rows, table.size * table.width + 1))

    marks, readings = by_player(exact, looks.span), by_player(exact, looks.span * table.width + looks.said)
    tried = marks @ by_player(unaided & once, looks.span).T
    touched = marks @ by_player(unaided & once & (looks.outcome >= EXACT), looks.span).T
    borne = NEARLY * touched + (1 - NEARLY) * (readings @ readings.T)
    # As real and imaginary parts, the two counts stay aligned.
    both = (tried.astype(np.complex128) + borne.astype(np.complex128) * 1j).tocoo()
    at = (both.row != both.col) & (both.data.real > 0)
    return both.row[at].astype(np.int64), both.col[at].astype(np.int64), both.data.real[at], both.data.imag[at]
