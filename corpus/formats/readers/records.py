"""The native format, and any other JSON whose records have a key for the text."""

from collections.abc import Iterator
from typing import Any

from corpus.errors import Refusal
from corpus.formats.native import parse_text
from corpus.formats.readers import doccano, prodigy
from corpus.formats.readers.columns import choose_columns
from corpus.formats.readers.source import Row, Source
from corpus.records import Text

_SPAN_KEYS = frozenset((*doccano.KEYS, *prodigy.KEYS))
_LISTS = ("texts", "posts", "tweets", "data", "items", "records", "results", "rows", "messages")


def recognises(source: Source) -> bool:
    return source.is_json or source.suffix in (".json", ".jsonl", ".ndjson")


def read(source: Source) -> Iterator[Text]:
    rows = [row for sample in source.samples for row in _unwrapped(sample)[:20] if isinstance(row, dict)]
    renamed: dict[str, str] = {}
    if rows and (source.text_column or source.id_column or not any("text" in row for row in rows)):
        names = list(dict.fromkeys(name for row in rows for name in row))
        places = zip(choose_columns(source, names), ("text", "id", "reply_to"), strict=True)
        renamed = {names[place]: ours for place, ours in places if place is not None and names[place] != ours}
        # What stood under one of our keys makes way.
        renamed = {ours: f"original_{ours}" for ours in renamed.values()} | renamed

    def parse(row: Any) -> Text:
        if isinstance(row, str):
            return Text("", row)
        if not isinstance(row, dict):
            raise Refusal('each record must be a JSON object, such as {"text": "Go Hoosiers!"}')
        if renamed:
            row = {renamed.get(name, name): value for name, value in row.items()}
        if row.get("text", "") is None:
            return Text("")
        # A labelling tool's file may start with many texts that have no labels.
        if not _SPAN_KEYS.isdisjoint(row) and (tool := next((t for t in (doccano, prodigy) if t.claims(row)), None)):
            labelled: Text = tool.parse(row)
            return labelled
        return parse_text(row)

    yield from source.json_texts(lambda value: map(parse, _unwrapped(value)))


def _unwrapped(value: Any) -> list[Row | Any]:
    """The records of an object that only holds a list of them."""
    if isinstance(value, dict) and "text" not in value and "id" not in value:
        for name in _LISTS:
            if isinstance(found := value.get(name), list):
                return found
    return [value]
