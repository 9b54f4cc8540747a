"""Where the KB's aliases occur in a text, whether or not they are mentions there."""

from collections.abc import Iterator

from msgspec import Struct

from corpus.names import key
from corpus.tokens import Tokens
from kb.catalog import Catalog, Sense

_LONGEST = 24  # tokens


class Match(Struct, gc=False):
    first: int
    last: int
    key: str
    senses: list[Sense]


class Scan:
    """One text, as the matcher and its cues read it."""

    __slots__ = ("keys", "tokens", "words")

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.words = tokens.words()
        self.keys = [*map(key, self.words)]

    def span(self, match: Match) -> tuple[int, int]:
        return self.tokens.starts[match.first], self.tokens.ends[match.last]

    def wording(self, match: Match) -> str:
        return self.tokens.text[slice(*self.span(match))]

    def matches(self, catalog: Catalog) -> Iterator[Match]:
        """All of them, on token edges: from the left, and the longest first."""
        keys = self.keys
        for first, wording_key in enumerate(keys):
            if not wording_key or not catalog.has_prefix(wording_key):
                continue
            found = [Match(first, first, wording_key, senses)] if (senses := catalog.senses(wording_key)) else []
            for last in range(first + 1, min(first + _LONGEST, len(keys))):
                if keys[last]:
                    wording_key += keys[last]
                    if not catalog.has_prefix(wording_key):
                        break
                    if senses := catalog.senses(wording_key):
                        found.append(Match(first, last, wording_key, senses))
            if self.words[first] == "the":
                # Guidelines leave out an article that is no part of a title.
                found = [match for match in found if not catalog.senses(match.key.removeprefix("the"))]
            yield from reversed(found)
