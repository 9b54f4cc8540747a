"""Wordings as the words that search compares."""

import regex

from corpus.names import fold

SMALL_WORDS = frozenset({"a", "an", "and", "at", "de", "for", "in", "of", "on", "the", "to"})

_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{2})(?=\d)")
# What `fold` does to each ASCII character. A table is five times quicker, which tells over a million aliases.
_ASCII = {code: fold(f"a{chr(code)}a")[1:-1] or None for code in range(128)}


def words_of(text: str) -> list[str]:
    return (text.translate(_ASCII) if text.isascii() else fold(text)).split()


def phrase_words(wording: str) -> list[str]:
    """With #CamelCase split. Joined, they are the wording's key."""
    if " " not in wording and not wording[1:].islower():
        wording = _HUMP.sub(" ", wording)
    return words_of(wording)


def initials(words: list[str]) -> set[str]:
    """With and without small words: people write both LOTR and USA."""
    every = "".join([word[0] for word in words])
    if SMALL_WORDS.isdisjoint(words):
        return {every}
    return {every, every[words[0] == "the" :], "".join([word[0] for word in words if word not in SMALL_WORDS])}
