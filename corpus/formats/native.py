"""The native JSON Lines files of texts, answers and entities."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from corpus.checks import checked_text
from corpus.errors import Refusal
from corpus.formats.lines import read_lines
from corpus.records import Entity, Mention, Text

Record = TypeVar("Record")

_ROW = msgspec.json.Decoder(dict[str, Any])
_TEXT_KEYS = frozenset(Text.__struct_fields__)


def read_rows(path: Path, encoding: str, parse: Callable[[dict[str, Any]], Record]) -> Iterator[Record]:
    """Each JSON object of a JSON Lines file, parsed. A refusal gains the file and the line."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.isspace():
            continue
        try:
            yield parse(_ROW.decode(line))
        except (Refusal, msgspec.ValidationError) as error:
            raise Refusal(f"{path}, line {number}: {error}.") from None
        except msgspec.DecodeError as error:
            raise Refusal(f"{path}, line {number}: {error}; each line must be one whole JSON object.") from None
        except RecursionError:
            raise Refusal(f"{path}, line {number}: the JSON is nested too deeply; flatten it.") from None


def as_id(value: object) -> str | None:
    """Ids are strings, but many tools write numbers."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, int | float):
        return str(int(value)) if value == int(value) else str(value)
    raise Refusal("an id must be a string or a number")


def _text(row: dict[str, Any]) -> Text:
    if "text" not in row:
        row = {name.lower() if name.lower() in _TEXT_KEYS else name: value for name, value in row.items()}
    if not isinstance(row.get("text"), str):
        raise Refusal(f'there is no "text" string among the keys {", ".join(list(row)[:20])}; add one')
    meta = {name: value for name, value in row.items() if name not in _TEXT_KEYS}
    if isinstance(given := row.get("meta"), dict):
        meta |= given
    elif given is not None:
        meta["meta"] = given
    if row.get("status") not in (None, "open", "finished", "disputed", "reference"):
        meta["status"] = row["status"]
    mentions = msgspec.convert(row.get("mentions"), list[Mention] | None, strict=False)
    return checked_text(Text(as_id(row.get("id")) or "", row["text"], as_id(row.get("reply_to")), None, mentions, meta))


def read_texts(path: Path, encoding: str = "utf-8") -> Iterator[Text]:
    return read_rows(path, encoding, _text)


def read_entities(path: Path, encoding: str = "utf-8") -> Iterator[Entity]:
    return read_rows(path, encoding, lambda row: msgspec.convert(row, Entity))


def write_records(records: Iterable[msgspec.Struct], out: BinaryIO) -> int:
    """Returns how many were written."""
    count = 0
    for record in records:
        out.write(msgspec.json.encode(record) + b"\n")
        count += 1
    return count
