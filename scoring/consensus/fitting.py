"""Expectation-maximisation: believe what the players' rates imply, count their errors against that, and repeat."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scoring.consensus import links, spans
from scoring.consensus.arrays import across, total
from scoring.consensus.calibration import Exam
from scoring.consensus.counting import clarity, count, silence
from scoring.consensus.model import DENSITY, Model
from scoring.consensus.players import Counts
from scoring.consensus.standing import standing
from scoring.consensus.table import Table
from scoring.consensus.wording import Described, Wording, train
from scoring.verdicts import Case

ROUNDS = 7
# After these rounds the wording is trained, and the model calibrated.
WORDING_ROUNDS = (3, 5)
# Rarer types are told apart, but have no rates of their own.
MOST_TYPES = 12
# An error against the reference is known, where one against the consensus is only believed.
REFERENCE_WEIGHT = 3.0
# The prior on how dense mentions are is worth about ten posts.
DENSITY_WEIGHT = 100.0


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
    model.counts.silence = silent = silence(table, listened)
    # Where players quarrel over edges the task is vague, and even their agreement proves less.
    model.shade[1] *= np.sqrt(clarity(table, listened))
    exam = Exam(model, cases)
    trust = np.where(checked, REFERENCE_WEIGHT, 1.0)
    # What only spammers marked would teach the wording that most candidates are false.
    backed = total(table.looks.span, listened[table.looks.player] * table.looks.exact, table.size)
    lessons = trust[table.case] * np.minimum(backed + across(truth), 1)
    scores = model.wording.scores(described)
    for number in range(ROUNDS):
        belief = np.where(known[:, None], truth, spans.Evidence(model, table, scores).believe(model.blend))
        linking = np.where(table.claims.truth < 0, links.believe(model, table, model.link_blend), table.claims.truth)
        unseen = np.where(checked, 0, spans.unseen(model, table))
        mentions = across(belief).sum() + unseen.sum()
        density = (mentions + DENSITY * DENSITY_WEIGHT) / (np.sqrt(table.lengths).sum() + DENSITY_WEIGHT)
        counts = count(table, belief, linking, unseen, trust, len(players), len(types))
        model = replace(model, counts=replace(counts, standing=listened, silence=silent), density=float(density))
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
