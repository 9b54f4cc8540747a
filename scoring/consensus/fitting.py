"""Expectation-maximisation: believe what the players' rates imply, count their errors against that, and repeat."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scoring.consensus import links, spans
from scoring.consensus.arrays import across, total
from scoring.consensus.calibration import Exam
from scoring.consensus.counting import count
from scoring.consensus.model import Model
from scoring.consensus.standing import standing
from scoring.consensus.table import EXACT, Table
from scoring.consensus.players import Counts
from scoring.consensus.wording import Described, Wording, train
from scoring.verdicts import Case

ROUNDS = 7
WORDING_ROUNDS = (3, 5)
# Rarer types are told apart, but have no rates of their own.
MOST_TYPES = 12
# An error against the reference is known, where one against the consensus is only believed.
REFERENCE_WEIGHT = 4.0


def fit(cases: Sequence[Case]) -> Model:
    cases = sorted((case for case in cases if case.answers or case.reference is not None), key=lambda case: case.id)
    players = sorted({answer.player for case in cases for answer in case.answers})
    types = _types(cases)
    model = Model(_numbered(players), _numbered(types), Counts.none(len(players), len(types)), Wording.none(len(types)))
    table = Table(cases, model.players, model.types)
    described = Described(table)
    checked = np.array([case.reference is not None for case in cases], dtype=bool)
    known, truth = checked[table.case], table.truth()
    model.counts.standing = listened = standing(table, known, truth, len(players) + 1)
    exam = Exam(model, cases)
    trust = np.where(checked, REFERENCE_WEIGHT, 1.0)
    # What only spammers marked would teach the wording that most candidates are false.
    backed = total(table.looks.span, listened[table.looks.player] * (table.looks.outcome == EXACT), table.size)
    lessons = trust[table.case] * np.minimum(backed + across(truth), 1)
    scores = model.wording.scores(described)
    for number in range(ROUNDS):
        belief = np.where(known[:, None], truth, spans.Evidence(model, table, scores).believe(model.blend))
        linking = np.where(table.claims.truth < 0, links.believe(model, table, model.link_blend), table.claims.truth)
        unseen = np.where(checked, 0, spans.unseen(model, table))
        density = (across(belief).sum() + unseen.sum() + 15) / (np.sqrt(table.lengths).sum() + 100)
        counts = count(table, belief, linking, unseen, trust, len(players), len(types))
        model = replace(model, counts=replace(counts, standing=listened), density=float(density))
        if number in WORDING_ROUNDS:
            model.wording = train(described, belief, lessons, len(types))
            scores = model.wording.scores(described)
            model = exam.calibrate(model)
    return exam.calibrate(model)


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _types(cases: Sequence[Case]) -> list[str]:
    used = Counter(mark.type for case in cases for answer in case.answers for mark in answer.mentions)
    used.update(mention.type for case in cases for mention in case.reference or ())
    return sorted(sorted(used, key=lambda name: (-used[name], name))[:MOST_TYPES])
