"""What a span looks like, apart from who marked it: its wording, shape and neighbours, in any script.

Features are hashed, so a stored model quotes no text.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from zlib import crc32

import numpy as np

from scoring.consensus.arrays import Ints

WIDTH = 19
_REACH = 24


def hashed(wording: str, seed: int = 0) -> int:
    return crc32(wording.encode(errors="replace"), seed)


def describe(text: str, spans: Sequence[tuple[int, int]], passage: int, rows: list[int]) -> None:
    """Adds the parts from which `combine` makes each span's features."""
    shouted = text.isupper()
    for start, end in spans:
        before = text[max(start - _REACH, 0) : start].rsplit(None, 1)
        after = text[end : end + _REACH].split(None, 1)
        rows += _inside(text[start:end])
        rows += _beside(before[-1] if before else "", True)
        rows += _beside(after[0] if after else "", False)
        rows += (passage, shouted)


def combine(rows: list[int]) -> Ints:
    """A row of `WIDTH` features for each span. Each is one part, or two or three taken together."""
    parts = np.fromiter(rows, np.int64, len(rows)).reshape(-1, 17).T
    wording, first, last, shape, length, opening, closing, prefix, suffix = parts[:9]
    before, shape_before, letter_before, after, shape_after, letter_after, passage, shouted = parts[9:]
    alone = [first, last, wording, length, opening, closing, prefix, suffix, before, after, letter_before, letter_after]
    joint = [
        shape + shouted,
        shape * 3 + shape_before,
        shape * 3 + shape_after,
        shape * 7 + shape_before * 3 + shape_after,
        passage * 1_000_003 + wording,
        passage * 1_000_003 + shape * 7 + shape_before * 3 + shape_after,
        passage,
    ]
    features: Ints = np.stack(alone + joint, axis=1) * 32 + _KIND
    return features


# A word is the same feature whether it is first or last, so that "Smith" learns from "John Smith".
_KIND = np.maximum(np.arange(WIDTH), 1)


@lru_cache(maxsize=1 << 14)
def _inside(wording: str) -> tuple[int, ...]:
    plain = wording.casefold()
    words = plain.split() or [""]
    parts = (plain, words[0], words[-1], _shape(wording)[:12])
    ends = (plain[:1], plain[-1:], plain[:2], plain[-3:] if plain.isascii() else plain[-2:])
    return *map(hashed, parts), (len(wording) ** 2).bit_length(), *map(hashed, ends)


@lru_cache(maxsize=1 << 14)
def _beside(word: str, before: bool) -> tuple[int, int, int]:
    return hashed(word.casefold()), hashed(_shape(word)[:2]), hashed(word[-1:] if before else word[:1])


class _Classes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        kind = "X" if char.isupper() else "x" if char.islower() else "c" if char.isalpha() else char
        self[code] = "9" if char.isdigit() else kind
        return self[code]


_CLASSES = _Classes()


def _shape(wording: str) -> str:
    return "".join([kind for kind, _ in groupby(wording.translate(_CLASSES))])
