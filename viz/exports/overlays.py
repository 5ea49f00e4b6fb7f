"""What lies between the terrain and the figures of a picture: heat, trails and fields of view."""

from collections import deque
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from matplotlib.colors import to_rgba_array
from numpy.typing import NDArray

from hueandcry.model import Floats, Terrain

from ..drawing import CONSTANTS, PALETTE
from .playhead import Moment, Playhead

_RAY_STEP = np.pi / 180


def heat_pixels(levels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Levels from 0 to 127 as RGBA."""
    stops = to_rgba_array(PALETTE["heat"]["colours"], PALETTE["heat"]["opacities"])
    ramp = [np.interp(range(128), np.linspace(0, 127, len(stops)), part) for part in stops.T]
    pixels: NDArray[np.uint8] = (255 * np.transpose(ramp)).astype(np.uint8)[levels.clip(0, 127)]
    return pixels


def field_of_view(terrain: Terrain, eye: Floats, facing: float, half: float, far: float) -> Floats:
    """The ends of rays up to `half` radians either side of `facing`, each at its first wall."""
    angles = facing + np.linspace(-half, half, 2 + int(2 * min(abs(half), np.pi) / _RAY_STEP))
    rays, (x, y) = np.c_[np.cos(angles), np.sin(angles)], eye
    tree, walls = _walls(terrain)
    near = walls[tree.query(shapely.box(x - far, y - far, x + far, y + far))] - eye
    (ax, ay), (bx, by), (dx, dy) = near[:, 0].T, near[:, 1].T, rays.T[:, :, None]
    before, after = dx * ay - dy * ax, dx * by - dy * bx
    with np.errstate(divide="ignore", invalid="ignore"):
        depth = (ax * by - ay * bx) / (after - before)
    reach = np.where((before * after <= 0) & (depth > 0), depth, far).min(axis=1, initial=far)
    ends: Floats = eye + rays * reach[:, None]
    return ends


@lru_cache(2)
def _walls(terrain: Terrain) -> tuple[shapely.STRtree, Floats]:
    """Each edge of the opaque features, as (n, 2, 2) ends and in a tree."""
    rings = shapely.get_rings(shapely.get_parts([f.shape for f in terrain.features if f.opaque]))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    walls = np.stack([points[:-1], points[1:]], axis=1)[ring[:-1] == ring[1:]]
    return shapely.STRtree(shapely.linestrings(walls)), walls


class Trails:
    """Where the viewer saw the sides' figures go. Moments are best asked for in order."""

    def __init__(self, playhead: Playhead) -> None:
        self._playhead = playhead
        self._seen: deque[tuple[int, float, dict[int, tuple[int, Floats]]]] = deque()

    def at(self, moment: Moment) -> list[tuple[int, float, Floats]]:
        """Each step of the last seconds: its side, how fresh it is from 0 to 1, and its ends."""
        seconds, recording, seen = CONSTANTS["trail"], self._playhead.recording, self._seen
        first, last = (recording.index_at(moment.time - back) for back in (seconds, 0))
        if seen and not seen[0][0] <= first <= seen[-1][0] <= last:
            seen.clear()
        while seen and seen[0][0] < first:
            seen.popleft()
        for index in range(seen[-1][0] + 1 if seen else first, last + 1):
            still = self._playhead.still(index)
            seen.append((index, still.time, _places(still)))
        stops = [*((time, places) for _, time, places in seen), (moment.time, _places(moment))]
        return [
            (side, max(1 - (moment.time - time) / seconds, 0), np.array([before[row][1], xy]))
            for (_, before), (time, places) in pairwise(stops)
            for row, (side, xy) in places.items()
            if row in before
        ]


def _places(moment: Moment) -> dict[int, tuple[int, Floats]]:
    rows = np.flatnonzero(moment.shown & (moment.frame.side >= 0)).tolist()
    return {row: (moment.frame.side[row], moment.xy[row].copy()) for row in rows}
