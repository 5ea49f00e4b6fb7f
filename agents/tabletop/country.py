"""A savannah table as its people see it: the pen, the huts, the thickets and the ways off."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, dist, sin
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from hueandcry.model import (
    Bools,
    Floats,
    Point,
    Sight,
    Terrain,
    as_points,
    clamp,
    kernel,
    to_sides,
    walls_along,
)

_FIRST = np.zeros(1, np.int64)


class Piece(NamedTuple):
    """Something to walk up to, within `radius` of `centre`. `sides` are (x0, y0, x1, y1)."""

    name: str
    shape: Any
    centre: Point
    radius: float
    sides: Floats

    def holds(self, point: Point) -> bool:
        """Whether a point is inside."""
        return dist(point, self.centre) <= self.radius and bool(
            shapely.intersects_xy(self.shape, *point)
        )

    def face(self, point: ArrayLike) -> Point:
        """The nearest point of the outline."""
        return to_sides(as_points(point), _FIRST, self.sides)[2:]

    def is_entered(self, path: ArrayLike) -> bool:
        """Whether a path begins outside and comes in."""
        points = as_points(path)
        return _meets(points, self.sides) and not self.holds((points.item(0), points.item(1)))


@kernel
def _meets(path: Floats, sides: Floats) -> bool:
    for k in range(1, len(path)):
        x, y = path[k - 1, 0], path[k - 1, 1]
        dx, dy = path[k, 0] - x, path[k, 1] - y
        for s in range(len(sides)):
            px, py, qx, qy = sides[s, 0] - x, sides[s, 1] - y, sides[s, 2] - x, sides[s, 3] - y
            p, q = dx * py - dy * px, dx * qy - dy * qx
            if p * q <= 0.0 and p != q and 0.0 <= (px * qy - py * qx) / (q - p) <= 1.0:
                return True
    return False


def _pieces(names: Sequence[str], shapes: Sequence[Any]) -> list[Piece]:
    """The pieces for some lines, or polygons without holes."""
    xy, owner = shapely.get_coordinates(shapes, return_index=True)
    centres = shapely.get_coordinates(shapely.centroid(shapes))
    first = owner.searchsorted(np.arange(len(shapes) + 1)).tolist()
    radii = np.maximum.reduceat(np.hypot(*(xy - centres[owner]).T), first[:-1]).tolist()
    sides = np.concatenate([xy[:-1], xy[1:]], axis=1)
    return [
        Piece(names[k], shapes[k], (x, y), radii[k], sides[first[k] : first[k + 1] - 1])
        for k, (x, y) in enumerate(centres.tolist())
    ]


@lru_cache(maxsize=16)
def _edges(ends: tuple[Point, ...]) -> dict[str, Piece]:
    return {edge.name: edge for edge in _pieces("AB", shapely.linestrings([ends[:2], ends[2:]]))}


class Country:
    """The pieces of one Terrain, which everyone knows. Get it from `Country.of(terrain)`.

    Once the hedge is down, `pen` is the ground where it stood. `edges` are the short edges A and B.
    `hazards` has the x, y and radius of a disc round each of the dangerous `areas`.
    """

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        features = terrain.features
        found = _pieces([f.name for f in features], [f.shape for f in features])
        self.pieces = {piece.name: piece for piece in found}
        (pen,) = terrain.of_kind("pen", "pen-footprint")
        self.pen = self.pieces[pen.name]
        self.huts = {hut.name: self.pieces[hut.name] for hut in terrain.of_kind("hut")}
        self.areas = [self.pieces[area.name] for area in terrain.of_kind("dangerous")]
        self.hazards = np.array([(*it.centre, it.radius) for it in self.areas]).reshape(-1, 3)
        x0, y0, x1, y1 = terrain.bounds
        self.centre = ((x0 + x1) / 2, (y0 + y1) / 2)
        self.corners = a, b, c, d = (x0, y0), (x1, y0), (x1, y1), (x0, y1)
        self.edges = dict(_edges((a, d, b, c) if x1 - x0 >= y1 - y0 else (a, b, d, c)))
        self._sights: dict[tuple[str | None, ...], Sight] = {}

    @staticmethod
    @lru_cache(maxsize=16)
    def of(terrain: Terrain) -> "Country":
        """The Country of a terrain, worked out once."""
        return Country(terrain)

    def __deepcopy__(self, memo: object) -> "Country":
        return self

    def out(self, centre: Point, bearing: float, inches: float) -> Point:
        """The point of the table nearest to that far from `centre` on a bearing (radians)."""
        return clamp(
            self.terrain, (centre[0] + inches * cos(bearing), centre[1] + inches * sin(bearing))
        )

    def between(self, start: Point, goal: Point, inches: float) -> Point:
        """The point that far from `start` towards `goal`, or away from it if negative."""
        share = min(inches / (dist(start, goal) + 1e-9), 1.0)
        x, y = start
        return clamp(self.terrain, (x + (goal[0] - x) * share, y + (goal[1] - y) * share))

    def area_at(self, point: Point) -> str | None:
        """The name of the dangerous area that a point is in."""
        for area in self.areas:
            if dist(point, area.centre) <= area.radius and area.holds(point):
                return area.name
        return None

    def in_sight(self, eye: Point, target: Point, others: Floats) -> bool:
        """CR-B8: whether `eye` sees any of `others`, a group whose leader stands at `target`.

        One sees into and out of a high area, but never through it.
        """
        return self._sight(self.area_at(eye), self.area_at(target)).any_clear(eye, others)

    def open_to_view(self, eye: Point, points: Floats) -> Bools:
        """CR-B8: which points `eye` sees, leaving out those inside another high area."""
        return self._sight(self.area_at(eye), None).clear(eye, points)

    def _sight(self, *ends: str | None) -> Sight:
        if ends not in self._sights:
            names = [f.name for f in self.terrain.features if f.opaque and f.name not in ends]
            sides = np.concatenate([np.empty((0, 4)), *[self.pieces[it].sides for it in names]])
            self._sights[ends] = Sight(walls_along(sides))
        return self._sights[ends]
