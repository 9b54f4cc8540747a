"""Files of entities, recognised by how they start."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

import msgspec

from corpus.errors import Refusal
from corpus.formats.entity_table import read_entity_table
from corpus.formats.lines import read_lines
from corpus.formats.native import parse_entity, parse_rows
from corpus.formats.wikidata_dump import read_dump
from corpus.records import Entity

_ARRAY = re.compile(r"\[\s*($|[{\]])")
_ITEM_ID, _ITEM_PART = re.compile(r'"id"\s*:\s*"[QPL]\d'), re.compile(r'"(labels|claims|lemmas)"\s*:')
_LARGEST_ARRAY = 200_000_000


def read_entity_file(
    path: Path,
    encoding: str = "utf-8",
    *,
    language: str = "en",
    classes: Collection[str] = (),
    alias_separator: str | None = None,
) -> Iterator[Entity]:
    """Reads once, from start to end, so the file may be a pipe."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise Refusal(f"{path} is a workbook: save the sheet as CSV.")
    # Tables that a chat assistant wrote come in a Markdown fence.
    lines: Iterator[str] = ("\n" if line.startswith("```") else line for line in read_lines(path, encoding))
    (first, second), lines = _peek(lines)
    unit = "line"
    if first == "[" and _is_wikidata(second):
        first = second
    elif _ARRAY.match(first):
        (first, _), lines = _peek(_items(path, lines))
        unit = "item"
    if not first:
        return iter(())
    if _is_wikidata(first):
        return read_dump(path, lines, language, classes, unit)
    if classes:
        raise Refusal(f"{path} is no Wikidata dump, so --class cannot filter it: leave that out.")
    if first.startswith("{") or second.startswith('{"') or unit == "item":
        return parse_rows(path, lines, parse_entity, unit)
    return read_entity_table(path, lines, alias_separator)


def _peek(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """The first two lines that are not empty, and all the lines."""
    top, found = [], []
    for line in lines:
        top.append(line)
        if line.strip():
            found.append(line.strip())
        if len(found) == 2:
            break
    return [*found, "", ""][:2], chain(top, lines)


def _is_wikidata(line: str) -> bool:
    return line.startswith("{") and bool(_ITEM_ID.search(line) and _ITEM_PART.search(line))


def _items(path: Path, lines: Iterator[str]) -> Iterator[str]:
    """Of a JSON array in any layout. Only a dump's own layout can be streamed."""
    whole = bytearray()
    for line in lines:
        whole += line.encode()
        if len(whole) > _LARGEST_ARRAY:
            raise Refusal(f"{path} is too big to read as one JSON array: put each entity on a line of its own.")
    try:
        return (bytes(item).decode() for item in msgspec.json.decode(whole, type=list[msgspec.Raw]))
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(f"{path} is not one whole JSON array ({error}): mend it, or download it again.") from None
