"""Turns a drawing of drawing/shapes.toml into paths and colours, as js/painter.js does."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.path import Path

from ..drawing import CONSTANTS, PALETTE, SHAPES, is_formula
from .sheet import Layer, faded, fan, mix, one_of, oval, polygon, scatter, slab, star

_SCOPE: dict[str, Any] = {
    "__builtins__": {"min": min, "max": max, "abs": abs},
    **{name: getattr(math, name) for name in ("sin", "cos", "floor")},
    **{it.__name__: it for it in (faded, mix, scatter, oval, slab, star, polygon, fan)},
    "line": Path,
    "arc": lambda x, y, radius, start, stop: Path(
        radius * np.array([(math.cos(a), math.sin(a)) for a in np.linspace(start, stop)]) + (x, y)
    ),
    "pick": one_of,
    "either": lambda first, second: first or second,
    "choose": lambda test, yes, no: yes if test else no,
    "tones": PALETTE["tones"],
    **PALETTE["figures"],
    **CONSTANTS,
}
for _name, (_arguments, _value) in SHAPES["functions"].items():
    _SCOPE[_name] = eval(f"lambda {_arguments}: {_value}", _SCOPE)
_compiled = cache(lambda formula: compile(formula, "shapes.toml", "eval"))


def work_out(entry: Mapping[str, Any], key: str, values: Any, default: Any = None) -> Any:
    """The value under `key`. Only the package's own formulas come here, never a user's text."""
    value = entry.get(key, default)
    return eval(_compiled(value), _SCOPE, values) if is_formula(value) else value


def layers(parts: Sequence[Mapping[str, Any]], values: Mapping[str, Any]) -> Iterator[Layer]:
    """The parts that apply, round the origin."""
    for part in parts:
        count = work_out(part, "copies", values, 1) if work_out(part, "when", values, True) else 0
        copies = [{**values, "i": i} for i in range(count)]
        paths = [work_out(part, "shape", copy) for copy in copies]
        if paths and part.get("join"):
            paths = [Path.make_compound_path(*paths)]
        for path, copy in zip(paths, copies, strict=False):
            keys = ("fill", "edge", "casing", "width", "dashes")
            fill, edge, casing, width, dashes = (work_out(part, key, copy, 0) for key in keys)
            if casing:
                yield Layer(path, None, casing, width + 2, dashes)
            yield Layer(path, fill, edge, width, dashes)
