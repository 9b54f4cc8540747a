"""A table with a row for each text."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from corpus.formats.table import write_table
from corpus.formats.writers.writer import Writer, encode
from corpus.records import Text

_HEADER = ("id", "text", "reply_to", "status", "mentions", "meta")


def _row(text: Text) -> tuple[str, ...]:
    mentions = "" if text.mentions is None else encode(text.mentions).decode()
    meta = encode(text.meta).decode() if text.meta else ""
    return text.id, text.text, text.reply_to or "", text.status or "", mentions, meta


def _chunks(texts: Iterable[Text]) -> Iterator[bytes]:
    rows = chain([_HEADER], map(_row, texts))
    while batch := list(islice(rows, 200)):
        write_table(batch, out := io.BytesIO())
        yield out.getvalue()


WRITER = Writer(
    "CSV",
    ".csv",
    "text/csv",
    _chunks,
    "A cell that a spreadsheet would run as a formula, such as one that starts with `@`, has gained a leading `'`. "
    "Offsets count Unicode code points, end exclusive, without it. An unlabelled text's `mentions` cell is empty.",
    needs_words=False,
)
