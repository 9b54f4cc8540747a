"""Plain text, one text on each line."""

from collections.abc import Iterator

from corpus.errors import Refusal
from corpus.formats.readers.source import Source
from corpus.records import Text


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Text]:
    if "\0" in source.head or source.head.startswith("%PDF"):
        raise Refusal(f"{source.path} is not a file of texts: save them as CSV, JSON Lines or plain text.")
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace() and (text := source.checked(Text("", line.rstrip("\r\n")), number)):
            yield text
