"""The civilians and cars of a live scenario."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from hueandcry.model import (
    PERSON_RADIUS,
    Bools,
    Figure,
    Floats,
    Game,
    Ints,
    State,
    as_points,
    as_rows,
    stream,
)

from .errands import Errands
from .flight import fleeing
from .formation import HURRY
from .placing import add_cars, drive_in, places_for_people, put_on_road, step_aside
from .plans import Plans
from .ways import by_road, streets_of, to_the_spot

ROUND = 2.0
"""The seconds from one planning of everybody's way to the next."""

_LONGEST_TURN = 1.0  # seconds; a plan must last until the first turn after its round
_LINGER, _PATIENCE = 24.0, 28.0  # seconds: the longest stay, and the longest without headway
_ARRIVAL = 2.8  # metres
_CLEAR = 0.8  # metres round a spot that is kept clear
_LOOK_AHEAD = 28.0  # metres of road that a driver sees beyond his plan
_STRAIGHT = 15.0  # metres within which someone leaves the sidewalk for a goal of their own
_RUN = 2.1  # times their free speed at which the frightened run


class StreetLife:
    """People on their errands, alone or in company, and the traffic, under Flowing motion.

    Make one in the rulebook's `__init__`, and call `order` each turn before the motion settles.
    The rulebook needs the kinds `civilian` and `car`, and `STATES` among its states.
    """

    STATES = (State("walking"), State("driving"), State("parked"), State("away", present=False))

    def __init__(
        self,
        game: Game,
        civilians: int,
        cars: int = 0,
        groups: float = 0.0,
        *,
        within: ArrayLike | None = None,
        keep_clear: ArrayLike = (),
        among: Callable[[], object] | None = None,
    ) -> None:
        """Add the figures, clear of the points `keep_clear` and of the figures already there.

        `groups` is the share of people who walk in company. People start, and have their errands,
        `within` those nodes of `on_foot(game)`. Cars use every road; with no road there are none.
        `among` is called once, part of the way through the civilians, so that the ids of the
        figures that it adds do not give them away. Their spots belong in `keep_clear`.
        """
        self.game = game
        figures, streets, metre = game.figures, game.terrain.streets, 1 / game.terrain.metres
        rng, nodes = stream(game.seed, "street life"), None if within is None else as_rows(within)
        clear = np.vstack([as_points(keep_clear), figures.xy[figures.solid]])
        self._entries = np.empty(0, np.int64)
        if streets and len(streets.roads) and "car" in figures.kind_code:
            _, self._entries = add_cars(game, cars, "driving", stream(game.seed, "cars"), clear)
        self.errands = Errands(
            game,
            _ARRIVAL * metre,
            round(_LINGER / ROUND),
            patience=round(_PATIENCE / ROUND),
            within=nodes,
            turn_round=True,
            rng=rng,
        )
        spots, speeds = self._deal(civilians, nodes, clear, rng)
        radius, cut = PERSON_RADIUS * metre, stream(game.seed, "among").integers(civilians + 1)
        first = figures.add("civilian", spots[:cut], "walking", radius, speed=speeds[:cut])
        if among:
            among()
        rest = figures.add("civilian", spots[cut:], "walking", radius, speed=speeds[cut:])
        if groups and civilians:
            self.errands.company.form(people := np.append(first, rest), groups, rng)
            self.errands.company.assemble(people, clear, _CLEAR * metre)
        self._errand_plans, self._own_plans = Plans(game), Plans(game)
        self._planned_for = np.empty((0, 2))  # the goal that each of the own plans leads to
        self._danger, self._calm_at = np.empty((0, 2)), np.empty(0)
        self._next_round = 0.0

    def order(self, busy: ArrayLike = ()) -> None:
        """Give this turn's orders to every civilian and car on the table but those `busy`.

        A figure's own `goal` comes before a fright, and a fright before its errand.
        """
        game, figures = self.game, self.game.figures
        self._keep_up()
        if due := game.clock >= self._next_round - 1e-6:
            self._next_round = game.clock + ROUND
            self._see_to_cars()
            self._errand_plans.clear()
            self._own_plans.clear()
            self._planned_for[:] = np.nan
        free = figures.present & (self._of_kind("civilian") | self._of_kind("car"))
        free[as_rows(busy)] = False
        own, goals, followed = figures.goals(np.flatnonzero(free))
        free[own] = False
        rows = np.flatnonzero(free)
        if due:
            self._plan_errands(rows)
        if len(rows):
            game.motion.order(self._errand_plans.orders(rows))
        if len(own):
            self._go_own_way(own, goals, followed)

    def on_spawn(self, figure: Figure) -> None:
        """Call this from the rulebook's own: a civilian then walks, and a car joins the traffic."""
        if figure.kind == "car":
            put_on_road(figure)
        elif figure.kind == "civilian":
            figure.state = "walking"

    def frighten(self, rows: ArrayLike, danger: ArrayLike, seconds: float) -> None:
        """Have civilians run from a point, or from one each, for about so many seconds."""
        self._keep_up()
        people = as_rows(rows)
        self._danger[people], self._calm_at[people] = as_points(danger), self.game.clock + seconds
        self._plan_flight(people)

    def frightened(self) -> Ints:
        """Who is running from a danger."""
        return np.flatnonzero(self._calm_at > self.game.clock + 1e-6)

    def _deal(
        self, count: int, nodes: Ints | None, clear: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """A spot and a free speed for each of so many people."""
        if not count:  # and then there need be no ground to stroll on
            return np.empty((0, 2)), np.empty(0)
        metre = 1 / self.game.terrain.metres
        spots, _, speeds = places_for_people(self.game, count, PERSON_RADIUS * metre, rng, nodes)
        step_aside(
            self.game, spots, 2.02 * PERSON_RADIUS * metre, clear, _CLEAR * metre, rng, nodes
        )
        return spots, speeds

    def _plan_errands(self, rows: Ints) -> None:
        figures, errands, plans = self.game.figures, self.errands, self._errand_plans
        metre, lasting = 1 / self.game.terrain.metres, ROUND + _LONGEST_TURN
        is_car = figures.half_length[rows] > 0
        afraid = self._calm_at[rows] > self.game.clock + 1e-6
        if len(people := rows[~is_car & ~afraid]):
            reach = (HURRY * figures.speed[people].max() * lasting + 1) * metre
            if walks := errands.walks(people, reach):
                orders = errands.company.along(*walks, ROUND)
                plans.add(orders.rows, orders.routes, orders.speed)
        if len(cars := rows[is_car]):
            reach = (figures.speed[cars].max() * lasting + _LOOK_AHEAD) * metre
            if drives := errands.drives(cars, reach):
                plans.add(*drives)
        self._plan_flight(rows[afraid])

    def _plan_flight(self, rows: Ints) -> None:
        figures = self.game.figures
        if len(rows := rows[figures.half_length[rows] == 0]):
            speed = _RUN * figures.speed[rows]
            far = speed.max() * (ROUND + _LONGEST_TURN) / self.game.terrain.metres
            self._errand_plans.add(rows, fleeing(self.game, rows, self._danger[rows], far), speed)
            self.errands.forget(rows)

    def _go_own_way(self, rows: Ints, goals: Floats, followed: Ints) -> None:
        """Send `rows` to their goals, finding a new way only for those whose goal has moved."""
        game, plans = self.game, self._own_plans
        moved = (self._planned_for[rows] != goals).any(axis=1)
        is_car, self._planned_for[rows] = game.figures.half_length[rows] > 0, goals
        if (which := moved & ~is_car).any():
            near = _STRAIGHT / game.terrain.metres
            plans.add(*to_the_spot(game, rows[which], goals[which], near))
        if (which := moved & is_car).any():
            plans.add(rows[which], by_road(game, rows[which], goals[which]))
        game.motion.order(plans.orders(rows)._replace(chase=np.where(is_car, -1, followed)))

    def _see_to_cars(self) -> None:
        """Bring back the cars that have left, take off those at an exit, and mark the parked."""
        game, figures, code = self.game, self.game.figures, self.game.figures.state_code
        if not len(cars := np.flatnonzero(self._of_kind("car"))):
            return
        for car in cars[figures.state[cars] == code["away"]].tolist():
            if drive_in(game, car, self._entries):
                self.errands.forget(car)
        cars = cars[np.isin(figures.state[cars], (code["driving"], code["parked"]))]
        roads = streets_of(game).by_car
        figures.state[cars] = np.where(self.errands.parked(cars), code["parked"], code["driving"])
        nodes = figures.node[cars]
        there = np.hypot(*(roads.xy[nodes] - figures.xy[cars]).T) < 2 * figures.radius[cars]
        leaving = cars[there & (roads.role[nodes] == "exit")]
        figures.state[np.setdiff1d(leaving, figures.goals(leaving)[0])] = code["away"]

    def _of_kind(self, kind: str) -> Bools:
        of_kind: Bools = self.game.figures.kind == self.game.figures.kind_code.get(kind, -1)
        return of_kind

    def _keep_up(self) -> None:
        """Take in the figures that have been added."""
        if added := len(self.game.figures) - len(self._calm_at):
            self._calm_at = np.pad(self._calm_at, (0, added))
            self._danger = np.pad(self._danger, ((0, added), (0, 0)))
            self._planned_for = np.vstack([self._planned_for, np.full((added, 2), np.nan)])
