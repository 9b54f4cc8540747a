"""What every format offers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import BinaryIO

import msgspec

from corpus.records import Text

JSON_LINES = "application/x-ndjson"

encode = msgspec.json.Encoder().encode


def json_line(row: object) -> bytes:
    return encode(row) + b"\n"


def extras(text: Text) -> dict[str, object]:
    """What other tools have no place for, under the native keys."""
    fields = (("reply_to", text.reply_to), ("status", text.status), ("meta", text.meta))
    return {name: value for name, value in fields if value}


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    media_type: str
    # The file's bytes, a text at a time.
    chunks: Callable[[Iterable[Text]], Iterable[bytes]]
    # For the data card: how to read the file, and what it loses.
    remarks: str
    needs_words: bool = True
    # It has one layer of tags, and so loses mentions that overlap.
    flat: bool = False

    def write(self, texts: Iterable[Text], out: BinaryIO) -> int:
        """Returns how many texts were written."""
        count = 0

        def counted() -> Iterable[Text]:
            nonlocal count
            for text in texts:
                count += 1
                yield text

        for chunk in self.chunks(counted()):
            out.write(chunk)
        return count
