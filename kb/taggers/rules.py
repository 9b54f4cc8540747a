"""The built-in tagger: handles, well-known names, and capitals next to a word that shows their type."""

from collections.abc import Sequence

from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.handles import judge
from kb.taggers.lexicon import Word, look_up, name_type, phrases
from kb.taggers.protocol import beside
from kb.taggers.reading import Reading, Run

_CAPITALS = ("Xx", "XX")
_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "der", "di", "el", "la", "le", "van", "von"})
_NAMED_WITH_OF = frozenset({"bank", "church", "college", "department", "institute", "ministry", "museum", "university"})
# Titles that stand in for a surname, and so belong to the name.
_ROYAL = frozenset({"king", "pope", "prince", "princess", "queen"})
_NAME_LISTS = frozenset({"given", "people", "places", "organizations"})
_EDGE = look_up(".")

# The last word, the type and the confidence of a name that starts at a given word.
Found = tuple[int, str, float]


class RuleTagger:
    def tag(self, texts: Sequence[Tokens], known: Sequence[Sequence[Mention]]) -> list[list[Mention]]:
        readings = map(Reading, texts)
        return [beside(masked, one.mentions(find_names(one))) for one, masked in zip(readings, known, strict=True)]


def find_names(reading: Reading) -> list[Run]:
    # The padding also stands before the first word, at index -1.
    words = [*reading.words, _EDGE, _EDGE, _EDGE]
    several = phrases()
    runs: list[Run] = []
    free = 0
    for at, word in enumerate(reading.words):
        if at < free:
            continue
        if word.sigil:
            if verdict := judge(word):
                runs.append((at, at, *verdict))
        elif word.shape in _CAPITALS or word.lower in several or not word.lists.isdisjoint(_NAME_LISTS):
            rivals = (
                _headed(words, at, reading.headline),
                _famous(words, at),
                _person(words, at, reading.headline),
                None if reading.headline else _placed(words, at),
            )
            if found := max(filter(None, rivals), key=lambda rival: rival[0], default=None):
                runs.append((at, *found))
                free = found[0] + 1
    return runs


def _is_capital(word: Word) -> bool:
    return word.shape in _CAPITALS and not word.sigil and "grammar" not in word.lists


def _is_strange(word: Word) -> bool:
    """Has a capital, and is no word that we know but as a person's name."""
    return word.shape == "Xx" and not word.sigil and word.lists <= {"given", "surnames", "people"}


def _famous(words: list[Word], at: int) -> Found | None:
    word = words[at]
    for phrase, kind in phrases().get(word.lower, ()):
        if [other.lower for other in words[at : at + len(phrase)]] == phrase:
            return at + len(phrase) - 1, kind, 0.85
    if (kind := name_type(word.lists)) and (word.shape in _CAPITALS or not word.ordinary):
        return at, kind, 0.8 if word.shape in _CAPITALS else 0.65
    return None


def _headed(words: list[Word], at: int, headline: bool) -> Found | None:
    """Such as "Bondi Beach", "Acme Corp", "University of Leeds", "Lake Tana"."""
    word, following = words[at], words[at + 1]
    if not _is_capital(word):
        return None
    if word.lower in _NAMED_WITH_OF and following.lower == "of" and _is_capital(words[at + 2]):
        return (_famous(words, at + 2) or (at + 2,))[0], "ORGANIZATION", 0.75
    if word.ordinary and (headline or not words[at - 1].text.isalpha() or "titles" in word.lists):
        return None
    found, last = None, at + 1
    if "place_leads" in word.lists and _is_capital(following) and not following.ordinary:
        found = (last, "LOCATION", 0.65)
    while last < at + 4 and _is_capital(words[last]):
        if "organization_heads" in words[last].lists:
            found = (last, "ORGANIZATION", 0.6)
        elif "place_heads" in words[last].lists:
            found = (last, "LOCATION", 0.6)
        elif headline and words[last].ordinary:
            break
        last += 1
    return found


def _person(words: list[Word], at: int, headline: bool) -> Found | None:
    word, following = words[at], words[at + 1]
    given = "given" in word.lists
    if word.shape != "Xx":
        if given and "grammar" not in word.lists and not following.sigil and following.lists & {"surnames", "people"}:
            return at + 1, "PERSON", 0.7
        if not given or word.ordinary or len(word.text) <= 3:
            return None
        surname = following.shape == word.shape and not (following.sigil or following.lists)
        return at + surname, "PERSON", 0.55
    if word.lower in _ROYAL and _is_strange(following) and "given" in following.lists:
        return at + 1, "PERSON", 0.7
    if not given and not _is_strange(word):
        return None
    last = _end_of_name(words, at)
    if given and last == at and _is_capital(following) and following.shape == "Xx":
        unlisted = not (headline or word.ordinary or following.lists & {"calendar", "titles"})
        last += unlisted or "surnames" in following.lists
    if given and last > at:
        return last, "PERSON", 0.85
    if word.ordinary:
        return None
    before = words[at - 2] if words[at - 1].text == "." else words[at - 1]
    titled = "titles" in before.lists and before.shape in _CAPITALS
    if titled or (last > at and "speech" in words[last + 1].lists):
        return last, "PERSON", 0.6
    if given or (last > at and "surnames" in words[last].lists):
        return last, "PERSON", 0.65
    if headline or before.lower in ("the", "a", "an", "my", "in", "at") or _is_capital(words[last + 1]):
        return None
    pair = last == at + 1 and not _is_capital(words[at - 1]) and (word.text + following.text).isalpha()
    return (last, "PERSON", 0.52) if (pair and following.text.istitle()) or "surnames" in word.lists else None


def _end_of_name(words: list[Word], at: int) -> int:
    last = at
    while last < at + 2:
        following = words[last + 1]
        initial = following.shape == "XX" and len(following.text) == 1 and following.text != "I"
        if _is_strange(following):
            last += 1
        elif initial and words[last + 2].text == "." and _is_strange(words[last + 3]):
            last += 3
        elif (initial or following.lower in _PARTICLES) and _is_strange(words[last + 2]):
            last += 2
        else:
            break
    return last


def _placed(words: list[Word], at: int) -> Found | None:
    if words[at - 1].lower in ("in", "near") and _is_strange(words[at]) and not _is_capital(words[at + 1]):
        return at, "LOCATION", 0.6
    return None
