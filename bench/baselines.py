"""The usual ways to merge a crowd's answers. None of them uses reference texts."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
import regex
from crowdkit.aggregation import DawidSkene

from bench.crowds import Labels
from corpus.records import Mention
from scoring.verdicts import Case

# A task, a player, and the tag that they gave it.
Judgement = tuple[Hashable, str, str]

OUTSIDE = "O"
_TOKEN = regex.compile(r"\S+")
_CHARACTER = regex.compile(r"\S")
_UNSPACED = regex.compile(r"\p{Han}")


def any_two(cases: Sequence[Case]) -> Labels:
    """Every span and type that two answers share."""
    labels = {}
    for case in cases:
        marks = Counter(key for answer in case.answers for key in {(m.start, m.end, m.type) for m in answer.mentions})
        labels[case.id] = [Mention(*key) for key, times in marks.items() if times > 1]
    return labels


def token_majority(cases: Sequence[Case]) -> Labels:
    return _mentions(cases, majority(list(_tags(cases)), generous=True))


def token_dawid_skene(cases: Sequence[Case]) -> Labels:
    return _mentions(cases, dawid_skene(list(_tags(cases))))


def majority(judgements: Sequence[Judgement], *, generous: bool = False) -> dict[Hashable, str]:
    """A tie with `OUTSIDE` goes against it if `generous`, which suits marks better, and votes worse."""
    tallies: dict[Hashable, Counter[str]] = {}
    for task, _, tag in judgements:
        tallies.setdefault(task, Counter())[tag] += 1
    return {
        task: max(tally, key=lambda tag: (tally[tag], (tag != OUTSIDE) == generous)) for task, tally in tallies.items()
    }


def dawid_skene(judgements: Sequence[Judgement]) -> dict[Hashable, str]:
    numbers: dict[Hashable, int] = {}
    rows = [(numbers.setdefault(task, len(numbers)), player, tag) for task, player, tag in judgements]
    tags: Any = DawidSkene(n_iter=100).fit_predict(pd.DataFrame(rows, columns=["task", "worker", "label"])).to_dict()
    return {task: tags[number] for task, number in numbers.items()}


def votes(cases: Sequence[Case]) -> list[Judgement]:
    return [(c.id, a.player, OUTSIDE if a.vote.choice is None else "yes") for c in cases for a in c.answers if a.vote]


def _tokens(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in (_CHARACTER if _UNSPACED.search(text) else _TOKEN).finditer(text)]


def _tags(cases: Sequence[Case]) -> Iterator[Judgement]:
    for case in cases:
        tokens = _tokens(case.text)
        for answer in case.answers:
            for start, end in tokens:
                mark = next((mark for mark in answer.mentions if mark.start < end and start < mark.end), None)
                tag = OUTSIDE if mark is None else ("B" if mark.start >= start else "I") + mark.type
                yield (case.id, start), answer.player, tag


def _mentions(cases: Sequence[Case], tags: Mapping[Hashable, str]) -> Labels:
    labels: dict[str, list[Mention]] = {}
    for case in cases:
        found = labels[case.id] = []
        previous = OUTSIDE
        for start, end in _tokens(case.text):
            tag = tags.get((case.id, start), OUTSIDE)
            if tag != OUTSIDE:
                goes_on = tag[0] == "I" and previous[1:] == tag[1:]
                found.append(Mention(found.pop().start if goes_on else start, end, tag[1:]))
            previous = tag
    return labels
