"""A short stretch of a text, cut into plain and marked pieces."""

from collections.abc import Iterable
from typing import NamedTuple

from corpus.records import Mention

_LONGEST, _LEAD = 240, 80


class Piece(NamedTuple):
    words: str
    mention: Mention | None = None


def excerpt(text: str, mentions: Iterable[Mention], around: int = 0) -> list[Piece]:
    at = 0 if len(text) <= _LONGEST or around < _LONGEST - _LEAD else around - _LEAD
    end = min(at + _LONGEST, len(text))
    pieces = [Piece("…")] if at else []
    for mention in sorted(mentions, key=lambda each: each.start):
        if at <= mention.start < end:
            stop = min(mention.end, end)
            pieces += [Piece(text[at : mention.start]), Piece(text[mention.start : stop], mention)]
            at = stop
    return [*pieces, Piece(text[at:end] + ("…" if end < len(text) else ""))]
