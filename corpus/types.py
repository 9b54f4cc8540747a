"""A file's types, as a project's."""

from collections.abc import Iterable

from corpus.errors import Refusal
from corpus.names import key

MOST_TYPES = 64
_USUAL_TYPES = {"per": "person", "org": "organization", "loc": "location", "misc": "other"}


class TypeMap:
    """Blind to case, and reads PER, ORG, LOC and MISC as the default types. Any other type is added."""

    def __init__(self, types: Iterable[str]) -> None:
        self._types = {key(name) or name: name for name in types}

    def resolve(self, given: str) -> str:
        folded = key(given) or given
        type = self._types.get(folded) or self._types.setdefault(_USUAL_TYPES.get(folded, folded), given)
        if len(self._types) > MOST_TYPES:
            raise Refusal(f"The project would have over {MOST_TYPES} types, such as {type!r}: map them to fewer.")
        return type

    def added_to(self, types: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*types, *self._types.values()]))
