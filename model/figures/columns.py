"""The figures: NumPy columns with one Mesa agent for each row."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from math import tau
from typing import TYPE_CHECKING, Any

import mesa
import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Bools, Codes, Floats, Ints, Json, Point, as_points, as_rows
from ..basics.blaming import Mistake, place_of
from ..basics.errors import InputError
from ..space.bases import has_room
from .crowd import Crowd
from .declarations import Column, Declared, Parameter, Variable, declared
from .figure import Figure, Goal
from .hearing import Hearing
from .kinds import Kind, State
from .mesa_space import Space
from .neighbours import Neighbours
from .parameters import Parameters
from .variables import Variables

if TYPE_CHECKING:
    from ..game.game import Game

_FEW = 400  # figures; so few that the neighbour grid can compare all of them at every question
_RESERVED = frozenset(
    {name for name, it in vars(Figure).items() if hasattr(it, "__set__")}
    | {"model", "space", "unique_id", "pos", "set_up", "step", "step_all"}
)


class Behaviour:
    """What a class overrides or declares, worked out once so that the rest costs nothing."""

    def __init__(self, kind: str, cls: type[Figure]) -> None:
        own = declared(cls, Declared)
        for name, it in own.items():
            sets_a_column = isinstance(it, Parameter) and isinstance(vars(Figure).get(name), Column)
            if isinstance(it, Parameter | Variable) and name in _RESERVED and not sets_a_column:
                raise InputError("every figure has that name already.", key=f"agent.{kind}.{name}")
        self.starts = {
            name: it.default
            for name, it in own.items()
            if isinstance(vars(Figure).get(name), Column | Goal) and it.default is not None
        }
        self.computed = [name for name in ("goal", "speed") if name not in own]
        self.variables = {name: it for name, it in own.items() if isinstance(it, Variable)}
        self.sets_up = cls.set_up is not Figure.set_up
        self.steps = cls.step is not Figure.step or bool(self.computed)
        self.steps_all = next(it for it in cls.__mro__ if "step_all" in vars(it)) is not Figure

    def __deepcopy__(self, memo: object) -> "Behaviour":
        return self


class Figures:
    """The columns. A row is never deleted, and adding rows replaces the arrays.

    A base is a circle of `radius`, or for a car that circle drawn out `half_length` each way along
    `heading` (radians). `side` indexes the rulebook's sides, -1 for nobody's. `speed` is the free
    speed in metres a second. `node` is the street node being approached or stood on, or -1. A
    figure's own goal is the point `goal_at`, NaN for none, or the row `followed`, -1 for none.
    """

    COLUMNS = (
        *("kind", "made_as", "state", "side", "radius", "half_length", "heading", "speed"),
        *("dealt_speed", "acceleration", "turn_rate", "node", "goal_at", "followed"),
    )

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
        self.solid_by_state = np.array([state.present and state.solid for state in states])
        self._behaviour = [Behaviour(kind.name, classes[kind.name]) for kind in kinds]
        self._active = [k for k, it in enumerate(self._behaviour) if it.steps or it.steps_all]
        self.parameters: list[dict[str, Json]] = [{} for _ in kinds]
        self.variables = Variables(
            {kind.name: it.variables for kind, it in zip(kinds, self._behaviour, strict=True)}
        )
        self.hearing, self.near = Hearing(), Neighbours(self)
        self.space = Space(self, game.terrain.bounds, game.random)
        self.usual: dict[str, dict[str, Any]] = {}
        """For each kind, how the first of them was added."""
        self.agents: list[Any] = []
        self.kind: Codes = np.empty(0, np.int8)
        self.made_as: Codes = np.empty(0, np.int8)
        self.state: Codes = np.empty(0, np.int8)
        self.side: Codes = np.empty(0, np.int8)
        self.radius: Floats = np.empty(0)
        self.half_length: Floats = np.empty(0)
        self.heading: Floats = np.empty(0)
        self.speed: Floats = np.empty(0)
        self.dealt_speed: Floats = np.empty(0)
        self.acceleration: Floats = np.empty(0)
        self.turn_rate: Floats = np.empty(0)
        self.node: Ints = np.empty(0, np.int64)
        self.goal_at: Floats = np.empty((0, 2))
        self.followed: Ints = np.empty(0, np.int64)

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
        return self.solid_by_state.take(self.state)

    def add(
        self,
        kind: str | Sequence[str],
        xy: ArrayLike,
        state: str,
        radius: ArrayLike,
        *,
        side: str | None = None,
        half_length: ArrayLike = 0.0,
        heading: ArrayLike = 0.0,
        speed: ArrayLike = 1.34,
    ) -> Ints:
        """Add one figure at each point of `xy`, of one kind or each of its own. Returns the ids."""
        points, first = as_points(xy), len(self)
        kinds = [kind] * len(points) if isinstance(kind, str) else kind
        code = self.kind_code[kind] if isinstance(kind, str) else [self.kind_code[k] for k in kind]
        owner = -1 if side is None else self._game.sides.index(side)
        codes = (code, code, self.state_code[state], owner)
        values = (
            *codes,
            radius,
            half_length,
            heading,
            speed,
            speed,
            np.inf,
            np.inf,
            -1,
            np.nan,
            -1,
        )
        for name, value in zip(self.COLUMNS, values, strict=True):
            old = getattr(self, name)
            column = np.empty((first + len(points), *old.shape[1:]), old.dtype)
            column[:first], column[first:] = old, value
            setattr(self, name, column)
        np.maximum(self.dealt_speed, 1e-9, out=self.dealt_speed)
        rows = np.arange(first, first + len(points))
        self.variables.add(len(points))
        size = {"radius": radius, "half_length": half_length, "speed": speed}
        for name in [kind] if isinstance(kind, str) else dict.fromkeys(kind):
            self.usual.setdefault(name, {"state": state, "side": side, **size})
            self._start_as(its := self.kind_code[name], rows[self.kind[first:] == its])
        self._enrol([self.classes[name] for name in kinds])
        self.xy[first:] = points
        return rows

    def _start_as(self, code: int, rows: Ints) -> None:
        """Give `rows` the variables of their kind's class, and what it sets of the columns."""
        self.near.forget()
        self.variables.start(self.kinds[code].name, rows)
        for name, value in self._behaviour[code].starts.items():
            if len(rows):
                value = self.parameters[code].get(name, value)
                vars(Figure)[name].__set__(_Row(self._game, rows.item(0)), value)
                column = getattr(self, vars(Figure)[name].column)
                column[rows] = column[rows[0]]

    def become(self, row: int, kind: str) -> None:
        """Change a figure's kind, and its class to that kind's. It keeps its variables."""
        agent, cls, code = self.agents[row], self.classes[kind], self.kind_code[kind]
        if type(agent) is cls:
            self.kind[row] = code
            return
        old, new = (self.variables.of_kind[name] for name in (agent.kind, kind))
        vars(agent).update({name: getattr(agent, name) for name in old if name not in new})
        if "speed" in self._behaviour[self.kind[row]].starts:
            self.speed[row] = self.dealt_speed[row]
        by_type = self._game.agents_by_type
        by_type[type(agent)].remove(agent)
        agent.__class__, self.kind[row] = cls, code
        self._start_as(code, as_rows(row))
        if cls not in by_type:
            by_type[cls] = mesa.agent.AgentSet([], random=self._game.random)
        by_type[cls].add(agent)

    def use_parameters(self, parameters: Parameters) -> None:
        """Put these in force. One that sets a column, such as `speed`, does so when it changes."""
        for code, kind in enumerate(self.kinds):
            old, new = self.parameters[code], parameters.of(f"agent.{kind.name}")
            self.parameters[code] = new
            for name in self._behaviour[code].starts.keys() & new.keys():
                if old.get(name) != new[name]:
                    getattr(self, vars(Figure)[name].column)[self.kind == code] = new[name]

    # The agents' own behaviour

    def set_up(self, rows: ArrayLike) -> None:
        """Call `set_up` on figures."""
        if any(it.sets_up for it in self._behaviour):
            for row in as_rows(rows).tolist():
                self.agents[row].set_up()

    def step(self, rows: ArrayLike | None = None, leave_out: Sequence[str] = ()) -> None:
        """Call `step` on those of `rows` that are on the table, in that order, or on all that are
        but for the kinds to `leave_out`."""
        if not (codes := [k for k in self._active if self.kinds[k].name not in leave_out]):
            return
        due = np.arange(len(self)) if rows is None else as_rows(rows)
        due = due[self._present.take(self.state[due])]
        stepping = np.zeros(len(self.kinds), np.bool_)
        for code in codes:
            stepping[code] = self._behaviour[code].steps
            if self._behaviour[code].steps_all and len(ids := due[self.kind[due] == code]):
                self.classes[self.kinds[code].name].step_all(crowd := Crowd(self._game, ids))
                crowd.write_back()
        due, near, states = due[stepping[self.kind[due]]], self.near, self.states
        near.forget()
        near.trusted, computed = len(self) > _FEW, any(it.computed for it in self._behaviour)
        try:
            for row in due.tolist():
                if states[self.state.item(row)].present:  # an earlier one may have removed it
                    self.agents[row].step()
                    if computed:
                        self._copy_properties(row)
        finally:
            near.trusted = False

    def _copy_properties(self, row: int) -> None:
        """A class may work out its `goal` or `speed` in a property."""
        for name in self._behaviour[self.kind[row]].computed:
            vars(Figure)[name].__set__(_Row(self._game, row), getattr(self.agents[row], name))

    def pace(self, rows: ArrayLike) -> Floats:
        """Each one's `speed` over the one that the rulebook dealt."""
        rows = as_rows(rows)
        return self.speed[rows] / self.dealt_speed[rows]

    def goal_points(self, rows: Ints) -> Floats:
        """Where each one's own goal is now. NaN if it has none, or follows one who has gone."""
        points, followed = self.goal_at.take(rows, axis=0), self.followed[rows]
        if len(following := (followed >= 0).nonzero()[0]):
            following = following[self._present.take(self.state[followed[following]])]
            points[following] = self.xy[followed[following]]
        return points

    def goals(self, rows: ArrayLike) -> tuple[Ints, Floats, Ints]:
        """Those of `rows` that have a goal of their own, where it is, and whom each follows."""
        rows = as_rows(rows)
        x = self.goal_at[:, 0]
        if not len(rows := rows[((self.followed >= 0) | (x == x)).take(rows)]):
            return rows, np.empty((0, 2)), rows.copy()
        points = self.goal_points(rows)
        has = points[:, 0] == points[:, 0]
        return rows[has], points[has], self.followed[rows[has]]

    # Room

    def has_room(self, row: int, points: ArrayLike, facing: float = 0.0) -> Bools:
        """At which of `points` a figure could be put down without overlapping another."""
        bases = (self.xy, self.radius, self.half_length, self.heading, self.solid)
        return has_room(*bases, int(row), as_points(points), float(facing))

    def free_spot(self, row: int, point: Point) -> Point | None:
        """`point`, or else about the nearest place on open ground with room for a figure."""
        radius = self.radius.item(row)
        ground, start = self._game.terrain.ground(radius), 0
        for stop in (1, 64, 1024, 16384):
            k, start = np.arange(start, stop), stop  # a sunflower spiral
            turns = np.column_stack([np.cos(k * 0.382 * tau), np.sin(k * 0.382 * tau)])
            spots = ground.snap(point) + turns * (0.6 * radius * np.sqrt(k))[:, None]
            spots = spots[ground.contains(spots)]
            if len(spots := spots[self.has_room(row, spots, self.heading[row])]):
                return spots.item(0), spots.item(1)
        return None

    # Copies

    def snapshot(self) -> dict[str, Any]:
        """A copy of every column."""
        columns = {name: getattr(self, name).copy() for name in (*self.COLUMNS, "xy")}
        variables = {name: column.copy() for name, column in self.variables.columns.items()}
        return columns | {"variables": (variables, deepcopy(self.variables.choices))}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Write a snapshot of as many rows into the columns."""
        for name in (*self.COLUMNS, "xy"):
            getattr(self, name)[:] = snapshot[name]
        self.variables.columns, self.variables.choices = deepcopy(snapshot["variables"])

    def copy_to(self, other: "Figures") -> None:
        """Give the empty `other` the same rows. A deep copy of a Mesa space loses later moves."""
        snapshot = self.snapshot()
        other.parameters, other.usual = list(self.parameters), dict(self.usual)
        for name in self.COLUMNS:
            setattr(other, name, snapshot[name].copy())
        other.variables.columns, other.variables.choices = deepcopy(snapshot["variables"])
        other._enrol([type(agent) for agent in self.agents])
        other.restore(snapshot)  # once more, in case an agent's __init__ wrote to its row

    def _enrol(self, classes: Sequence[type[Figure]]) -> None:
        first = len(self)
        self.agents += [cls(self.space, self._game) for cls in classes]
        if len(self.space.agent_positions) < len(self):
            absent = next(it for it in self.agents[first:] if not hasattr(it, "unique_id"))
            raise Mistake(
                f"{place_of(type(absent), '__init__')}: call super().__init__(space, model) first, "
                "or give the figure its starting values in set_up(self)."
            )
        # Mesa 3.3 keeps every model alive through its id counter; ids here are rows.
        getattr(mesa.Agent, "_ids", {}).pop(self._game, None)


class _Row:
    """As much of a figure as it takes to set one of its columns."""

    def __init__(self, model: "Game", unique_id: int) -> None:
        self.model, self.unique_id = model, unique_id
