"""A post respelt for a model trained on news, which has not met @, #, links or words run together."""

from bisect import bisect_left, bisect_right

from kb.taggers.lexicon import PARTS
from kb.taggers.protocol import SIGILS
from kb.taggers.reading import Reading

_LONGEST_ACRONYM = 4


class Respelling:
    """Makes "Ask Ada Lovelace" of "Ask @AdaLovelace_9", and knows which word of the reading each part came from."""

    def __init__(self, reading: Reading) -> None:
        self.owners: list[int] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        gaps, spelt, size = reading.tokens.gaps(), [], 0
        for at, word in enumerate(reading.words):
            if word.shape == "link" or word.text in SIGILS:
                continue
            for part in PARTS.findall(word.text) if word.sigil else [word.text]:
                glued = not word.sigil and not gaps[reading.positions[at]] and self.owners[-1:] == [at - 1]
                gap = "" if glued or not size else " "
                if part.isupper() and len(part) > _LONGEST_ACRONYM and part.isalpha():
                    part = part.capitalize()
                spelt += [gap, part]
                self.owners.append(at)
                self._starts.append(size + len(gap))
                size += len(gap) + len(part)
                self._ends.append(size)
        self.text = "".join(spelt)

    def touched(self, start: int, end: int) -> range:
        """The parts that a span of the new text touches."""
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end)) if start < end else range(0)
