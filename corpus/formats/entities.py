"""Files of entities, recognised by how they start."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

from corpus.errors import Refusal
from corpus.formats.entity_table import read_entity_table
from corpus.formats.lines import read_lines
from corpus.formats.native import parse_entity, parse_rows
from corpus.formats.wikidata_dump import read_dump
from corpus.records import Entity

_WIKIDATA = re.compile(r'\s*\[\s*($|\{|\])|.*"(labels|claims|lemmas)"\s*:\s*[{\[]\s*["}\]]')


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
    rest, top = read_lines(path, encoding), []
    for line in rest:
        top.append(line)
        if not line.isspace():
            break
    else:
        return iter(())
    lines = chain(top, rest)
    if _WIKIDATA.match(line) and not (line.lstrip().startswith("{") and '"name"' in line and '"claims"' not in line):
        return read_dump(path, lines, language, classes)
    if classes:
        raise Refusal(f"{path} is no Wikidata dump, so --class cannot filter it: leave that out.")
    if line.lstrip().startswith("{"):
        return parse_rows(path, lines, parse_entity)
    return read_entity_table(path, lines, alias_separator)
