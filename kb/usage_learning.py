"""Learning from labelled texts how the KB's aliases are used.

An alias is always right in the text that put it into the KB. So each text is judged by the other texts' counts alone,
and without the aliases that only it supports.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from corpus.names import key
from corpus.records import Mention
from corpus.tokens import Tokens
from kb import cues, linking
from kb.catalog import Catalog
from kb.cues import Cues, find_cues
from kb.matches import Match, Scan
from kb.usage import Tally, Usage, spelling

# How far, in log odds, a weight is expected to stray from its prior.
_SPREAD = 0.7
_COMMON = 3


class _Occurrence(NamedTuple):
    match: Match
    spelling: str
    label: Mention | None
    # Whether the label means one of the match's senses.
    known: bool


def learn_usage(catalog: Catalog, examples: Sequence[tuple[Tokens, list[Mention]]]) -> Usage:
    scans = [Scan(tokens) for tokens, _ in examples]
    labels = [{_positions(tokens, label): label for label in given} for tokens, given in examples]
    common = _common_words(scans, labels)
    found = [list(_occurrences(catalog, scan, spans)) for scan, spans in zip(scans, labels, strict=True)]
    mentions, links = _tallies(each for occurrences in found for each in occurrences)

    mention_rows: list[tuple[Cues, bool]] = []
    link_rows: list[tuple[Cues, bool]] = []
    for scan, occurrences in zip(scans, found, strict=True):
        own_mentions, own_links = _tallies(occurrences)
        own_uses = Counter((each.label.entity_id, each.match.key) for each in occurrences if each.label)
        for match, spelt, label, _ in occurrences:
            # Only promoted aliases have finders.
            senses = [s for s in match.senses if s.finders is None or s.uses > own_uses[s.entity_id, s.key]]
            if not senses:
                continue
            entry = catalog.entries[senses[0].entity_id]
            record = _less(mentions[spelt], own_mentions[spelt])
            mention_rows.append((find_cues(scan, match, entry, record.log_odds(), common), label is not None))
            # A mention without a link may be a player's "can't tell", which says nothing of the KB.
            if label and label.entity:
                record = _less(links[match.key], own_links[match.key])
                known = any(sense.entity_id == label.entity_id for sense in senses)
                link_rows.append((linking.link_cues(senses[0], entry, record), known))
    return Usage(mentions, links, _fit(mention_rows, cues.PRIORS), _fit(link_rows, linking.PRIORS), common)


def _positions(tokens: Tokens, label: Mention) -> tuple[int, int]:
    first, last = tokens.positions(label.start, label.end)
    return tokens.positions(*tokens.span(first, last)) if first <= last else (first, last)


def _common_words(scans: list[Scan], labels: list[dict[tuple[int, int], Mention]]) -> frozenset[str]:
    plain: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for scan, spans in zip(scans, labels, strict=True):
        inside = {place for first, last in spans for place in range(first, last + 1)}
        named.update(scan.keys[place] for place in inside)
        plain.update(key(word) for place, word in enumerate(scan.words) if word.islower() and place not in inside)
    return frozenset(word for word, count in plain.items() if count >= max(_COMMON, named[word]))


def _occurrences(catalog: Catalog, scan: Scan, spans: Mapping[tuple[int, int], Mention]) -> Iterator[_Occurrence]:
    free = 0
    for match in scan.matches(catalog):
        if match.first >= free:
            label = spans.get((match.first, match.last))
            known = label is not None and any(sense.entity_id == label.entity_id for sense in match.senses)
            yield _Occurrence(match, spelling(match.key, scan.wording(match)), label, known)
            if label:
                free = match.last + 1


def _tallies(occurrences: Iterable[_Occurrence]) -> tuple[dict[str, Tally], dict[str, Tally]]:
    mentions: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    links: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for match, spelt, label, known in occurrences:
        mentions[spelt][label is None] += 1
        if label and label.entity:
            links[match.key][not known] += 1
    return {name: Tally(*n) for name, n in mentions.items()}, {name: Tally(*n) for name, n in links.items()}


def _less(total: Tally, own: Tally) -> Tally:
    return Tally(total.right - own.right, total.wrong - own.wrong)


def _fit(rows: list[tuple[Cues, bool]], priors: Mapping[str, float]) -> dict[str, float]:
    """Logistic regression. Returns what to add to the priors."""
    seen = Counter(cue for row, _ in rows for cue in row)
    columns = {cue: place for place, cue in enumerate(cue for cue, count in seen.items() if count > 1)}
    if not columns:
        return {}
    cells = [
        (n, columns[cue], value) for n, (row, _) in enumerate(rows) for cue, value in row.items() if cue in columns
    ]
    down, across, values = map(np.array, zip(*cells, strict=True))
    matrix = csr_array((values.astype(float), (down, across)), shape=(len(rows), len(columns)))
    start = np.array([sum(value * priors.get(cue, 0) for cue, value in row.items()) for row, _ in rows])
    truth = np.array([right for _, right in rows], float)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = start + matrix @ weights
        cost = np.logaddexp(0, odds).sum() - truth @ odds + weights @ weights / (2 * _SPREAD**2)
        return float(cost), matrix.T @ (expit(odds) - truth) + weights / _SPREAD**2

    weights = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    return {cue: round(float(weights[place]), 2) for cue, place in columns.items() if abs(weights[place]) > 0.05}
