"""A linear-chain CRF. CRFsuite fits it; numpy runs it, many texts at once, and gives each whole mention's chance."""

from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from kb.taggers.features import OFFSETS, Item, attributes, setting_features, word_features
from kb.taggers.reading import Run
from kb.taggers.weights import Weights

Floats = NDArray[np.float64]
Thing = TypeVar("Thing")
_TRAINING = {"c1": 0.05, "c2": 0.2, "max_iterations": 60, "feature.possible_transitions": True}
_NEVER = -50.0
_FAINT = 0.1


def fit(items: Sequence[Item], answers: Sequence[list[Run]]) -> Weights:
    import pycrfsuite

    types = sorted({run[2] for runs in answers for run in runs})
    trainer = pycrfsuite.Trainer(params=_TRAINING, verbose=False)
    # CRFsuite sees numbers only, since its dump cannot be parsed if a name holds odd characters.
    numbers: dict[tuple[int, str], str] = {}
    for item, runs in zip(items, answers, strict=True):
        labels = [0] * len(item.words)
        for first, last, kind, _ in runs:
            opening = 2 * types.index(kind) + 1
            labels[first : last + 1] = [opening] + [opening + 1] * (last - first)
        rows = [[numbers.get(a) or numbers.setdefault(a, str(len(numbers))) for a in row] for row in attributes(item)]
        trainer.append(rows, list(map(str, labels)))
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "model"))
        trainer.train(path)
        tagger = pycrfsuite.Tagger()
        with tagger.open(path):
            dump = tagger.info()
    size, names = 2 * len(types) + 1, list(numbers)
    weights = Weights(types, [[0.0] * size for _ in range(size)], {})
    for (before, after), weight in dump.transitions.items():
        weights.transitions[int(before)][int(after)] = weight
    for (number, label), weight in dump.state_features.items():
        offset, feature = names[int(number)]
        weights.features.setdefault(feature, []).append((offset, int(label), round(weight, 3)))
    for label in set(range(size)) - set(map(int, dump.labels)):
        weights.features.setdefault("bias", []).append((0, label, _NEVER))
    return weights


class Crf:
    def __init__(self, weights: Weights) -> None:
        self._types = weights.types
        self._steps = np.exp(np.array(weights.transitions))
        for inside in range(2, len(self._steps), 2):
            self._steps[: inside - 1, inside] = self._steps[inside + 1 :, inside] = 0
        # Row 0 is for unknown features.
        self._rows = {feature: row for row, feature in enumerate(weights.features, 1)}
        self._table = np.zeros((len(self._rows) + 1, len(OFFSETS), len(self._steps)), dtype=np.float32)
        for row, entries in enumerate(weights.features.values(), 1):
            for offset, label, weight in entries:
                self._table[row, OFFSETS.index(offset), label] = weight

    def find(self, items: Sequence[Item]) -> list[list[Run]]:
        """Each text's candidates: all mentions with more than a faint chance. They may overlap."""
        found: list[list[Run]] = [[] for _ in items]
        lengths = np.array([len(item.words) for item in items], dtype=np.intp)
        if not lengths.sum():
            return found
        owners = np.repeat(np.arange(len(items)), lengths)
        starts = np.cumsum(lengths) - lengths
        scores = self._scores(items, owners)
        scores[starts[lengths > 0], 2::2] = -np.inf
        odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -300))
        marginals, ahead = self._passes(odds, starts, lengths)
        for at, number in np.argwhere(marginals[:, 1::2] > _FAINT).tolist():
            owner, label = int(owners[at]), 2 * number + 1
            start, chance = int(starts[owner]), float(marginals[at, label])
            last, end = at, start + int(lengths[owner]) - 1
            while chance > _FAINT:
                inside, goes_on = 2 * number + 2, 0.0
                if last < end:
                    onward = self._steps[label] * ahead[last + 1]
                    goes_on = float(onward[inside] / onward.sum())
                if chance * (1 - goes_on) > _FAINT:
                    found[owner].append(
                        (at - start, last - start, self._types[number], round(chance * (1 - goes_on), 3))
                    )
                last, label, chance = last + 1, inside, chance * goes_on
        return found

    def _scores(self, items: Sequence[Item], owners: NDArray[np.intp]) -> Floats:
        """Each distinct word and setting is weighed once."""
        words, word_ids = _number([word for item in items for word in item.words])
        settings, setting_ids = _number([setting for item in items for setting in item.settings])
        by_word = self._weigh([word_features(word) for word in words])
        scores = self._weigh([setting_features(setting) for setting in settings])[setting_ids, OFFSETS.index(0)]
        here = np.arange(len(owners))
        for column, offset in enumerate(OFFSETS):
            there = np.clip(here + offset, 0, len(owners) - 1)
            within = (there == here + offset) & (owners[there] == owners)
            scores += by_word[word_ids[there], column] * within[:, None]
        return np.asarray(scores, dtype=np.float64)

    def _weigh(self, features: list[list[str]]) -> NDArray[np.float32]:
        row = self._rows.get
        rows = [row(feature, 0) for feature in chain.from_iterable(features)]
        return np.add.reduceat(self._table[rows], [0, *accumulate(map(len, features[:-1]))])

    def _passes(self, odds: Floats, starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> tuple[Floats, Floats]:
        """Forward and backward: each label's chance at each word, and its odds given the words from there on."""
        behind, beyond = odds / odds.sum(axis=1, keepdims=True), np.ones_like(odds)
        columns = [starts[lengths > step] + step for step in range(1, lengths.max())]
        for at in columns:
            reached = behind[at - 1] @ self._steps * odds[at]
            behind[at] = reached / reached.sum(axis=1, keepdims=True)
        for at in reversed(columns):
            reached = (beyond[at] * odds[at]) @ self._steps.T
            beyond[at - 1] = reached / reached.sum(axis=1, keepdims=True)
        marginals = behind * beyond
        return marginals / marginals.sum(axis=1, keepdims=True), beyond * odds


def _number(things: list[Thing]) -> tuple[list[Thing], NDArray[np.intp]]:
    numbers: dict[Thing, int] = {}
    ids = [numbers.setdefault(thing, len(numbers)) for thing in things]
    return list(numbers), np.array(ids, dtype=np.intp)
