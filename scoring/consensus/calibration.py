"""Confidence that means what it says: reference texts are judged as if they had no reference, and the model's weights
are moved from their cautious defaults as far as the errors warrant."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from scoring.consensus import caution, links, spans
from scoring.consensus.arrays import Floats, logit, sigmoid
from scoring.consensus.model import BLEND, LINK_BLEND, Model
from scoring.consensus.table import Table
from scoring.consensus.wording import Described
from scoring.verdicts import Case

MOST_TEXTS = 3000
STEPS = 5
# How far each weight is expected to lie from its default.
BLEND_SPREAD = np.array([1.5, 0.2, 0.2, 0.3, 0.3, 0.6, 0.3, 0.4])
SHADE_SPREAD = np.array([0.4, 0.15])
LINK_SPREAD = np.array([0.6, 0.2])
# How many unmarked mentions it takes to move `Model.oversight` halfway to what the reference shows.
OVERSIGHTS = 4.0


class Exam:
    """The reference texts that have answers."""

    def __init__(self, model: Model, cases: Sequence[Case]) -> None:
        cases = [case for case in cases if case.reference is not None and case.answers]
        cases = cases[:: len(cases) // MOST_TEXTS + 1]
        self.table = table = Table(cases, model.players, model.types, with_reference=False)
        self.described = Described(table)
        self.truth = table.truth()
        self.shade = model.shade.tolist()
        self.unmarked = sum(
            not any(start < mention.end and mention.start < end for start, end in table.spans[first:last])
            for case, first, last in zip(cases, table.bounds, table.bounds[1:], strict=False)
            for mention in case.reference or ()
        )

    def calibrate(self, model: Model) -> Model:
        table, truth = self.table, self.truth
        if not table.cases:
            return model
        evidence = spans.Evidence(model, table, model.wording.scores(self.described))
        blend = _regress(lambda blend: evidence.believe(blend).ravel(), truth.ravel(), BLEND, BLEND_SPREAD)

        belief = evidence.believe(blend)
        best, right = belief.max(axis=1), truth[np.arange(table.size), belief.argmax(axis=1)]
        likely = best > 0.5
        shade = _regress(lambda shade: caution.shaded(best[likely], shade), right[likely], self.shade, SHADE_SPREAD)

        known = table.claims.truth >= 0
        link_blend = _regress(
            lambda blend: links.believe(model, table, blend)[known],
            table.claims.truth[known].astype(np.float64),
            LINK_BLEND,
            LINK_SPREAD,
        )
        oversight = (self.unmarked + OVERSIGHTS) / (spans.unseen(model, table).sum() + OVERSIGHTS)
        return replace(model, blend=blend, shade=shade, link_blend=link_blend, oversight=float(oversight))


def _regress(predict: Callable[[Floats], Floats], truth: Floats, default: Sequence[float], spread: Floats) -> Floats:
    """The weights that best predict the truth under a Gaussian prior, by Gauss-Newton steps that never go downhill."""
    start, precision = np.array(default, dtype=np.float64), spread**-2.0

    def loss(weights: Floats) -> float:
        scores = logit(predict(weights))
        return float((np.logaddexp(0, scores) - truth * scores).sum() + precision @ (weights - start) ** 2 / 2)

    weights, least = start, loss(start)
    for _ in range(STEPS):
        scores = logit(predict(weights))
        chance = sigmoid(scores)
        slopes = np.array([(logit(predict(weights + nudge)) - scores) / 1e-3 for nudge in np.eye(len(start)) * 1e-3])
        gradient = slopes @ (chance - truth) + precision * (weights - start)
        step = np.linalg.solve(slopes * (chance * (1 - chance)) @ slopes.T + np.diag(precision), gradient)
        for size in (1, 0.4, 0.1):
            # A source of evidence may come to count for nothing, but never for its opposite.
            tried = np.append(weights[0] - size * step[0], np.maximum(weights - size * step, 0.05)[1:])
            if (now := loss(tried)) < least:
                weights, least = tried, now
                break
    return weights
