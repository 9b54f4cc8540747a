"""Beliefs, worded as verdicts."""

from collections.abc import Sequence, Set

import numpy as np
from msgspec.structs import replace

from corpus.records import WORTH_A_LABEL, Mention
from scoring.consensus import caution, links, spans
from scoring.consensus.entities import linked
from scoring.consensus.model import Model
from scoring.consensus.naming import spell
from scoring.consensus.table import Span, Table
from scoring.consensus.wording import Described
from scoring.verdicts import Candidate, Case, Link, Verdict

# A type that nobody gave is listed only above this chance.
WORTH_LISTING = 0.05


def infer(model: Model, cases: Sequence[Case]) -> list[Verdict]:
    """A verdict for each case, which depends on nothing but the model and that case."""
    judged = iter(_judge(model, [case for case in cases if case.reference is None]))
    return [next(judged) if case.reference is None else _decreed(case, case.reference) for case in cases]


def _judge(model: Model, cases: list[Case]) -> list[Verdict]:
    table = Table(cases, model.players, model.types)
    wording = model.wording.scores(Described(table))
    belief = spans.Evidence(model, table, wording).believe(model.blend)
    chances = caution.temper(belief, table, model).round(6).tolist()
    linking = np.minimum(links.believe(model, table, model.link_blend), caution.link_ceiling(table)).round(6).tolist()
    missed = (1 - np.exp(-model.oversight * spans.unseen(model, table))).round(6).tolist()
    return [
        Verdict(_candidates(table, number, chances, linking, unheard), missed[number], unheard)
        for number, unheard in enumerate(_unheard(model, case) for case in cases)
    ]


def _unheard(model: Model, case: Case) -> frozenset[str]:
    return model.unheard and model.unheard.intersection(answer.player for answer in case.answers)


def _candidates(
    table: Table, number: int, chances: list[list[float]], linking: list[float], unheard: Set[str]
) -> list[Candidate]:
    backing, columns, claims = _backing(table.cases[number]), table.type_columns[number], table.claims
    candidates = []
    for row in range(table.bounds[number], table.bounds[number + 1]):
        span, chance = table.spans[row], chances[row]
        # A hint that nobody took.
        if (given := backing.get(span)) is None:
            continue
        types = [(name, chance[at]) for name, at in columns.items() if name in given or chance[at] > WORTH_LISTING]
        types.sort(key=lambda pair: (-pair[1], pair[0] not in given))
        best = types[0][0]
        found = []
        for at in claims.of_span.get(row, ()):
            referent = claims.referents[at]
            if unheard and _is_planted(table.cases[number], referent.supporters, unheard):
                continue
            spelt, rival = spell(referent.given, table.cases[number].text[span[0] : span[1]])
            spelt = replace(spelt, start=span[0], end=span[1], type=best)
            found.append(Link(spelt, linking[at], referent.supporters, referent.named, rival, referent.opposed))
        found.sort(key=lambda link: -link.confidence)
        candidates.append(Candidate(*span, types, given.get(best, []), found, False))
    _choose(candidates)
    return candidates


def _is_planted(case: Case, supporters: list[int], unheard: Set[str]) -> bool:
    """Only ignored players put the link forward. Votes cannot redeem it: voters who don't know wave a name through."""
    proposers = {answer.player for index in supporters if (answer := case.answers[index]).vote is None}
    return bool(proposers) and proposers <= unheard


def _backing(case: Case) -> dict[Span, dict[str, list[int]]]:
    """For each span and type that was marked or put to a vote, the answers that stood for it."""
    backing: dict[Span, dict[str, list[int]]] = {}
    for index, answer in enumerate(case.answers):
        vote = answer.vote
        for number, mention in enumerate(vote.options if vote else answer.mentions):
            backers = backing.setdefault((mention.start, mention.end), {}).setdefault(mention.type, [])
            if (vote is None or number == vote.choice) and not (backers and backers[-1] == index):
                backers.append(index)
    return backing


def _choose(candidates: list[Candidate]) -> None:
    taken: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.types[0][1]):
        if candidate.types[0][1] < WORTH_A_LABEL:
            break
        if not any(other.start < candidate.end and candidate.start < other.end for other in taken):
            candidate.chosen = True
            taken.append(candidate)


def _decreed(case: Case, reference: list[Mention]) -> Verdict:
    backing = _backing(case)
    candidates = []
    for mention in sorted(reference, key=lambda mention: (mention.start, mention.end)):
        backers = backing.get((mention.start, mention.end), {}).get(mention.type, [])
        found = [Link(mention, 1.0, [], True)] if linked(mention) else []
        candidates.append(Candidate(mention.start, mention.end, [(mention.type, 1.0)], backers, found, True))
    return Verdict(candidates, 0.0)
