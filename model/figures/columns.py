"""The figures: NumPy columns with one Mesa agent for each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import dist
from typing import TYPE_CHECKING, Any, Literal

import mesa
import numpy as np
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent
from numpy.typing import ArrayLike

from ..basics.arrays import Bools, Codes, Floats, Ints, Point, as_points
from ..space.bases import has_room

if TYPE_CHECKING:
    from ..game.game import Game


class Figure(ContinuousSpaceAgent):
    """One figure. Its `unique_id` is its row in the columns, and its id everywhere else.

    Attributes that a subclass sets are carried into forks.
    """

    model: "Game"
    unique_id: int

    def __init__(self, space: ContinuousSpace, model: "Game") -> None:
        super().__init__(space, model)
        self.unique_id = len(space.agent_positions) - 1

    @property
    def xy(self) -> Point:
        """A copy of the position; Mesa's `position` is a live view."""
        x, y = self.space.agent_positions[self.unique_id].tolist()
        return x, y

    @property
    def radius(self) -> float:
        """The radius of the base, in the scenario's unit."""
        return float(self.model.figures.radius[self.unique_id])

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
        figures = self.model.figures
        figures.state[self.unique_id] = figures.state_code[name]

    def gap_to(self, other: "Figure") -> float:
        """The distance between two round bases, edge to edge."""
        return dist(self.xy, other.xy) - self.radius - other.radius


Shape = Literal["disc", "diamond", "triangle", "square", "hexagon", "star", "car", "cow", "mob"]


@dataclass(frozen=True)
class Kind:
    """A kind of figure. `name` is the word in tracks and after `--agent`; `label` is the legend's.

    `shape` is how it is drawn. Where both sides field the kind, `rival_shape` is the second side's.
    """

    name: str
    agent: type[Figure]
    label: str
    shape: Shape = "disc"
    rival_shape: Shape | None = None


@dataclass(frozen=True)
class State:
    """A state of a figure. One that is `present` is on the table; one also `solid` takes up room.

    A `tone` (see Mark) makes figures in this state stand out and gives it a line in the legend.
    """

    name: str
    present: bool = True
    solid: bool = True
    tone: str = ""


class Figures:
    """The columns. A row is never deleted, and adding rows replaces the arrays.

    A base is a circle of `radius`, or for a car that circle drawn out `half_length` each way along
    `heading` (radians). `side` indexes the rulebook's sides, -1 for nobody's. `speed` is the free
    speed in metres a second. `node` is the street node being approached or stood on, or -1.
    """

    COLUMNS = ("kind", "state", "side", "radius", "half_length", "heading", "speed", "node")

    def __init__(
        self,
        game: "Game",
        kinds: Sequence[Kind],
        states: Sequence[State],
        classes: Mapping[str, type[Figure]],
    ) -> None:
        self._game = game
        self.kinds, self.states, self.classes = kinds, states, classes
        self.kind_code = {kind.name: code for code, kind in enumerate(kinds)}
        self.state_code = {state.name: code for code, state in enumerate(states)}
        self._present = np.array([state.present for state in states])
        self._solid = np.array([state.present and state.solid for state in states])
        x0, y0, x1, y1 = game.terrain.bounds
        self.space = ContinuousSpace(np.array([[x0, x1], [y0, y1]]), random=game.random)
        self.space.agent_positions = np.empty((0, 2))
        self.agents: list[Any] = []
        self.kind: Codes = np.empty(0, np.int8)
        self.state: Codes = np.empty(0, np.int8)
        self.side: Codes = np.empty(0, np.int8)
        self.radius: Floats = np.empty(0)
        self.half_length: Floats = np.empty(0)
        self.heading: Floats = np.empty(0)
        self.speed: Floats = np.empty(0)
        self.node: Ints = np.empty(0, np.int64)

    def __len__(self) -> int:
        return len(self.agents)

    def __getitem__(self, row: int) -> Any:
        """The Mesa agent of a row."""
        return self.agents[row]

    @property
    def xy(self) -> Floats:
        """The position column, which is the Mesa space's own array."""
        xy: Floats = self.space.agent_positions
        return xy

    @property
    def present(self) -> Bools:
        """Which figures are on the table."""
        return self._present.take(self.state)

    @property
    def solid(self) -> Bools:
        """Which figures take up room."""
        return self._solid.take(self.state)

    def add(
        self,
        kind: str,
        xy: ArrayLike,
        state: str,
        radius: ArrayLike,
        *,
        side: str | None = None,
        half_length: ArrayLike = 0.0,
        heading: ArrayLike = 0.0,
        speed: ArrayLike = 1.34,
    ) -> Ints:
        """Add one figure at each point of `xy` and return their ids."""
        points, first = as_points(xy), len(self)
        owner = -1 if side is None else self._game.sides.index(side)
        codes = (self.kind_code[kind], self.state_code[state], owner)
        values = (*codes, radius, half_length, heading, speed, -1)
        for name, value in zip(self.COLUMNS, values, strict=True):
            old = getattr(self, name)
            column = np.empty(first + len(points), old.dtype)
            column[:first], column[first:] = old, value
            setattr(self, name, column)
        self._enrol([self.classes[kind]] * len(points))
        self.xy[first:] = points
        return np.arange(first, len(self))

    def has_room(self, row: int, points: ArrayLike, facing: float = 0.0) -> Bools:
        """At which of `points` a figure could be put down without overlapping another."""
        bases = (self.xy, self.radius, self.half_length, self.heading, self.solid)
        return has_room(*bases, int(row), as_points(points), float(facing))

    def copy_to(self, other: "Figures") -> None:
        """Give the empty `other` the same rows. A deep copy of a Mesa space loses later moves."""
        for name in self.COLUMNS:
            setattr(other, name, getattr(self, name).copy())
        other._enrol([type(agent) for agent in self.agents])
        for name in self.COLUMNS:  # once more, in case an agent's __init__ wrote to its row
            getattr(other, name)[:] = getattr(self, name)
        other.xy[:] = self.xy

    def _enrol(self, classes: Sequence[type[Figure]]) -> None:
        self.agents += [cls(self.space, self._game) for cls in classes]
        # Mesa 3.3 keeps every model alive through its id counter; ids here are rows.
        getattr(mesa.Agent, "_ids", {}).pop(self._game, None)
