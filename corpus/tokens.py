"""Tokens that suit posts. They keep exact offsets, and every name that a player may want to mark is a run of them."""

from bisect import bisect_left, bisect_right

import regex

# Scripts that write no spaces, or glue particles to names, are marked character by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_LETTER = rf"[\w--[{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""
    (?![\s\p{{Cc}}\p{{Cf}}])
    (?: [A-Za-z]++(?=[ ]|$)                                       # most words, without trying the rest
      | (?:https?://|www\.|(?:[a-z0-9-]{{1,63}}+\.){{1,4}}[a-z]{{2,6}}/)[!#-;=?-~]*[A-Za-z0-9/=_-]   # a link
      | \p{{Lu}}(?:\.\p{{Lu}}(?!\w))++\.?                         # U.S.A.
      | \d++(?:[.,:]\d++)++(?!\w)                                 # 3.5 and 10:30
      | (?<=\w)['’](?i:s|t|d|m|ll|re|ve)(?!\w)                    # possessives and contractions
      | (?:O['’](?=\p{{Lu}}))?(?!\p{{Emoji}}\uFE0F){_LETTER}++    # a word, or what follows @ or #
      | \.{{2,}}+ | [!?]{{2,}}+
      | \X                                                        # an emoji or any other character, never split
    )""",
    regex.VERBOSE | regex.V1,
)
_SIGILS = ("@", "#")


class Tokens:
    """A text cut into tokens. Positions are inclusive token indexes; spans are code points, end exclusive."""

    __slots__ = ("ends", "starts", "text")

    def __init__(self, text: str) -> None:
        spans = [found.span() for found in _TOKEN.finditer(text)]
        self.text = text
        self.starts = [start for start, _ in spans]
        self.ends = [end for _, end in spans]

    def __len__(self) -> int:
        return len(self.starts)

    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    def gaps(self) -> list[str]:
        """What stands before each token."""
        return [self.text[end:start] for end, start in zip([0, *self.ends], self.starts, strict=False)]

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The span of a run of tokens, less a leading @ or #, on which players would differ for no reason."""
        if first < last and self.text[self.starts[first]] in _SIGILS:
            first += 1
        return self.starts[first], self.ends[last]

    def positions(self, start: int, end: int) -> tuple[int, int]:
        """The first and last token that a span touches. The first is past the last if it touches none."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end) - 1
