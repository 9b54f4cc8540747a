"""Label Studio's tasks, in its JSON and JSON-MIN exports."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert, field

from corpus.errors import Refusal
from corpus.formats.native import parse_text
from corpus.formats.readers.columns import choose_columns
from corpus.formats.readers.offsets import span_of
from corpus.formats.readers.source import Row, Source
from corpus.records import Mention, Text


class _Value(Struct):
    start: int
    end: int
    labels: list[str]
    text: str | None = None


class _Notes(Struct):
    text: list[str] = []


class _Region(Struct):
    value: Row = {}
    score: float | None = None
    meta: _Notes = field(default_factory=_Notes)


class _Annotation(Struct):
    result: list[_Region] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(Struct):
    data: Row
    id: str | int | None = None
    annotations: list[_Annotation] = []
    # The name in early releases.
    completions: list[_Annotation] = []
    predictions: list[_Annotation | int] = []


def recognises(source: Source) -> bool:
    return any(_is_task(row) or row.keys() >= {"annotation_id", "annotator"} for row in source.samples)


def _is_task(row: Row) -> bool:
    if "text" in row or not isinstance(row.get("data"), dict):
        return False
    return "text" in row["data"] or bool(row.keys() & {"annotations", "completions", "predictions"})


def read(source: Source) -> Iterator[Text]:
    tasks = [_task(row) for row in source.samples[:1] if not isinstance(row.get("data"), dict)]
    rows = [row["data"] for row in source.samples if isinstance(row.get("data"), dict)] + [task.data for task in tasks]
    names = list(dict.fromkeys(name for row in rows for name in row))
    # The key of the text is whatever the project's template called it.
    if len(names) == 1:
        source.text_column = source.text_column or names[0]
    if names and (source.text_column or source.id_column or "text" not in names):
        choose_columns(source, names)
    renamed = {source.text_column: "text", source.id_column: "id"}

    def parse(value: Any) -> list[Text]:
        task = _task(convert(value, Row))
        text = parse_text({"id": task.id} | {renamed.get(name, name): each for name, each in task.data.items()})
        done = [each for each in task.annotations or task.completions if not each.was_cancelled]
        guesses = [each for each in task.predictions if isinstance(each, _Annotation)]
        if len(done) > 1:
            source.notes.add("of several annotations of a task, the ground truth or else the last was kept")
        if guesses and not done:
            source.notes.add("tasks with predictions but no annotation were read as unlabelled")
        if done:
            chosen = max(reversed(done), key=lambda each: each.ground_truth)
            text.mentions = [mention for region in chosen.result for mention in _mentions(text.text, region)]
        return [text]

    yield from source.json_texts(parse)


def _task(row: Row) -> _Task:
    if isinstance(row.get("data"), dict):
        return convert(row, _Task)
    # JSON-MIN has the data and the regions' values side by side.
    spans = [name for name, value in row.items() if isinstance(value, list) and value and _is_span(value[0])]
    regions = [_Region(value) for name in spans for value in row[name] if _is_span(value)]
    data = {name: value for name, value in row.items() if name not in spans}
    return _Task(data, annotations=[_Annotation(regions)] if regions or row.get("annotation_id") else [])


def _is_span(value: Any) -> bool:
    return isinstance(value, dict) and "start" in value and "labels" in value


def _mentions(text: str, region: _Region) -> list[Mention]:
    if not _is_span(region.value):
        return []
    value = convert(region.value, _Value, strict=False)
    if not (span := span_of(text, value.start, value.end, value.text)):
        raise Refusal(f"the span [{value.start}, {value.end}) does not hold its words {value.text!r}; mend its offsets")
    entity = next(iter(region.meta.text), None)
    return [Mention(*span, label, entity, confidence=region.score) for label in value.labels]
