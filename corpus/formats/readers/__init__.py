"""Files of texts in any format. Each format is a module with the two functions of `Reader`."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from corpus.errors import Refusal
from corpus.formats.readers import (
    bluesky,
    conll,
    delimited,
    doccano,
    huggingface,
    label_studio,
    mastodon,
    plain,
    prodigy,
    records,
    x_archive,
    x_v1,
    x_v2,
    xlsx,
)
from corpus.formats.readers.source import Source
from corpus.names import key
from corpus.records import Text


class Reader(Protocol):
    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Iterator[Text]: ...


# The first that recognises a file reads it.
READERS: dict[str, Reader] = {
    "xlsx": xlsx,
    "x-archive": x_archive,
    "x-v2": x_v2,
    "x-v1": x_v1,
    "mastodon": mastodon,
    "bluesky": bluesky,
    "label-studio": label_studio,
    "huggingface": huggingface,
    "doccano": doccano,
    "prodigy": prodigy,
    "native": records,
    "conll": conll,
    "csv": delimited,
    "tsv": delimited,
    "lines": plain,
}
_OTHER_NAMES = {"json": "native", "jsonl": "native", "twarc": "x-v2", "txt": "lines", "spacy": "prodigy"}


def open_texts(
    path: Path,
    encoding: str = "utf-8",
    *,
    format: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
) -> tuple[Source, Iterator[Text]]:
    """The texts, and their source, which learns of columns and skipped records as the texts are read."""
    names = {key(name): name for name in READERS} | _OTHER_NAMES
    if format and key(format) not in names:
        raise Refusal(f"There is no format called {format!r}; the formats are: {', '.join(READERS)}.")
    source = Source(path, encoding, text_column, id_column)
    source.format = names[key(format)] if format else next(n for n, each in READERS.items() if each.recognises(source))
    return source, READERS[source.format].read(source)


def read_texts(
    path: Path,
    encoding: str = "utf-8",
    *,
    format: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
) -> Iterator[Text]:
    """Logs a warning if anything was skipped."""
    source, texts = open_texts(path, encoding, format=format, text_column=text_column, id_column=id_column)
    yield from texts
    for remark in source.remarks():
        logging.getLogger(__name__).warning(remark)
