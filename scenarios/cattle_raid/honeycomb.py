"""The close order in which men form up and cows are penned."""

from functools import cache
from math import sqrt

import numpy as np

from hueandcry.model import Floats


@cache
def honeycomb(count: int) -> Floats:
    """The `count` points nearest the origin, nearest first, of a honeycomb with a spacing of 1."""
    steps = np.arange(-int(sqrt(count)) - 1, int(sqrt(count)) + 2)
    i, j = (grid.ravel() for grid in np.meshgrid(steps, steps))
    points = np.column_stack([i + j / 2, j * sqrt(3) / 2])
    order = np.lexsort((np.arctan2(points[:, 1], points[:, 0]), i * i + i * j + j * j))
    nearest: Floats = points[order[:count]]
    nearest.flags.writeable = False
    return nearest
