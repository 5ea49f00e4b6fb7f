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
    WallFields,
    Walls,
    clear,
    cuts,
    inner,
    kernel,
    lean_kernel,
    nearest_inside,
    to_sides,
)

from .settings import HERDSMEN
from .state import Raid

_TOUCHING, _CLEAR = 2.02, 2.005  # radii between centres
_BEARINGS, _MOST_TRIED = 24, 12
_ASIDES = np.zeros((1, 2)), np.array([(k * cos(a), k * sin(a)) for k in (1, 2.5) for a in range(6)])
_COS, _SIN = cos(2 * pi / _BEARINGS), sin(2 * pi / _BEARINGS)
_NO_DOOR = np.empty((0, 2))
_Table = tuple[WallFields, Floats, Floats, Bools, Floats, Floats, float]
"""The ground, the `hazards`, the columns `xy`, `solid`, `speed` and `dealt_speed`, and a radius."""


class Way(NamedTuple):
    """The `man` who gets there first, his `spot`, and the dangerous `areas` that he goes into."""

    man: int
    spot: Point
    areas: tuple[str, ...]


class Tape:
    """Measures for one side, by what it knows, on the table as it stands."""

    def __init__(self, raid: Raid, side: str) -> None:
        game, self.raid, self.radius = raid.game, raid, raid.settings.base_radius
        figures, self.touch, self._contact = game.figures, raid.touch, game.motion.contact
        known = raid.visible(side) if raid.night and side == HERDSMEN else None
        solid = figures.solid if known is None else figures.solid & known
        self.xy, self.ground = figures.xy, game.terrain.ground(self.radius)
        bases = (self.xy, solid, figures.speed, figures.dealt_speed, self.radius)
        self._table = (self.ground.fields, raid.land.hazards, *bases)

    def extent(self, group: Group) -> tuple[Point, float]:
        """Where a group's leader stands, and how far from him the furthest of his men."""
        x, y, spread = _extent(self.xy, group.men)
        return (x, y), spread

    def to_piece(self, group: Group, piece: Piece, reach: float) -> Way | None:
        """The way into contact with a piece, if one is within reach."""
        touch = self.touch + self.radius
        away, _, x, y = to_sides(self.xy, group.men, piece.sides)
        if away <= touch:
            return Way(group.unique_id, group.xy, ())
        for asides in _ASIDES:
            tries = _tries_beside(self._table, group.men, piece.sides, x, y, asides, touch, reach)
            if way := self._best_way(group, tries):
                return way
        return None

    def to_figures(self, group: Group, rows: Ints, gap: float, reach: float) -> Way | None:
        """The same for any of some figures, `gap` away. A hut measures from its face (CR-25)."""
        door = _NO_DOOR
        if group.hut:
            hut = self.raid.land.huts[group.hut]
            door = self.ground.snap(hut.face(self.xy[group.nearest(rows)[1]]))
        elif gap <= self._contact:
            return Way(group.unique_id, group.xy, ())
        return self._best_way(group, _tries_round(self._table, group.men, door, rows, reach))

    def _best_way(self, group: Group, tries: Floats) -> Way | None:
        """The first of some `_tries` that is within reach by the real path."""
        for man, start_x, start_y, x, y, left, plain in tries.tolist():
            if plain:
                return Way(int(man), (x, y), ())
            path = self.ground.routes((start_x, start_y), (x, y)).points.tolist()
            if _length(path) <= left and dist(path[-1], (x, y)) <= self.radius / 100:
                areas = areas_entered(self.raid, group, path)
                return Way(int(man), (path[-1][0], path[-1][1]), areas)
        return None


def areas_entered(raid: Raid, group: Group, path: list[list[float]]) -> tuple[str, ...]:
    """CR-B8: the dangerous areas that a path goes into. Scouts need not care."""
    if group.troop == "scouts":
        return ()
    start, end, length, areas = tuple(path[0]), tuple(path[-1]), _length(path), []
    for area in raid.land.areas:
        centre = area.centre
        near = dist(start, centre) + dist(centre, end) <= 2 * area.radius + length
        if near and area.is_entered(path):
            areas.append(area.name)
    return tuple(areas)


def _length(path: list[list[float]]) -> float:
    return sum(map(dist, path, path[1:]))


@lean_kernel
def _extent(xy: Floats, men: Ints) -> tuple[float, float, float]:
    x, y, most = xy[men[0], 0], xy[men[0], 1], 0.0
    for man in men:
        most = max(most, (xy[man, 0] - x) ** 2 + (xy[man, 1] - y) ** 2)
    return x, y, sqrt(most)


@kernel
def _tries_round(table: _Table, men: Ints, door: Floats, targets: Ints, reach: float) -> Floats:
    """The `_tries` at touching some figures. With a `door` the leader alone sets out, from it."""
    xy, radius = table[2], table[6]
    starts = door if len(door) else _places(xy, men)
    return _tries(table, men, starts, _rings(xy, targets, starts, _TOUCHING * radius, reach), reach)


@kernel
def _tries_beside(
    table: _Table,
    men: Ints,
    sides: Floats,
    x: float,
    y: float,
    asides: Floats,
    touch: float,
    reach: float,
) -> Floats:
    """The `_tries` at touching a piece."""
    spots = _beside(Walls(*table[0]), sides, x, y, asides, touch)
    return _tries(table, men, _places(table[2], men), spots, reach)


@kernel
def _places(xy: Floats, men: Ints) -> Floats:
    places = np.empty((len(men), 2))
    for k in range(len(men)):
        places[k, 0], places[k, 1] = xy[men[k], 0], xy[men[k], 1]
    return places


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
def _tries(table: _Table, men: Ints, starts: Floats, spots: Floats, reach: float) -> Floats:
    """The free spots that a man may be near enough to, from the best to the first straight one.

    Each row has the man, the x and y of his start and of the spot, his inches, and 1 if the way is
    plain: straight, and wide of every disc of `hazards`.
    """
    fields, hazards, xy, solid, speed, dealt_speed, radius = table
    walls = Walls(*fields)
    left = np.full(len(starts), reach)  # the leader's pace is part of the reach
    for k in range(1, len(starts)):
        left[k] *= speed[men[k]] / dealt_speed[men[k]]
    spare, whose = np.empty(len(spots)), np.empty((len(spots), 2), np.int64)
    within = 0
    for s in range(len(spots)):
        most, first = -1.0, 0
        for k in range(len(starts)):
            dx, dy = starts[k, 0] - spots[s, 0], starts[k, 1] - spots[s, 1]
            if left[k] - sqrt(dx * dx + dy * dy) > most:
                most, first = left[k] - sqrt(dx * dx + dy * dy), k
        spare[within], whose[within, 0], whose[within, 1] = most, first, s
        within += most >= 0.0
    tries, count, tried, straight = np.empty((_MOST_TRIED, 7)), 0, 0, False
    while tried < _MOST_TRIED and not straight:
        best, most = -1, -1.0
        for s in range(within):
            if spare[s] > most:
                best, most = s, spare[s]
        if best < 0:
            break
        k, s, spare[best] = whose[best, 0], whose[best, 1], -1.0
        x, y = spots[s, 0], spots[s, 1]
        if _is_taken(xy, solid, men[k], x, y, _CLEAR * radius):
            continue
        tried += 1
        open_x, open_y = nearest_inside(walls, x, y)
        if sqrt((open_x - x) ** 2 + (open_y - y) ** 2) <= radius / 100:
            straight = (
                open_x == x and open_y == y and clear(walls, starts[k, 0], starts[k, 1], x, y)
            )
            tries[count, 0], tries[count, 1], tries[count, 2] = men[k], starts[k, 0], starts[k, 1]
            tries[count, 3], tries[count, 4] = x, y
            tries[count, 5], tries[count, 6] = left[k], straight
            for h in range(len(hazards)):
                if cuts(
                    hazards[h, 0], hazards[h, 1], hazards[h, 2], starts[k, 0], starts[k, 1], x, y
                ):
                    tries[count, 6] = 0.0
            count += 1
    return tries[:count]


@inner
def _is_taken(xy: Floats, solid: Bools, man: int, x: float, y: float, apart: float) -> bool:
    for j in range(len(xy)):
        if solid[j] and j != man and (xy[j, 0] - x) ** 2 + (xy[j, 1] - y) ** 2 < apart * apart:
            return True
    return False
