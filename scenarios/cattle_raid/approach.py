"""Whether a group can really get to something (CR-B4): round terrain, and to a free spot."""

from math import atan2, cos, dist, pi, sin, sqrt
from typing import NamedTuple

import numpy as np
import shapely

from hueandcry.agents import Group, Piece
from hueandcry.model import Bools, Floats, Ints, Point, as_points, each, kernel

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
    game, radius = raid.game, raid.settings.base_radius
    figures, ground, men = game.figures, game.terrain.ground(radius), group.men
    if isinstance(what, Piece):
        if group.gap_to_piece(what) <= raid.touch:
            return Way(group.unique_id, group.xy, ())
        starts = figures.xy[men]
        spots = ground.snap([what.face(near) for near in _ASIDE + what.face(group.xy)])
    else:
        gap, nearest = group.nearest(what)
        if group.hut:
            door = raid.land.huts[group.hut].face(figures.xy[nearest])
            men, starts = men[:1], ground.snap(as_points(door))
        elif gap <= game.motion.contact:
            return Way(group.unique_id, group.xy, ())
        else:
            starts = figures.xy[men]
        spots = _rings(figures.xy, what, starts, _TOUCHING * radius, reach)
    left = np.where(men == group.unique_id, 1.0, figures.pace(men)) * each(reach, len(men))
    known = raid.visible(group.side)
    solid = figures.solid if known is None else figures.solid & known
    pairs = _free_pairs(figures.xy, solid, men, starts, left, spots, _CLEAR * radius)
    for k, s in pairs[:_MOST_TRIED].tolist():
        route = ground.routes(starts[k], spots[s])
        end = route.points[-1].tolist()
        if route.lengths()[0] > left[k] or dist(end, spots[s]) > radius / 100:
            continue
        if not isinstance(what, Piece) or dist(end, what.face(end)) - radius <= raid.touch:
            return Way(men.item(k), (end[0], end[1]), areas_entered(raid, group, route.points))
    return None


def areas_entered(raid: Raid, group: Group, path: Floats) -> tuple[str, ...]:
    """CR-B8: the dangerous areas that a path goes into. Scouts need not care."""
    if group.troop == "scouts":
        return ()
    start, *rest = path.tolist()
    furthest = max([dist(start, point) for point in rest], default=-np.inf)
    return tuple(
        area.name
        for area in raid.land.areas
        if dist(start, area.centre) <= area.radius + furthest
        and not area.holds(start)
        and shapely.intersects(area.shape, shapely.linestrings(path))
    )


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
    return pairs[np.argsort(-spare[:count])]
