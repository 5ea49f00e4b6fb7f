"""A side's view, its decision and each of its options as one vector of numbers from -1 to 1."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hueandcry.model import Decision, Floats, Option, Rulebook, View

MOST_OPTIONS = 64
NAME_SLOTS = 16
"""Words are hashed into this many slots: a decision's kind, an action, a label."""
FACT_SLOTS = 64
FIGURE_FACT_SLOTS = 8

_PLACE = 3  # whether there is one, x, y


class Observer:
    """Lays out the vector for one rulebook; `parts` gives the slice and shape of each block.

    game      the turn, whether it is this side's decision, and the side, one-hot
    decision  its kind, the acting figure's place, and its limits
    facts     the view's facts, hashed by name
    figures   a row each: listed, place, acting, then kind, state and owner one-hot, and facts
    options   a row each: legal, odds, action, label, value, the places of actor, target and
              point, the share of figures moved, and the places that they leave and head for
    """

    def __init__(self, rules: type[Rulebook[Any]], figures: int) -> None:
        self._codes = len(rules.kinds), len(rules.states), len(rules.sides)
        shapes = {
            "game": (2 + len(rules.sides),),
            "decision": (2 * NAME_SLOTS + _PLACE,),
            "facts": (FACT_SLOTS,),
            "figures": (figures, 2 + _PLACE + sum(self._codes) + FIGURE_FACT_SLOTS),
            "options": (MOST_OPTIONS, 3 + 3 * NAME_SLOTS + 5 * _PLACE),
        }
        self.size = 0
        self.parts: dict[str, tuple[slice, tuple[int, ...]]] = {}
        for name, shape in shapes.items():
            start, self.size = self.size, self.size + int(np.prod(shape))
            self.parts[name] = slice(start, self.size), shape

    def observe(
        self, view: View, decision: Decision | None, options: Sequence[Option]
    ) -> NDArray[np.float32]:
        """The vector. `decision` is None when the side is not being asked."""
        vector = np.zeros(self.size)
        block = {name: vector[at].reshape(shape) for name, (at, shape) in self.parts.items()}
        sides = [side == view.side for side in view.rules.sides]
        block["game"][:] = _squash(view.turn), decision is not None, *sides
        actor = decision.actor if decision else None
        if decision:
            kind, limits = _hashed(decision.kind), _hashed(decision.limits)
            block["decision"][:] = *kind, *_place_of(view, actor), *limits
        facts, by_figure = _split_facts(view)
        block["facts"][:] = _hashed(facts, FACT_SLOTS)
        self._describe_figures(block["figures"], view, actor, by_figure)
        for row, option in zip(block["options"], options, strict=False):
            row[:] = _describe_option(view, option)
        return np.nan_to_num(vector).clip(-1, 1).astype(np.float32)

    def _describe_figures(
        self, block: Floats, view: View, actor: int | None, facts: Mapping[str, NDArray[Any]]
    ) -> None:
        """By id, or where there are too many, the side's own and those nearest the acting one."""
        rows = np.arange(len(view.xy))
        if len(rows) > len(block):
            centre = np.zeros(2) if actor is None else _scaled(view, view.xy[actor])
            distance = np.hypot(*(_scaled(view, view.xy) - centre).T)
            distance[view.owner == view.rules.sides.index(view.side)] = -1
            rows = np.sort(np.argsort(distance, kind="stable")[: len(block)])
        codes = zip((view.kind, view.state, view.owner), self._codes, strict=True)
        one_hot = [column[rows, None] == np.arange(count) for column, count in codes]
        known = np.zeros((len(rows), FIGURE_FACT_SLOTS))
        for name, column in facts.items():
            known[:, _slot(name, FIGURE_FACT_SLOTS)] += _squash(column[rows].astype(float))
        place = view.seen[rows], _scaled(view, view.xy[rows])
        block[: len(rows)] = np.column_stack(
            [np.ones(len(rows)), *place, rows == actor, *one_hot, known]
        )


def _describe_option(view: View, option: Option) -> list[float]:
    answer = option.answer
    row = [1.0, -1.0 if option.odds is None else option.odds, *_hashed(answer.action)]
    row += [*_hashed(set(option.label.split())), *_hashed(answer.value)]
    row += [*_place_of(view, answer.actor), *_place_of(view, answer.target)]
    row += _place(view, answer.point)
    if answer.moves is None or not len(answer.moves[0]):
        return row + [0.0] * (1 + 2 * _PLACE)
    movers, goals = answer.moves
    starts, ends = view.xy[movers].mean(axis=0), np.mean(goals, axis=0)
    return [*row, len(movers) / len(view.xy), *_place(view, starts), *_place(view, ends)]


def _scaled(view: View, points: ArrayLike) -> Floats:
    corners = np.reshape(view.terrain.bounds, (2, 2))
    scaled: Floats = 2 * (np.asarray(points) - corners[0]) / (corners[1] - corners[0]) - 1
    return scaled


def _place(view: View, point: ArrayLike | None) -> list[float]:
    return [0.0] * _PLACE if point is None else [1.0, *_scaled(view, point)]


def _place_of(view: View, row: int | None) -> list[float]:
    return _place(view, view.xy[row] if row is not None and view.seen[row] else None)


def _split_facts(view: View) -> tuple[Any, dict[str, NDArray[Any]]]:
    """The facts, and apart from them those that are a number for each figure."""
    if (facts := _named_parts(view.facts)) is None:
        return view.facts, {}
    by_figure = {
        name: value
        for name, value in facts.items()
        if isinstance(value, np.ndarray)
        and value.shape == view.kind.shape
        and value.dtype.kind in "biuf"
    }
    return {name: value for name, value in facts.items() if name not in by_figure}, by_figure


def _named_parts(value: Any) -> Mapping[Any, Any] | None:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    return value if isinstance(value, Mapping) else None


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, float]]:
    """Every number in a value by its path; a word, or a member of a set, counts as a 1."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str):
        yield f"{name}={value}", 1.0
    elif isinstance(value, int | float):
        yield name, _squash(value) if isfinite(value) else 0.0
    elif isinstance(value, set | frozenset):
        yield from ((f"{name}={member}", 1.0) for member in value)
    elif (parts := _named_parts(value)) is not None or isinstance(value, list | tuple):
        for key, part in enumerate(value) if parts is None else parts.items():
            yield from _leaves(part, f"{name}.{key}")


def _hashed(value: Any, slots: int = NAME_SLOTS) -> Floats:
    sums = np.zeros(slots)
    for name, number in _leaves(value):
        sums[_slot(name, slots)] += number
    return sums / (1 + np.abs(sums))


def _slot(name: Any, slots: int) -> int:
    return zlib.crc32(str(name).encode()) % slots


def _squash(number: Any) -> Any:
    return number / (4 + abs(number))
