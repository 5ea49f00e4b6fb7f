"""How much space there is in an area: round points, along steps, and down its middle."""

from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from ..basics.arrays import Floats, Ints
from ..space.walls import rings_of
from .large_areas import Inside

_TILE = 64
_OPPOSITE = np.cos(np.radians(110))


class Clearance:
    """Measures a polygon or multipolygon. `holds` says which points are inside it."""

    def __init__(self, area: Any) -> None:
        self.area = area
        self.holds = Inside(area)
        xy, ring = rings_of(area)
        self._sides = np.stack([xy[:-1], xy[1:]], axis=1)[ring[:-1] == ring[1:]]
        self._lines = shapely.STRtree(shapely.linestrings(self._sides))
        self._corners = KDTree(xy)

    def lattice(self, step: float) -> Floats:
        """The points of a square lattice that are inside, found a tile at a time."""
        x0, y0, x1, y1 = self.area.bounds
        tile = (np.indices((_TILE, _TILE)).reshape(2, -1).T + 0.5) * step
        side = _TILE * step
        x, y = np.reshape(np.meshgrid(np.arange(x0, x1, side), np.arange(y0, y1, side)), (2, -1))
        used = shapely.intersects(self.area, shapely.box(x, y, x + side, y + side))
        tiles = (tile + corner for corner in np.column_stack([x, y])[used])
        return np.vstack([xy[self.holds(xy)] for xy in tiles])

    def round(self, xy: Floats) -> Floats:
        """The distance from each point to the boundary, and 0 for a point outside."""
        gaps, inside = np.zeros(len(xy)), self.holds(xy)
        points = shapely.points(xy[inside])
        gaps[inside] = self._lines.query_nearest(points, return_distance=True, all_matches=False)[1]
        return gaps

    def fit(self, xy: Floats, room: Floats, steps: Ints) -> Floats:
        """For each step (two indices), the share of its ends' `room` that is free all along it.

        The discs at the ends must be inside. Then only a corner of the boundary can reach into
        the hull of the two, so the corners nearby are all that is tried.
        """
        if len(steps) > 20_000:
            return np.concatenate([self.fit(xy, room, half) for half in np.array_split(steps, 2)])
        share = self.holds.steps(xy[steps]).astype(float)
        a, b = steps.T
        length = np.hypot(*(xy[b] - xy[a]).T)
        reach = float((length / 2 + room[steps].max(axis=1)).max(initial=0))
        middles = KDTree((xy[a] + xy[b]) / 2)
        near = middles.sparse_distance_matrix(self._corners, reach, output_type="ndarray")
        step, a, b, length = near["i"], a[near["i"]], b[near["i"]], length[near["i"]]
        (dx, dy), (px, py) = (xy[b] - xy[a]).T / length, (self._corners.data[near["j"]] - xy[a]).T
        along, aside = px * dx + py * dy, px * dy - py * dx
        taper = (room[b] - room[a]) / length
        worst = along + taper * aside**2 / np.maximum(room[a] + taper * along, 1e-9)
        worst = np.clip(worst, 0, length)
        np.minimum.at(
            share, step, np.hypot(worst - along, aside) / (room[a] + taper * worst + 1e-9)
        )
        return np.asarray(share)

    def middles(self, widest: float, spacing: float) -> tuple[Floats, Floats]:
        """Points midway between facing sides that are under `widest` from them, and how far.

        A ball that touches the boundary is shrunk until it touches a second place and no more.
        """
        boundary = KDTree(self._samples(spacing / 2)[0], balanced_tree=False)
        feet, inward = self._samples(spacing)
        radius, facing = np.full(len(feet), widest), np.zeros(len(feet), bool)
        busy = np.arange(len(feet))
        for _ in range(12):
            centres = feet[busy] + radius[busy, None] * inward[busy]
            gaps, nearest = boundary.query(centres)
            cut = gaps < radius[busy] - 0.01
            busy, chord = busy[cut], boundary.data[nearest[cut]] - feet[busy[cut]]
            depth = (chord * inward[busy]).sum(axis=1)
            radius[busy] = (chord**2).sum(axis=1) / (2 * depth)
            facing[busy] = 1 - depth / radius[busy] < _OPPOSITE
        return (feet + radius[:, None] * inward)[facing], radius[facing]

    def _samples(self, spacing: float) -> tuple[Floats, Floats]:
        """Points on the boundary, at least one a side, and the inward direction at each."""
        start, way = self._sides[:, 0], self._sides[:, 1] - self._sides[:, 0]
        length = np.hypot(*way.T)
        counts = np.ceil(length / spacing).astype(int)
        side = np.repeat(np.arange(len(counts)), counts)
        share = (np.arange(len(side)) - (counts.cumsum() - counts)[side] + 0.5) / counts[side]
        inward = way[:, ::-1] * (-1, 1) / length[:, None]
        return start[side] + share[:, None] * way[side], inward[side]
