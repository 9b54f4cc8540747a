"""Writing Markdown that holds users' words."""

import re
from collections.abc import Iterable, Iterator

_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~]")


def table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    return (f"| {' | '.join(row)} |" for row in (header, ("---",) * len(header), *rows))


def plain(words: str) -> str:
    """On one line, with nothing that Markdown or a terminal would obey."""
    line = "".join(letter for letter in " ".join(words.split()) if letter.isprintable() or letter in "\u200c\u200d")
    return _MARKUP.sub(r"\\\g<0>", line)
