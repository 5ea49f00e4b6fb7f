"""Where each person is going: the places to pass and wait at, the goal, and the way there."""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
import shapely

from hueandcry.agents import Company
from hueandcry.model import (
    Floats,
    Game,
    Ints,
    Orders,
    RouteChoice,
    Ways,
    count_within,
    each,
    lean_kernel,
    queues_of,
)

from .floor import area_of
from .settings import Crowd
from .starts import Needs, Scatter

_REACH = 6.0  # metres of route that a turn's orders hold, beyond a second's walk
_QUEUING = 0.6  # the share of his free speed below which someone begins to count as standing
_COMING = 2.0  # metres; one who waits moves further in when another is so near behind


class _Stage(NamedTuple):
    """A place on a crowd's journey, as an index into the goals of that crowd's Ways."""

    goal: int
    wait: float
    inside: Scatter | None
    last: bool


class Journeys:
    """A column for each thing that a person has in mind, and the orders that follow from them.

    `stage` indexes the places of all the crowds' journeys, laid end to end. `bound` is the goal in
    his Ways that he is making for, or -1 while he is waiting or not on the floor.
    """

    def __init__(self, game: Game, crowds: Sequence[Crowd]) -> None:
        self.game, self.company = game, Company(game)
        places = [dict(self._places(crowd, f"crowd.{k}")) for k, crowd in enumerate(crowds)]
        goals: dict[float, dict[Any, int]] = {crowd.radius: {} for crowd in crowds}
        for crowd, shapes in zip(crowds, places, strict=True):
            for shape in shapes.values():
                goals[crowd.radius].setdefault(shape, len(goals[crowd.radius]))
        self._choices = {r: RouteChoice(Ways(game.terrain, r, [*it])) for r, it in goals.items()}
        self.needs: list[Needs] = []
        self._stages: list[_Stage] = []
        self._first: list[int] = []
        for crowd, shapes in zip(crowds, places, strict=True):
            ways = self._choices[crowd.radius].ways
            indices = {key: goals[crowd.radius][shape] for key, shape in shapes.items()}
            self.needs.append(Needs(ways, indices))
            self._first.append(len(self._stages))
            for goal, wait in zip(indices.values(), [*crowd.waits, None], strict=True):
                inside = Scatter(ways.zones[goal] & ways.floor) if wait else None
                self._stages.append(_Stage(goal, wait or 0.0, inside, wait is None))
        self._goal_of = np.array([stage.goal for stage in self._stages])
        self.stage: Ints = np.empty(0, np.int64)
        self.bound: Ints = np.empty(0, np.int64)
        self._queues = np.zeros((1, 1), np.float32)
        self.held_up: Floats = np.empty(0)
        """How nearly each stood still in the last turn, from 0 to 1."""
        self._waiting: dict[int, tuple[float, Floats]] = {}  # until when, and the spot further in

    def _places(self, crowd: Crowd, key: str) -> Iterator[tuple[str, Any]]:
        keys = [*(f"{key}.via.{k}" for k in range(len(crowd.via))), f"{key}.goal"]
        for its, text in zip(keys, [*crowd.via, crowd.goal], strict=True):
            yield its, area_of(text, self.game.terrain, its)

    def add(self, count: int, crowd: int, straight_to_goal: bool = False) -> None:
        """Take in the next `count` figures as members of a crowd."""
        stage = self._first[crowd] + straight_to_goal * (len(self.needs[crowd].goals) - 1)
        self.stage = np.append(self.stage, np.full(count, stage))
        self.bound = np.append(self.bound, np.full(count, -1))
        self.held_up = np.append(self.held_up, np.zeros(count))

    def set_out(self, rows: Ints) -> None:
        self.bound[rows] = self._goal_of[self.stage[rows]]

    def choose_ways(self, rows: Ints) -> None:
        """Have `rows` settle on a way before they take a step."""
        for choice, some in self._by_size(rows):
            choice.routes(some, self.game.figures.xy, self.bound, 0.0, self._queues, 0.0, 0)

    def give_up(self, row: int) -> None:
        self.bound[row] = -1
        self._waiting.pop(row, None)

    def send(self, walking: Ints) -> None:
        """W-2: give everyone who is on the floor his orders for a turn."""
        figures = self.game.figures
        if any(choice.has_alternatives for choice in self._choices.values()):
            xy, held_up = figures.xy.take(walking, axis=0), self.held_up[walking]
            self._queues = queues_of(self.game.terrain, xy, held_up)
        own, goals, followed = figures.goals(walking)
        self._send(np.setdiff1d(walking, own, assume_unique=True) if len(own) else walking)
        self._walk_to(own, goals, followed)
        if self._waiting:
            self._make_room(np.setdiff1d(list(self._waiting), own), walking)

    def take_stock(self, rows: Ints, before: Floats, seconds: float) -> float:
        """Note who has been held up since he stood at `before`. Returns their mean speed."""
        figures = self.game.figures
        return _pace(rows, before, figures.xy, seconds, figures.speed, self.held_up)

    def send_on(self, rows: Ints) -> None:
        """Give orders to those of `rows` who have no goal of their own."""
        self._send(rows[np.isnan(self.game.figures.goal_points(rows)[:, 0])])

    def _send(self, rows: Ints) -> None:
        game, figures, company = self.game, self.game.figures, self.company
        for choice, some in self._by_size(rows):
            leaders = company.leaders(some)
            if len(leaders) < len(some):
                self._keep_company(choice, some[company.leader[some] != some])
            leaders = leaders[self.bound[leaders] >= 0]
            reach = _REACH + figures.speed[leaders].max(initial=0.0)
            sees = (self._queues, game.settings.impatience, game.turn)
            routes = choice.routes(leaders, figures.xy, self.bound, reach, *sees)
            game.motion.order(company.along(leaders, routes, 1.0))

    def _keep_company(self, choice: RouteChoice, followers: Ints) -> None:
        """Companions are as far on as their leader, and take his way should they lose him."""
        leaders = self.company.leader[followers]
        for row in self._waiting.keys() & followers.tolist() if self._waiting else ():
            del self._waiting[row]
        self.stage[followers] = self.stage[leaders]
        self.set_out(followers)
        choice.follow(followers, leaders)

    def _by_size(self, rows: Ints) -> Iterator[tuple[RouteChoice, Ints]]:
        for radius, choice in self._choices.items():
            some = (
                rows[self.game.figures.radius[rows] == radius] if len(self._choices) > 1 else rows
            )
            if len(some):
                yield choice, some

    def _walk_to(self, rows: Ints, goals: Floats, followed: Ints | None = None) -> None:
        figures = self.game.figures
        for radius in np.unique(figures.radius[rows]).tolist():
            some = figures.radius[rows] == radius
            routes = self.game.terrain.ground(radius).routes(figures.xy[rows[some]], goals[some])
            chase = None if followed is None else followed[some]
            self.game.motion.order(
                Orders(rows[some], routes, each(np.inf, some.sum()), None, chase)
            )

    def _make_room(self, waiting: Ints, walking: Ints) -> None:
        """Those who wait move further in while others are coming up behind them."""
        xy = self.game.figures.xy
        coming = walking[
            (self.bound[walking] >= 0) & np.isin(self.stage[walking], self.stage[waiting])
        ]
        coming = coming[self.company.leader[coming] == coming]
        if len(rows := waiting[count_within(xy[waiting], xy[coming], _COMING) > 0]):
            self._walk_to(rows, np.array([self._waiting[row][1] for row in rows.tolist()]))

    def advance(self, now: float) -> tuple[Ints, Ints]:
        """W-7: note who has reached a place. Returns those at their goal, and those who go on."""
        figures, arrived, onward = self.game.figures, [], []
        for radius, choice in self._choices.items():
            bound = self.bound
            if len(self._choices) > 1:
                bound = np.where(figures.radius == radius, bound, -1)
            for row in choice.ways.reached(figures.xy, bound).tolist():
                stage = self._stages[self.stage[row]]
                if stage.last:
                    self.bound[row] = -1
                    arrived.append(row)
                elif self.company.leader[row] == row:
                    self._pause(row, stage, now)
        for row, (until, _) in list(self._waiting.items()):
            if now >= until - 1e-9:
                del self._waiting[row]
                onward.append(row)
        rows = np.array(onward, np.int64)
        if onward:
            groups = self.company.group[rows]
            mates = np.flatnonzero(np.isin(self.company.group, groups[groups >= 0]))
            self.stage[rows] += 1
            rows = np.union1d(rows, mates[self.bound[mates] >= 0])
            self.set_out(rows)
        return np.array(arrived, np.int64), rows

    def _pause(self, row: int, stage: _Stage, now: float) -> None:
        here = spot = self.game.figures.xy[row].copy()
        if stage.inside:
            self._walk_to(np.array([row]), here[None])
            spots = stage.inside.spots(8, self.game.crowd_rng)
            ways = shapely.linestrings(np.stack([np.tile(here, (8, 1)), spots], axis=1))
            inside = shapely.length(ways - stage.inside.shape) < 0.1
            spot = np.vstack([spots[inside], here])[0]
        self.bound[row], self._waiting[row] = -1, (now + stage.wait, spot)


@lean_kernel
def _pace(
    rows: Ints, before: Floats, xy: Floats, seconds: float, free: Floats, held_up: Floats
) -> float:
    total = 0.0
    for row in rows:
        dx, dy = xy[row, 0] - before[row, 0], xy[row, 1] - before[row, 1]
        speed = sqrt(dx * dx + dy * dy) / seconds
        total, held_up[row] = total + speed, max(1 - speed / (_QUEUING * free[row] + 1e-9), 0.0)
    return total / len(rows)
