"""Whether a group can really get to something (CR-B4): round terrain, and to a free spot."""

from math import atan2, cos, dist, pi, sin, sqrt
from typing import NamedTuple

import numpy as np

from hueandcry.agents import Group, Piece
from hueandcry.model import (
    Bools,
    Floats,
    Ints,
    Point,
    Walls,
    clear,
    inner,
    kernel,
    nearest_inside,
    to_sides,
)

from .settings import HERDSMEN
from .state import Raid

_TOUCHING, _CLEAR = 2.02, 2.005  # radii between centres
_BEARINGS, _MOST_TRIED = 24, 12
_ASIDE = np.array([(0, 0), *[(k * cos(a), k * sin(a)) for k in (1, 2.5) for a in range(6)]])


class Way(NamedTuple):
    """The `man` who gets there first, his `spot`, and the dangerous `areas` that he goes into."""

    man: int
    spot: Point
    areas: tuple[str, ...]


def way_to(raid: Raid, group: Group, what: Piece | Ints, reach: float) -> Way | None:
    """The way into contact with a piece or with any of some figures, if one is within reach.

    It goes by what the group's side knows. A group in a hut measures from the nearest face (CR-25).
    """
    figures, radius, men = raid.game.figures, raid.settings.base_radius, group.men
    xy, ground = figures.xy, raid.game.terrain.ground(radius)
    starts = xy.take(men, axis=0)
    if isinstance(what, Piece):
        away, _, x, y = to_sides(xy, men, what.sides)
        if away - radius <= raid.touch:
            return Way(group.unique_id, group.xy, ())
        for asides in (_ASIDE[:1], _ASIDE[1:]):
            spots = ground.snap(what.faces(np.add(asides, (x, y))))
            way = _best_way(raid, group, starts, spots, reach)
            if way and dist(way.spot, what.face(way.spot)) - radius <= raid.touch:
                return way
        return None
    gap, nearest = group.nearest(what)
    if group.hut:
        starts = ground.snap(raid.land.huts[group.hut].face(xy[nearest]))
    elif gap <= raid.game.motion.contact:
        return Way(group.unique_id, group.xy, ())
    spots = _rings(xy, what, starts, _TOUCHING * radius, reach)
    return _best_way(raid, group, starts, spots, reach)


def _best_way(raid: Raid, group: Group, starts: Floats, spots: Floats, reach: float) -> Way | None:
    """To any free one of some spots, for the group's first men, who stand at `starts`."""
    figures, radius = raid.game.figures, raid.settings.base_radius
    known = raid.visible(group.side) if raid.night and group.side == HERDSMEN else None
    solid = figures.solid if known is None else figures.solid & known
    ground, men = raid.game.terrain.ground(radius), group.men
    bases = (figures.xy, solid, figures.speed, figures.dealt_speed, radius)
    for k, x, y, left, straight in _tries(ground.walls, *bases, men, starts, spots, reach).tolist():
        path = [starts[int(k)].tolist(), [x, y]]
        if not straight:
            path = ground.routes(*path).points.tolist()
            if _length(path) > left or dist(path[-1], (x, y)) > radius / 100:
                continue
        return Way(men.item(int(k)), (path[-1][0], path[-1][1]), areas_entered(raid, group, path))
    return None


def areas_entered(raid: Raid, group: Group, path: list[list[float]]) -> tuple[str, ...]:
    """CR-B8: the dangerous areas that a path goes into. Scouts need not care."""
    if group.troop == "scouts":
        return ()
    start, end, length, areas = path[0], path[-1], _length(path), []
    for area in raid.land.areas:
        near = dist(start, area.centre) + dist(area.centre, end) <= 2 * area.radius + length
        if near and area.is_entered(path):
            areas.append(area.name)
    return tuple(areas)


def _length(path: list[list[float]]) -> float:
    return sum(map(dist, path, path[1:]))


@kernel
def _rings(xy: Floats, targets: Ints, starts: Floats, apart: float, reach: float) -> Floats:
    """Spots in contact with each target that is not plainly too far from every start."""
    spots, count = np.empty((len(targets) * _BEARINGS, 2)), 0
    for target in targets:
        least, bearing = np.inf, 0.0
        for k in range(len(starts)):
            dx, dy = starts[k, 0] - xy[target, 0], starts[k, 1] - xy[target, 1]
            if sqrt(dx * dx + dy * dy) < least:
                least, bearing = sqrt(dx * dx + dy * dy), atan2(dy, dx)
        for step in range(_BEARINGS if least - apart <= reach else 0):
            angle = bearing + 2 * pi * step / _BEARINGS
            spots[count, 0] = xy[target, 0] + apart * cos(angle)
            spots[count, 1] = xy[target, 1] + apart * sin(angle)
            count += 1
    return spots[:count]


@kernel
def _tries(
    walls: Walls,
    xy: Floats,
    solid: Bools,
    speed: Floats,
    dealt_speed: Floats,
    radius: float,
    men: Ints,
    starts: Floats,
    spots: Floats,
    reach: float,
) -> Floats:
    """The free spots that a man may be near enough to, from the best to the first in plain reach.

    Each row has the man's index, the spot's x and y, his inches, and 1 if the way is straight.
    """
    left = np.full(len(starts), reach)  # the leader's pace is part of the reach
    for k in range(1, len(starts)):
        left[k] *= speed[men[k]] / dealt_speed[men[k]]
    spare, whose = np.full(len(spots), -1.0), np.zeros(len(spots), np.int64)
    for s in range(len(spots)):
        for k in range(len(starts)):
            dx, dy = starts[k, 0] - spots[s, 0], starts[k, 1] - spots[s, 1]
            if left[k] - sqrt(dx * dx + dy * dy) > spare[s]:
                spare[s], whose[s] = left[k] - sqrt(dx * dx + dy * dy), k
    tries, count, tried, straight = np.empty((_MOST_TRIED, 5)), 0, 0, False
    while len(spots) and tried < _MOST_TRIED and not straight:
        s = spare.argmax()
        if spare[s] < 0.0:
            break
        k, x, y, spare[s] = whose[s], spots[s, 0], spots[s, 1], -1.0
        if _is_taken(xy, solid, men[k], x, y, _CLEAR * radius):
            continue
        tried += 1
        open_x, open_y = nearest_inside(walls, x, y)
        if sqrt((open_x - x) ** 2 + (open_y - y) ** 2) <= radius / 100:
            straight = (
                open_x == x and open_y == y and clear(walls, starts[k, 0], starts[k, 1], x, y)
            )
            tries[count, 0], tries[count, 1], tries[count, 2] = k, x, y
            tries[count, 3], tries[count, 4] = left[k], straight
            count += 1
    return tries[:count]


@inner
def _is_taken(xy: Floats, solid: Bools, man: int, x: float, y: float, apart: float) -> bool:
    for j in range(len(xy)):
        if solid[j] and j != man and (xy[j, 0] - x) ** 2 + (xy[j, 1] - y) ** 2 < apart * apart:
            return True
    return False
