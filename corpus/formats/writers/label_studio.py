"""Label Studio's tasks: a JSON array, with one on each line."""

from collections.abc import Iterable, Iterator

from corpus.formats.writers.writer import Writer, encode, extras
from corpus.records import Mention, Text


def _region(text: str, number: int, mention: Mention) -> dict[str, object]:
    start, end = mention.start, mention.end
    value = {"start": start, "end": end, "text": text[start:end], "labels": [mention.type]}
    # The names are those of Label Studio's own template for named entities.
    region: dict[str, object] = {"id": f"m{number}", "from_name": "label", "to_name": "text", "type": "labels"}
    region["value"] = value
    if mention.confidence is not None:
        region["score"] = mention.confidence
    if mention.entity:
        region["meta"] = {"text": [mention.entity]}
    return region


def _task(text: Text) -> bytes:
    # A task's own id is a number that Label Studio assigns.
    data: dict[str, object] = {"id": text.id, "text": text.text}
    data |= extras(text)
    regions = [_region(text.text, number, mention) for number, mention in enumerate(text.mentions or ())]
    return encode({"data": data, "annotations": [] if text.mentions is None else [{"result": regions}]})


def _chunks(texts: Iterable[Text]) -> Iterator[bytes]:
    yield b"["
    separator = b"\n"
    for text in texts:
        yield separator + _task(text)
        separator = b",\n"
    yield b"\n]\n"


WRITER = Writer(
    "Label Studio",
    ".json",
    "application/json",
    _chunks,
    "Offsets count Unicode code points, end exclusive. An unlabelled text has no annotation. "
    "A link keeps only its entity's name.",
)
