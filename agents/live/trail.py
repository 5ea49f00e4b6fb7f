"""The way that cattle are taken to a place, from anywhere on the ground."""

from math import ceil, sqrt

import numpy as np
import shapely
from numpy.typing import ArrayLike
from scipy.ndimage import distance_transform_edt
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from hueandcry.model import Floats, Ints, Point, Sight, Terrain, as_points

_CELL, _MOST_CELLS = 1.5, 60_000  # metres; a larger terrain gets a coarser lattice
_BERTH = 5.0  # metres from a wall within which the way counts for more
_AHEAD = 3  # further nodes that are aimed past, which smooths the way
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


def length(vectors: Floats) -> Floats:
    """The length of each."""
    lengths: Floats = np.hypot(vectors[:, 0], vectors[:, 1])
    return lengths


def towards(bearings: Floats) -> Floats:
    """The unit vector on each bearing."""
    return np.column_stack([np.cos(bearings), np.sin(bearings)])


def unit(vectors: Floats) -> Floats:
    """The vectors at length 1, or 0 where they have none."""
    units: Floats = vectors / np.maximum(length(vectors), 1e-9)[:, None]
    return units


def barriers(terrain: Terrain) -> Sight:
    """Straight lines past all that is solid."""
    beyond = shapely.box(*terrain.bounds).buffer(1.0, join_style="mitre")
    return Sight(beyond.difference(terrain.walkable))


class Trail:
    """Shortest ways to `end` over a lattice, kept off walls so that a herd has room.

    One node lies on `gate`, so that the way through is found however coarse the lattice is. The
    nodes are at `xy`, `room` metres from a wall and `cost` from the end, infinite with no way.
    """

    def __init__(self, terrain: Terrain, end: Point, gate: Point) -> None:
        low, high = np.reshape(terrain.bounds, (2, 2))
        self.end, self.barriers = end, barriers(terrain)
        self._cell = cell = max(_CELL, sqrt(np.prod(high - low) / _MOST_CELLS))
        self._origin = gate - np.ceil((gate - low) / cell + 0.01) * cell
        wide, deep = self._shape = tuple(ceil(it) + 2 for it in (high - self._origin) / cell)
        self.xy: Floats = self._origin + np.mgrid[:wide, :deep].reshape(2, -1).T * cell
        free = terrain.ground(0.4).contains(self.xy)
        nodes = np.flatnonzero(free)
        one, other = np.tile(nodes, 4), np.add.outer((1, deep - 1, deep, deep + 1), nodes).ravel()
        passable = free[other] & self.barriers.clear(self.xy[one], self.xy[other])
        roomy = free.copy()
        roomy[one[~passable]] = roomy[other[~passable]] = False
        self.room: Floats = distance_transform_edt(roomy.reshape(wide, deep)).ravel() * cell
        one, other = one[passable], other[passable]
        cramped = np.maximum(1 - (self.room[one] + self.room[other]) / (2 * _BERTH), 0)
        lengths = np.hypot(*(self.xy[one] - self.xy[other]).T) * (1 + cramped)
        graph = csr_array((lengths, (one, other)), shape=(len(free), len(free)))
        last = nodes[np.hypot(*(self.xy[nodes] - end).T).argmin()]
        cost, onward = dijkstra(graph, False, last, return_predecessors=True)
        onward = np.where(onward < 0, np.arange(len(free)), onward)
        self.cost: Floats = cost
        self._ahead: Ints = onward
        for _ in range(_AHEAD):
            further = onward[self._ahead]
            straight = terrain.ground(0.4).straight(self.xy, self.xy[further]).ends()
            in_line = length(straight - self.xy[further]) < 1e-6
            self._ahead = np.where(in_line, further, self._ahead)

    def __deepcopy__(self, memo: object) -> "Trail":
        return self

    def at(self, places: ArrayLike) -> tuple[Floats, Floats]:
        """For each place, how far there is to go, and the unit vector to set off along."""
        points = as_points(places)
        cells = ((points - self._origin) // self._cell).astype(np.int64)
        cells = np.clip(cells, 0, np.subtract(self._shape, 2))[:, None] + _CORNERS
        nodes, starts = (cells @ (self._shape[1], 1)).ravel(), points.repeat(4, axis=0)
        costs = self.cost[nodes] + np.hypot(*(self.xy[nodes] - starts).T)
        costs[~self.barriers.clear(starts, self.xy[nodes])] = np.inf
        best = costs.reshape(-1, 4).argmin(axis=1) + 4 * np.arange(len(points))
        return costs[best], unit(self.xy[self._ahead[nodes[best]]] - points)
