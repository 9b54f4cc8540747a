"""CoNLL: a word and its IOB2 tag on each line, and an empty line after each text."""

import re

from corpus.formats.writers.words import Words
from corpus.formats.writers.writer import Writer
from corpus.records import Text

# CoNLL-U's sign for a missing value. O would say that the word is no name.
_UNLABELLED = "_"
_BREAKS = re.compile(r"[^\S ]")


def _one_line(words: str) -> str:
    return words if words.isprintable() else _BREAKS.sub(" ", words)


def _block(text: Text) -> bytes:
    cut = Words(text)
    tags = [_UNLABELLED] * len(cut.words) if text.mentions is None else cut.tags()
    if text.mentions and not all(mention.type.isprintable() for mention in text.mentions):
        tags = [_one_line(tag) for tag in tags]
    lines = "\n".join(map("\t".join, zip(cut.words, tags, strict=True)))
    return f"# id = {_one_line(text.id)}\n{lines}\n\n".encode()


WRITER = Writer(
    "CoNLL",
    ".conll",
    "text/plain",
    lambda texts: map(_block, texts),
    "Tags are IOB2; those of an unlabelled text are `_`. Spacing, threads, links and confidence are lost. "
    "Of mentions that overlap, only the longest is tagged.",
    flat=True,
)
