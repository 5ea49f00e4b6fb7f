"""The agent interface over whole columns, for a rule that has to serve a very large crowd."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import cKDTree

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import InputError, match_name
from ..space.sight import Sight


class Neighbourhood:
    """The neighbours of each member of a Crowd, as pairs. `count` is how many each member has.

    In pair k, the member at `owners[k]` of the crowd's arrays has the figure `ids[k]` for a
    neighbour, `distances[k]` off. Each member's pairs come together, nearest first.
    """

    def __init__(self, game: Any, members: Ints, owners: Ints, ids: Ints, far: Floats) -> None:
        self._game, self._members = game, members
        self.owners, self.ids, self.distances = owners, ids, far
        self.count: Ints = np.bincount(owners, minlength=len(members))

    @cached_property
    def away(self) -> Floats:
        """For each pair, the unit vector from the neighbour to the member."""
        mine, theirs = self._ends()
        return (mine - theirs) / np.maximum(self.distances, 1e-9)[:, None]

    def only(self, pairs: Bools) -> "Neighbourhood":
        """Just some of the pairs."""
        kept = self.owners[pairs], self.ids[pairs], self.distances[pairs]
        return Neighbourhood(self._game, self._members, *kept)

    def in_sight(self, sight: Sight | None = None) -> "Neighbourhood":
        """The pairs with no opaque terrain between them, or nothing that blocks `sight`."""
        return self.only((sight or self._game.terrain.sight).clear(*self._ends()))

    def values(self, values: str | ArrayLike) -> Floats:
        """For each pair, the neighbour's entry in a variable by name, or in a column by id."""
        variables = self._game.figures.variables.columns
        column = variables[values] if isinstance(values, str) else values
        return np.asarray(column, float).take(self.ids, axis=0)

    def total(self, pairs: Any) -> Floats:
        """Each member's sum of a number, or a vector, that is given for each pair."""
        if pairs.ndim > 1:
            return np.column_stack([self.total(part) for part in pairs.T])
        return np.bincount(self.owners, pairs, len(self.count)).astype(float)

    def sum(self, values: str | ArrayLike) -> Floats:
        """Each one's total of those `values` over his neighbours."""
        theirs = self.values(values)
        return self.total(np.where(np.isnan(theirs), 0.0, theirs))

    def mean(self, values: str | ArrayLike) -> Floats:
        """The mean over those neighbours that have the value, or 0 where none has."""
        known = ~np.isnan(theirs := self.values(values))
        return self.total(np.where(known, theirs, 0.0)) / np.maximum(self.total(known), 1)

    def _ends(self) -> tuple[Floats, Floats]:
        xy = self._game.figures.xy
        return xy.take(self._members[self.owners], axis=0), xy.take(self.ids, axis=0)


class Crowd:
    """The figures of one kind that step together, as `step_all` is given them.

    Each attribute is an array in the order of `ids`: `xy`, `heading`, `heard` (how many shouts),
    and, to read or assign, `speed`, `goal` (NaN for none) and every variable. A parameter is a
    plain value.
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
        if name in ("xy", "heading", "speed"):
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

    def neighbours(
        self, radius: float, kind: str | type | None = None, most: int | None = None
    ) -> Neighbourhood:
        """The other figures on the table within `radius` of each, or the `most` nearest of them,
        which costs the same however many there are. `kind` is a kind's name or a class."""
        figures, ids = self._figures, self.ids
        wanted = figures.present
        if isinstance(kind, type):
            of_class = [issubclass(figures.classes[it.name], kind) for it in figures.kinds]
            wanted &= np.take(of_class, figures.kind)
        elif kind is not None:
            name = match_name(kind, figures.kind_code, "kind of figure")
            wanted &= figures.kind == figures.kind_code[name]
        if most is None or not radius > 0:
            near = figures.near.around(figures.xy[ids], radius, ids)
            owners = np.repeat(np.arange(len(ids)), np.diff(near.first))
            found = Neighbourhood(self.game, ids, owners, near.rows, near.distances)
            return found if kind is None else found.only(wanted[near.rows])
        rows = np.flatnonzero(wanted)
        ranks = list(range(1, min(max(most, 0), len(rows)) + 2))
        reach = np.nextafter(radius, np.inf)
        far, which = cKDTree(figures.xy[rows]).query(figures.xy[ids], ranks, 0, 2, reach)
        others = np.append(rows, -1)[which]
        kept = (others >= 0) & (others != ids[:, None])
        kept &= kept.cumsum(axis=1) <= most
        return Neighbourhood(self.game, ids, kept.nonzero()[0], others[kept], far[kept])

    def shout(self, message: Any, radius: float, who: Bools | None = None) -> None:
        """Have all shout, or those for whom `who` is true."""
        figures, speakers = self._figures, self.ids if who is None else self.ids[who]
        near = figures.near.around(figures.xy[speakers], radius, speakers)
        figures.hearing.shout(np.repeat(speakers, np.diff(near.first)), near.rows, message)
