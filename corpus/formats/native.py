"""The native JSON Lines files of texts, answers and entities."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, get_args

import msgspec

from corpus.checks import checked_entity, checked_mentions, checked_text
from corpus.errors import Refusal
from corpus.formats.lines import read_lines
from corpus.records import Answer, Entity, Mention, Status, Text

Record = TypeVar("Record")

STATUSES = (None, *get_args(Status))

_ROW = msgspec.json.Decoder(dict[str, Any])
_TEXT_KEYS = frozenset(Text.__struct_fields__)
_ENTITY_KEYS = frozenset(Entity.__struct_fields__)
_ANSWER_KEYS = frozenset(Answer.__struct_fields__)


def read_rows(path: Path, encoding: str, parse: Callable[[dict[str, Any]], Record]) -> Iterator[Record]:
    """Each JSON object of a JSON Lines file, parsed. A refusal gains the file and the line."""
    return parse_rows(path, read_lines(path, encoding), parse)


def parse_rows(
    path: Path, lines: Iterable[str], parse: Callable[[dict[str, Any]], Record], unit: str = "line"
) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            yield parse(_ROW.decode(line))
        except (Refusal, msgspec.ValidationError) as error:
            raise Refusal(f"{path}, {unit} {number}: {error}.") from None
        except msgspec.DecodeError as error:
            raise Refusal(f"{path}, {unit} {number}: {error}; each line must be one whole JSON object.") from None
        except RecursionError:
            raise Refusal(f"{path}, {unit} {number}: the JSON is nested too deeply; flatten it.") from None


def as_id(value: object) -> str | None:
    """Ids are strings, but many tools write numbers."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, int | float):
        return str(int(value)) if value == int(value) else str(value)
    raise Refusal("an id must be a string or a number")


def _lower_keys(row: dict[str, Any], known: frozenset[str]) -> dict[str, Any]:
    """Our keys in any letter case. Other keys keep theirs."""
    if row.keys() <= known:
        return row
    return {low if (low := name.strip().lower()) in known and low not in row else name: row[name] for name in row}


def parse_text(row: dict[str, Any]) -> Text:
    """Not yet checked."""
    row = _lower_keys(row, _TEXT_KEYS)
    if not isinstance(row.get("text"), str):
        raise Refusal(f'there is no "text" string among the keys {", ".join(list(row)[:20])}; add one')
    meta = {name: value for name, value in row.items() if name not in _TEXT_KEYS}
    if isinstance(given := row.get("meta"), dict):
        meta |= given
    elif given is not None:
        meta["meta"] = given
    if (status := row.get("status")) not in STATUSES:
        meta["status"], status = status, None
    mentions = row.get("mentions")
    # Scrapers list a post's @names under the same key.
    if mentions and isinstance(mentions, list) and isinstance(mentions[0], str):
        meta["mentions"], mentions = mentions, None
    if mentions is not None:
        mentions = msgspec.convert(mentions, list[Mention], strict=False)
    text_id, reply_to = as_id(row.get("id")) or "", as_id(row.get("reply_to"))
    return Text(text_id, row["text"], reply_to, status, mentions, meta)


def read_texts(path: Path, encoding: str = "utf-8") -> Iterator[Text]:
    return read_rows(path, encoding, lambda row: checked_text(parse_text(row)))


def read_answers(path: Path, texts: Mapping[str, str], encoding: str = "utf-8") -> Iterator[Answer]:
    """`texts` has the words of each text by its id."""

    def parse(row: dict[str, Any]) -> Answer:
        row = _lower_keys(row, _ANSWER_KEYS)
        if "text_id" not in row:
            raise Refusal('there is no "text_id"; every answer needs one, and the file of answers comes second')
        row |= {name: as_id(row[name]) for name in ("text_id", "player", "voice") if name in row}
        answer = msgspec.convert(row, Answer, strict=False)
        if (text := texts.get(answer.text_id)) is None:
            raise Refusal(f"no text has the id {answer.text_id!r}; give a file of texts that has them all")
        answer.mentions = checked_mentions(text, answer.mentions)
        answer.hints, answer.taboo = checked_mentions(text, answer.hints), checked_mentions(text, answer.taboo)
        if vote := answer.vote:
            checked_mentions(text, vote.options)
            if not vote.options or (vote.choice is not None and not 0 <= vote.choice < len(vote.options)):
                raise Refusal("a vote needs options, and a choice that is null or the index of one, from 0")
        return answer

    return read_rows(path, encoding, parse)


def read_entities(path: Path, encoding: str = "utf-8") -> Iterator[Entity]:
    return read_rows(path, encoding, parse_entity)


def parse_entity(row: dict[str, Any]) -> Entity:
    row = {name: value for name, value in _lower_keys(row, _ENTITY_KEYS).items() if value is not None}
    if "name" not in row:
        raise Refusal(f'there is no "name" among the keys {", ".join(list(row)[:20])}; add one')
    row["entity_id"] = as_id(row.get("entity_id"))
    row.setdefault("type", "")
    return checked_entity(msgspec.convert(row, Entity))


def write_records(records: Iterable[msgspec.Struct], out: BinaryIO) -> int:
    """Returns how many were written."""
    count = 0
    for record in records:
        out.write(msgspec.json.encode(record) + b"\n")
        count += 1
    return count
