"""NaN stands for undefined inside this package, and never leaves it."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_ROUNDING = 1e-9


def ratio(part: Floats, whole: Floats) -> Floats:
    result: Floats = np.divide(part, whole, out=np.full(whole.shape, np.nan), where=whole > _ROUNDING)
    return result


def optional(values: Floats) -> list[float | None]:
    return [None if value != value else value for value in values.tolist()]
