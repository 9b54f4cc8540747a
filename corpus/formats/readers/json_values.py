"""The records of a JSON file in any layout: lines, an array, or indented objects one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from corpus.errors import Refusal
from corpus.formats.lines import split_lines

LARGEST_RECORD = 50_000_000

# The X archive assigns its array to a variable.
ASSIGNMENT = r"\s*window\.YTD\.[\w.]+\s*="
_ARRAY = re.compile(rf"(?:{ASSIGNMENT})?\s*\[")
_JSON = re.compile(rf'{ASSIGNMENT}|\s*(\{{\s*["}}]|\[\s*(\{{|\]\s*$|"(?:[^"\\\n]|\\.)*+"\s*(,\s*"|\]\s*$)))')
_FIRST_LINES = re.compile(r"\s*([^\r\n]*)\s*(.?)")
_BETWEEN = re.compile(r"[\s,;]*")
_SCAN = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode


def looks_like_json(head: str) -> bool:
    return bool(_JSON.match(head))


def json_values(path: Path, head: str, rest: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Each record as it is written, with the line on which it starts."""
    if _ARRAY.match(head) or _is_document(head):
        return _scan(path, head, rest)
    return (each for each in enumerate(split_lines(path, chain([head], rest)), 1) if not each[1].isspace())


def _is_document(head: str) -> bool:
    top = _FIRST_LINES.match(head)
    return bool(top and top[1].startswith("{") and (top[1] == "{" or top[2] != "{"))


def _scan(path: Path, buffer: str, rest: Iterator[str]) -> Iterator[tuple[int, str]]:
    at = counted = 0
    line, in_array = 1, False
    if opening := _ARRAY.match(buffer):
        at, in_array = opening.end(), True
    while True:
        at = gap.end() if (gap := _BETWEEN.match(buffer, at)) else at
        line += buffer.count("\n", counted, at)
        counted = at
        # Pages saved one after another are several arrays.
        if buffer.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
            continue
        try:
            end = _SCAN(buffer, at)[1]
        except RecursionError:
            raise Refusal(f"{path}, line {line}: the JSON is nested too deeply; flatten it.") from None
        except json.JSONDecodeError as error:
            left = len(buffer) - at
            if left <= LARGEST_RECORD and (more := _take(rest, left)):
                buffer, at, counted = buffer[at:] + more, 0, 0
                continue
            if not left and not in_array:
                return
            if left > LARGEST_RECORD and (error.pos > len(buffer) - 10 or error.msg.startswith("Unterminated")):
                cause = f"a record is over {LARGEST_RECORD:,} characters; save the texts as an array or as JSON Lines"
            else:
                line += buffer.count("\n", at, error.pos)
                cause = f"the JSON is broken or cut short ({error.msg}); mend it, or download it again"
            raise Refusal(f"{path}, line {line}: {cause}.") from None
        yield line, buffer[at:end]
        at = end


def _take(chunks: Iterator[str], size: int) -> str:
    """Doubling the buffer keeps a long record from being scanned over and over."""
    taken = ""
    for chunk in chunks:
        taken += chunk
        if len(taken) > size:
            break
    return taken
