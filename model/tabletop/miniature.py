"""A figure on a round base: contact, and the approach to it round other figures."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from math import atan2, dist, pi
from typing import Any, TypeVar

import numpy as np
import shapely

from ..basics.arrays import Floats, Point, as_points
from ..figures.figure import Figure
from ..motion.measured import Measured
from ..motion.orders import Orders
from ..space.ground import Ground
from ..space.routes import Routes
from ..space.terrain import Terrain
from .detours import is_open, way_round
from .goals import goal_of
from .measuring import SLACK
from .spots import free_spots

R = TypeVar("R", bound="Miniature")


_HAIR = 0.005
_TURNS = np.array([0, *(way * k * pi / 12 for k in range(1, 12) for way in (1, -1)), pi])


class Miniature(Figure):
    """A figure that is moved by hand. Gaps run from base edge to base edge."""

    name = ""
    moved = False
    """Set by each move of its own, for a rulebook to clear."""
    walked = 0.0
    """The length of its latest move, until `tell_move` has told of it."""

    @property
    def ground(self) -> Ground:
        """Where the centre of this base may go."""
        return self.model.terrain.ground(self.radius)

    def all_of(self, kind: type[R]) -> list[R]:
        """Every figure of that class, in the order of their ids."""
        return [figure for figure in self.model.figures.agents if isinstance(figure, kind)]

    def gaps_to(self, others: Iterable[Figure]) -> dict[int, float]:
        """The gap to each of `others`, by id."""
        figures, me = self.model.figures, self.unique_id
        xy, radius = figures.xy.tolist(), figures.radius.tolist()
        rows = [other.unique_id for other in others]
        return {row: dist(xy[me], xy[row]) - radius[me] - radius[row] for row in rows}

    def touches(self, other: Figure) -> bool:
        """Whether the two bases are in contact."""
        return self.gap_to(other) <= self.model.motion.contact

    def gap_to_shape(self, shape: Any) -> float:
        """The distance from the edge of the base to a shapely geometry."""
        return float(shapely.distance(shape, shapely.points(self.xy))) - self.radius

    def touches_shape(self, shape: Any) -> bool:
        """Whether the base is in contact with a piece of terrain or the table's edge."""
        return self.gap_to_shape(shape) <= self.model.motion.contact

    def nearest(self, others: list[R]) -> R:
        """The nearest of `others`; a die settles a tie."""
        gaps = self.gaps_to(others)
        least = min(gaps.values()) + SLACK
        tied = [other for other in others if gaps[other.unique_id] <= least]
        return tied[self.model.dice.d(len(tied)) - 1] if len(tied) > 1 else tied[0]

    def go(self, route: Routes, allowance: float, chase: Figure | None = None) -> None:
        """Follow one route for at most `allowance`. Every move of its own ends up here."""
        quarry = None if chase is None else np.array([chase.unique_id])
        row, most = np.array([self.unique_id]), np.array([float(allowance)])
        self._follow(Orders(row, route, most, None, quarry))

    def _follow(self, orders: Orders) -> None:
        """Carry out orders of which the first is its own."""
        motion, start, self.moved = self.model.motion, self.xy, True
        motion.move(orders)
        self.walked = motion.gone.item(0) if isinstance(motion, Measured) else dist(start, self.xy)

    def tell_move(
        self, rule: str, went: str, stayed: str, target: Figure | None = None, **more: Any
    ) -> float:
        """Log the move just made, and return its length, which takes the place of "{}" in `went`.

        `stayed` is said instead if it got nowhere. `more` goes to `Game.log`.
        """
        far, self.walked, row = self.walked, 0.0, self.unique_id
        other = None if target is None else target.unique_id
        if rounded := round(far, 1):
            self.model.log(
                rule, went.replace("{}", f"{rounded:g}"), row, other, moved=[row], **more
            )
        else:
            self.model.log(rule, stayed, row, other, **more)
        return far

    def walk_to(self, point: Point, allowance: float) -> None:
        """Head for `point` by the shortest way round buildings and other figures."""
        route = self.ground.routes(self.xy, point)
        self.go(way_round(self.model, self.unique_id, route, allowance), allowance)

    def close_on(self, other: Figure, allowance: float) -> None:
        """Head for base contact with `other`, round buildings and other figures."""
        self.walked = 0.0
        if self.touches(other):
            return
        game, row, route = self.model, self.unique_id, self.ground.routes(self.xy, other.xy)
        contact = route.lengths().item() - self.radius - other.radius - _HAIR
        if not is_open(game, row, route, min(contact, allowance)):
            spots = self.spots_beside(other)
            route = way_round(game, row, route, allowance, spots if len(spots) else None)
        self.go(route, allowance, other)

    def walk_to_goal(self, allowance: float) -> None:
        """Head for its own `goal`, if it has one."""
        if isinstance(goal := goal_of(self), Figure):
            self.close_on(goal, allowance)
        elif goal is not None:
            self.walk_to(goal, allowance)

    def walk_up_to(self, shape: Any, allowance: float) -> None:
        """Head for the nearest free place of contact with terrain or the table's edge."""
        self.walked = 0.0
        if self.touches_shape(shape):
            return
        line = contact_line(self.model.terrain, self.radius, shape)
        line = shape if line.is_empty else line
        nearest = shapely.get_coordinates(shapely.shortest_line(line, shapely.points(self.xy)))
        spots = self.ground.snap(np.vstack([nearest[0], shapely.get_coordinates(line)]))
        free = self.model.figures.has_room(self.unique_id, spots)
        spots = spots[free] if free.any() else spots
        self.walk_to(spots[np.hypot(*(spots - self.xy).T).argmin()], allowance)

    def room_near(self, point: Point, beside: Figure | None = None) -> Point:
        """The free spot nearest to `point`, in contact with `beside` if there is room for that."""
        for spots in self._ever_wider(point, beside):
            if len(spots):
                return spots.item(0), spots.item(1)
        return point

    def spots_beside(self, other: Figure, toward: Point | None = None) -> Floats:
        """The free spots in contact with `other`, nearest first to `toward` or to this figure."""
        return self._spots_round(other.xy, self.radius + other.radius, toward or self.xy)

    def _ever_wider(self, point: Point, beside: Figure | None) -> Iterator[Floats]:
        if beside is not None:
            yield self.spots_beside(beside, point)
        yield free_spots(self.model, self.unique_id, as_points(point))
        left, bottom, right, top = self.model.terrain.bounds
        for reach in count(self.radius / 2, self.radius / 2):
            if reach > dist((left, bottom), (right, top)):
                return
            yield self._spots_round(point, reach, point)

    def _spots_round(self, centre: Point, reach: float, toward: Point) -> Floats:
        angles = _TURNS + atan2(toward[1] - centre[1], toward[0] - centre[0])
        ring = np.empty((len(angles), 2))
        ring[:, 0], ring[:, 1] = np.cos(angles), np.sin(angles)
        return free_spots(self.model, self.unique_id, ring * (reach + _HAIR) + centre)


@lru_cache(maxsize=32)
def connected_ground(terrain: Terrain, radius: float) -> Any:
    """The largest connected piece of the ground that is open to a base of `radius`."""
    pieces = shapely.get_parts(terrain.ground(radius).area)
    return max(pieces, key=lambda piece: piece.area, default=shapely.Polygon())


@lru_cache(maxsize=128)
def contact_line(terrain: Terrain, radius: float, shape: Any) -> Any:
    """Where in the `connected_ground` a base of `radius` touches `shape`, in short steps."""
    rim = shapely.multilinestrings(shapely.get_rings(connected_ground(terrain, radius)))
    return shapely.segmentize(shapely.intersection(rim, shape.buffer(radius + 4 * _HAIR)), radius)
