"""Whether two players who typed a new entity's name meant the same name."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from corpus.names import fold
from corpus.records import Mention

_QUALIFIER = re.compile(r",\s|[(（]")
_NUMERAL = re.compile(r".*\d.*|[ivxl]+|jr|sr")
# In shorter names one wrong letter makes another name (Iran and Iraq, Ireland and Iceland), and only a slip is a typo:
# two letters swapped, or one dropped from the middle.
_SHORTEST_NAME_WITH_TYPO = 8
_SHORTEST_NAME_WITH_SLIP = 5
_SHORTEST_WORD_WITH_TYPO = 4


def same_name(one: str, other: str) -> bool:
    """Forgives case, accents, punctuation, one typo, a leading "the" and a qualifier that only one of them has."""
    if one == other:
        return True
    (whole, name, qualifier), (other_whole, other_name, other_qualifier) = _parts(one), _parts(other)
    if qualifier and other_qualifier:
        return _alike(name, other_name) and _alike(qualifier, other_qualifier)
    return _alike(whole, other_whole) or (bool(qualifier or other_qualifier) and _alike(name, other_name))


def bare_name(name: str) -> str:
    """Without a leading "the" or a trailing qualifier."""
    return _parts(name)[1]


@lru_cache(maxsize=1 << 14)
def _parts(wording: str) -> tuple[str, str, str]:
    """The whole wording, the name and its trailing qualifier, each folded."""
    whole = fold(wording.replace("&", " and ")).removeprefix("the ")
    head, *rest = _QUALIFIER.split(wording, maxsplit=1)
    name, qualifier = fold(head.replace("&", " and ")).removeprefix("the "), fold("".join(rest))
    if not name or qualifier in ("jr", "sr"):
        return whole, whole, ""
    return whole, name, qualifier


def _alike(one: str, other: str) -> bool:
    if one.replace(" ", "") == other.replace(" ", ""):
        return bool(one)
    if OSA.distance(one, other, score_cutoff=1) > 1:
        return False
    if (length := max(len(one), len(other))) < _SHORTEST_NAME_WITH_TYPO:
        slip = sorted(one) == sorted(other) or (len(one) != len(other) and one[-1:] == other[-1:])
        if length < _SHORTEST_NAME_WITH_SLIP or not slip:
            return False
    words, other_words = one.split(), other.split()
    return len(words) == len(other_words) and all(map(_typo, words, other_words))


def _typo(word: str, other: str) -> bool:
    if word == other:
        return True
    numbered = _NUMERAL.fullmatch(word) or _NUMERAL.fullmatch(other)
    return not numbered and word[0] == other[0] and max(len(word), len(other)) >= _SHORTEST_WORD_WITH_TYPO


def same_entity(one: Mention, other: Mention) -> bool:
    if one.entity_id and other.entity_id:
        return one.entity_id == other.entity_id
    if one.wikidata and other.wikidata:
        return one.wikidata == other.wikidata
    return bool(one.entity and other.entity and same_name(one.entity, other.entity))
