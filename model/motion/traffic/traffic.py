"""Cars in Flowing motion, and the people who wait for them at the kerb."""

from typing import TYPE_CHECKING

import numpy as np

from ...basics.arrays import Bools, Ints
from ...space.terrain import Terrain
from ..orders import Orders
from .claims import Cars, Crossings, claim, off_road, take_routes
from .driving import Bodies, drive
from .lanes import roads_of

if TYPE_CHECKING:
    from ...game.game import Game

PEOPLES_TURN = 12.0
"""People then have the crossings for as long as they were held, up to so many seconds."""

LONGEST_HOLD = 30.0
"""The most seconds for which people wait at a kerb, even for a car that cannot get across."""


def standing_places(terrain: Terrain, radius: float, half_length: float) -> Bools:
    """The road nodes on which a car of that size is clear of every junction and crossing.

    Traffic cannot lock if cars are put down only on these.
    """
    assert terrain.streets is not None
    metres, roads = terrain.metres, terrain.streets.by_car
    laid = roads_of(terrain.streets, metres, float(radius * metres), float(half_length * metres))
    pieces, _ = laid.locate(roads.xy * metres, np.zeros(len(roads.xy)), np.arange(len(roads.xy)))
    return laid.lanes.standing[pieces]


class Traffic:
    """Drives the figures that have a `half_length` along the roads of the game's streets."""

    def __init__(self, game: "Game") -> None:
        figures, streets, metres = game.figures, game.terrain.streets, game.terrain.metres
        assert streets is not None
        self.game = game
        rows = np.flatnonzero(figures.half_length)
        radius, half_length = figures.radius[rows].max(), figures.half_length[rows].max()
        self._roads = roads_of(streets, metres, float(radius * metres), float(half_length * metres))
        self._cars = off_road(rows)
        count = int(self._roads.crossing_of.max(initial=-1)) + 1
        self._crossings = Crossings._make((*np.zeros((2, count), np.bool_), np.zeros(count)))
        self._stepped_on = np.full(len(figures), -1)  # the crossing that each person is on

    def order(self, orders: Orders) -> None:
        """Take the orders that are for cars. Their routes follow the nodes of the road graph."""
        figures, metres = self.game.figures, self.game.terrain.metres
        which = np.flatnonzero(figures.half_length[orders.rows] > 0)
        if not len(which):
            return
        cars = self._notice_placed()
        whose = np.searchsorted(cars.row, orders.rows[which])
        which, whose = which[cars.on_road[whose]], whose[cars.on_road[whose]]
        taken = take_routes(self._roads.lanes, cars, orders.routes, which, whose)
        cars.to_go[whose] = np.where(taken, orders.routes.lengths()[which] * metres, np.inf)
        cars.allowance[whose] = orders.allowance[which] * metres
        own = figures.speed[cars.row[whose]]
        cars.free_speed[whose] = own if orders.speed is None else orders.speed[which]

    def settled(self) -> None:
        """Let what is left of the orders lapse. A car that gets no new one brakes and stands."""
        self._cars.to_go[:], self._cars.allowance[:] = 0.0, np.inf

    def step(self, seconds: float) -> Bools:
        """Move the cars, and return which figures must wait at a kerb meanwhile."""
        figures, metres = self.game.figures, self.game.terrain.metres
        cars, lanes, crossings = self._notice_placed(), self._roads.lanes, self._crossings
        driving = np.flatnonzero(cars.on_road)
        driving = driving[np.argsort(-cars.waited[driving], kind="stable")]
        solid = figures.solid
        people = np.flatnonzero(solid & (figures.half_length == 0) & (figures.node >= 0))
        bound_for = self._roads.crossing_of[figures.node[people]]
        people, bound_for = people[bound_for >= 0], bound_for[bound_for >= 0]
        crossings.wanted[:] = False
        crossings.wanted[bound_for] = True
        was_open = ~crossings.shut[bound_for]
        claim(lanes, cars, crossings, driving, seconds)
        if len(caught := people[was_open & crossings.shut[bound_for]]):
            in_road = self._roads.in_the_road(figures.xy[caught] * metres)
            self._stepped_on[caught[~in_road]] = -1

        waiting = crossings.shut[bound_for] & (self._stepped_on[people] != bound_for)
        on_crossing, in_the_way = np.zeros((2, len(figures)), np.bool_)
        on_crossing[people[~waiting]] = True

        xy, radius, half = (c * metres for c in (figures.xy, figures.radius, figures.half_length))
        bodies = Bodies(xy, figures.heading, radius, half, solid, on_crossing, in_the_way)
        drive(lanes, cars, bodies, driving, seconds)
        moved = driving[cars.speed[driving] > 0]
        rows = cars.row[moved]
        figures.xy[rows] = cars.left_at[moved] = xy[rows] / metres
        figures.node[rows] = lanes.pieces.node[cars.way[moved, cars.at[moved]]]

        waiting &= ~in_the_way[people]
        self._stepped_on[:] = -1
        self._stepped_on[people[~waiting]] = bound_for[~waiting]
        self._take_turns(bound_for[waiting], seconds)
        hold = np.zeros(len(figures), np.bool_)
        hold[people[waiting]] = True
        return hold

    def _take_turns(self, holding: Ints, seconds: float) -> None:
        """Run the junctions' clocks, given the crossings at which people are held."""
        clock, junction = self._crossings.clock, self._roads.lanes.junction
        shut, held = np.zeros((2, len(clock)), np.bool_)
        shut[junction[self._crossings.shut]] = held[junction[holding]] = True
        over = (clock > 0) & (~shut | (clock >= LONGEST_HOLD))
        running = held | (clock > 0)
        clock[:] = np.where(clock < 0, np.minimum(clock + seconds, 0), clock + seconds * running)
        clock[over] = -np.minimum(clock[over], PEOPLES_TURN)

    def _notice_placed(self) -> Cars:
        """Start afresh, at rest, with the cars that the rules have put down since the last step."""
        figures, known = self.game.figures, len(self._stepped_on)
        if len(figures) > known:
            added = off_road(known + np.flatnonzero(figures.half_length[known:]))
            self._cars = Cars._make(
                np.concatenate([it, added[k]]) for k, it in enumerate(self._cars)
            )
            self._stepped_on = np.append(self._stepped_on, np.full(len(figures) - known, -1))
        cars = self._cars
        solid, xy = figures.solid[cars.row], figures.xy[cars.row]
        placed = np.flatnonzero(solid & ~(cars.on_road & (xy == cars.left_at).all(axis=1)))
        cars.on_road[:] = solid
        if len(placed):
            rows, cars.left_at[placed] = cars.row[placed], xy[placed]
            cars.way[placed, 0], cars.offset[placed] = self._roads.locate(
                xy[placed] * self.game.terrain.metres, figures.heading[rows], figures.node[rows]
            )
            cars.end[placed] = 1
            for column in (cars.at, cars.berth, cars.speed, cars.to_go, cars.waited):
                column[placed] = 0
        return cars
