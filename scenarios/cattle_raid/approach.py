"""Whether a group can really get to something (CR-B4): round terrain, and to a free spot."""

from math import cos, dist, pi, sin, sqrt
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
    cuts,
    inner,
    kernel,
    nearest_inside,
    to_sides,
)

from .settings import HERDSMEN
from .state import Raid

_TOUCHING, _CLEAR = 2.02, 2.005  # radii between centres
_BEARINGS, _MOST_TRIED = 24, 12
_ASIDES = np.zeros((1, 2)), np.array([(k * cos(a), k * sin(a)) for k in (1, 2.5) for a in range(6)])
_COS, _SIN = cos(2 * pi / _BEARINGS), sin(2 * pi / _BEARINGS)


class Way(NamedTuple):
    """The `man` who gets there first, his `spot`, and the dangerous `areas` that he goes into."""

    man: int
    spot: Point
    areas: tuple[str, ...]


class Tape:
    """Measures for one side, by what it knows, on the table as it stands."""

    def __init__(self, raid: Raid, side: str) -> None:
        figures, self.raid, self.radius = raid.game.figures, raid, raid.settings.base_radius
        known = raid.visible(side) if raid.night and side == HERDSMEN else None
        solid = figures.solid if known is None else figures.solid & known
        self.xy, self.ground = figures.xy, raid.game.terrain.ground(self.radius)
        bases = (self.xy, solid, figures.speed, figures.dealt_speed, self.radius)
        self._table = (self.ground.walls, raid.land.hazards, *bases)

    def to_piece(self, group: Group, piece: Piece, reach: float) -> Way | None:
        """The way into contact with a piece, if one is within reach."""
        touch = self.raid.touch + self.radius
        away, _, x, y = to_sides(self.xy, group.men, piece.sides)
        if away <= touch:
            return Way(group.unique_id, group.xy, ())
        starts = self.xy.take(group.men, axis=0)
        for asides in _ASIDES:
            spots = _beside(self.ground.walls, piece.sides, x, y, asides, touch)
            if way := self._best_way(group, starts, spots, reach):
                return way
        return None

    def to_figures(self, group: Group, rows: Ints, gap: float, reach: float) -> Way | None:
        """The same for any of some figures, `gap` away. A hut measures from its face (CR-25)."""
        if group.hut:
            hut = self.raid.land.huts[group.hut]
            starts = self.ground.snap(hut.face(self.xy[group.nearest(rows)[1]]))
        elif gap <= self.raid.game.motion.contact:
            return Way(group.unique_id, group.xy, ())
        else:
            starts = self.xy.take(group.men, axis=0)
        spots = _rings(self.xy, rows, starts, _TOUCHING * self.radius, reach)
        return self._best_way(group, starts, spots, reach)

    def _best_way(self, group: Group, starts: Floats, spots: Floats, reach: float) -> Way | None:
        """To any free one of some spots, for the group's first men, who stand at `starts`."""
        men = group.men
        for k, x, y, left, plain in _tries(*self._table, men, starts, spots, reach).tolist():
            if plain:
                return Way(men.item(int(k)), (x, y), ())
            path = self.ground.routes(starts[int(k)], (x, y)).points.tolist()
            if _length(path) <= left and dist(path[-1], (x, y)) <= self.radius / 100:
                areas = areas_entered(self.raid, group, path)
                return Way(men.item(int(k)), (path[-1][0], path[-1][1]), areas)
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
        least, x, y = np.inf, 0.0, 0.0
        for k in range(len(starts)):
            dx, dy = starts[k, 0] - xy[target, 0], starts[k, 1] - xy[target, 1]
            far = sqrt(dx * dx + dy * dy) + 1e-12
            if far < least:
                least, x, y = far, dx * apart / far, dy * apart / far
        for _ in range(_BEARINGS if least - apart <= reach else 0):
            spots[count, 0], spots[count, 1] = xy[target, 0] + x, xy[target, 1] + y
            x, y = x * _COS - y * _SIN, x * _SIN + y * _COS
            count += 1
    return spots[:count]


@kernel
def _beside(
    walls: Walls, sides: Floats, x: float, y: float, asides: Floats, touch: float
) -> Floats:
    """Spots on open ground that touch a piece, each about so far aside from a point of it."""
    spots, row, count = np.empty((len(asides), 2)), np.zeros(1, np.int64), 0
    for k in range(len(asides)):
        row[0], spots[count, 0], spots[count, 1] = count, x + asides[k, 0], y + asides[k, 1]
        _, _, face_x, face_y = to_sides(spots, row, sides)
        spots[count, 0], spots[count, 1] = nearest_inside(walls, face_x, face_y)
        count += to_sides(spots, row, sides)[0] <= touch
    return spots[:count]


@kernel
def _tries(
    walls: Walls,
    hazards: Floats,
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
    """The free spots that a man may be near enough to, from the best to the first straight one.

    Each row has the man's index, the spot's x and y, his inches, and 1 if the way is plain:
    straight, and wide of every disc of `hazards`.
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
        s = int(spare.argmax())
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
            for h in range(len(hazards)):
                if cuts(
                    hazards[h, 0], hazards[h, 1], hazards[h, 2], starts[k, 0], starts[k, 1], x, y
                ):
                    tries[count, 4] = 0.0
            count += 1
    return tries[:count]


@inner
def _is_taken(xy: Floats, solid: Bools, man: int, x: float, y: float, apart: float) -> bool:
    for j in range(len(xy)):
        if solid[j] and j != man and (xy[j, 0] - x) ** 2 + (xy[j, 1] - y) ** 2 < apart * apart:
            return True
    return False
