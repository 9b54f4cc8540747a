"""When two wordings are the same."""

import unicodedata
from functools import lru_cache

import regex

_SILENT = regex.compile(r"[\u0300-\u036f\ufe0f.'’]")
_BETWEEN_WORDS = regex.compile(r"[^\p{L}\p{M}\p{N}\p{So}+]+")


def fold(wording: str) -> str:
    """The words without case, accents or punctuation: "O’Hare  Café!" gives "ohare cafe"."""
    plain = _SILENT.sub("", unicodedata.normalize("NFKD", wording).casefold())
    return _BETWEEN_WORDS.sub(" ", plain).strip()


@lru_cache(maxsize=1 << 16)
def key(wording: str) -> str:
    """What an alias is filed under. It has no spaces, so that #NewYork is New York."""
    return fold(wording).replace(" ", "")
