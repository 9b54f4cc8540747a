"""Crowd data with expert gold, and scores against it: exact span and type, micro-averaged, in percent."""

import csv
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from corpus.records import Answer, Mention, Text, Vote
from scoring.verdicts import Case

Record = TypeVar("Record")
# By the id of the text.
Labels = Mapping[str, list[Mention]]


class Crowd(NamedTuple):
    cases: list[Case]
    gold: Labels

    def with_reference(self, texts: int, seed: int = 0) -> "Crowd":
        ids = set(random.Random(seed).sample([case.id for case in self.cases], texts))
        cases = [replace(case, reference=self.gold[case.id]) if case.id in ids else case for case in self.cases]
        return Crowd(cases, self.gold)

    def scored(self) -> list[Case]:
        return [case for case in self.cases if case.reference is None]


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def load_spans(folder: Path) -> Crowd:
    cases = {text.id: Case(text.id, text.text, []) for text in _lines(folder / "texts.jsonl", Text)}
    for answer in _lines(folder / "answers.jsonl", Answer):
        cases[answer.text_id].answers.append(answer)
    return Crowd(list(cases.values()), {text.id: text.mentions or [] for text in _lines(folder / "gold.jsonl", Text)})


def load_links(folder: Path) -> Crowd:
    """A yes or no on a link is a Choose round with one option, whose entity is the task's id."""
    cases: dict[str, Case] = {}
    for row in _rows(folder / "votes.csv"):
        task = row["task"]
        vote = Vote([_link(task, task)], 0 if row["label"] == "1" else None)
        cases.setdefault(task, Case(task, _words(task), [])).answers.append(Answer(task, row["worker"], [], vote=vote))
    right = {row["task"]: row["label"] == "1" for row in _rows(folder / "gold.csv")}
    return Crowd(list(cases.values()), {task: [_link(task, task if right[task] else "other")] for task in cases})


def score(crowd: Crowd, labels: Labels, floor: float = 0) -> Score:
    hits = found = wanted = 0
    for case in crowd.scored():
        ours = _keys(case.text, [label for label in labels[case.id] if (label.confidence or 1) >= floor])
        truth = _keys(case.text, crowd.gold[case.id])
        hits, found, wanted = hits + len(ours & truth), found + len(ours), wanted + len(truth)
    return Score(100 * hits / max(found, 1), 100 * hits / max(wanted, 1), 200 * hits / max(found + wanted, 1))


def score_links(crowd: Crowd, chances: Mapping[str, float], floor: float) -> Score:
    """Takes the chance that each task's link is right."""
    return score(
        Crowd(crowd.cases, {task: gold * (gold[0].entity == task) for task, gold in crowd.gold.items()}),
        {task: [_link(task, task)] * (chance >= floor) for task, chance in chances.items()},
    )


def accuracy(crowd: Crowd, chances: Mapping[str, float]) -> float:
    right = [(chances[case.id] > 0.5) == (crowd.gold[case.id][0].entity == case.id) for case in crowd.scored()]
    return 100 * sum(right) / len(right)


def _keys(text: str, mentions: Sequence[Mention]) -> set[tuple[int, int, str]]:
    """Corpora disagree on whether a leading @ or # is part of a mention."""
    return {(each.end - len(text[each.start : each.end].lstrip("@# ")), each.end, each.type) for each in mentions}


def _words(task: str) -> str:
    return task.partition("-http")[0] or "?"


def _link(task: str, entity: str) -> Mention:
    return Mention(0, len(_words(task)), "ENTITY", entity, entity)


def _lines(path: Path, kind: type[Record]) -> list[Record]:
    return msgspec.json.Decoder(kind).decode_lines(path.read_bytes())


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
