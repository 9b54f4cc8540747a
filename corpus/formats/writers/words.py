"""The game's tokens, cut again at every mention's edges, so that each mention is a run of whole words."""

from collections.abc import Sequence
from itertools import chain, pairwise

from corpus.records import Mention, Text
from corpus.tokens import Tokens

_MOST_REMEMBERED, _LONGEST_REMEMBERED = 200_000, 24


class _Cuts(dict[str, Sequence[str]]):
    """The words of each run between spaces. Most runs recur, and tokenizing them is most of an export's time."""

    def __missing__(self, run: str) -> Sequence[str]:
        if run.isascii() and run.isalnum():
            words: Sequence[str] = (run,)
        elif run[0] in "@#" and run.isascii() and run[1:].isalnum():
            words = (run[0], run[1:])
        else:
            tokens = Tokens(run)
            # The game skips invisible characters, but a mention may hold them.
            edges = sorted({0, *tokens.starts, *tokens.ends, len(run)})
            words = (run,) if len(edges) == 2 else tuple([run[start:end] for start, end in pairwise(edges)])
        if len(run) <= _LONGEST_REMEMBERED:
            if len(self) >= _MOST_REMEMBERED:
                self.clear()
            self[run] = words
        return words


_cut = _Cuts().__getitem__


class Words:
    """Every character but white space is in exactly one word."""

    __slots__ = ("before", "text", "words")

    def __init__(self, text: Text) -> None:
        self.text = text
        self.words: list[str] = []
        # For each edge of a mention, the number of words before it.
        self.before: dict[int, int] = {}
        start = 0
        edges = {edge for mention in text.mentions or () for edge in (mention.start, mention.end)}
        for end in (*sorted(edges), len(text.text)):
            self.words += chain.from_iterable(map(_cut, text.text[start:end].split()))
            self.before[end], start = len(self.words), end

    def tags(self) -> list[str]:
        """IOB2."""
        tags = ["O"] * len(self.words)
        for mention in outermost(self.text.mentions or []):
            first, past = self.before[mention.start], self.before[mention.end]
            if first < past:
                tags[first:past] = [f"B-{mention.type}"] + [f"I-{mention.type}"] * (past - first - 1)
        return tags


def outermost(mentions: list[Mention]) -> list[Mention]:
    """Of mentions that overlap, the longest stays; then the most confident; then the first."""
    if len(mentions) < 2 or all(one.end <= other.start for one, other in pairwise(mentions)):
        return mentions
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda each: (each.start - each.end, -(each.confidence or 0), each.start)):
        if not any(map(mention.overlaps, kept)):
            kept.append(mention)
    return sorted(kept, key=lambda each: each.start)
