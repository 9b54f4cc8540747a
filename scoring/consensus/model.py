"""What fitting learns, and its stored form."""

import zlib
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct, msgpack

from scoring.consensus.players import Counts, Rates


class Stored(Struct):
    players: list[str]
    types: list[str]
    counts: Counts
    density: float


class Model:
    """With no arguments, the priors alone."""

    def __init__(
        self,
        players: Sequence[str] = (),
        types: Sequence[str] = (),
        counts: Counts | None = None,
        density: float = 0.15,
    ) -> None:
        self.players = {name: row for row, name in enumerate(players)}
        self.types = {name: column for column, name in enumerate(types)}
        self.counts = counts or Counts.none(len(players), len(types))
        self.rates = Rates(self.counts)
        self.density = density

    def reliability(self, player: str) -> float:
        """The F-measure that the player's marks can be expected to have."""
        return float(self.rates.reliability[self.players.get(player, -1)])

    def to_bytes(self) -> bytes:
        stored = Stored(list(self.players), list(self.types), self.counts, self.density)
        return zlib.compress(msgpack.encode(stored, enc_hook=_pack), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = msgpack.decode(zlib.decompress(data), type=Stored, dec_hook=_unpack)
        return cls(stored.players, stored.types, stored.counts, stored.density)


def _pack(array: Any) -> Any:
    return array.shape, array.astype("<f4").tobytes()


def _unpack(_: type, packed: Any) -> Any:
    shape, data = packed
    return np.frombuffer(data, "<f4").astype(np.float64).reshape(shape)
