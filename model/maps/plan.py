"""What every source of streets hands to the builder. All lengths here are in metres."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely

from ..basics.arrays import Point
from ..space.terrain import INCH, Feature

LANE = 3.0
"""The width of a lane, for cars 1.8 m wide."""

MOST_WAYS = 1_000_000.0
"""The metres of street and path in one terrain."""

SURROUNDS = 40.0
"""How far past the outline a plan should reach, so that junctions on its edge come out whole."""


class Street(NamedTuple):
    """A carriageway's middle line. Streets meet where they share a vertex.

    A `driving_side` of "left" or "right" makes it an exception to the plan's.
    """

    line: Any
    width: float = 2 * LANE
    one_way: bool = False
    parking: bool = False
    name: str = ""
    sidewalks: bool = True
    driving_side: str = ""


class Path(NamedTuple):
    """A way for people only. A `passage` is cut through any building in its way."""

    line: Any
    width: float
    passage: bool = False


@dataclass
class Plan:
    """A place before it is paved: an `outline` and what lies in and round it.

    `places` are buildings, public spaces and scenery. `crossings` are points on streets where
    a crossing is known to be; the builder adds any others that are needed. With `trim`, buildings
    make way for a sidewalk beside every street, and without it only for the cars. The builder
    adds no street over the shapes in `no_cars`, and no path over those in `no_people`.
    """

    outline: Any
    streets: list[Street] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    places: list[Feature] = field(default_factory=list)
    crossings: list[Point] = field(default_factory=list)
    no_cars: list[Any] = field(default_factory=list)
    no_people: list[Any] = field(default_factory=list)
    keep_left: bool = False
    trim: bool = True

    def union(self, kind: str) -> Any:
        """All the places of one kind as one shape."""
        return shapely.union_all([place.shape for place in self.places if place.kind == kind])


class Scale(NamedTuple):
    """How finely a place is built, and for whom: a miniature's base is far wider than a person.

    `by_block` is for towns of any size. Generated places do without, so that a seed keeps its town.
    """

    unit: Literal["inch", "metre"]
    metres: float
    base: float
    foot_step: float
    car_step: float
    sidewalk: float
    crossing: float
    by_block: bool = False

    @property
    def narrowest(self) -> float:
        """The least width of a sidewalk. Buildings are trimmed to leave it."""
        return 2 * self.base + 1.0


TABLE = Scale("inch", INCH, INCH / 2, foot_step=INCH, car_step=1.0, sidewalk=4.0, crossing=3.6)
TOWN = Scale("metre", 1.0, 0.25, foot_step=3.0, car_step=1.75, sidewalk=3.0, crossing=3.6)


def run_on(plan: Plan, reach: float) -> int:
    """Carry on over the edge the streets that stop within `reach` of it, as they do where a map
    was clipped. Returns how many there were."""
    lines = shapely.STRtree([street.line for street in plan.streets])
    solids = shapely.STRtree([place.shape for place in plan.places if place.opaque])
    closed = shapely.STRtree(plan.no_cars)
    rim, added = plan.outline.boundary, []
    beyond = plan.outline.buffer(12, join_style="mitre")
    for street in plan.streets:
        xy = shapely.get_coordinates(street.line)
        for (inner, end), order in ((xy[1::-1], -1), (xy[-2:], 1)):
            tip = shapely.points(end)
            if not rim.dwithin(tip, reach) or len(lines.query(tip, "dwithin", 0.01)) > 1:
                continue
            far = end + (end - inner) / np.hypot(*(end - inner)) * (reach + 25)
            onward = shapely.linestrings([end, far][::order])
            inside = onward & beyond
            if (
                0 < inside.length < reach + 12
                and len(lines.query(inside, "intersects")) == 1
                and not solids.query(inside, "dwithin", street.width / 2).size
                and not closed.query(inside, "dwithin", 0.05).size
            ):
                added.append(street._replace(line=onward))
    plan.streets += added
    return len(added)


def least_width(one_way: bool) -> float:
    """The narrowest carriageway that cars can use."""
    return LANE if one_way else 2 * LANE - 0.6


def polygons(shape: Any) -> Any:
    """The polygons in a geometry or an array of them, without any stray lines and points."""
    simple = isinstance(shape, shapely.Polygon)
    parts = np.array([shape]) if simple else shapely.get_parts(shapely.get_parts(shape))
    return parts[shapely.area(parts) > 0]


def joined(shape: Any) -> Any:
    """The polygons in a geometry as one multipolygon."""
    return shapely.multipolygons(polygons(shape)) or shapely.MultiPolygon()


def building(shape: Any, name: str = "") -> Feature:
    """A building that nobody enters or sees through."""
    return Feature("building", shape, solid=True, opaque=True, name=name)


def tree(x: float, y: float, radius: float) -> Feature:
    """A crown that people walk and see under."""
    return Feature("tree", shapely.Point(x, y).buffer(radius, quad_segs=3))


def hall(floor: Any, doors: list[Point], width: float, name: str) -> list[Feature]:
    """A public building: a floor inside thin walls, with a door of that `width` at each point."""
    gaps = shapely.MultiPoint(doors).buffer(width / 2, cap_style="square")
    walls = floor - floor.buffer(-0.45, join_style="mitre") - gaps
    return [Feature("public", floor, name=name), building(walls)]
