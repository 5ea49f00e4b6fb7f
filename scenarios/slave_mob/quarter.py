"""The table: a built-in quarter of Rome, or the user's own once it has been checked."""

from functools import cache, lru_cache
from typing import Any

import shapely
from shapely import Polygon, box
from shapely.affinity import scale

from hueandcry.agents.rome.roman import shore, streets
from hueandcry.model import Feature, InputError, Terrain
from hueandcry.model.landscape import Landscape

_SIDE = 36.0
_MOST_SIDE = 1000.0

LANDSCAPE = Landscape(
    unit="inch",
    style="rome",
    kinds=("zone", "public", "building", "temple", "market", "fountain", "wall", "column"),
    solid=("building", "temple", "market", "fountain", "wall", "column"),
    opaque=("building", "temple"),
    size=(_SIDE, _SIDE),
)

# The west half; the east mirrors it, so that neither gang has the better ground. Streets are wide
# enough for a mob, and the alleys between insulae only for a fighter.
_WEST: tuple[tuple[str, Any], ...] = (
    ("building", Polygon([(0, 21), (4.2, 21), (4.2, 25.4), (0, 25.9)])),
    ("building", Polygon([(5.9, 21), (10, 21), (10, 24.8), (5.9, 25.2)])),
    ("building", Polygon([(0, 29.7), (4.6, 29.2), (4.6, 36), (0, 36)])),
    ("building", Polygon([(6.3, 29), (10.4, 28.6), (10.4, 36), (6.3, 36)])),
    ("building", Polygon([(0, 15), (0, 11.2), (5.2, 10.8), (5.2, 15)])),
    ("building", Polygon([(6.9, 15), (6.9, 10.7), (10, 10.5), (10, 15)])),
    ("building", Polygon([(0, 0), (6.4, 0), (6.4, 3.2), (3.6, 3.2), (3.6, 7.1), (0, 7.4)])),
    ("building", Polygon([(8.1, 0), (10.6, 0), (10.6, 6.6), (8.1, 6.8)])),
    ("wall", Polygon([(3.6, 7.1), (3.6, 6.7), (6.4, 6.5), (6.4, 6.9)])),
    ("wall", box(12.6, 23.9, 14.4, 24.3)),
    *(("column", shapely.Point(x, 27.1).buffer(0.36, 4)) for x in (15.25, 16.35, 17.45)),
    *(("column", shapely.Point(15.25, y).buffer(0.36, 4)) for y in (28.3, 29.5)),
)
_MIDDLE = (
    ("public", box(10, 10.5, 26, 26.4), "Forum"),
    ("temple", box(14.6, 26.4, 21.4, 34.3), "Temple"),
    ("building", box(14.4, 0, 21.6, 4), "Baths"),
    ("market", box(15.6, 8, 20.4, 11), "Slave market"),
    ("fountain", shapely.Point(18, 21.6).buffer(1.2, 3), "Fountain"),
)


@cache
def quarter() -> Terrain:
    """A forum with a temple, a fountain and the slave market, between two blocks of insulae."""
    east = [(kind, scale(shape, -1, 1, origin=(_SIDE / 2, 0))) for kind, shape in _WEST]
    pieces = [*_MIDDLE, *((kind, shape, "") for kind, shape in (*_WEST, *east))]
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
        raise InputError("terrain: the slave-mob rules are played on a table, in inches.")
    if terrain.outline.geom_type != "Polygon":
        raise InputError("terrain: the table's outline must be one polygon.")
    if (side := max(right - left, top - bottom)) > _MOST_SIDE:
        raise InputError(f"terrain: the table is {side:,.0f} G across; at most {_MOST_SIDE:,.0f}.")
    for kind in dict.fromkeys(feature.kind for feature in terrain.features):
        if kind not in LANDSCAPE.kinds:
            known = ", ".join(LANDSCAPE.kinds)
            raise InputError(f"terrain: unknown kind {kind!r}. Choose from: {known}.")
    if not market:
        terrain = terrain.with_features(f for f in terrain.features if f.kind != "market")
    if slavers_radius is not None:
        _check_deliveries(terrain, slavers_radius)
    return terrain


def _check_deliveries(terrain: Terrain, radius: float) -> None:
    wide = f"a street over {2 * radius:g} G wide (twice mob_radius)"
    if streets(terrain, radius).is_empty:
        raise InputError(f"terrain: there is no room for a mob, which needs {wide}.")
    markets = terrain.of_kind("market")
    for market in markets:
        x, y = market.shape.point_on_surface().coords[0]
        if not market.solid:
            raise InputError(f"terrain: the market at ({x:g}, {y:g}) must be solid.")
        if shore(terrain, radius, market.shape).is_empty:
            raise InputError(f"terrain: no mob can reach the market at ({x:g}, {y:g}) by {wide}.")
    if not markets and shore(terrain, radius, terrain.outline.exterior).is_empty:
        raise InputError(f"terrain: with no market, {wide} must lead to the table's edge.")
