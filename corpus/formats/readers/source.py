"""A file being read: its start, by which a format is recognised, and what was learned or skipped on the way."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from corpus.checks import checked_text
from corpus.errors import Refusal
from corpus.formats.lines import LONGEST_LINE, decode, read_blocks, split_lines
from corpus.formats.readers.json_values import json_values, looks_like_json
from corpus.records import Text

Row = dict[str, Any]

LARGEST_UNPACKED = 10_000_000_000
_SAMPLES = 20
_NO_TEXT = "with no text"


class UnclearColumn(Refusal):
    """The user has to say which column holds the texts."""


class Source:
    """Read once, from start to end, so the file may be a pipe."""

    def __init__(self, path: Path, encoding: str, text_column: str | None, id_column: str | None) -> None:
        self.path = path
        self.format = ""
        self.columns: list[str] | None = None
        self.text_column, self.id_column = text_column, id_column
        self.skipped: Counter[str] = Counter()
        self.notes: set[str] = set()
        self.suffix = Path(path.name.lower().removesuffix(".gz").removesuffix(".bz2")).suffix
        blocks = read_blocks(path, LARGEST_UNPACKED)
        self.first_bytes = next(blocks, b"")
        self.blocks = chain([self.first_bytes], blocks)
        self._chunks = decode(path, self.blocks, encoding)
        self._first_skipped: dict[str, str] = {}

    @cached_property
    def head(self) -> str:
        """Enough to hold a few lines, however long."""
        head, lines = "", 0
        for chunk in self._chunks:
            head += chunk
            lines += chunk.count("\n") or chunk.count("\r")
            if (lines > 2 and len(head) > 100_000) or len(head) > LONGEST_LINE:
                break
        if "\0" in head[:4]:
            raise Refusal(f"{self.path} is not text as it stands: save it as UTF-8, or try --encoding utf-16le.")
        return head

    @cached_property
    def is_json(self) -> bool:
        return looks_like_json(self.head)

    @cached_property
    def samples(self) -> list[Row]:
        """The first JSON objects. The head grows to hold them."""
        found: list[Row] = []
        taken: list[str] = []
        unreadable: list[Refusal] = []

        def more() -> Iterator[str]:
            try:
                while not found and (chunk := next(self._chunks, None)) is not None:
                    taken.append(chunk)
                    yield chunk
            except Refusal as error:
                unreadable.append(error)

        if self.is_json:
            # Faults in the JSON are met again when it is read.
            with suppress(Refusal):
                for _, raw in islice(json_values(self.path, self.head, more()), _SAMPLES):
                    with suppress(msgspec.DecodeError, RecursionError):
                        found.append(msgspec.json.decode(raw, type=Row))
        if unreadable:
            raise unreadable[0]
        self.head += "".join(taken)
        return found

    def lines(self) -> Iterator[str]:
        return split_lines(self.path, chain([self.head], self._chunks))

    def skip(self, why: str, where: str) -> None:
        self.skipped[why] += 1
        self._first_skipped.setdefault(why, where)

    def remarks(self) -> list[str]:
        """What the user must be told, once the file is read."""
        skips = (f"skipped {n:,} {why} (first at {self._first_skipped[why]})" for why, n in self.skipped.items())
        return [f"{self.path}: {remark}." for remark in (*skips, *sorted(self.notes))]

    def checked(self, text: Text, number: int, unit: str = "line") -> Text | None:
        """None if the text is empty, which is counted."""
        if not text.text.strip() and not text.mentions:
            self.skip(_NO_TEXT, f"{unit} {number}")
            return None
        try:
            return checked_text(text)
        except Refusal as error:
            raise Refusal(f"{self.path}, {unit} {number}: {error}.") from None

    def json_texts(self, parse: Callable[[Any], Iterable[Text | None]], *, stream: bool = False) -> Iterator[Text]:
        """`parse` gives None for what is no post. A `stream` was recorded live, so some of its lines may be cut."""
        for line, raw in json_values(self.path, self.head, self._chunks):
            try:
                texts = list(parse(msgspec.json.decode(raw)))
            except (Refusal, msgspec.ValidationError) as error:
                raise Refusal(f"{self.path}, line {line}: {error}.") from None
            except msgspec.DecodeError as error:
                if not stream:
                    raise Refusal(f"{self.path}, line {line}: {error}; each record must be whole JSON.") from None
                self.skip("with broken JSON", f"line {line}")
                continue
            except RecursionError:
                raise Refusal(f"{self.path}, line {line}: the JSON is nested too deeply; flatten it.") from None
            for text in texts:
                if text is None:
                    self.skip("with an error or a notice in place of a post", f"line {line}")
                elif text := self.checked(text, line):
                    yield text
