"""Excel workbooks. A sheet cannot be streamed, so its size is checked before it is read."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice

from corpus.errors import Refusal
from corpus.formats.readers.columns import find_header, known_headings, table_texts
from corpus.formats.readers.source import Source
from corpus.formats.table import LINES_ABOVE_HEADER
from corpus.records import Text

LARGEST_WORKBOOK = 300_000_000
_MOST_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def recognises(source: Source) -> bool:
    return source.first_bytes.startswith((_ZIP, _OLD_EXCEL))


def read(source: Source) -> Iterator[Text]:
    from python_calamine import CalamineError, CalamineWorkbook

    def rows(name: str) -> Iterator[list[str]]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return (list(map(_cell, cells)) for cells in (sheet.iter_rows() if sheet.height else ()))

    try:
        book = CalamineWorkbook.from_filelike(_checked(source))
        tops = {
            name: top for name in book.sheet_names if _has_words(top := list(islice(rows(name), LINES_ABOVE_HEADER)))
        }
        if not tops:
            return
        # A sheet of notes may come first.
        name = max(tops, key=lambda each: known_headings(source, tops[each][find_header(source, tops[each])]) > 0)
        if len(tops) > 1:
            source.notes.add(f"only the sheet {name!r} was read")
        place = find_header(source, tops[name])
        yield from table_texts(source, tops[name][place], islice(enumerate(rows(name), 1), place + 1, None), "row")
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError):
        raise Refusal(f"{source.path} cannot be read as a workbook: save it as .xlsx with no password.") from None


def _checked(source: Source) -> io.BytesIO:
    too_big = Refusal(f"{source.path} is too big to read as a workbook: save the sheet as CSV.")
    file = io.BytesIO()
    for block in source.blocks:
        file.write(block)
        if file.tell() > LARGEST_WORKBOOK:
            raise too_big
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal(f"{source.path} is no .xlsx workbook: unzip it and give the file of texts inside.")
        if sum(part.file_size for part in archive.infolist()) > LARGEST_WORKBOOK:
            raise too_big
        if any(_cells(archive, name) > _MOST_CELLS for name in archive.namelist() if "worksheets/" in name):
            raise too_big
    file.seek(0)
    return file


def _cells(archive: zipfile.ZipFile, name: str) -> int:
    """Empty cells take memory too, so one stray value in a far corner would use it all."""
    width = height = 0
    with archive.open(name) as part:
        block = b""
        while more := part.read(1 << 20):
            block = block[-200:] + more
            if found := _FILLED_CELL.findall(block):
                height = max(height, int(found[-1][1]))
                width = max(chain([width], map(_column, {letters for letters, _ in found})))
    return width * height


def _column(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _has_words(rows: list[list[str]]) -> bool:
    return any("".join(cells).strip() for cells in rows)


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        # Excel keeps 15 digits: a longer id is shown as rounded, not passed off as exact.
        return str(int(value)) if abs(value) < 1e15 else f"{value:.14E}"
    return str(value)
