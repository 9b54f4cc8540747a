"""Prodigy's JSON Lines, and others that have `spans` with a start, an end and a label."""

from collections.abc import Iterator

from msgspec import Struct, convert

from corpus.errors import Refusal
from corpus.formats.native import parse_text
from corpus.formats.readers.offsets import span_of
from corpus.formats.readers.source import Row, Source
from corpus.records import Mention, Text
from corpus.wikidata import wikidata_id

# `ents` is spaCy's name for them.
KEYS = ("spans", "ents")
_BOOKKEEPING = frozenset({*KEYS, "tokens", "answer", "_input_hash", "_task_hash", "_view_id"})


class _Span(Struct):
    start: int
    end: int
    label: str
    text: str | None = None
    entity: str | None = None
    entity_id: str | None = None
    wikidata: str | None = None
    score: float | None = None
    # spaCy's link: any string, or a number.
    kb_id: str | int | None = None


def recognises(source: Source) -> bool:
    return any(map(claims, source.samples))


def claims(row: Row) -> bool:
    if "mentions" in row or "text" not in row:
        return False
    spans = _spans(row)
    if spans:
        return isinstance(spans[0], dict) and spans[0].keys() >= {"start", "end", "label"}
    return spans == [] or "_input_hash" in row or ("tokens" in row and row.get("answer") == "accept")


def read(source: Source) -> Iterator[Text]:
    return source.json_texts(lambda value: [parse(convert(value, Row))])


def _spans(row: Row) -> list[object] | None:
    # spaCy keeps spans that may overlap in groups, of which "sc" is the usual one.
    spans = row.get("spans")
    found = (spans.get("sc") if isinstance(spans, dict) else spans, row.get("ents"))
    return next((each for each in found if isinstance(each, list)), None)


def parse(row: Row) -> Text:
    text = parse_text({name: value for name, value in row.items() if name not in _BOOKKEEPING})
    answer, spans = row.get("answer"), _spans(row)
    if answer not in (None, "accept"):
        # Spans that were rejected or ignored are no labels.
        text.meta["answer"] = answer
    elif spans is not None or answer:
        text.mentions = [_mention(text.text, span) for span in convert(spans or [], list[_Span], strict=False)]
    return text


def _mention(text: str, span: _Span) -> Mention:
    if not (found := span_of(text, span.start, span.end, span.text)):
        raise Refusal(f"the span [{span.start}, {span.end}) does not hold its words {span.text!r}; mend its offsets")
    link = None if span.kb_id in (None, "", "NIL") else str(span.kb_id)
    wikidata = wikidata_id(link) if link else None
    entity = span.entity or (None if wikidata else link)
    return Mention(*found, span.label, entity, span.entity_id, span.wikidata or wikidata, span.score)
