"""The agent interface over whole columns, for a rule that has to serve a very large crowd."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import InputError
from .neighbours import Near


class Neighbourhood:
    """The neighbours of each member of a Crowd. `count` is how many each has."""

    def __init__(self, figures: Any, near: Near) -> None:
        self._figures, self._rows = figures, near.rows
        self.count: Ints = np.diff(near.first)

    def sum(self, values: str | ArrayLike) -> Floats:
        """Each one's total over his neighbours: of a variable by name, or of a column by id."""
        return self._total(np.nan_to_num(self._values(values)))

    def mean(self, values: str | ArrayLike) -> Floats:
        """The mean over those neighbours that have the value, or 0 where none has."""
        theirs = self._values(values)
        return self._total(np.nan_to_num(theirs)) / np.maximum(self._total(~np.isnan(theirs)), 1)

    def _values(self, values: str | ArrayLike) -> Floats:
        column = self._figures.variables.columns[values] if isinstance(values, str) else values
        return np.asarray(column, float)[self._rows]

    def _total(self, values: Any) -> Floats:
        owners = np.repeat(np.arange(len(self.count)), self.count)
        return np.bincount(owners, values, len(self.count)).astype(float)


class Crowd:
    """The figures of one kind that step together, as `step_all` is given them.

    Each attribute is an array in the order of `ids`: `xy`, `heard` (how many shouts), and, to read
    or assign, `speed`, `goal` (NaN for none) and every variable. A parameter is a plain value.
    """

    def __init__(self, game: Any, ids: Ints) -> None:
        figures = game.figures
        code = figures.kind.item(ids[0])
        self.__dict__.update(figures.parameters[code], game=game, ids=ids, _figures=figures)
        self.__dict__.update(_variables=figures.variables.of_kind[figures.kinds[code].name])
        self.__dict__.update(_taken={}, _draws=0)
        self.__dict__.pop("speed", None)

    def __getattr__(self, name: str) -> Any:
        if name not in self._taken:
            self._taken[name] = self._read(name)
        return self._taken[name]

    def __setattr__(self, name: str, value: ArrayLike) -> None:
        if name not in ("speed", "goal", *self._variables):
            raise AttributeError(f"a crowd's {name!r} cannot be set; declare it with hc.variable")
        getattr(self, name)[...] = np.nan if value is None else value

    def _read(self, name: str) -> Any:
        figures, ids = self._figures, self.ids
        if name in ("xy", "speed"):
            return getattr(figures, name)[ids]
        if name == "goal":
            return figures.goal_points(ids)
        if name == "heard":
            return np.bincount(figures.hearing.listeners, minlength=len(figures))[ids]
        if name not in self._variables:
            raise AttributeError(f"a crowd has no attribute, parameter or variable {name!r}")
        stored, sort = figures.variables.columns[name][ids], self._variables[name].type
        if sort == "choice":
            return np.array(figures.variables.choices[name], object)[stored.astype(int)]
        return stored == 1.0 if sort == "flag" else stored

    def write_back(self) -> None:
        """Put into the columns whatever the rule has changed."""
        figures, ids = self._figures, self.ids
        for name, values in self._taken.items():
            if name == "goal":
                if np.isinf(values).any():
                    raise InputError("a goal must be finite, or NaN for none.")
                new = ~np.isclose(values, figures.goal_points(ids), 0, 0, True).all(axis=1)
                values[np.isnan(values).any(axis=1)] = np.nan
                figures.goal_at[ids[new]], figures.followed[ids[new]] = values[new], -1
            elif name == "speed":
                if not (np.isfinite(values) & (values >= 0)).all():
                    raise InputError("`speed` must be a finite number, 0 or more.")
                figures.speed[ids] = values
            elif it := self._variables.get(name):
                if it.type == "choice":
                    code = {
                        word: figures.variables.encode(it, word) for word in dict.fromkeys(values)
                    }
                    values = [code[word] for word in values]
                if not np.isfinite(values).all():
                    raise InputError(f"the variable `{name}` must be a finite number.")
                figures.variables.columns[name][ids] = values

    def random(self) -> Floats:
        """A draw from 0 to 1 for each. Like `rng`, it does not depend on who else draws."""
        self.__dict__["_draws"] += 1
        key = np.random.SeedSequence([self.game.seed, self.game.turn, self._draws])
        bits = self.ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        bits += key.generate_state(1, np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
            bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
        draws: Floats = ((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53
        return draws

    def neighbours(self, radius: float) -> Neighbourhood:
        """The other figures on the table, of any kind, within `radius` of each."""
        figures = self._figures
        return Neighbourhood(figures, figures.near.around(figures.xy[self.ids], radius, self.ids))

    def shout(self, message: Any, radius: float, who: Bools | None = None) -> None:
        """Have all shout, or those for whom `who` is true."""
        figures, speakers = self._figures, self.ids if who is None else self.ids[who]
        near = figures.near.around(figures.xy[speakers], radius, speakers)
        figures.hearing.shout(np.repeat(speakers, np.diff(near.first)), near.rows, message)
