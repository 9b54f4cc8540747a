"""CoNLL: a word and its tag on each line, in IOB1, IOB2, BIOES or BILOU. Words are joined with single spaces."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from corpus.errors import Refusal
from corpus.formats.readers.source import Source
from corpus.records import Mention, Text

_UNLABELLED = "_"
_TAG = re.compile(r"O|_|[BIESLU]-.+")
_ID = re.compile(r"# (?:sent_)?id = ?(.*)")


def recognises(source: Source) -> bool:
    if source.suffix in (".conll", ".iob", ".iob2", ".bio"):
        return True
    lines = [line for line in source.head[:20_000].split("\n")[:-1] if line.strip() and not _is_comment(line)]
    rows = [_cells(line) for line in lines[:200]]
    if not rows or not all(len(cells) > 1 and _TAG.fullmatch(cells[-1]) for cells in rows):
        return False
    return bool(_ID.match(source.head)) or any(cells[-1] == "O" or cells[-1][:2] == "B-" for cells in rows)


def read(source: Source) -> Iterator[Text]:
    text_id, first = "", 0
    rows: list[tuple[str, str]] = []
    for number, line in enumerate(chain(source.lines(), ["\n"]), 1):
        if line.isspace():
            if rows and (text := source.checked(_text(text_id, rows), first)):
                yield text
            elif text_id and not rows:
                source.checked(Text(text_id), number - 1)
            text_id, rows = "", []
        elif _is_comment(line):
            if found := _ID.match(line.rstrip("\r\n")):
                text_id = found[1]
        else:
            cells = _cells(line)
            if len(cells) < 2 or not _TAG.fullmatch(cells[-1]):
                raise Refusal(f"{source.path}, line {number}: a word must be followed by a tag, such as O or B-PER.")
            first = first if rows else number
            rows.append((cells[0], cells[-1]))


def _cells(line: str) -> list[str]:
    line = line.rstrip(" \t\r\n")
    return line.split("\t") if "\t" in line else [cell for cell in line.split(" ") if cell]


def _is_comment(line: str) -> bool:
    """A hashtag, or # alone, is a word."""
    if line.startswith("# "):
        return bool(_ID.match(line)) or " = " in line or not _TAG.fullmatch(_cells(line)[-1])
    return line.startswith("-DOCSTART-")


def _text(text_id: str, rows: list[tuple[str, str]]) -> Text:
    mentions: list[Mention] = []
    start, inside = 0, None
    for (word, tag), (_, following) in pairwise([*rows, ("", "O")]):
        # Some corpora tag a handle's @ as a mention of its own. Our own export, which has ids, means what it says.
        if word in ("@", "#") and tag == following and tag[0] == "B" and not text_id:
            tag = "O"
        end, type = start + len(word), tag[2:]
        if type and tag[0] in "IEL" and inside == type:
            mentions[-1] = Mention(mentions[-1].start, end, type)
        elif type:
            mentions.append(Mention(start, end, type))
        start, inside = end + 1, type if tag[0] in "BI" else None
    labelled = any(tag != _UNLABELLED for _, tag in rows)
    return Text(text_id, " ".join(word for word, _ in rows), mentions=mentions if labelled else None)
