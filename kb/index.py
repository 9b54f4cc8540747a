"""Where search looks. It only grows: a wording that has left the KB is found, and then has no senses."""

from bisect import bisect_left
from collections import defaultdict

from kb.phrases import initials, phrase_words

_LAST = "\U0010ffff"


class SortedSet:
    """Strings in runs by their first two letters, so that adding one is cheap and no big sort holds the GIL."""

    def __init__(self) -> None:
        self._runs: dict[str, list[str]] = {}
        self._heads: dict[str, list[str]] = defaultdict(list)

    def add(self, string: str) -> None:
        if (run := self._runs.get(head := string[:2])) is None:
            run = self._runs[head] = []
            self._heads[head[:1]].append(head)
        place = bisect_left(run, string)
        if place == len(run) or run[place] != string:
            run.insert(place, string)

    def has_prefix(self, prefix: str) -> bool:
        if len(prefix) < 2:
            return prefix in self._heads
        run = self._runs.get(prefix[:2], ())
        place = bisect_left(run, prefix)
        return place < len(run) and run[place].startswith(prefix)

    def starting(self, prefix: str, most: int) -> list[str]:
        if len(prefix) < 2:
            heads = self._heads.get(prefix, ())
            return [string for head in heads for string in self._runs[head][: most // len(heads) + 1]]
        run = self._runs.get(prefix[:2], [])
        place = bisect_left(run, prefix)
        return run[place : bisect_left(run, prefix + _LAST, place, min(place + most, len(run)))]


class Index:
    """A phrase is a wording's folded words, with spaces. Without them it is the key."""

    def __init__(self) -> None:
        self.keys = SortedSet()
        self.words = SortedSet()
        self.by_word: dict[str, list[str]] = {}
        self.by_initials: dict[str, list[str]] = defaultdict(list)
        # Words by their last three letters, or two if they are short, for a typo at the start.
        self.by_ending: dict[str, list[str]] = defaultdict(list)
        # What recent queries were near to. Everyone who has a text searches for the same words.
        self.recent: dict[tuple[str, bool], dict[str, float]] = {}

    def add(self, wording_key: str, wording: str) -> None:
        self.recent.clear()
        self.keys.add(wording_key)
        words = phrase_words(wording)
        phrase = " ".join(words) if len(words) > 1 else wording_key
        for word in words:
            if phrases := self.by_word.get(word):
                phrases.append(phrase)
            else:
                self.by_word[word] = [phrase]
                self.words.add(word)
                self.by_ending[word[-3:] if len(word) > 5 else word[-2:]].append(word)
        if len(words) > 1:
            for letters in initials(words):
                self.by_initials[letters].append(wording_key)
