"""Entities as CSV: a row for each entity, or for each of its aliases."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from corpus.checks import checked_entity
from corpus.errors import Refusal
from corpus.formats.table import Table, listed, write_table
from corpus.records import Alias, Entity
from corpus.wikidata import wikidata_id

_COLUMNS = {
    "name": ("name", "canonical name", "entity name", "full name", "entity", "item label", "label", "title"),
    "type": ("type", "entity type", "category", "kind", "class"),
    "description": ("description", "item description", "desc"),
    "url": ("url", "link", "website"),
    "wikidata": ("wikidata", "wikidata id", "qid"),
    "entity_id": ("entity_id",),
    "alias": ("alias", "nickname"),
    "texts": ("texts",),
    "notes": ("notes",),
    "aliases": ("aliases", "nicknames", "also known as", "aka", "synonyms", "item alt label"),
    # Anyone's row numbers, unless it holds a Wikidata id.
    "id": ("id", "item"),
}
_WRITTEN = ("name", "type", "description", "url", "wikidata", "entity_id", "alias", "texts", "notes")


def read_entity_table(path: Path, lines: Iterable[str], alias_separator: str | None) -> Iterator[Entity]:
    table = Table(path, lines, _COLUMNS)
    line, _, cells, places = table.header
    if "type" not in places and sum(bool(cell.strip()) for cell in cells) > len(places):
        raise Refusal(
            f'{path}, line {line}: none of the columns ({listed(cells)}) is called "type"; rename or add one.'
        )
    return table.records(partial(_entity, alias_separator))


def _entity(alias_separator: str | None, row: dict[str, str]) -> Entity:
    name, type, description, url, wikidata, entity_id, alias, texts, notes = (row.get(each, "") for each in _WRITTEN)
    aliases: list[Alias | str] = [*_split(row.get("aliases", ""), alias_separator)]
    if alias:
        aliases.append(Alias(alias, notes.splitlines(), texts.splitlines()))
    known = wikidata or wikidata_id(row.get("id", ""))
    return checked_entity(Entity(name, type, entity_id, description, url, known, aliases))


def _split(cell: str, separator: str | None) -> list[str]:
    separator = separator or next((each for each in "|\n;" if each in cell), None)
    if not separator and "," in cell:
        raise Refusal(
            f"{cell[:60]!r} may be one alias or several; say what stands between aliases, "
            "with --alias-separator ',' or --alias-separator '|'"
        )
    return [alias for alias in cell.split(separator or "|") if alias.strip()]


def write_entity_table(entities: Iterable[Entity], out: BinaryIO) -> int:
    """Returns how many were written."""
    count = 0

    def rows() -> Iterator[tuple[str, ...]]:
        nonlocal count
        yield _WRITTEN
        for entity in entities:
            count += 1
            own = (entity.name, entity.type, entity.description, entity.url, entity.wikidata, entity.entity_id)
            for each in entity.aliases or [""]:
                alias = Alias(each) if isinstance(each, str) else each
                yield (*(cell or "" for cell in own), alias.alias, "\n".join(alias.texts), "\n".join(alias.notes))

    write_table(rows(), out)
    return count
