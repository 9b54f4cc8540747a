"""How people type a name, and how they know one when they see it."""

import unicodedata
from random import Random

import regex
from msgspec import Struct
from rapidfuzz.distance import OSA

from corpus.names import fold, key

_QUALIFIER = regex.compile(r"(?<=\S)(?:\s*\(.*\)|, .*)$")
_ACCENT = regex.compile(r"[\u0300-\u036f]")
_SHORTEST_WITH_TYPO = 5


class Habits(Struct, frozen=True):
    """One player's chance of each departure from a name's proper form."""

    lazy: float
    unqualified: float
    lower_case: float
    no_accents: float
    typo: float

    @classmethod
    def draw(cls, skill: float, random: Random) -> "Habits":
        sloppy = 1.5 - skill
        return cls(
            lazy=sloppy * random.uniform(0.05, 0.35),
            unqualified=random.uniform(0.2, 0.7),
            lower_case=0.8 if random.random() < 0.2 * sloppy else 0.03,
            no_accents=random.choice((0.1, 0.9)),
            typo=sloppy * random.uniform(0.02, 0.08),
        )

    def spell(self, name: str, marked: str, random: Random) -> str:
        """What ends up in the name box, which starts as the marked words."""
        if random.random() < self.unqualified:
            name = unqualified(name)
        # Few retype a name only to mend its capitals.
        if name == marked or random.random() < (0.7 if fold(name) == fold(marked) else self.lazy):
            return marked
        if random.random() < self.lower_case:
            name = name.lower()
        if random.random() < self.no_accents:
            name = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", name)))
        if len(name) >= _SHORTEST_WITH_TYPO and random.random() < self.typo:
            at = random.randrange(1, len(name) - 1)
            dropped, doubled, swapped = name[at + 1], name[at] + name[at : at + 2], name[at + 1] + name[at]
            name = name[:at] + random.choice((dropped, doubled, swapped)) + name[at + 2 :]
        return name


def unqualified(name: str) -> str:
    """Austin for "Austin, Texas", and Mercury for "Mercury (planet)"."""
    return _QUALIFIER.sub("", name)


def resembles(seen: str, name: str) -> bool:
    """Whether `seen` could be somebody's way of typing `name`."""
    typed = key(seen)
    return any(
        OSA.distance(typed, form, score_cutoff=1) <= (len(form) >= _SHORTEST_WITH_TYPO)
        for form in (key(name), key(unqualified(name)))
    )
