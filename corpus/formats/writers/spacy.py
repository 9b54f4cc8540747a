"""JSON Lines for spaCy: each line is what `Doc.from_json` reads."""

from msgspec import Struct

from corpus.formats.writers.words import Words, outermost
from corpus.formats.writers.writer import JSON_LINES, Writer, json_line
from corpus.records import Mention, Text


class _Token(Struct, gc=False):
    id: int
    start: int
    end: int


def _tokens(text: Text) -> list[_Token]:
    """In spaCy a word owns one space after it, and any other white space is a token."""
    body, words, end = text.text, Words(text).words, 0
    find = body.find
    if " ".join(body.split()) == body:
        return [_Token(n, start := find(word, end), end := start + len(word)) for n, word in enumerate(words)]
    tokens: list[_Token] = []
    for word in words:
        if (start := find(word, end)) > end:
            tokens.append(_Token(len(tokens), end, start))
        tokens.append(_Token(len(tokens), start, end := start + len(word)))
        end += body.startswith(" ", end)
    if end < len(body):
        tokens.append(_Token(len(tokens), end, len(body)))
    return tokens


def _spans(mentions: list[Mention]) -> list[dict[str, object]]:
    return [{"start": m.start, "end": m.end, "label": m.type, "kb_id": m.wikidata or m.entity or ""} for m in mentions]


def _line(text: Text) -> bytes:
    row: dict[str, object] = {"id": text.id, "text": text.text, "reply_to": text.reply_to, "status": text.status}
    row["tokens"], row["meta"] = _tokens(text), text.meta
    # spaCy takes missing keys for missing labels, and fails on null.
    if text.mentions is not None:
        spans, flat = _spans(text.mentions), outermost(text.mentions)
        row["ents"], row["spans"] = spans if flat is text.mentions else _spans(flat), {"sc": spans}
    return json_line(row)


WRITER = Writer(
    "spaCy",
    ".jsonl",
    JSON_LINES,
    lambda texts: map(_line, texts),
    "Each line is for `Doc.from_json`. Of mentions that overlap, `ents` has the longest and `spans.sc` has all. "
    "An unlabelled text has neither. Confidence is lost.",
)
