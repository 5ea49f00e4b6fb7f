"""The plaza: a person to each square metre, all crossing to the far side."""

from math import sqrt

import shapely
from shapely import affinity

from .settings import Crowd, WalkSettings

_LEAST_SIDE = 6.0


def drawn(settings: WalkSettings) -> tuple[str | None, tuple[Crowd, ...]]:
    """The `walkable` and `crowd` of a walk: as given, or as its plaza lays them out.

    Each side of a plaza has two goals, shared by the people for whom that side is the furthest.
    """
    if settings.layout == "drawn":
        return settings.walkable, settings.crowd
    people, blocks = settings.people, settings.layout == "blocks"
    side = max(sqrt(people / 0.75 if blocks else people), _LEAST_SIDE)
    tiles = max(round(sqrt(people / 300)), 1) if blocks else 0
    centres = [(k + 0.5) * side / tiles for k in range(tiles)]
    wide, deep = 0.625 / 2 * side / max(tiles, 1), 0.4 / 2 * side / max(tiles, 1)
    buildings = [
        shapely.box(x - wide, y - deep, x + wide, y + deep) for x in centres for y in centres
    ]
    floor = shapely.Polygon(shapely.box(0, 0, side, side).exterior, [b.exterior for b in buildings])
    middle = (side / 2, side / 2)
    near_side = shapely.Polygon([(0, 0), (side, 0), middle])
    crowds = []
    for k in range(8):
        x = side * (0.25 + 0.5 * (k % 2))
        far_goal = shapely.box(x - side / 12, side - 1, x + side / 12, side)
        area, goal = (
            affinity.rotate(it, 90 * (k // 2), middle).wkt for it in (near_side, far_goal)
        )
        crowds.append(Crowd(count=(people + 7 - k) // 8, area=area, goal=goal))
    return floor.wkt, tuple(crowds)
