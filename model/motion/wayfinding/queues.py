"""Where people are held up, as a raster, and what that costs someone who walks through them."""

from math import floor, sqrt

import numpy as np
from numpy.typing import NDArray

from ...basics.arrays import Floats
from ...basics.kernels import inner, lean_kernel
from ...space.terrain import Terrain

Queues = NDArray[np.float32]
"""People at a stand in each square metre. The raster repeats, and its side is a power of two."""

_WIDEST = 2048  # metres


def queues_of(terrain: Terrain, xy: Floats, held_up: Floats) -> Queues:
    """The queues that people make who are that near to a stand, from 0 to 1."""
    x0, y0, x1, y1 = terrain.bounds
    side = min(1 << int(max(x1 - x0, y1 - y0) + 2).bit_length(), _WIDEST)
    _add(queues := np.zeros((side, side), np.float32), xy, held_up)
    return queues


@lean_kernel
def _add(queues: Queues, xy: Floats, held_up: Floats) -> None:
    """Share each person among the four nearest cells."""
    wrap = len(queues) - 1
    for k in range(len(xy)):
        if held_up[k] == 0.0:
            continue
        column, line = floor(xy[k, 0] - 0.5), floor(xy[k, 1] - 0.5)
        right, up = xy[k, 0] - 0.5 - column, xy[k, 1] - 0.5 - line
        for j, share in enumerate(((1 - up) * held_up[k], up * held_up[k])):
            queues[line + j & wrap, column & wrap] += share * (1 - right)
            queues[line + j & wrap, column + 1 & wrap] += share * right


@inner
def standing(queues: Queues, ax: float, ay: float, bx: float, by: float, most: float) -> float:
    """The people who stand in a strip a metre wide along a→b, in its first `most` metres."""
    length, wrap, total = sqrt((bx - ax) ** 2 + (by - ay) ** 2) + 1e-9, len(queues) - 1, 0.0
    samples = int(min(length, most)) + 1
    each = min(length, most) / samples
    dx, dy = (bx - ax) * each / length, (by - ay) * each / length
    for k in range(samples):
        total += queues[floor(ay + (k + 0.5) * dy) & wrap, floor(ax + (k + 0.5) * dx) & wrap]
    return total * each
