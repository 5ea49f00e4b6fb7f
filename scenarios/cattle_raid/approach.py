"""Whether a group can really get to something (CR-B4): round terrain, and to a free spot."""

from itertools import pairwise
from math import atan2, cos, dist, pi, sin, sqrt
from typing import NamedTuple

import numpy as np
import shapely

from hueandcry.agents import Group, Piece
from hueandcry.model import Bools, Floats, Ints, Point, kernel, to_sides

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
    ground, starts = raid.game.terrain.ground(radius), figures.xy[group.men]
    if isinstance(what, Piece):
        away, _, x, y = to_sides(figures.xy, men, what.sides)
        if away - radius <= raid.touch:
            return Way(group.unique_id, group.xy, ())
        for asides in (_ASIDE[:1], _ASIDE[1:]):
            spots = ground.snap([what.face(near) for near in np.add(asides, (x, y))])
            way = _best_way(raid, group, starts, spots, reach)
            if way and dist(way.spot, what.face(way.spot)) - radius <= raid.touch:
                return way
        return None
    gap, nearest = group.nearest(what)
    if group.hut:
        starts = ground.snap(raid.land.huts[group.hut].face(figures.xy[nearest]))
    elif gap <= raid.game.motion.contact:
        return Way(group.unique_id, group.xy, ())
    spots = _rings(figures.xy, what, starts, _TOUCHING * radius, reach)
    return _best_way(raid, group, starts, spots, reach)


def _best_way(raid: Raid, group: Group, starts: Floats, spots: Floats, reach: float) -> Way | None:
    """To any free one of some spots, for the group's first men, who stand at `starts`."""
    figures, radius, men = raid.game.figures, raid.settings.base_radius, group.men[: len(starts)]
    left = figures.pace(men) * reach
    left[0] = reach  # the leader's pace is part of the reach
    known = raid.visible(group.side) if raid.night and group.side == HERDSMEN else None
    solid = figures.solid if known is None else figures.solid & known
    ground = raid.game.terrain.ground(radius)
    pairs = _free_pairs(figures.xy, solid, men, starts, left, spots, _CLEAR * radius)
    for k, s in pairs[:_MOST_TRIED].tolist():
        points = ground.routes(starts[k], spots[s]).points
        path = points.tolist()
        length = sum([dist(*leg) for leg in pairwise(path)])
        if length <= left[k] and dist(path[-1], spots[s].tolist()) <= radius / 100:
            return Way(men.item(k), (path[-1][0], path[-1][1]), areas_entered(raid, group, points))
    return None


def areas_entered(raid: Raid, group: Group, path: Floats) -> tuple[str, ...]:
    """CR-B8: the dangerous areas that a path goes into. Scouts need not care."""
    if group.troop == "scouts":
        return ()
    start, *rest = points = path.tolist()
    length, areas = sum([dist(*leg) for leg in pairwise(points)]), []
    for area in raid.land.areas if rest else ():
        near = dist(start, area.centre) + dist(area.centre, rest[-1]) <= 2 * area.radius + length
        if near and not area.holds(start) and area.shape.intersects(shapely.linestrings(path)):
            areas.append(area.name)
    return tuple(areas)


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
def _free_pairs(
    xy: Floats, solid: Bools, men: Ints, starts: Floats, left: Floats, spots: Floats, apart: float
) -> Ints:
    """Each free spot with the man who is nearest, as indices, if he is near enough. Best first."""
    pairs, spare, count = np.empty((len(spots), 2), np.int64), np.empty(len(spots)), 0
    for s in range(len(spots)):
        most, best = -1.0, -1
        for k in range(len(men)):
            dx, dy = starts[k, 0] - spots[s, 0], starts[k, 1] - spots[s, 1]
            if left[k] - sqrt(dx * dx + dy * dy) > most:
                most, best = left[k] - sqrt(dx * dx + dy * dy), k
        free = most >= 0.0
        for j in range(len(xy) if free else 0):
            dx, dy = xy[j, 0] - spots[s, 0], xy[j, 1] - spots[s, 1]
            if solid[j] and j != men[best] and dx * dx + dy * dy < apart * apart:
                free = False
                break
        if free:
            pairs[count, 0], pairs[count, 1], spare[count] = best, s, most
            count += 1
    return pairs[np.argsort(-spare[:count], kind="mergesort")]
