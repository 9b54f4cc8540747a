"""A text as the built-in taggers read it: a handle or a hashtag is one word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.lexicon import Word, look_up
from kb.taggers.protocol import SIGILS

# First word, last word, type and confidence.
Run = tuple[int, int, str, float]


class Reading:
    __slots__ = ("headline", "positions", "tokens", "words")

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.words: list[Word] = []
        # Each word's index among the tokens.
        self.positions: list[int] = []
        words, sigil = tokens.words(), ""
        for position, word in enumerate(words):
            if word in SIGILS and _opens_tag(tokens, words, position):
                sigil = word
            else:
                self.words.append(look_up(sigil + word))
                self.positions.append(position)
                sigil = ""
        shapes = [word.shape for word in self.words if word.ordinary and not word.sigil]
        # Where most ordinary words have capitals, a capital is no sign of a name.
        self.headline = len(shapes) > 2 and 2 * shapes.count("xx") < len(shapes)

    def mentions(self, runs: Iterable[Run]) -> list[Mention]:
        span, at = self.tokens.span, self.positions
        return [Mention(*span(at[first], at[last]), kind, confidence=chance) for first, last, kind, chance in runs]

    def runs(self, mentions: Iterable[Mention]) -> list[Run]:
        """The words that each mention touches."""
        found = []
        for mention in mentions:
            first, last = self.tokens.positions(mention.start, mention.end)
            first, last = bisect_left(self.positions, first), bisect_right(self.positions, last) - 1
            if first <= last:
                found.append((first, last, mention.type, mention.confidence or 1.0))
        return found


def _opens_tag(tokens: Tokens, words: list[str], position: int) -> bool:
    if position + 1 == len(words) or not (words[position + 1][0].isalnum() or words[position + 1][0] == "_"):
        return False
    start, third = tokens.starts[position], position + 2
    if third < len(words) and tokens.starts[third] == tokens.ends[position + 1] and words[third].isalpha():
        # In a script without spaces, nothing shows where the tag ends.
        return False
    if tokens.starts[position + 1] == start + 1:
        # Not an email address.
        return not (start and tokens.text[start - 1].isalnum() and words[third : third + 1] == ["."])
    # Corpora that were cut into tokens put a space after the sign, but so does "see you @ home".
    following = look_up(words[position + 1])
    return following.shape != "9" and (words[position] == "#" or not following.ordinary)
