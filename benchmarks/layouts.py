"""Generated floors for walking experiments, of any width or density."""

from typing import Any

import shapely
from shapely import box

import hueandcry as hc


def _walk(floor: Any, seconds: float, *crowds: dict[str, Any], **settings: Any) -> hc.Scenario:
    drawn = {"walkable": floor.wkt, "seconds": seconds, "crowd": list(crowds)}
    return hc.load("bottleneck", drawn | settings)


def _crowd(count: int, area: Any, goal: Any) -> dict[str, Any]:
    return {"count": count, "area": area.wkt, "goal": goal.wkt}


def gate(width: float, **settings: Any) -> hc.Scenario:
    """A hall with 2.2 people a square metre, who leave through a passage 2.8 m long."""
    half = 1.5 + width
    hall, yard = box(-half, 0, half, 8), box(-half, -5.8, half, -2.8)
    floor = shapely.union_all([hall, yard, box(-width / 2, -3, width / 2, 1)])
    goal = box(-half, -5.8, half, -4.8)
    crowd = _crowd(round(2.2 * hall.area), hall, goal)
    return _walk(floor, 300, crowd, **settings)


def corner(width: float, **settings: Any) -> hc.Scenario:
    """A corridor with 2 people a square metre in its first 20 m, which turns right at (0, 0)."""
    floor = box(-width, -width, 22, 0) | box(-width, -width, 0, 8)
    area, goal = box(2, -width, 22, 0), box(-width, 7, 0, 8)
    crowd = _crowd(round(2 * area.area), area, goal)
    return _walk(floor, 300, crowd, **settings)


def corridor(density: float, width: float = 1.8, **settings: Any) -> hc.Scenario:
    """A corridor 80 m long, filled at random."""
    area, goal = box(0, 0, 78, width), box(79, 0, 80, width)
    crowd = _crowd(round(density * area.area), area, goal)
    return _walk(box(0, 0, 80, width), 15, crowd, **settings)


def two_way(flow: float, width: float = 4.1, **settings: Any) -> hc.Scenario:
    """A corridor 30 m long, entered at both ends by `flow` persons a metre a second in all."""
    rate = flow * width / 2
    ends = [((1, 4), (29.5, 30)), ((26, 29), (0, 0.5))]
    boxes = [[box(x0, 0, x1, width).wkt for x0, x1 in end] for end in ends]
    crowds = [{"count": round(122 * rate), "area": area, "goal": goal} for area, goal in boxes]
    crowds = [crowd | {"per_second": rate} for crowd in crowds]
    return _walk(box(0, 0, 30, width), 200, *crowds, **settings)


def doors(*places: float, people: int = 200, **settings: Any) -> hc.Scenario:
    """A hall of 20 x 12 m with doors 1 m wide at those places along its front, and people in its
    left 12 m. Their goal is the street outside."""
    hall, street = box(0, 0, 20, 12), box(0, -4, 20, -0.5)
    floor = shapely.union_all([hall, street, *(box(x - 0.5, -1, x + 0.5, 1) for x in places)])
    return _walk(floor, 300, _crowd(people, box(0, 2, 12, 12), box(0, -4, 20, -3)), **settings)


def rimea_6(**settings: Any) -> hc.Scenario:
    """Twenty people turn left in a corridor 2 m wide."""
    floor = box(0, 0, 12, 2) | box(10, 0, 12, 12)
    return _walk(floor, 60, _crowd(20, box(0, 0, 6, 2), box(10, 11, 12, 12)), **settings)


def rimea_12(**settings: Any) -> hc.Scenario:
    """150 people go through a passage 1 m wide into a second room, and out by a door as wide."""
    floor = shapely.union_all([box(0, 0, 10, 10), box(15, 0, 25, 10), box(9, 4.5, 28, 5.5)])
    return _walk(floor, 300, _crowd(150, box(0, 0, 5, 10), box(27, 4.5, 28, 5.5)), **settings)


def rimea_15(way: str, **settings: Any) -> hc.Scenario:
    """500 people go round a "corner" in a street 20 m wide, or straight on for the "short"
    length of its inner wall, or a "long" one that adds a quarter circle along its outer."""
    if way == "corner":
        floor, goal = box(0, 0, 34, 20) | box(14, 0, 34, 50), box(14, 49, 34, 50)
    else:
        length = {"short": 44, "long": 75.4}[way]
        floor, goal = box(0, 0, length, 20), box(length - 1, 0, length, 20)
    return _walk(floor, 300, _crowd(500, box(0, 0, 7, 20), goal), **settings)
