"""Our export for Hugging Face `datasets`, in which no value is missing and `meta` is JSON in a string."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from corpus.formats.native import parse_text
from corpus.formats.readers.source import Row, Source
from corpus.records import Text

_DERIVED = frozenset({"tokens", "ner_tags"})


def recognises(source: Source) -> bool:
    return any(
        row.keys() >= {"text", "mentions", *_DERIVED} and str(row.get("meta")).startswith(('{"', "{}"))
        for row in source.samples
    )


def read(source: Source) -> Iterator[Text]:
    return source.json_texts(_parse)


def _parse(value: Any) -> list[Text]:
    row = {name: each for name, each in msgspec.convert(value, Row).items() if name not in _DERIVED}
    if isinstance(row.get("meta"), str):
        row["meta"] = msgspec.json.decode(row["meta"] or "{}")
    text = parse_text(row | {"status": row.get("status") or None})
    if text.mentions:
        text.mentions = [replace(m, entity_id=m.entity_id or None, wikidata=m.wikidata or None) for m in text.mentions]
    return [text]
