"""The columns that hold agents' variables."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from ..basics.arrays import Codes, Floats, Ints, Json
from ..basics.errors import InputError, match_name
from .declarations import Variable

_TRACK_COLUMNS = ("frame", "time", "turn", "id", "kind", "x", "y", "state")
_MOST_CHOICES = 1000


class Variables:
    """A column of floats for each name, NaN where a figure has no such variable.

    A flag is 0 or 1, and a choice is an index into its `choices`. Kinds that declare the same name
    share its column.
    """

    def __init__(self, of_kind: Mapping[str, Mapping[str, Variable]]) -> None:
        self.of_kind = of_kind
        self.columns: dict[str, Floats] = {}
        self.choices: dict[str, list[str]] = {}
        self._first: dict[str, Variable] = {}
        for kind, variables in self.of_kind.items():
            for name, it in variables.items():
                key = f"agent.{kind}.{name}"
                if name in _TRACK_COLUMNS:
                    raise InputError("the tracks have a column of that name; use another.", key=key)
                if not isinstance(it.default, Real | str):
                    raise InputError("a variable's default is a flag, a number or a word.", key=key)
                if (first := self._first.setdefault(name, it)).type != it.type:
                    raise InputError(f"another kind has a {first.type} of that name.", key=key)
                self.columns[name] = np.empty(0)
                if it.type == "choice":
                    words = [*self.choices.get(name, ()), *it.choices, str(it.default)]
                    self.choices[name] = list(dict.fromkeys(words))

    def add(self, count: int) -> None:
        """Make room for more figures."""
        for name, column in self.columns.items():
            self.columns[name] = np.append(column, np.full(count, np.nan))

    def start(self, kind: str, rows: Ints) -> None:
        """Give figures of a kind the default of each of its variables that they lack."""
        for name, it in self.of_kind[kind].items():
            column = self.columns[name]
            column[rows[np.isnan(column[rows])]] = self.encode(it, it.default)

    def encode(self, variable: Variable, value: Any) -> float:
        """`value` as its column holds it."""
        name, default = variable.name, variable.default
        if default is False or default is True:
            return 1.0 if value else 0.0
        if not isinstance(default, str):
            if isinstance(value, float | int | np.number | np.bool_) and isfinite(value):
                return float(value)
            raise InputError(f"the variable `{name}` must be a finite number, not {value!r:.60}.")
        words = self.choices[name]
        if variable.choices and value not in variable.choices:
            value = match_name(value, variable.choices, f"value for the variable `{name}`")
        if not isinstance(value, str):
            raise InputError(f"the variable `{name}` must be a word, not {value!r:.60}.")
        if value not in words:
            if len(words) >= _MOST_CHOICES:
                raise InputError(f"the variable `{name}` has over {_MOST_CHOICES:,} choices.")
            words.append(str(value))
        return float(words.index(value))

    def means(self, made_as: Codes, kind_now: Codes) -> dict[str, float | None]:
        """`KIND_NAME` for each flag and number: its mean over the figures made as that kind, or
        turned into it. None while there is none."""
        means: dict[str, float | None] = {}
        for code, (kind, variables) in enumerate(self.of_kind.items()):
            for name in variables:
                if name not in self.choices:
                    values = self.columns[name][(made_as == code) | (kind_now == code)]
                    values = values[~np.isnan(values)]
                    means[f"{kind}_{name}"] = float(values.mean()) if len(values) else None
        return means

    def legend(self) -> list[dict[str, Json]]:
        """What a recording says of each."""
        everywhere = [it for variables in self.of_kind.values() for it in variables.values()]
        secret = {it.name for it in everywhere if it.secret}
        return [
            {"name": name, "meaning": it.meaning, "type": it.type, "secret": name in secret}
            | {"choices": list(dict.fromkeys([*it.choices, it.default])) * (it.type == "choice")}
            for name, it in self._first.items()
        ]
