"""The agent interface: what every figure can sense and do."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import atan2, dist, isfinite
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent
from numpy.typing import ArrayLike

from ..basics.arrays import Floats, Json, Point, as_rows
from ..basics.errors import InputError, match_name
from .crowd import Crowd
from .declarations import Column, Declared, Reading

if TYPE_CHECKING:
    from ..game.game import Game

Place = Union["Figure", Point]


@dataclass
class Goal(Declared):
    """A figure's entry in the columns `goal_at` and `followed`."""

    column: str = "goal_at"

    def __get__(self, figure: Any, owner: type) -> Any:
        if figure is None:
            return self.default
        figures, row = figure.model.figures, figure.unique_id
        if (followed := figures.followed.item(row)) >= 0:
            return figures.agents[followed]
        x, y = figures.goal_at[row].tolist()
        return (x, y) if x == x else vars(figure).get("goal")

    def __set__(self, figure: Any, goal: Any) -> None:
        figures, row = figure.model.figures, figure.unique_id
        x = y = np.nan
        followed = goal.unique_id if isinstance(goal, Figure) else -1
        vars(figure).pop("goal", None)
        if goal is not None and followed < 0:
            try:
                x, y = as_point(goal, "`goal`")
            except InputError:
                if figure.model.spec.rules.steps_agents:
                    raise
                vars(figure)["goal"] = goal  # such a rulebook may mean anything by the word
        figures.goal_at[row, 0], figures.goal_at[row, 1], figures.followed[row] = x, y, followed


def as_point(place: Any, what: str) -> Point:
    """A figure's centre, or two numbers, checked."""
    if isinstance(place, Figure):
        return place.xy
    try:
        x, y = place
        if isfinite(x) and isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{what} must be a figure or two finite numbers, not {place!r:.60}.")


class Figure(ContinuousSpaceAgent):
    """One figure. Its `unique_id` is its row in the columns, and its id everywhere else.

    Lengths are in the scenario's unit. Attributes that a subclass sets are carried into forks.
    """

    model: "Game"
    unique_id: int

    goal: Any = Goal()
    """A point, a figure to follow, or None. The figure goes there by the ways open to it."""
    speed: Any = Column(column="speed")
    """Metres a second. On a table, moves grow and shrink with it."""
    max_acceleration: Any = Column(column="acceleration")
    """The most metres a second that it gains in a second, under flowing motion."""
    max_turn_rate: Any = Column(column="turn_rate")
    """The most radians that it turns in a second, under flowing motion."""

    def __init__(self, space: ContinuousSpace, model: "Game") -> None:
        super().__init__(space, model)
        self.unique_id = len(space.agent_positions) - 1

    def __repr__(self) -> str:
        return f"<{self.kind} {self.unique_id}>"

    # To override

    def set_up(self) -> None:
        """Called once, after the table is laid and before turn 1, or on being spawned."""

    def step(self) -> None:
        """Called once a turn while the figure is on the table."""

    @classmethod
    def step_all(cls, crowd: Crowd) -> None:
        """Called once a turn for all of the kind together, before their `step`."""

    def sees(self, other: Any) -> bool:
        """Whether this figure can see another; by default, whether there is a line of sight."""
        return self.line_of_sight(other)

    # What it is

    @property
    def xy(self) -> Point:
        """A copy of the position; Mesa's `position` is a live view."""
        xy, row = self.space.agent_positions, self.unique_id
        return xy.item(row, 0), xy.item(row, 1)

    @property
    def position(self) -> Floats:
        """Where it is. Setting it puts the figure there, with no regard to walls or room."""
        if (near := self.model.figures.near).trusted:
            near.lent.append(self.unique_id)
        position: Floats = self.space.agent_positions[self.unique_id]
        return position

    @position.setter
    def position(self, place: ArrayLike) -> None:
        if not self.space.in_bounds(point := as_point(place, "`position`")):
            raise InputError(f"the position ({point[0]:g}, {point[1]:g}) is off the terrain.")
        self.model.motion.place(self.unique_id, point)

    @property
    def radius(self) -> float:
        """The radius of the base."""
        return self.model.figures.radius.item(self.unique_id)

    @Reading
    def heading(self) -> float:
        """The way that it faces, in radians anticlockwise from east."""
        return self.model.figures.heading.item(self.unique_id)

    @Reading
    def pace(self) -> float:
        """Its `speed` over the one that the rulebook dealt, which scales a measured move."""
        figures = self.model.figures
        return figures.speed.item(self.unique_id) / figures.dealt_speed.item(self.unique_id)

    @property
    def kind(self) -> str:
        """The name of the figure's kind."""
        figures = self.model.figures
        return figures.kinds[figures.kind.item(self.unique_id)].name

    @property
    def state(self) -> str:
        """The name of the figure's state."""
        figures = self.model.figures
        return figures.states[figures.state.item(self.unique_id)].name

    @state.setter
    def state(self, name: str) -> None:
        figures, row = self.model.figures, self.unique_id
        code = figures.state_code.get(name)
        if code is None:
            code = figures.state_code[match_name(name, figures.state_code, "state")]
        if figures.states[code].present != figures.states[figures.state.item(row)].present:
            figures.near.forget()
        figures.state[row] = code

    @Reading
    def on_table(self) -> bool:
        """Whether its state is one in which it is present."""
        figures = self.model.figures
        return figures.states[figures.state.item(self.unique_id)].present

    @cached_property
    def rng(self) -> np.random.Generator:
        """Its own stream of chance, fixed by the seed and its id."""
        rng = np.random.default_rng([self.model.seed, 0, self.unique_id + 1])
        if state := self.__dict__.pop("_rng_state", None):  # left by a fork
            rng.bit_generator.state = state
        return rng

    @property
    def _parameters(self) -> dict[str, Json]:
        figures = self.model.figures
        return figures.parameters[figures.kind.item(self.unique_id)]

    # What it senses

    def gap_to(self, other: "Figure") -> float:
        """The distance between two round bases, edge to edge."""
        return dist(self.xy, other.xy) - self.radius - other.radius

    def distance_to(self, other: Place) -> float:
        """The distance from its centre to another's, or to a point."""
        return dist(self.xy, as_point(other, "a place"))

    def neighbours(self, radius: float, kind: str | type | None = None) -> list[Any]:
        """The other figures on the table whose centres are within `radius`, nearest first, walls
        or no walls. `kind` is a kind's name or a class."""
        figures = self.model.figures
        near, agents, start, stop = figures.near.of(self.unique_id, radius)
        if kind is None:
            return agents[start:stop]
        if isinstance(kind, type):
            return [agent for agent in agents[start:stop] if isinstance(agent, kind)]
        if kind not in figures.kind_code:
            kind = match_name(kind, figures.kind_code, "kind of figure")
        code, kinds = figures.kind_code[kind], figures.kind[near.rows[start:stop]].tolist()
        return [agent for agent, its in zip(agents[start:stop], kinds, strict=True) if its == code]

    def get_neighbors_in_radius(self, radius: float = 1) -> tuple[list[Any], Floats]:
        """Mesa's name for `neighbours`, which also gives their distances."""
        near, agents, start, stop = self.model.figures.near.of(self.unique_id, radius)
        return agents[start:stop], near.distances[start:stop].copy()

    def get_nearest_neighbors(self, k: int = 1) -> tuple[list[Any], Floats]:
        """The `k` nearest other figures on the table, and their distances."""
        agents, distances = self.space.get_k_nearest_agents(self.xy, k + 1)
        others = [index for index, agent in enumerate(agents) if agent is not self][:k]
        return [agents[index] for index in others], distances[others]

    def line_of_sight(self, other: Place) -> bool:
        """Whether no opaque terrain lies between its centre and another's, or a point."""
        return self.model.terrain.line_of_sight(self.xy, as_point(other, "a place"))

    def bodies_between(self, other: Place) -> int:
        """How many other figures that line passes through."""
        ends = self.unique_id, other.unique_id if isinstance(other, Figure) else -1
        return self.model.figures.near.between(self.xy, as_point(other, "a place"), ends)

    @Reading
    def heard(self) -> list[tuple[Any, Any]]:
        """`(speaker, message)` for each shout that reached it in the last turn."""
        figures = self.model.figures
        return figures.hearing.heard_by(self.unique_id, figures.agents)

    # What it does

    def face(self, other: Place) -> None:
        """Turn on the spot towards a figure or a point."""
        (x, y), (to_x, to_y) = self.xy, as_point(other, "a place")
        self.model.figures.heading[self.unique_id] = atan2(to_y - y, to_x - x)

    def shout(self, message: Any, radius: float) -> None:
        """Have everyone else within `radius`, through walls too, hear this in the next turn."""
        figures = self.model.figures
        near, _, start, stop = figures.near.of(self.unique_id, radius)
        speakers = np.full(stop - start, self.unique_id)
        figures.hearing.shout(speakers, near.rows[start:stop], message)

    def tell(self, listeners: Iterable["Figure"], message: Any) -> None:
        """Have just those figures hear this in the next turn, wherever they are."""
        rows = as_rows([it.unique_id for it in listeners if it is not self and it.on_table])
        self.model.figures.hearing.shout(np.full(len(rows), self.unique_id), rows, message)

    def remove(self) -> None:
        """Take it off the table for good, in the state "removed". It stays in `agents`."""
        self.model.remove_figure(self)
