"""A side's view, its decision and each of its options as one vector of numbers from -1 to 1."""

import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hueandcry.model import Decision, Floats, Ints, Option, Rulebook, View

MOST_OPTIONS = 64
NAME_SLOTS = 16
"""Words are hashed into this many slots: a decision's kind, an action, a label."""
FACT_SLOTS = 64
FIGURE_FACT_SLOTS = 24

_PLACE = 3  # whether there is one, x, y


class Observer:
    """Lays out the vector for one rulebook; `parts` gives the slice and shape of each block.

    game      the turn, whether it is this side's decision, and the side, one-hot
    decision  its kind, the acting figure's place, and its limits
    facts     the view's facts, hashed by name
    figures   a row each: listed, id, place, acting, kind, state and owner one-hot, and facts
    options   a row each: legal, odds, action, label, value, the places of actor and point, the
              share of figures moved, the places that they leave and head for, and the target's
              row of `figures`
    """

    def __init__(self, rules: type[Rulebook[Any]], figures: int) -> None:
        self._codes = len(rules.kinds), len(rules.states), len(rules.sides)
        figure = 3 + _PLACE + sum(self._codes) + FIGURE_FACT_SLOTS
        shapes = {
            "game": (2 + len(rules.sides),),
            "decision": (2 * NAME_SLOTS + _PLACE,),
            "facts": (FACT_SLOTS,),
            "figures": (figures, figure),
            "options": (MOST_OPTIONS, 3 + 3 * NAME_SLOTS + 4 * _PLACE + figure),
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
        block["facts"][:] = _hashed(view.facts, FACT_SLOTS)
        figures, listed = self._figures(view, actor), _listed(view, actor, len(block["figures"]))
        block["figures"][: len(listed)] = figures[listed]
        for row, option in zip(block["options"], options, strict=False):
            target = figures[option.answer.target or 0] * (option.answer.target is not None)
            row[:] = np.append(_describe_option(view, option), target)
        return np.nan_to_num(vector).clip(-1, 1).astype(np.float32)

    def _figures(self, view: View, actor: int | None) -> Floats:
        rows = np.arange(len(view.xy))
        known = np.zeros((len(rows), FIGURE_FACT_SLOTS))
        for name, ids, numbers in _about_figures(view.facts, len(rows)):
            known[ids, _slot(name, FIGURE_FACT_SLOTS)] += numbers
        codes = zip((view.kind, view.state, view.owner), self._codes, strict=True)
        one_hot = [column[:, None] == np.arange(count) for column, count in codes]
        who = np.ones(len(rows)), rows / len(rows)
        place = view.seen, _scaled(view, view.xy)
        return np.column_stack([*who, *place, rows == actor, *one_hot, _squash(known, 1)])


def _listed(view: View, actor: int | None, most: int) -> Ints:
    """Every id, or if those are too many, the side's own and the nearest to the acting figure."""
    centre = np.zeros(2) if actor is None else _scaled(view, view.xy[actor])
    distance = np.hypot(*(_scaled(view, view.xy) - centre).T)
    distance[view.owner == view.rules.sides.index(view.side)] = -1
    return np.sort(np.argsort(distance, kind="stable")[:most])


def _describe_option(view: View, option: Option) -> list[float]:
    answer = option.answer
    row = [1.0, -1.0 if option.odds is None else option.odds, *_hashed(answer.action)]
    row += [*_hashed(set(option.label.split())), *_hashed(answer.value)]
    row += [*_place_of(view, answer.actor), *_place(view, answer.point)]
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


def _about_figures(value: Any, figures: int, name: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Facts about single figures, as a name, ids and numbers.

    They are arrays with a number for each figure, collections of ids, and records with an `id`.
    """
    if isinstance(value, np.ndarray):
        if value.shape == (figures,) and value.dtype.kind in "biuf":
            yield name, slice(None), _squash(value.astype(float))
    elif (
        isinstance(value, Collection) and _are_ids(value, figures) and not hasattr(value, "_fields")
    ):
        yield name, list(value), 1.0
    elif (parts := _named_parts(value)) is not None:
        if _are_ids([row := parts.get("id")], figures):
            yield from ((leaf, row, number) for leaf, number in _leaves(parts, name))
        else:
            for key, part in parts.items():
                yield from _about_figures(part, figures, f"{name}.{key}")
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _about_figures(part, figures, name)


def _are_ids(values: Collection[Any], figures: int) -> bool:
    return all(type(value) in (int, np.int64) and 0 <= value < figures for value in values)


def _named_parts(value: Any) -> Mapping[Any, Any] | None:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    return value if isinstance(value, Mapping) else None


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, float]]:
    """Every number in a value by its path; a word, or a member of a set, counts as a 1."""
    if isinstance(value, np.ndarray | np.generic) and value.size <= FACT_SLOTS:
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
    squashed: Floats = _squash(sums, 1)
    return squashed


def _slot(name: Any, slots: int) -> int:
    return zlib.crc32(str(name).encode()) % slots


def _squash(number: Any, half: float = 4) -> Any:
    """Into the range -1 to 1; `half` becomes 0.5."""
    return number / (half + abs(number))
