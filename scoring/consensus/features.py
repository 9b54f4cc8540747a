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
# Log odds against a span that cuts a run of capitalised words, that does so where a rival span goes on, and that has a
# capital at one end only.
CUT, CUT_FROM_RIVAL, MIXED_CASE = 0.5, 1.5, 1.0


def hashed(wording: str, seed: int = 0) -> int:
    return crc32(wording.encode(errors="replace"), seed)


def describe(text: str, spans: Sequence[tuple[int, int]], rows: list[int]) -> None:
    """Adds the parts from which `combine` makes each span's features."""
    shouted = text.isupper()
    for start, end in spans:
        before = text[max(start - _REACH, 0) : start].rsplit(None, 1)
        after = text[end : end + _REACH].split(None, 1)
        rows += _inside(text[start:end])
        rows += _beside(before[-1] if before else "", True)
        rows += _beside(after[0] if after else "", False)
        rows.append(shouted)


def oddness(text: str, spans: Sequence[tuple[int, int]]) -> list[float]:
    """How unlike a whole name each span is, in a script with capitals. The crowd cannot teach this, since cutting
    names short is a mistake that it shares: "Madrid" for "Real Madrid"."""
    odd = []
    for start, end in spans:
        words = text[start:end].split() or [""]
        opens, closes = words[0][:1].isupper(), words[-1][:1].isupper()
        flaws = MIXED_CASE if words[0][:1].islower() != words[-1].islower() else 0
        before, space, gap = text[max(start - _REACH, 0) : start].rpartition(" ")
        if opens and space and not gap and before.rpartition(" ")[2][:1].isupper():
            flaws += CUT_FROM_RIVAL if any(low < start < high for low, high in spans) else CUT
        if closes and text[end : end + 1] == " " and text[end + 1 : end + 2].isupper():
            flaws += CUT_FROM_RIVAL if any(low < end < high for low, high in spans) else CUT
        odd.append(flaws)
    return odd


def combine(rows: list[int]) -> Ints:
    """A row of `WIDTH` features for each span. Each is one part, or two or three taken together."""
    parts = np.fromiter(rows, np.int64, len(rows)).reshape(-1, 16).T
    wording, first, last, shape, length, opening, closing, prefix, suffix = parts[:9]
    before, shape_before, letter_before, after, shape_after, letter_after, shouted = parts[9:]
    alone = [first, last, wording, length, opening, closing, prefix, suffix, before, after, letter_before, letter_after]
    joint = [
        shape + shouted,
        shape * 3 + shape_before,
        shape * 3 + shape_after,
        shape * 7 + shape_before * 3 + shape_after,
        wording * 3 + shape_before,
        wording * 3 + shape_after,
        shape_before * 3 + shape_after,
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
