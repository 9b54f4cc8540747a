"""Prodigy's JSON Lines, with tokens."""

from msgspec import Struct

from corpus.formats.writers.words import Words
from corpus.formats.writers.writer import JSON_LINES, Writer, extras, json_line
from corpus.records import Text


class _Token(Struct, gc=False):
    text: str
    start: int
    end: int
    id: int
    ws: bool


class _Span(Struct, omit_defaults=True, gc=False):
    start: int
    end: int
    token_start: int
    token_end: int  # inclusive
    label: str
    entity: str | None = None
    entity_id: str | None = None
    wikidata: str | None = None
    score: float | None = None


def _line(text: Text) -> bytes:
    cut, find, padded, end = Words(text), text.text.find, text.text + ".", 0
    tokens = [
        _Token(word, start := find(word, end), end := start + len(word), number, padded[end].isspace())
        for number, word in enumerate(cut.words)
    ]
    row: dict[str, object] = {"id": text.id, "text": text.text, "tokens": tokens}
    if text.mentions is not None:
        at = cut.before
        row["spans"] = [
            _Span(m.start, m.end, at[m.start], at[m.end] - 1, m.type, m.entity, m.entity_id, m.wikidata, m.confidence)
            for m in text.mentions
        ]
        row["answer"] = "accept"
    row |= extras(text)
    return json_line(row)


WRITER = Writer(
    "Prodigy",
    ".jsonl",
    JSON_LINES,
    lambda texts: map(_line, texts),
    "Offsets count Unicode code points, end exclusive; `token_end` is inclusive. "
    "An unlabelled text has neither `spans` nor `answer`.",
)
