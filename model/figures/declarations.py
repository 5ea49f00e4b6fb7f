"""What one line in a class declares: a parameter, a variable, or a starting value for a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from numbers import Real
from typing import Any, Generic, TypeVar, cast

import numpy as np

from ..basics.arrays import Json
from ..basics.errors import InputError, match_name

T = TypeVar("T", bool, int, float, str)
R = TypeVar("R")
D = TypeVar("D", bound="Declared")


@dataclass
class Declared:
    """A class attribute that every tool picks up. A subclass may give it another plain default."""

    default: Any = None
    meaning: str = ""
    choices: tuple[str, ...] = ()
    name: str = ""

    def __set_name__(self, owner: Any, name: str) -> None:
        self.name = name
        # Listed, so that each new game need not search every attribute of every class.
        owner._declares = (*vars(owner).get("_declares", ()), name)

    @property
    def type(self) -> str:
        """One of "flag", "number" and "choice"."""
        if isinstance(self.default, bool | np.bool_):
            return "flag"
        return "choice" if isinstance(self.default, str) else "number"


@dataclass
class Parameter(Declared):
    """A value for the whole run. One instance may still be given its own by assignment."""

    low: float | None = None
    high: float | None = None
    whole: bool = False

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None:
            return self.default
        return instance._parameters.get(self.name, self.default)

    def checked(self, value: Json) -> Json:
        """`value`, perhaps as typed, in this parameter's type."""
        if self.type == "flag":
            return match_name(value, ("true", "false"), "value") == "true"
        if self.type == "choice":
            return match_name(value, self.choices, "value") if self.choices else str(value)
        try:
            number = float("no" if isinstance(value, bool) else value)
        except (TypeError, ValueError, OverflowError):
            number = float("nan")
        if not isfinite(number):
            raise InputError(f"must be a number, such as {self.default!r}, not {value!r:.60}.")
        low, high = (number if limit is None else limit for limit in (self.low, self.high))
        nearest = round(number) if self.whole else number
        nearest = low if number < low else high if number > high else nearest
        if nearest != number:
            bounds = [
                f" {words} {limit:g}"
                for words, limit in (("from", self.low), ("up to", self.high))
                if limit is not None
            ]
            wanted = f"a {'whole ' * self.whole}number{''.join(bounds)}"
            raise InputError(f"must be {wanted}, not {number:g}. The nearest is {nearest:g}.")
        return nearest


@dataclass
class Variable(Declared):
    """A value for each figure, kept in a column of floats."""

    secret: bool = False

    def __get__(self, figure: Any, owner: type) -> Any:
        if figure is None:
            return self.default
        variables = figure.model.figures.variables
        stored, default = variables.columns[self.name].item(figure.unique_id), self.default
        if default is False or default is True:
            return stored == 1.0
        if isinstance(default, str):
            return variables.choices[self.name][int(stored)]
        return int(stored) if isinstance(default, int) and stored.is_integer() else stored

    def __set__(self, figure: Any, value: Any) -> None:
        variables = figure.model.figures.variables
        variables.columns[self.name][figure.unique_id] = variables.encode(self, value)


@dataclass
class Column(Declared):
    """A figure's entry in a column of numbers that are not negative. A default replaces the value
    that the rulebook dealt, and may be a Parameter."""

    column: str = ""

    def __get__(self, figure: Any, owner: type) -> Any:
        if figure is None:
            return getattr(self.default, "default", self.default)
        return getattr(figure.model.figures, self.column).item(figure.unique_id)

    def __set__(self, figure: Any, value: Any) -> None:
        limitless = value == np.inf and self.name != "speed"
        if not (isinstance(value, Real) and float(value) >= 0 and (limitless or isfinite(value))):
            raise InputError(
                f"`{self.name}` must be a finite number, 0 or more, not {value!r:.60}."
            )
        getattr(figure.model.figures, self.column)[figure.unique_id] = value


class Reading(Generic[R]):
    """A read-only property whose name a subclass may still use for an attribute of its own."""

    def __init__(self, read: Callable[[Any], R]) -> None:
        self._read, self.__doc__ = read, read.__doc__

    def __get__(self, instance: Any, owner: type) -> R:
        return cast(R, self) if instance is None else self._read(instance)


def parameter(
    default: T,
    meaning: str,
    ge: float | None = None,
    le: float | None = None,
    *,
    choices: Sequence[str] = (),
) -> T:
    """Declare a number, flag or choice for the whole run, on an agent or a policy.

    A whole number as the default allows only whole numbers.
    """
    whole = isinstance(default, int)
    return cast(T, Parameter(default, meaning, tuple(choices), "", ge, le, whole))


def variable(default: T, meaning: str, *, choices: Sequence[str] = (), secret: bool = False) -> T:
    """Declare a flag, number or choice for each agent. No other side is shown a `secret` one.

    Without `choices`, one whose default is a word may be set to any word.
    """
    return cast(T, Variable(default, meaning, tuple(choices), "", secret))


def declared(cls: type, sort: type[D]) -> dict[str, D]:
    """The declarations of one sort that hold for a class, by name.

    A plain value that hides one, as `speed = 0` does, is turned into its default.
    """
    found: dict[str, Any] = {}
    nearest: dict[str, Any] = {}
    for attributes in map(vars, cls.__mro__[-2::-1]):
        for name in (*found, *attributes.get("_declares", ())):
            if name in attributes:
                nearest[name] = it = attributes[name]
                sets_a_column = isinstance(it, Parameter) and isinstance(found.get(name), Column)
                if isinstance(it, Declared) and not sets_a_column:
                    found[name] = it
    for name, it in list(found.items()):
        if (own := nearest[name]) is it:
            continue
        if hasattr(own, "__get__") and not isinstance(own, Parameter):
            del found[name]
            continue
        found[name] = it = replace(it, default=own)
        if isinstance(it, Parameter):
            it.whole &= isinstance(own, int)
        setattr(cls, name, it)
    found |= {
        name: it.default
        for name, it in found.items()
        if isinstance(it.default, Parameter) and issubclass(Parameter, sort)
    }
    return {name: it for name, it in found.items() if isinstance(it, sort)}
