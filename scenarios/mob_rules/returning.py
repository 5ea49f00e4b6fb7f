"""Putting figures on the table, and back on it when they have left (MR-8)."""

from functools import lru_cache
from math import atan2, cos, dist, pi

import numpy as np
import shapely

from hueandcry.agents import drive_in
from hueandcry.model import InputError, Point, Streets, Terrain

from .state import CAR, STATE, Hunt

_STREET = 9.0  # inches between the two lanes of a street, at the most


def come_back(hunt: Hunt) -> list[int]:
    """Runners calm down, and (MR-8) whatever left returns, heading the other way. Says which."""
    game, figures = hunt.game, hunt.game.figures
    calming = (figures.state == STATE["panicking"]).nonzero()[0]
    figures.state[calming] = STATE["walking"]
    for row in hunt.cleared.intersection(calming.tolist()):
        hunt.restate(row)
    back: dict[str, list[int]] = {}
    for row in (figures.state == STATE["away"]).nonzero()[0].tolist():
        if where := (_drive_back if figures.kind[row] == CAR else _walk_back)(hunt, row):
            hunt.errands.forget(row)
            back.setdefault(where, []).append(row)
    for where, rows in back.items():
        if len(rows) <= 4:  # in a town they are too many to be news
            names = ", ".join(map(hunt.called, rows))
            game.log("MR-8", f"Back on the table, {where}: {names}.", rows=tuple(rows))
    return [row for rows in back.values() for row in rows]


def _walk_back(hunt: Hunt, row: int) -> str | None:
    """Says where he came back, or None if there is no room yet."""
    if not put_down(hunt, row, hunt.at(row), on_foot_ground=True):
        return None
    headings = hunt.game.figures.heading
    inwards, about = _inwards(hunt.game.terrain, hunt.at(row)), headings[row] % (2 * pi) - pi
    headings[row] = about if cos(about - inwards) > 0.5 else inwards  # he may have left sidelong
    hunt.restate(row)
    return "heading the other way"


@lru_cache(256)
def _inwards(terrain: Terrain, point: Point) -> float:
    """The heading straight in from the nearest edge."""
    line = shapely.shortest_line(terrain.outline.boundary, shapely.Point(point))
    (edge_x, edge_y), (x, y) = shapely.get_coordinates(line).tolist()
    return atan2(y - edge_y, x - edge_x)


def _drive_back(hunt: Hunt, car: int) -> str | None:
    """Says where it came back, or None if there is no room yet."""
    game, streets = hunt.game, hunt.game.terrain.streets
    assert streets
    left_by = game.figures.node.item(car)
    entry, two_way = _way_in(streets, left_by, hunt.layout.entries, _STREET * hunt.inch)
    if two_way or (entry is not None and hunt.settings.one_way_return == "far-end"):
        where = "heading the other way" if two_way else "at the far end of a one-way street"
        return where if drive_in(game, car, [entry or 0]) else None
    about = game.figures.heading[car] % (2 * pi) - pi
    if not game.figures.has_room(car, hunt.at(car), about).item():
        return None
    game.motion.place(car, hunt.at(car))
    game.figures.heading[car], game.figures.state[car] = about, STATE["driving"]
    return "at the same spot, facing up a one-way street"


@lru_cache(256)
def _way_in(
    streets: Streets, way_out: int, entries: tuple[int, ...], width: float
) -> tuple[int | None, bool]:
    """The entry of the street that ends at a node, and whether that is the lane beside it."""
    roads, xy = streets.roads, streets.by_car.xy

    def bearing(tail: int, head: int) -> float:
        return atan2(xy[head, 1] - xy[tail, 1], xy[head, 0] - xy[tail, 0])

    lane = [way_out]
    while before := [node for node in roads.predecessors(lane[-1]) if node not in lane]:
        onward = bearing(lane[-1], lane[max(len(lane) - 6, 0)])
        lane.append(max(before, key=lambda node: cos(bearing(node, lane[-1]) - onward)))
    outwards = bearing(lane[min(1, len(lane) - 1)], way_out)
    beside = [
        node
        for node in entries
        if dist(xy[node], xy[way_out]) <= width
        and cos(bearing(node, next(roads.successors(node))) - outwards) < -0.5
    ]
    near = xy[way_out if beside else lane[-1]]
    return min(beside or entries, key=lambda node: dist(xy[node], near), default=None), bool(beside)


def put_down(
    hunt: Hunt, row: int, point: Point, on_foot_ground: bool, insist: bool = False
) -> bool:
    """Put a person at `point`, or on the nearest spot with room. Says whether there was one."""
    game, figures = hunt.game, hunt.game.figures
    assert game.terrain.streets
    walks = game.terrain.streets.on_foot
    spots = hunt.ground.snap(point)
    if (insist and on_foot_ground) or not figures.has_room(row, spots).item():
        gaps = np.hypot(*(walks.xy - point).T)
        near = np.flatnonzero(gaps <= (np.inf if insist else 3 * hunt.inch))
        spots = walks.xy.take(near[gaps[near].argsort(kind="stable")[:2000]], 0)
        room = figures.has_room(row, spots[:20])  # usually enough, and far quicker
        spots = spots[np.flatnonzero(room if room.any() else figures.has_room(row, spots))[:1]]
    if len(spots):
        game.motion.place(row, spots)
    elif insist:
        raise InputError(f"there is no room left for {hunt.called(row)}.", key="pursuers")
    return bool(len(spots))
