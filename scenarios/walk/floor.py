"""The terrain of a walk: its walls and goals."""

from typing import Any

import shapely

from hueandcry.model import (
    MOST_SPAN,
    Feature,
    InputError,
    Landscape,
    Terrain,
    match_name,
    tidy_polygons,
)

from .plaza import drawn
from .settings import WalkSettings, is_name, read_area

LANDSCAPE = Landscape("metre", "floor", ("zone", "goal", "water", "fence", "wall", "building"))

_WALL = 0.5  # metres of outer wall drawn round the floor


def terrain_of(settings: WalkSettings, given: Terrain | None) -> Terrain:
    """The user's drawing, or `walkable` with all else built over; and the crowds' goals on it."""
    walkable, crowds = drawn(settings)
    if given and walkable:
        key = "walkable" if settings.walkable else "layout"
        raise InputError("the floor is already given as `terrain`; keep only one of them.", key=key)
    if given is None and walkable is None:
        raise InputError("give the floor as a WKT polygon, or as `terrain`.", key="walkable")
    if not crowds:
        raise InputError("add a [[crowd]] table with a `goal`.", key="crowd")
    terrain = given or _walled(read_area(walkable or ""))
    goals = [Feature("goal", it) for it in _spelt([it.goal for it in crowds], terrain, "goal")]
    zones = [
        Feature("zone", it)
        for it in _spelt([via for it in crowds for via in it.via], terrain, "zone")
    ]
    return terrain.with_features([*zones, *goals, *terrain.features])


def _spelt(texts: list[str], terrain: Terrain, kind: str) -> list[Any]:
    """The polygons that `texts` give as WKT, but for those that are drawn as that kind already."""
    shapes = {feature.shape for feature in terrain.of_kind(kind)}
    parts = (part for text in texts if not is_name(text) for part in tidy_polygons(read_area(text)))
    return [part for part in dict.fromkeys(parts) if part not in shapes]


def area_of(text: str, terrain: Terrain, key: str) -> Any:
    """The shape that the setting `key` spells or names."""
    if not is_name(text):
        return read_area(text)
    if not (names := [feature.name for feature in terrain.features if feature.name]):
        raise InputError(
            f"{text!r:.60} is not WKT, such as POLYGON ((0 0, 4 0, 4 3, 0 0)).", key=key
        )
    try:
        name = match_name(text, names, "feature")
    except InputError as error:
        raise InputError(error, key=key) from None
    return shapely.union_all([it.shape for it in terrain.features if it.name == name])


def _walled(floor: Any) -> Terrain:
    x0, y0, x1, y1 = floor.bounds
    if max(x1 - x0, y1 - y0) > MOST_SPAN:
        raise InputError(f"wider than the limit of {MOST_SPAN:,.0f} m.", key="walkable")
    outline = shapely.box(x0 - _WALL, y0 - _WALL, x1 + _WALL, y1 + _WALL)
    walls = [Feature("building", part, True, True) for part in tidy_polygons(outline - floor)]
    return Terrain(outline, tuple(walls), LANDSCAPE.unit, LANDSCAPE.style)
