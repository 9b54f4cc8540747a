"""`data/tweets.js` from the archive that X gives an account's owner."""

import re
from collections.abc import Iterator

from corpus.formats.readers.json_values import ASSIGNMENT
from corpus.formats.readers.source import Source
from corpus.formats.readers.x_v1 import parse_post
from corpus.records import Text


def recognises(source: Source) -> bool:
    wrapped = any(row.keys() == {"tweet"} and isinstance(row["tweet"], dict) for row in source.samples)
    return wrapped or bool(re.match(ASSIGNMENT, source.head))


def read(source: Source) -> Iterator[Text]:
    return source.json_texts(lambda row: [parse_post(row.get("tweet", row) if isinstance(row, dict) else row)])
