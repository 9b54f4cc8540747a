"""Expectation-maximisation: believe what the players' rates imply, count their errors against that, and repeat."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from scoring.consensus import links, spans
from scoring.consensus.arrays import Flags, Floats, across
from scoring.consensus.counting import count
from scoring.consensus.model import Model
from scoring.consensus.table import Table
from scoring.verdicts import Case

ROUNDS = 8
# Rarer types are told apart, but have no rates of their own.
MOST_TYPES = 12
# An error against the reference is known, where one against the consensus is only believed.
REFERENCE_WEIGHT = 3.0


def fit(cases: Sequence[Case]) -> Model:
    cases = sorted((case for case in cases if case.answers or case.reference is not None), key=lambda case: case.id)
    players = sorted({answer.player for case in cases for answer in case.answers})
    types = _types(cases)
    model = Model(players, types)
    table = Table(cases, model.players, model.types)
    checked = np.array([case.reference is not None for case in cases], dtype=bool)
    known, truth = _reference(table, checked)
    trust = np.where(checked, REFERENCE_WEIGHT, 1.0)
    for _ in range(ROUNDS):
        belief = np.where(known[:, None], truth, spans.believe(model, table))
        linking = np.where(table.claims.truth < 0, links.believe(model, table), table.claims.truth)
        unseen = np.where(checked, 0, spans.unseen(model, table))
        density = (across(belief).sum() + unseen.sum() + 15) / (np.sqrt(table.lengths).sum() + 100)
        counts = count(table, belief, linking, unseen, trust, len(players), len(types))
        model = Model(players, types, counts, float(density))
    # Storing rounds the numbers, and the stored model must give the very same verdicts.
    return Model.from_bytes(model.to_bytes())


def _types(cases: Sequence[Case]) -> list[str]:
    used = Counter(mark.type for case in cases for answer in case.answers for mark in answer.mentions)
    used.update(mention.type for case in cases for mention in case.reference or ())
    return sorted(sorted(used, key=lambda name: (-used[name], name))[:MOST_TYPES])


def _reference(table: Table, checked: Flags) -> tuple[Flags, Floats]:
    """Which candidates are in reference texts, and the truth about those."""
    truth = np.zeros((table.size, table.width))
    for number in np.flatnonzero(checked).tolist():
        first, last = table.bounds[number : number + 2]
        for mention in table.cases[number].reference or ():
            if mention.start < mention.end:
                row = table.spans.index((mention.start, mention.end), first, last)
                truth[row] = np.arange(table.width) == table.type_columns[number][mention.type]
    return checked[table.case], truth
