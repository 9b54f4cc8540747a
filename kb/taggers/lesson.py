"""What a project's labels have taught, and the ways to lay that over a base tagger."""

import zlib
from collections.abc import Sequence
from typing import Literal

from msgspec import DecodeError, Struct, msgpack

from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.crf import Crf, Weights
from kb.taggers.features import describe
from kb.taggers.protocol import Tagger, beside, join
from kb.taggers.reading import Reading

Layering = Literal["alone", "handles", "gaps", "stacked"]

# Raise this when features or word lists change so much that stored weights no longer fit them.
_VERSION = 1
_CHUNK_TEXTS = 2000


class Lesson(Struct, frozen=True):
    summary: str
    layering: Layering = "alone"
    weights: Weights | None = None
    version: int = _VERSION

    @classmethod
    def none(cls) -> "Lesson":
        return cls("Nothing learnt yet.")

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lesson":
        """One that is damaged or from another version counts as none, since it can be learnt again."""
        try:
            lesson = msgpack.decode(zlib.decompress(data), type=cls)
        except (zlib.error, DecodeError):
            return cls.none()
        return lesson if lesson.version == _VERSION else cls.none()

    def to_bytes(self) -> bytes:
        return zlib.compress(msgpack.encode(self))

    def over(self, base: Tagger) -> Tagger:
        return base if self.weights is None else _Layered(base, Crf(self.weights), self.layering)


def layer(layering: Layering, reading: Reading, below: list[Mention], learnt: list[Mention]) -> list[Mention]:
    """One text's mentions, from those of the base and those of the CRF."""
    if layering in ("alone", "stacked"):
        return learnt
    starts = reading.tokens.starts
    tags = {
        (starts[at], starts[at] + len(w.text))
        for at, w in zip(reading.positions, reading.words, strict=True)
        if w.sigil
    }
    plain = [mention for mention in below if (mention.start, mention.end) not in tags]
    return join(plain, learnt if layering == "gaps" else [m for m in learnt if (m.start, m.end) in tags])


class _Layered:
    def __init__(self, base: Tagger, crf: Crf, layering: Layering) -> None:
        self._base, self._crf, self._layering = base, crf, layering

    def tag(self, texts: Sequence[Tokens], known: Sequence[Sequence[Mention]]) -> list[list[Mention]]:
        chunks = (texts[at : at + _CHUNK_TEXTS] for at in range(0, len(texts), _CHUNK_TEXTS))
        found = [mentions for chunk in chunks for mentions in self._find(chunk)]
        return [beside(masked, mentions) for masked, mentions in zip(known, found, strict=True)]

    def _find(self, texts: Sequence[Tokens]) -> list[list[Mention]]:
        # The base sees no mask here, as it saw none in training.
        nothing: list[list[Mention]] = [[] for _ in texts]
        below = nothing if self._layering == "alone" else self._base.tag(texts, nothing)
        readings = list(map(Reading, texts))
        learnt = self._crf.find(list(map(describe, readings, below if self._layering == "stacked" else nothing)))
        return [
            layer(self._layering, reading, mentions, reading.mentions(runs))
            for reading, mentions, runs in zip(readings, below, learnt, strict=True)
        ]
