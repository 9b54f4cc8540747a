"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from corpus.errors import Refusal
from corpus.formats.lines import LONGEST_LINE
from corpus.formats.readers.columns import find_header, known_headings, table_texts
from corpus.formats.readers.source import Source
from corpus.formats.table import SEPARATORS
from corpus.records import Text

_TOP_ROWS = 60
# For a table of one column, in which a comma is just a comma.
_NO_SEPARATOR = "\x1f"


class _Layout(NamedTuple):
    separator: str
    header: list[str]
    place: int
    known: int
    # The share of rows that are as wide as the header.
    even: float


def recognises(source: Source) -> bool:
    if source.suffix in (".csv", ".tsv", ".tab") or source.text_column or source.id_column:
        return True
    layout = _layout(source)
    if len(layout.header) < 2:
        return bool(layout.known) and layout.place == 0
    if layout.known and layout.even > 0.5:
        return True
    # Sentences with one comma each are not a table.
    spaced = any(cell.startswith(" ") for cell in layout.header)
    return layout.even == 1 and not spaced and (layout.separator == "\t" or source.suffix != ".txt")


def read(source: Source) -> Iterator[Text]:
    layout = _layout(source)
    if not "".join(layout.header).strip():
        return
    dialect: dict[str, Any] = {"delimiter": layout.separator, "strict": True}
    # Spaces belong to the text, unless the header has them too.
    dialect["skipinitialspace"] = any(cell.startswith(" ") for cell in layout.header[1:])
    if layout.separator == "\t":
        source.format = "tsv"
        if _has_stray_quotes(source.head, dialect):
            dialect["quoting"] = csv.QUOTE_NONE
    rows = _rows(source, dialect, layout)
    yield from table_texts(source, next(rows, (0, layout.header))[1], rows, "line")


def _rows(source: Source, dialect: dict[str, Any], layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    """From the header on."""
    reader, width, line = csv.reader(source.lines(), **dialect), len(layout.header), 1
    try:
        for place, cells in enumerate(reader):
            if place >= layout.place:
                if len(cells) > width and "".join(cells[width:]).strip():
                    raise Refusal(
                        f"{source.path}, line {line}: more cells than the header's {width}; "
                        f"quote any that holds {layout.separator!r}."
                    )
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"{source.path}, line {line}: {error}; check the quotation marks.") from None


def _layout(source: Source) -> _Layout:
    csv.field_size_limit(LONGEST_LINE)
    layouts = []
    for separator in _NO_SEPARATOR + SEPARATORS:
        rows = list(islice(csv.reader(io.StringIO(source.head[:200_000], newline=""), delimiter=separator), _TOP_ROWS))
        place = find_header(source, rows := rows or [[]])
        header = rows[place]
        fits = [len(cells) == len(header) for cells in rows[place + 1 :] if cells]
        even = sum(fits) / len(fits) if fits else float(bool(known_headings(source, header)))
        layouts.append(_Layout(separator, header, place, known_headings(source, header), even))
    return max(layouts, key=lambda each: (each.known, (len(each.header) > 1) * (each.even + 0.01), len(each.header)))


def _has_stray_quotes(head: str, dialect: dict[str, Any]) -> bool:
    """Scripts join cells with tabs and quote nothing."""
    try:
        for _ in csv.reader(io.StringIO(head, newline=""), **dialect):
            pass
    except csv.Error as error:
        return "expected after" in str(error)
    return False
