"""Names for the array types that the package passes round."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Codes = NDArray[np.int8]
Point = tuple[float, float]
Json = Any


def as_points(points: ArrayLike) -> Floats:
    """One point or many as the contiguous (n, 2) array that kernels take."""
    return np.ascontiguousarray(points, dtype=np.float64).reshape(-1, 2)


def as_rows(rows: ArrayLike) -> Ints:
    """One figure id or many as a flat array."""
    return np.ascontiguousarray(rows, dtype=np.int64).reshape(-1)


def each(value: ArrayLike, count: int) -> Floats:
    """One number for all, or one apiece, as a fresh array of `count` numbers."""
    spread = np.empty(count)
    spread[:] = value
    return spread


def plain(value: object) -> Json:
    """The `default` of `json.dumps` for NumPy numbers and arrays, and read-only mappings."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} cannot be written as JSON")
