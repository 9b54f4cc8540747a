"""doccano's JSON Lines for sequence labelling."""

from corpus.formats.writers.writer import JSON_LINES, Writer, extras, json_line
from corpus.records import Text


def _units(text: str, offset: int) -> int:
    """doccano's offsets are JavaScript's, in which most emoji count as two."""
    return offset if text.isascii() else len(text[:offset].encode("utf-16-le")) // 2


def _line(text: Text) -> bytes:
    row: dict[str, object] = {"id": text.id, "text": text.text}
    if text.mentions is not None:
        row["label"] = [(_units(text.text, m.start), _units(text.text, m.end), m.type) for m in text.mentions]
    row |= extras(text)
    return json_line(row)


WRITER = Writer(
    "doccano",
    ".jsonl",
    JSON_LINES,
    lambda texts: map(_line, texts),
    "Offsets count UTF-16 units, as doccano's do, so most emoji count as two. An unlabelled text has no `label`. "
    "Links and confidence are lost.",
)
