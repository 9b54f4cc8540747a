"""A Wikidata JSON dump: an array with one entity on each line, or those lines alone."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, defstruct, field

from corpus.checks import checked_entity
from corpus.errors import Refusal
from corpus.formats.wikidata_classes import type_of
from corpus.records import Entity

# Categories, disambiguation pages, templates and lists, whose labels are those of real things.
_WIKI_PAGES = frozenset({"Q4167836", "Q4167410", "Q11266439", "Q13406463"})
# Wikibase writes an empty map as [].
_Empty = tuple[()]


class _Term(Struct):
    value: str


class _Item(Struct):
    id: str = ""
    number: int = field(name="numeric-id", default=0)


class _Value(Struct):
    value: _Item


class _Snak(Struct):
    datavalue: _Value | None = None


class _Statement(Struct):
    mainsnak: _Snak
    rank: str = "normal"


class _Claims(Struct):
    classes: list[_Statement] = field(name="P31", default=[])
    coordinates: msgspec.Raw = field(name="P625", default=msgspec.Raw())


def _decoder(language: str) -> msgspec.json.Decoder[Any]:
    """One that skips other languages and claims, which are nearly all of a dump."""
    codes = dict.fromkeys([language, language.partition("-")[0], "mul"])
    names = {f"choice{number}": code for number, code in enumerate(codes)}
    one = defstruct("Terms", [(name, _Term | None, None) for name in names], rename=names)
    many = defstruct("Aliases", [(name, list[_Term], []) for name in names], rename=names)
    parts: dict[str, Any] = {"labels": one, "descriptions": one, "aliases": many, "claims": _Claims}
    fields = [(name, part | _Empty | None, None) for name, part in parts.items()]
    return msgspec.json.Decoder(defstruct("Item", [("id", str), *fields]))


def read_dump(path: Path, lines: Iterable[str], language: str, classes: Collection[str], unit: str) -> Iterator[Entity]:
    """Items that have a label in the language or in `mul`, and are instances of one of the classes, if any is given."""
    decode = _decoder(language.lower()).decode
    for number, line in enumerate(lines, 1):
        if not (line := line.strip().removeprefix("[").removesuffix("]").removesuffix(",")):
            continue
        try:
            if entity := _entity(decode(line), classes):
                yield entity
        except msgspec.DecodeError as error:
            raise Refusal(
                f"{path}, {unit} {number}: {error}; a Wikidata dump has one whole item on each line."
            ) from None
        except RecursionError:
            raise Refusal(f"{path}, {unit} {number}: the JSON is nested too deeply for a Wikidata item.") from None
        except Refusal as error:
            raise Refusal(f"{path}, {unit} {number}: {error}.") from None


def _entity(item: Any, wanted: Collection[str]) -> Entity | None:
    claims, labels = item.claims or _Claims(), _terms(item.labels)
    values = (each.mainsnak.datavalue for each in claims.classes if each.rank != "deprecated")
    classes = [each.value.id or f"Q{each.value.number}" for each in values if each]
    fits = any(each in wanted for each in classes) if wanted else _WIKI_PAGES.isdisjoint(classes)
    if not (fits and labels and item.id.startswith("Q")):
        return None
    name, *aliases = [term.value for term in labels] + [term.value for terms in _terms(item.aliases) for term in terms]
    description = next((term.value for term in _terms(item.descriptions)), "")
    type = type_of(classes) or ("LOCATION" if claims.coordinates else "OTHER")
    return checked_entity(Entity(name, type, None, description, "", item.id, aliases))


def _terms(by_language: Any) -> list[Any]:
    return [each for each in msgspec.structs.astuple(by_language) if each] if by_language else []
