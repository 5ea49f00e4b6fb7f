"""The pen, its fence and its gate."""

from typing import Any

import shapely

from hueandcry.agents import live
from hueandcry.model import (
    Bools,
    Feature,
    Floats,
    InputError,
    Point,
    Terrain,
    as_points,
    tidy_polygons,
)

_RAIL = 0.15  # metres, half the thickness of a fence
_ALONG = 1.0  # metres within which a drawn fence counts as the pen's
_NARROWEST = 2.5  # metres of gate that a cow can be got through


class Pen:
    """`gaps` are the stretches of its edge that have no fence. `gate` is the middle of the widest,
    and `outside` a step beyond. The `back` is a roomy place far from the gate. None of the pen is
    further than `radius` from its `middle`."""

    def __init__(self, terrain: Terrain) -> None:
        self.area, self.gaps = _area(terrain), _gaps(terrain, _area(terrain))
        if not self.gaps or self.gaps[-1].length < _NARROWEST - 2 * _ALONG:
            why = f"the pen has no gate. Leave a gap of {_NARROWEST:g} m or more in its fence."
            raise InputError(why, key="terrain")
        middle = self.gaps[-1].interpolate(0.5, normalized=True)
        self.gate: Point = middle.x, middle.y
        heart = shapely.maximum_inscribed_circle(self.area & terrain.walkable, 0.1)
        self.middle: Point = heart.coords[0]
        ((x, y),) = (self.gate + _ALONG * live.unit(as_points(self.gate) - self.middle)).tolist()
        self.outside: Point = x, y
        self.radius: float = shapely.hausdorff_distance(shapely.Point(self.middle), self.area)
        deep = (self.area & terrain.walkable).buffer(-0.6 * heart.length)
        far_half = deep - middle.buffer(0.8 * shapely.hausdorff_distance(middle, deep))
        self.back: Point = far_half.point_on_surface().coords[0]
        shapely.prepare(self.area)

    def __deepcopy__(self, memo: object) -> "Pen":
        return self

    def holds(self, points: Floats) -> Bools:
        """Which points are inside."""
        inside: Bools = shapely.contains_xy(self.area, points[:, 0], points[:, 1])
        return inside

    def gates(self) -> list[Feature]:
        """What would close every gap."""
        ends = shapely.union_all(self.gaps).buffer(1.5 * _ALONG)
        rails = self.area.boundary.buffer(_RAIL, join_style="mitre") & ends
        return [Feature("fence", it, solid=True, name="gate") for it in tidy_polygons(rails)]


def fenced(terrain: Terrain, gate_at: Point | None, gate_width: float) -> Terrain:
    """The terrain with a fence round its pen, unless half or more of one has been drawn.

    The gate is as near `gate_at` as can be, by default towards the middle of the open ground.
    """
    area = _area(terrain)
    gaps, outside = _gaps(terrain, area), terrain.walkable - area
    if outside.buffer(-_ALONG).is_empty:
        raise InputError("there is no room round the pen. Draw an `outline`.", key="terrain")
    if not gaps or (sum(gap.length for gap in gaps) <= area.length / 2 and gate_at is None):
        return terrain
    edge, wanted = shapely.union_all(gaps), shapely.Point(gate_at or outside.centroid)
    gate = shapely.Point(shapely.shortest_line(edge, wanted).coords[0])
    rails = area.boundary.buffer(_RAIL, join_style="mitre") - gate.buffer(gate_width / 2)
    fence = [Feature("fence", it, solid=True) for it in tidy_polygons(rails & terrain.outline)]
    return terrain.with_features([*terrain.features, *fence])


def _area(terrain: Terrain) -> Any:
    pens = terrain.of_kind("pen")
    if len(pens) != 1 or pens[0].solid or pens[0].shape.buffer(-_NARROWEST / 2).is_empty:
        found = f"There are {len(pens)}" if len(pens) != 1 else "This one has no room inside"
        why = f'it needs one "pen": a polygon of the ground that the fence encloses. {found}.'
        raise InputError(why, key="terrain")
    return pens[0].shape


def _gaps(terrain: Terrain, area: Any) -> list[Any]:
    """The stretches of the pen's edge that are clear of anything solid, shortest first."""
    clear = area.boundary & terrain.walkable.buffer(-_ALONG)
    lines = shapely.get_parts(shapely.line_merge(clear)) if clear.length else ()
    return sorted((line for line in lines if line.length), key=lambda line: line.length)
