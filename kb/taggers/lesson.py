"""What a project's labels have taught, and the tagger that uses it."""

import zlib
from collections.abc import Sequence

from msgspec import DecodeError, Struct, msgpack

from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.features import describe
from kb.taggers.layering import STACKING, Layering, layer
from kb.taggers.protocol import Tagger, beside
from kb.taggers.reading import Reading
from kb.taggers.weights import Weights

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
        return base if self.weights is None else _Layered(base, self.weights, self.layering)


class _Layered:
    def __init__(self, base: Tagger, weights: Weights, layering: Layering) -> None:
        from kb.taggers.crf import Crf

        self._base, self._crf, self._layering = base, Crf(weights), layering

    def tag(self, texts: Sequence[Tokens], known: Sequence[Sequence[Mention]]) -> list[list[Mention]]:
        chunks = (texts[at : at + _CHUNK_TEXTS] for at in range(0, len(texts), _CHUNK_TEXTS))
        found = [mentions for chunk in chunks for mentions in self._find(chunk)]
        return [beside(masked, mentions) for masked, mentions in zip(known, found, strict=True)]

    def _find(self, texts: Sequence[Tokens]) -> list[list[Mention]]:
        # The base sees no mask here, as it saw none in training.
        nothing: list[list[Mention]] = [[] for _ in texts]
        below = nothing if self._layering == "alone" else self._base.tag(texts, nothing)
        readings = list(map(Reading, texts))
        candidates = self._crf.find(list(map(describe, readings, below if self._layering in STACKING else nothing)))
        return [layer(self._layering, *text) for text in zip(readings, below, candidates, strict=True)]
