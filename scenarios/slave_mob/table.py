"""The table: a built-in quarter of Rome, or the user's own once it has been checked."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import shapely
from shapely import Polygon, box
from shapely.affinity import scale

from hueandcry.model import (
    Feature,
    InputError,
    Landscape,
    Terrain,
    connected_ground,
    contact_line,
    refuse,
)

_SIDE = 36.0
_MOST_SIDE = 1000.0

LANDSCAPE = Landscape(
    unit="inch",
    style="rome",
    kinds=("zone", "public", "temple", "building", "market", "fountain", "wall", "column"),
    solid=("building", "temple", "market", "fountain", "wall", "column"),
    opaque=("building", "temple"),
    size=(_SIDE, _SIDE),
)

# The west half; the east mirrors it, so that neither gang has the better ground. Streets are wide
# enough for a mob, and the alleys between insulae only for a fighter.
_WEST: tuple[tuple[str, Any], ...] = (
    ("building", Polygon([(0, 0), (8.6, 0), (8.6, 2.2), (0, 2.8)])),
    ("building", Polygon([(0, 10), (0, 6.5), (5.2, 6.1), (5.2, 10)])),
    ("building", Polygon([(6.9, 10), (6.9, 6), (10, 5.8), (10, 10)])),
    ("building", Polygon([(0, 16), (4.2, 16), (4.2, 20.6), (0, 21.1)])),
    ("building", Polygon([(5.9, 16), (10, 16), (10, 20), (5.9, 20.4)])),
    ("building", Polygon([(0, 24.9), (3, 24.6), (3, 28), (6.4, 28), (6.4, 30.4), (0, 30.4)])),
    ("building", Polygon([(8.1, 24), (10.6, 23.8), (10.6, 30.4), (8.1, 30.4)])),
    ("building", box(0, 32.1, 4.6, 36)),
    ("building", box(6.3, 32.1, 10.6, 36)),
    ("wall", Polygon([(3, 24.6), (8.1, 24), (8.1, 24.4), (3, 25)])),
    ("wall", box(10, 5.8, 12.2, 6.2)),
    *(("column", shapely.Point(x, 22.7).buffer(0.36, 4)) for x in (15.25, 16.35, 17.45)),
    *(("column", shapely.Point(15.25, y).buffer(0.36, 4)) for y in (24.1, 25.5, 26.9, 28.3, 29.7)),
)
_NAMED = (
    ("zone", box(4, 10, 10, 16), "red"),
    ("zone", box(26, 10, 32, 16), "blue"),
    ("public", box(10, 3, 26, 22), "Forum"),
    ("temple", box(14.6, 22, 21.4, 30.4), ""),
    ("building", box(16, 24.6, 20, 30.1), "Temple"),
    ("building", box(14.4, 32.1, 21.6, 36), "Baths"),
    ("market", box(15.7, 5.8, 20.3, 8.6), "Slave market"),
    ("fountain", shapely.Point(18, 17.6).buffer(1.2, 3), "Fountain"),
)


@cache
def quarter() -> Terrain:
    """A forum with a temple, a fountain and the slave market, between two blocks of insulae."""
    east = [(kind, scale(shape, -1, 1, origin=(_SIDE / 2, 0))) for kind, shape in _WEST]
    pieces = [*_NAMED, *((kind, shape, "") for kind, shape in (*_WEST, *east))]
    features = [
        Feature(kind, shape, kind in LANDSCAPE.solid, kind in LANDSCAPE.opaque, name)
        for kind, shape, name in sorted(pieces, key=lambda piece: LANDSCAPE.kinds.index(piece[0]))
    ]
    return Terrain(box(0, 0, _SIDE, _SIDE), tuple(features), style="rome")


@lru_cache(maxsize=16)
def playable(terrain: Terrain, market: bool, slavers_radius: float | None) -> Terrain:
    """`terrain` with or without its markets. Refused if slavers could not deliver a captive."""
    left, bottom, right, top = terrain.bounds
    if terrain.unit != "inch":
        raise InputError("the slave-mob rules are played on a table, in inches.", key="terrain")
    if terrain.outline.geom_type != "Polygon":
        raise InputError("the table's outline must be one polygon.", key="terrain")
    if (side := max(right - left, top - bottom)) > _MOST_SIDE:
        raise InputError(
            f"the table is {side:,.0f} G across; at most {_MOST_SIDE:,.0f}.", key="terrain"
        )
    problems = [
        f"unknown kind {kind!r}. Choose from: {', '.join(LANDSCAPE.kinds)}."
        for kind in dict.fromkeys(feature.kind for feature in terrain.features)
        if kind not in LANDSCAPE.kinds
    ]
    if not market:
        terrain = terrain.with_features(f for f in terrain.features if f.kind != "market")
    if slavers_radius is not None:
        problems += _faults_of_delivery(terrain, slavers_radius)
    refuse(("terrain", why) for why in problems)
    return terrain


def _faults_of_delivery(terrain: Terrain, radius: float) -> Iterator[str]:
    wide = f"a street over {2 * radius:g} G wide (twice mob_radius)"
    if connected_ground(terrain, radius).is_empty:
        yield f"there is no room for a mob, which needs {wide}."
        return
    markets = terrain.of_kind("market")
    for market in markets:
        x, y = market.shape.point_on_surface().coords[0]
        if not market.solid:
            yield f"the market at ({x:g}, {y:g}) must be solid."
        elif contact_line(terrain, radius, market.shape).is_empty:
            yield f"no mob can reach the market at ({x:g}, {y:g}) by {wide}."
    if not markets and contact_line(terrain, radius, terrain.outline.exterior).is_empty:
        yield f"with no market, {wide} must lead to the table's edge."
