"""CSV as spreadsheets save it, in and out."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from corpus.errors import Refusal
from corpus.formats.lines import LONGEST_LINE
from corpus.names import key

Record = TypeVar("Record")
# Each field with the headings that it may have, the likeliest first. The first field is required.
Columns = Mapping[str, Sequence[str]]

SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 30
# Quotes already there count, so that escaping can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]
    places: dict[str, int]


class Table:
    def __init__(self, path: Path, lines: Iterable[str], columns: Columns) -> None:
        lines = iter(lines)
        top = list(islice(lines, LINES_ABOVE_HEADER))
        self._path = path
        self.header = _find_header(path, top, columns)
        self._lines = chain(top[self.header.line :], lines)

    def records(self, parse: Callable[[dict[str, str]], Record]) -> Iterator[Record]:
        """Each row that is not empty, by field, parsed. A refusal gains the file and the line."""
        csv.field_size_limit(LONGEST_LINE)
        header = self.header
        reader = csv.reader(self._lines, delimiter=header.separator, skipinitialspace=True, strict=True)
        line, width = header.line + 1, len(header.cells)
        try:
            for cells in reader:
                if "".join(cells[width:]).strip():
                    raise Refusal(f"more cells than the header's {width}; quote any that holds {header.separator!r}")
                row = {field: unescape(cells[place]) for field, place in header.places.items() if place < len(cells)}
                if "".join(row.values()).strip() and cells != header.cells:
                    yield parse(row)
                line = header.line + reader.line_num + 1
        except csv.Error as error:
            raise Refusal(f"{self._path}, line {line}: {error}; check the quotation marks.") from None
        except Refusal as error:
            if str(error).startswith(str(self._path)) and str(error).endswith("."):
                raise
            raise Refusal(f"{self._path}, line {line}: {error}.") from None


def _find_header(path: Path, top: list[str], columns: Columns) -> Header:
    """The line and the separator that give the most known headings. Titles may stand above."""
    required = next(iter(columns))
    readings = []
    for number, line in enumerate(top, 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            keys = [key(cell) for cell in cells]
            places = {}
            for field, headings in columns.items():
                if heading := next((each for each in map(key, headings) if each in keys), None):
                    places[field] = keys.index(heading)
            readings.append(Header(number, separator, cells, places))
    header = max(readings, key=lambda each: (len(each.places), len(each.cells)), default=Header(0, ",", [], {}))
    where = f"{path}, line {header.line}"
    if required not in header.places:
        raise Refusal(f'{where}: none of the columns ({listed(header.cells)}) is called "{required}"; rename one.')
    keys = [key(cell) for cell in header.cells]
    if twice := [header.cells[place] for place in header.places.values() if keys.count(keys[place]) > 1]:
        raise Refusal(f"{where}: two of the columns ({listed(header.cells)}) are called {twice[0]!r}; rename one.")
    return header


def listed(cells: Sequence[str]) -> str:
    return ", ".join(repr(cell.strip()[:40]) for cell in cells[:20] if cell.strip())


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_table(rows: Iterable[Sequence[str]], out: BinaryIO) -> None:
    """A cell that a spreadsheet would run as a formula gains a leading quote, which `Table` takes off again."""
    text = io.TextIOWrapper(out, "utf-8", newline="")
    try:
        csv.writer(text).writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    finally:
        text.detach()
