"""What fitting learns, and its stored form."""

import zlib
from functools import cached_property
from typing import Any, Self

import numpy as np
from msgspec import Struct, field, msgpack

from scoring.consensus.arrays import Floats
from scoring.consensus.players import PLAYER, Counts, Rates
from scoring.consensus.wording import Wording

# The weight of each source of evidence on a span (see `spans.Evidence`). Those under 1 allow for errors being alike.
BLEND = (0.0, 0.6, 0.5, 0.66, 1.0, 1.6, 0.75, 0.9)
# The intercept and slope by which a label's log odds are brought down to a confidence.
SHADE = (0.0, 0.7)
# The log odds of a link before anyone has spoken for it, and the weight of what they said.
LINK_BLEND = (-1.5, 1.0)
DENSITY = 0.15
# The least reliability that makes a player a voice.
WORTH_HEARING = 0.4


class Model(Struct, dict=True, eq=False):
    """With no arguments, the priors alone."""

    # Each name with its row or column in the counts.
    players: dict[str, int] = {}
    types: dict[str, int] = {}
    counts: Counts = field(default_factory=lambda: Counts.none(0, 0))
    wording: Wording = field(default_factory=lambda: Wording.none(0))
    blend: Floats = field(default_factory=lambda: np.array(BLEND))
    shade: Floats = field(default_factory=lambda: np.array(SHADE))
    link_blend: Floats = field(default_factory=lambda: np.array(LINK_BLEND))
    # Mentions that all readers missed, over the number that their miss rates foretell.
    oversight: float = 1.0
    # Mentions in a text, over the root of its length.
    density: float = DENSITY

    @cached_property
    def rates(self) -> Rates:
        return Rates(self.counts)

    @cached_property
    def unheard(self) -> frozenset[str]:
        """The players whose word counts for next to nothing."""
        return frozenset(player for player in self.players if self.reliability(player) < WORTH_HEARING)

    def reliability(self, player: str) -> float:
        """The F-measure that the player's marks can be expected to have."""
        return float(self.rates.reliability[self.players.get(player, -1)])

    def knows(self, player: str) -> bool:
        """Whether their reliability rests on their own answers, far more than on the pool's."""
        return bool(self.counts.responses[self.players.get(player, -1)].sum() >= 3 * PLAYER)

    def to_bytes(self) -> bytes:
        return zlib.compress(msgpack.encode(self, enc_hook=_pack), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return msgpack.decode(zlib.decompress(data), type=cls, dec_hook=_unpack)


def _pack(array: Any) -> Any:
    """In the narrowest form that loses nothing, so that a stored model gives the very same verdicts."""
    with np.errstate(over="ignore"):
        forms = ["<i8"] if array.dtype.kind == "i" else ["<f2", "<f4", "<f8"]
        form = next(form for form in forms if np.array_equal(array.astype(form), array))
    return form, array.shape, array.astype(form).tobytes()


def _unpack(_: type, packed: Any) -> Any:
    form, shape, data = packed
    return np.frombuffer(data, form).astype(np.int64 if form == "<i8" else np.float64).reshape(shape)
