"""Where people start: the checks that they can, and free spots for them."""

from typing import Any

import numpy as np
import shapely

from hueandcry.model import (
    PERSON_RADIUS,
    Floats,
    InputError,
    Terrain,
    Ways,
    each,
    spaced,
    tidy_polygons,
)

WIDTH = 2 * PERSON_RADIUS

_NOOK = 0.02  # the share of an area that may be cut off from the goal and just left empty
_GAPS = (1.1, 1.0, 0.9, 0.8)  # the body widths between centres, tried in turn as a crowd packs in
_DENSEST = 8.0  # people a square metre


class Area:
    """The part of a crowd's `area` that has room for a person and a way to the goal."""

    def __init__(self, shape: Any, ways: Ways, goal: int, key: str) -> None:
        roomy = shapely.MultiPolygon(tidy_polygons(shape & ways.floor))
        if roomy.is_empty:
            raise InputError(
                "no part of it is on the floor with room for a person.", key=f"{key}.area"
            )
        usable = shapely.MultiPolygon(tidy_polygons(roomy & ways.leading_to(goal)))
        if roomy.area - usable.area > min(_NOOK * roomy.area, 1.0):
            raise _unreachable(key, (roomy - usable).point_on_surface().coords[0])
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(usable))
        self._corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
        self._sizes = np.cumsum(shapely.area(triangles))
        self._key, self._room = key, usable.area + usable.length * PERSON_RADIUS

    def __deepcopy__(self, memo: object) -> "Area":
        return self

    def spots(self, count: int, rng: np.random.Generator) -> Floats:
        """Points drawn evenly at random."""
        corners = self._corners[np.searchsorted(self._sizes, rng.random(count) * self._sizes[-1])]
        shares = np.sort(rng.random((2, count, 1)), axis=0)
        a, b, c = corners.transpose(1, 0, 2)
        spots: Floats = a + (b - a) * shares[1] + (c - b) * shares[0]
        return spots

    def fill(self, count: int, taken: Floats, rng: np.random.Generator) -> Floats:
        """Random spots for `count` people, clear of each other and of those `taken`."""
        placed = taken
        for gap in np.repeat(_GAPS, 12) if count <= max(_DENSEST * self._room, 1) else ():
            wanted = len(taken) + count - len(placed)
            if not wanted:
                break
            tries = self.spots(2 * count + 100, rng)
            placed = np.vstack([placed, tries[spaced(tries, placed, each(gap * WIDTH, 1), wanted)]])
        if len(placed) < len(taken) + count:
            raise InputError(
                f"{count:,} people do not fit in the {self._room:,.1f} m² of "
                "`area`. Enlarge it, or let them enter over time with `per_second`.",
                key=f"{self._key}.count",
            )
        return placed[len(taken) :]


def checked(starts: Floats, terrain: Terrain, ways: Ways, goal: int, key: str) -> Floats:
    """`starts`, once each is known to be on the floor with a way to the goal."""
    off = ~shapely.intersects_xy(terrain.walkable, starts)
    if off.any():
        index = int(off.argmax())
        raise InputError(f"{_at(starts[index])} is not on the floor.", key=f"{key}.starts.{index}")
    leading = ways.leading_to(goal)
    for start in starts[~shapely.intersects_xy(leading, starts)]:
        way = shapely.shortest_line(shapely.Point(start), leading)
        if way is None or way.length > 2 * WIDTH or not terrain.walkable.covers(way):
            raise _unreachable(key, start)
    return starts


def _at(point: Any) -> str:
    return f"({point[0]:.10g}, {point[1]:.10g})"


def _unreachable(key: str, start: Any) -> InputError:
    return InputError(
        f"cannot be reached from {_at(np.round(start, 2))}: it is off the floor, or "
        f"walled off. A person needs a gap of more than {WIDTH + 0.01:.2f} m.",
        key=f"{key}.goal",
    )
