"""Where and when people start: the checks that they can, and free spots for them."""

from dataclasses import dataclass
from math import floor
from typing import Any, NamedTuple

import numpy as np
import shapely

from hueandcry.agents import Company
from hueandcry.model import (
    Floats,
    Game,
    InputError,
    Ints,
    Terrain,
    Ways,
    each,
    nearest_within,
    spaced,
    tidy_polygons,
)

_NOOK = 0.02  # the share of an area that may be cut off from the goal and just left empty
_GAPS = (1.1, 1.0, 0.9, 0.8)  # the body widths between centres, tried in turn as a crowd packs in
_DENSEST = 0.82  # people for each square of a body's width
_ENTERING = 1.5  # the body widths that one who enters later wants round him


class Needs(NamedTuple):
    """The Ways for a crowd's size of body, and the goals in them that it must reach, by key."""

    ways: Ways
    goals: dict[str, int]


class Taken(NamedTuple):
    """Bodies that are already there."""

    xy: Floats
    radius: Floats

    def plus(self, xy: Floats, radius: float) -> "Taken":
        return Taken(np.vstack([self.xy, xy]), np.append(self.radius, each(radius, len(xy))))

    def leaving_room(self, tries: Floats, radius: float, gap: float) -> Ints:
        """Which of `tries` are clear of every body by `gap` times the two radii."""
        free = np.ones(len(tries), np.bool_)
        for other in np.unique(self.radius).tolist():
            bodies = self.xy.compress(self.radius == other, axis=0)
            free[nearest_within(tries, bodies, gap * (radius + other))[0]] = False
        return np.flatnonzero(free)

    def fitting(self, tries: Floats, radius: float, gap: float, wanted: int) -> Ints:
        """The first `wanted` of those that are as far from each other."""
        free = self.leaving_room(tries, radius, gap)
        return free[spaced(tries[free], tries[:0], each(2 * gap * radius, 1), wanted)]


class Scatter:
    """Draws points evenly from a shape."""

    def __init__(self, shape: Any) -> None:
        self.shape = shapely.MultiPolygon(tidy_polygons(shape))
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(self.shape))
        self._corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
        self._sizes = np.cumsum(shapely.area(triangles))

    def __deepcopy__(self, memo: object) -> "Scatter":
        return self

    def spots(self, count: int, rng: np.random.Generator) -> Floats:
        corners = self._corners[np.searchsorted(self._sizes, rng.random(count) * self._sizes[-1])]
        shares = np.sort(rng.random((2, count, 1)), axis=0)
        a, b, c = corners.transpose(1, 0, 2)
        spots: Floats = a + (b - a) * shares[1] + (c - b) * shares[0]
        return spots


class Area(Scatter):
    """The part of a crowd's `area` that has room for a person and a way to all that he needs."""

    def __init__(self, shape: Any, needs: Needs, key: str) -> None:
        ways = needs.ways
        usable = roomy = shapely.MultiPolygon(tidy_polygons(shape & ways.floor))
        if roomy.is_empty:
            raise InputError(
                "no part of it is on the floor with room for a person.", key=f"{key}.area"
            )
        for its, goal in needs.goals.items():
            usable = shapely.MultiPolygon(tidy_polygons(usable & ways.leading_to(goal)))
            if roomy.area - usable.area > min(_NOOK * roomy.area, 1.0):
                raise _unreachable(its, (roomy - usable).point_on_surface().coords[0], ways)
        super().__init__(usable)
        self._key, self._radius = key, ways.radius
        self._room = usable.area + usable.length * ways.radius

    def fill(self, count: int, taken: Taken, rng: np.random.Generator) -> Floats:
        """Random spots for `count` people, clear of each other and of those `taken`."""
        before, most = len(taken.xy), _DENSEST * self._room / (2 * self._radius) ** 2
        for gap in np.repeat(_GAPS, 12) if count <= max(most, 1) else ():
            if wanted := before + count - len(taken.xy):
                tries = self.spots(2 * count + 100, rng)
                tries = tries[taken.fitting(tries, self._radius, gap, wanted)]
                taken = taken.plus(tries, self._radius)
        if len(taken.xy) < before + count:
            raise InputError(
                f"{count:,} people do not fit in the {self._room:,.1f} m² of "
                "`area`. Enlarge it, or let them enter over time with `per_second`.",
                key=f"{self._key}.count",
            )
        return taken.xy[before:]


def check_starts(starts: Floats, terrain: Terrain, needs: Needs, key: str) -> None:
    """Refuse a start that is off the floor, or has no way to all that is needed."""
    off = ~shapely.intersects_xy(terrain.walkable, starts)
    if off.any():
        index = int(off.argmax())
        raise InputError(f"{_at(starts[index])} is not on the floor.", key=f"{key}.starts.{index}")
    for its, goal in needs.goals.items():
        if len(cut_off := cut_off_from(starts, terrain, needs.ways, goal)):
            raise _unreachable(its, cut_off[0], needs.ways)


def cut_off_from(starts: Floats, terrain: Terrain, ways: Ways, goal: int) -> list[Floats]:
    """Those of `starts` that have no way to a goal."""
    leading, lost = ways.leading_to(goal), []
    for start in starts[~shapely.intersects_xy(leading, starts)]:
        way = shapely.shortest_line(shapely.Point(start), leading)
        if way is None or way.length > 4 * ways.radius or not terrain.walkable.covers(way):
            lost.append(start)
    return lost


def _at(point: Any) -> str:
    return f"({point[0]:.10g}, {point[1]:.10g})"


def _unreachable(key: str, start: Any, ways: Ways) -> InputError:
    return InputError(
        f"cannot be reached from {_at(np.round(start, 2))}: it is off the floor, or "
        f"walled off. A person needs a gap of more than {2.025 * ways.radius + 0.005:.2f} m.",
        key=key,
    )


@dataclass
class Entrance:
    """Those of a crowd who are yet to enter. With no `area`, each has his spot already."""

    rows: Ints
    radius: float
    start: float
    per_second: float | None
    area: Area | None
    entered: int = 0

    def admit(self, game: Game, company: Company, now: float) -> Ints:
        """W-1: put down those who are due and have room, and return them."""
        figures, due = game.figures, self._due(company, now)
        if not len(due):
            return due
        present = figures.present
        taken = Taken(figures.xy.compress(present, axis=0), figures.radius[present])
        if self.area:
            tries = self.area.spots(min(8 * len(due), 10_000), game.crowd_rng)
            spots = tries[taken.fitting(tries, self.radius, _ENTERING, len(due))]
            due = self._whole_groups(company, len(spots))
            game.motion.place(due, spots[: len(due)])
            if (company.group[due] >= 0).any():
                company.assemble(due)
        elif self.per_second:
            fit = taken.fitting(figures.xy[due], self.radius, 0.999, len(due))
            due = due[: np.count_nonzero(fit == np.arange(len(fit)))]
        else:
            due = due[taken.leaving_room(figures.xy[due], self.radius, 0.999)]
        self.rows, self.entered = self.rows[~np.isin(self.rows, due)], self.entered + len(due)
        return due

    def _due(self, company: Company, now: float) -> Ints:
        if now < self.start - 1e-9:
            return self.rows[:0]
        if not self.per_second:
            return self.rows
        count = floor((now - self.start) * self.per_second + 1e-9) + 1 - self.entered
        return self._whole_groups(company, count) if self.area else self.rows[:count]

    def _whole_groups(self, company: Company, count: int) -> Ints:
        """The first `count`, less any whose companions come after them."""
        groups = company.group[self.rows[: count + 1]]
        while 0 < count < len(groups) and groups[count - 1] == groups[count] >= 0:
            count -= 1
        return self.rows[:count]
