"""What a handle or a hashtag names, judging by its letters alone."""

from functools import lru_cache

from corpus.records import Mention
from kb.taggers.lexicon import Word, listed, name_type, parts
from kb.taggers.protocol import join
from kb.taggers.reading import Reading

_SHORTEST_GIVEN = 3
_SHORTEST_PART = 4


@lru_cache(maxsize=1 << 14)
def clues(tag: str) -> frozenset[str]:
    """The lists that its words are in. Words run together in lower case are looked for at both ends."""
    pieces = parts(tag)
    if not pieces:
        return frozenset()
    found = {name for piece in pieces for name in listed(piece) | listed(piece.upper())}
    found |= {f"first:{name}" for name in listed(pieces[0])}
    letters = "".join(pieces)
    for size in range(_SHORTEST_GIVEN, min(len(letters), 12)):
        head, tail = listed(letters[:size]), listed(letters[-size:])
        if "given" in head:
            found.add("head:given")
        if size >= _SHORTEST_PART:
            found |= {f"head:{name}" for name in head} | {f"tail:{name}" for name in tail}
    return frozenset(found)


def judge(word: Word) -> tuple[str, float] | None:
    """The type and confidence of a handle, or of a hashtag that is a name."""
    kind = name_type(word.lists) or name_type(listed(word.text.upper()))
    if word.sigil == "#":
        if kind and not word.ordinary:
            return kind, 0.7
        pieces = parts(word.text)
        if len(pieces) == 2 and "given" in listed(pieces[0]) and listed(pieces[1]) <= {"surnames", "people", "given"}:
            return "PERSON", 0.6
        return None
    if (word.shape == "9" and not parts(word.text)) or word.shape == "link":
        return None
    if kind:
        return ("PERSON" if kind == "PERSON" else "ORGANIZATION"), 0.75
    found = clues(word.text)
    if "first:given" in found:
        return "PERSON", 0.85
    if not found.isdisjoint(("organization_parts", "tail:organization_parts", "organizations")):
        return "ORGANIZATION", 0.55
    return "PERSON", 0.8 if "head:given" in found else 0.6


def with_handles(reading: Reading, found: list[Mention]) -> list[Mention]:
    """Adds the handles, which taggers trained on news miss. Their verdict stands if it is a person or organization."""
    verdicts = ((at, judge(word)) for at, word in enumerate(reading.words) if word.sigil == "@")
    handles = reading.mentions((at, at, *verdict) for at, verdict in verdicts if verdict)
    typed = {(one.start, one.end): one for one in found if one.type in ("PERSON", "ORGANIZATION")}
    return join([typed.get((one.start, one.end), one) for one in handles], found)
