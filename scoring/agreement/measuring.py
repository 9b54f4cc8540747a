"""From cases to figures."""

import numpy as np

from scoring.agreement.alpha import alpha, alpha_sums
from scoring.agreement.arrays import Floats, optional, ratio
from scoring.agreement.bootstrap import interval, resampled_totals
from scoring.agreement.figures import Agreement, Estimate, Sample, TextAgreement
from scoring.agreement.grids import Grids
from scoring.agreement.judges import assisted, judged
from scoring.agreement.kappa import kappa, kappas
from scoring.agreement.marks import mark_sums
from scoring.verdicts import Case

# The columns of a text's sums.
_KAPPA, _MARKS, _ALPHA = slice(0, 2), slice(2, 7), slice(7, None)


def measure(cases: list[Case], seed: int = 0) -> Agreement:
    """The figures of all answers and, apart, of the blind sample."""
    whole, left_out = judged(cases)
    everything = _sample(whole, seed)
    blind = measure_blind(cases, seed)
    if blind and not all(answer.blind for case in whole for answer in case.answers):
        # These are the game's answers, and outside the blind sample it stops early even where it shows no hint.
        everything.assisted = True
    return Agreement(seed=seed, left_out=left_out, blind=blind, all=everything)


def measure_blind(cases: list[Case], seed: int = 0) -> Sample | None:
    """The figures of the blind sample alone, if there is one."""
    blind = [Case(case.id, case.text, [answer for answer in case.answers if answer.blind]) for case in cases]
    whole = [case for case in judged(blind)[0] if case.answers]
    return _sample(whole, seed) if whole else None


def measure_text(case: Case) -> TextAgreement:
    return _sample(judged([case])[0], seed=0).texts[0]


def _sample(cases: list[Case], seed: int) -> Sample:
    judges = np.array([len(case.answers) for case in cases], np.int64)
    # As in alpha, a text counts in proportion to its judges and not to their pairs, or a much-seen one would swamp all.
    weights = 1 / np.maximum(judges - 1, 1)
    grids = Grids(cases)
    found = kappas(grids, weights)
    marks = np.array([mark_sums(case) for case in cases], np.float64).reshape(-1, 5)
    sums = np.hstack([found.sums, marks * weights[:, None], alpha_sums(grids)])

    # Within a text, chance comes from that text alone.
    by_text = [found.texts, *_figures(sums)[1:]]
    overall = _figures(sums.sum(axis=0, keepdims=True))
    resampled = _figures(resampled_totals(sums[judges > 1], seed))
    estimates = [
        Estimate(optional(value)[0], interval(draws, texts))
        for value, draws, texts in zip(overall, resampled, by_text, strict=True)
    ]
    texts = [
        _text(case, figures, found.judges.get(index))
        for index, (case, figures) in enumerate(zip(cases, map(optional, np.transpose(by_text)), strict=True))
    ]
    multi_kappa, nominal_alpha, span_f1, untyped_span_f1, links = estimates
    return Sample(
        assisted=any(text.assisted for text in texts),
        compared_texts=int((judges > 1).sum()),
        compared_answers=int(judges[judges > 1].sum()),
        link_pairs=int(marks[:, -1].sum()),
        kappa=multi_kappa,
        alpha=nominal_alpha,
        span_f1=span_f1,
        untyped_span_f1=untyped_span_f1,
        links=links,
        players=found.players,
        texts=texts,
    )


def _figures(sums: Floats) -> list[Floats]:
    typed, matched, marked, agreed, compared = sums[:, _MARKS].T
    alphas = alpha(sums[:, _ALPHA])
    # A resample with no variation has no kappa, though its texts' parts of the expected disagreement need not be 0.
    multi = np.where(np.isnan(alphas), np.nan, kappa(sums[:, _KAPPA]))
    return [multi, alphas, ratio(typed, marked), ratio(matched, marked), ratio(agreed, compared)]


def _text(case: Case, figures: list[float | None], means: list[float | None] | None) -> TextAgreement:
    names = [answer.player for answer in case.answers]
    players = dict(zip(names, means, strict=True)) if means else dict.fromkeys(names)
    multi_kappa, nominal_alpha, span_f1, untyped_span_f1, links = figures
    return TextAgreement(
        case.id, len(names), assisted(case), multi_kappa, nominal_alpha, span_f1, untyped_span_f1, links, players
    )
