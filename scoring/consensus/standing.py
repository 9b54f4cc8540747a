"""Whom to listen to at all. EM rewards any players who agree, so a ring with a secret code would vouch for itself.

A player's *standing* is how often players of standing bear their marks out. Iterated from equal standing, it flows to
the largest body of players who agree, or to those who agree with the reference. Most players keep all of it.
"""

import numpy as np

from scoring.consensus.arrays import Flags, Floats, total
from scoring.consensus.table import EXACT, LONGER, Table

ROUNDS = 12
# How many players' word the reference is worth.
REFERENCE = 30.0
# A mark is borne out this much by one with another edge or type.
NEARLY = 0.25
# The benefit of the doubt, in marks compared.
DOUBT = 20.0
# Standing rises from none to full between these shares of the usual support.
NONE, FULL = 0.3, 0.75
# Small differences must feed on themselves for two camps to part, so the early rounds are harsher.
HARSH = 1.1


def standing(table: Table, known: Flags, truth: Floats, rows: int) -> Floats:
    looks = table.looks
    unaided = looks.outcome <= LONGER
    span, player, weight = looks.span[unaided], looks.player[unaided], looks.weight[unaided]
    said, outcome = looks.said[unaided], looks.outcome[unaided]
    exact, reading = outcome == EXACT, span * table.width + said
    by, at = player[exact], span[exact]
    checked = REFERENCE * known[at]
    right = checked * (NEARLY * truth.sum(axis=1)[at] + (1 - NEARLY) * truth[at, said[exact]])

    result = np.ones(rows)
    for number in range(ROUNDS):
        voice = weight * result[player]
        own = voice[exact]
        touched = total(span, voice * (outcome >= EXACT), table.size)[at] - own
        same = total(reading[exact], own, table.size * table.width)[reading[exact]] - own
        borne = total(by, NEARLY * touched + (1 - NEARLY) * same + right, rows)
        tried = total(by, total(span, voice, table.size)[at] - own + checked, rows)
        usual = (borne @ result + DOUBT / 2) / (tried @ result + DOUBT)
        support = (borne / usual + DOUBT) / (tried + DOUBT)
        result = np.interp(support, (NONE, HARSH if number < ROUNDS - 3 else FULL), (0.01, 1))
    return result
