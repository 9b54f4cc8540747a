"""doccano's JSON Lines: `label` triples, or `entities` with offsets."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert

from corpus.formats.native import parse_text
from corpus.formats.readers.offsets import from_utf16
from corpus.formats.readers.source import Row, Source
from corpus.records import Mention, Text

KEYS = ("entities", "label", "labels")


class _Entity(Struct):
    start_offset: int
    end_offset: int
    label: str | int


def recognises(source: Source) -> bool:
    return any(map(claims, source.samples))


def claims(row: Row) -> bool:
    name = _spans_key(row)
    # Posts from scrapers often have an empty list of `entities` or `labels`, which says nothing of names.
    labelled = name is not None and (bool(row[name]) or name == "label" or "relations" in row)
    return labelled and "mentions" not in row and ("text" in row or "data" in row)


def read(source: Source) -> Iterator[Text]:
    return source.json_texts(lambda value: [parse(convert(value, Row))])


def _spans_key(row: Row) -> str | None:
    """The same keys hold a classifier's labels, which are no spans."""
    lists = [name for name in KEYS if isinstance(row.get(name), list)]
    return next((name for name in lists if row[name] and _is_span(row[name][0])), None) or next(
        (name for name in lists if not row[name]), None
    )


def _is_span(value: Any) -> bool:
    return (isinstance(value, list) and len(value) == 3) or (isinstance(value, dict) and "start_offset" in value)


def parse(row: Row) -> Text:
    if "text" not in row and isinstance(row.get("data"), str):
        row["text"] = row.pop("data")
    if not (name := _spans_key(row)):
        return parse_text(row)
    given = convert(row.pop(name), list[tuple[int, int, str | int] | _Entity], strict=False)
    spans = [(each.start_offset, each.end_offset, each.label) if isinstance(each, _Entity) else each for each in given]
    text = parse_text(row)
    points = {offset: from_utf16(text.text, offset) for span in spans for offset in span[:2]}
    # An offset inside an emoji shows that this export counts code points.
    moved = {} if None in points.values() else points
    text.mentions = [Mention(moved.get(start) or start, moved.get(end) or end, str(type)) for start, end, type in spans]
    return text
