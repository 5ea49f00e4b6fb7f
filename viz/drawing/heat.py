"""A scene's patches of heat as one smooth grid, which either painter tints the ground with."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from hueandcry.model import Floats

_MOST_CELLS = 200
_REACH = 3
"""The most cells from the middle of a patch to its edge."""


class HeatGrid(NamedTuple):
    """`levels` run from 0 to 127, top row first. `box` is left, bottom, right and top."""

    box: Floats
    levels: NDArray[np.int8]


def heat_grid(heat: Floats | None) -> HeatGrid | None:
    """Where patches overlap, the strongest counts."""
    if heat is None:
        return None
    heat = heat[np.isfinite(heat).all(axis=1) & (heat[:, 2:] > 0).all(axis=1)]
    if not len(heat):
        return None
    xy, radius, strength = heat[:, :2], heat[:, 2], heat[:, 3].clip(0, 1)
    cell = max(radius.max() / _REACH, np.ptp(xy, axis=0).max() / _MOST_CELLS)
    corner = (np.floor(xy.min(axis=0) / cell) - 2 * _REACH) * cell
    middles = (xy - corner) / cell
    across, up = middles.max(axis=0).astype(int) + 2 * _REACH + 1
    offsets = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1].reshape(2, -1).T
    cells = middles.astype(int)[:, None] + offsets
    beyond = np.linalg.norm(cells + 0.5 - middles[:, None], axis=2) - radius[:, None] / cell
    grid = np.zeros((up, across))
    np.maximum.at(grid, (cells[..., 1], cells[..., 0]), strength[:, None] * (1 - beyond).clip(0, 1))
    levels = np.rint(127 * gaussian_filter(grid, 1.0)[::-1]).astype(np.int8)
    return HeatGrid(np.r_[corner, corner + cell * np.array([across, up])], levels)
