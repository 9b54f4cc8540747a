"""Rows with named columns, as texts: what tables, workbooks and plain JSON share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from corpus.errors import Refusal
from corpus.formats.native import STATUSES
from corpus.formats.readers.source import Source, UnclearColumn
from corpus.formats.table import LINES_ABOVE_HEADER, listed, unescape
from corpus.names import key
from corpus.records import Mention, Text

# Headings as `key` folds them, the likeliest first.
_TEXT = (
    "text",
    "fulltext",
    "tweettext",
    "posttext",
    "rawcontent",
    "content",
    "body",
    "tweet",
    "post",
    "message",
    "sentence",
    "comment",
    "caption",
)
_ID = ("idstr", "id", "textid", "tweetid", "postid", "statusid", "uri")
_REPLY = (
    "replyto",
    "inreplytostatusidstr",
    "inreplytostatusid",
    "inreplytotweetid",
    "inreplytoid",
    "totweetid",
    "replytoid",
    "parentid",
    "referencedtweetsrepliedtoid",
)
_KNOWN = frozenset((*_TEXT, *_ID, *_REPLY, "mentions", "meta"))
_ROUNDED = re.compile(r"\d[.,]\d+[Ee]\+\d\d")
_MENTIONS = msgspec.json.Decoder(list[Mention], strict=False)
_META = msgspec.json.Decoder(dict[str, Any])


def known_headings(source: Source, cells: Sequence[str]) -> int:
    named = {key(name) or name for name in (source.text_column, source.id_column) if name}
    keys = {key(cell) or cell for cell in cells if len(cell) < 200}
    return len(keys & _KNOWN) + 2 * len(keys & named)


def find_header(source: Source, rows: Sequence[Sequence[str]]) -> int:
    """Titles may stand above the header. Below the first full row, one known word is more likely to be data."""
    rows = rows[:LINES_ABOVE_HEADER]
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    full = widths.index(max(widths))

    def fit(place: int) -> tuple[int, int]:
        known = known_headings(source, rows[place])
        if place > full and known < 2 and "text" not in map(key, rows[place]):
            return 0, 0
        # A header may leave an index column unnamed.
        unnamed = widths[place] > 1 and not rows[place][0].strip()
        return known, widths[place] + unnamed

    return max(range(len(rows)), key=fit)


def choose_columns(source: Source, names: list[str]) -> tuple[int, int | None, int | None]:
    """The places of the text, the id and the parent's id."""
    source.columns = [name for name in names if name.strip()]
    asked, source.text_column = source.text_column, None
    keys = [key(name) for name in names]

    def place(wanted: str | None, usual: Iterable[str], option: str) -> int | None:
        if not wanted:
            return next((keys.index(each) for each in usual if each in keys), None)
        if wanted in names or (key(wanted) and key(wanted) in keys):
            return names.index(wanted) if wanted in names else keys.index(key(wanted))
        raise UnclearColumn(
            f"{source.path}: none of the columns ({listed(names)}) is called {wanted!r}; give one of them to {option}."
        )

    text_id = place(source.id_column, _ID, "--id-column")
    source.id_column = None if text_id is None else names[text_id]
    text = place(asked, _TEXT, "--text-column")
    rivals = keys.count("text") or sum(each in _TEXT for each in keys)
    if text is None or (not asked and rivals > 1):
        raise UnclearColumn(
            f"{source.path}: it is unclear which of the columns ({listed(names)}) holds the texts; "
            'call it "text", or on import name it with --text-column.'
        )
    if names.count(names[text]) > 1:
        raise Refusal(f"{source.path}: two of the columns are called {names[text]!r}; rename one.")
    source.text_column = names[text]
    return text, text_id, place(None, _REPLY, "")


def table_texts(source: Source, header: list[str], rows: Iterable[tuple[int, list[str]]], unit: str) -> Iterator[Text]:
    names = [name.strip() for name in header]
    places = words, text_id, parent = choose_columns(source, names)
    others = [
        (place, name if name and names.index(name) == place else f"{name or 'column'} {place + 1}", key(name))
        for place, name in enumerate(names)
        if place not in places
    ]
    for number, cells in rows:
        if cells == header or not "".join(cells).strip():
            continue
        cells = [unescape(cell) for cell in cells] + [""] * (len(names) - len(cells))
        text = Text("" if text_id is None else cells[text_id].strip(), cells[words])
        if parent is not None:
            # pandas writes whole numbers with a point in a column that has gaps.
            text.reply_to = cells[parent].strip().removesuffix(".0" if text.id.isdigit() else "") or None
            if text.reply_to and _ROUNDED.fullmatch(text.reply_to):
                source.notes.add("a spreadsheet rounded some parents' ids, so those threads are broken")
        if _ROUNDED.fullmatch(text.id):
            source.notes.add("a spreadsheet rounded some ids (like 1.23457E+18), so those texts got new ids")
            text.meta["rounded_id"], text.id = text.id, ""
        for place, name, field in others:
            try:
                if cells[place]:
                    _fill(text, name, field, cells[place])
            except (msgspec.DecodeError, RecursionError) as error:
                raise Refusal(f"{source.path}, {unit} {number}: the JSON in {name!r} is wrong: {error}.") from None
        if checked := source.checked(text, number, unit):
            yield checked


def _fill(text: Text, name: str, field: str, cell: str) -> None:
    """Other tools use our headings for other things, which go to `meta` like any other column."""
    if field == "mentions" and (cell == "[]" or (cell.startswith("[") and '"start"' in cell)):
        text.mentions = _MENTIONS.decode(cell)
    elif field == "meta" and cell.startswith(('{"', "{}")):
        text.meta |= _META.decode(cell)
    elif field == "status" and cell in STATUSES:
        text.status = STATUSES[STATUSES.index(cell)]
    else:
        text.meta[name] = cell
