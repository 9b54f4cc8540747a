"""What the built-in tagger knows of English words. The lists in words/ were written by a model, from general knowledge.

An entry in lower case matches in any case, one in capitals only as written. An underscore stands for a space.
"""

from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import regex

_NAME_LISTS = {"people": "PERSON", "places": "LOCATION", "organizations": "ORGANIZATION"}
_NO_NAMES = frozenset({"grammar", "calendar", "peoples", "everyday", "titles", "speech"})
_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "er", "est")
PARTS = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+")
_NONE: frozenset[str] = frozenset()


class Word(NamedTuple):
    """A token, with any @ or # before it taken off."""

    sigil: str
    text: str
    lower: str
    # Xx, XX, xx, xX, 9, link, or the mark itself.
    shape: str
    lists: frozenset[str]
    # Has a use that is no name.
    ordinary: bool


@lru_cache(maxsize=1 << 16)
def look_up(token: str) -> Word:
    sigil = token[0] if len(token) > 1 and token[0] in "@#" else ""
    text = token[len(sigil) :]
    lower = text.lower().replace("’", "'")
    lists = listed(lower) | listed(text)
    if not lists and _is_inflected(lower):
        lists = frozenset({"everyday"})
    return Word(sigil, text, lower, _shape(text), lists, not lists.isdisjoint(_NO_NAMES))


def listed(entry: str) -> frozenset[str]:
    return _lists().get(entry, _NONE)


def parts(tag: str) -> list[str]:
    """The words of a handle or a hashtag, as far as its capitals and underscores show them."""
    return [part.lower() for part in PARTS.findall(tag)]


def name_type(lists: frozenset[str]) -> str:
    return next((kind for name, kind in _NAME_LISTS.items() if name in lists), "")


@cache
def phrases() -> dict[str, list[tuple[list[str], str]]]:
    """Names of several words with their types, by first word, longest first."""
    found: dict[str, list[tuple[list[str], str]]] = {}
    for entry in sorted((entry for entry in _lists() if "_" in entry), key=len, reverse=True):
        words = entry.split("_")
        found.setdefault(words[0], []).append((words, name_type(listed(entry))))
    return found


@cache
def _lists() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for file in (files("kb.taggers") / "words").iterdir():
        if file.name.endswith(".txt"):
            for entry in file.read_text(encoding="utf-8").split():
                for spelling in {entry, entry.replace("_", "")}:
                    found[spelling] = found.get(spelling, _NONE) | {file.name.removesuffix(".txt")}
    return found


def _is_inflected(lower: str) -> bool:
    if not lower.endswith(_ENDINGS):
        return False
    for ending in _ENDINGS:
        if lower.endswith(ending) and len(stem := lower.removesuffix(ending)) > 2:
            respelt = stem[:-1] + "y" if stem[-1] == "i" else stem[:-1] if stem[-1] == stem[-2] else stem
            for root in (stem, stem + "e", respelt):
                if not listed(root).isdisjoint(_NO_NAMES):
                    return True
    return len(lower) > 7 and lower.endswith(("ing", "ed", "ly", "tions", "ments", "ness"))


def _shape(text: str) -> str:
    if "/" in text[1:] or text.startswith("www."):
        return "link"
    if text[0].isupper():
        return "XX" if text.isupper() else "Xx"
    if text[0].isalpha():
        return "xx" if text == text.lower() else "xX"
    if text[0].isdigit():
        return "9"
    return text[:2] if text.isascii() or text[0] in "’“”" else "*"
