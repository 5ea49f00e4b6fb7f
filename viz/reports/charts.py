"""The geometry of a report's curves and heat maps. The template draws them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import isfinite
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from hueandcry.lab import Estimate, Measure, Results, format_number

MOST_LINES = 6
MOST_LABELS = 12
MOST_HEAT_MAPS = 3


class Scale(NamedTuple):
    """Turns a value into a percentage of the way from `low` to `high`."""

    low: float
    high: float

    def __call__(self, value: float) -> float:
        part = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(100 * min(1.0, max(0.0, part)), 1)

    @classmethod
    def spanning(cls, values: Iterable[float]) -> "Scale":
        """The scale from the least to the greatest finite value."""
        finite = [value for value in values if isfinite(value)] or [0.0]
        return cls(min(finite), max(finite))


class Curve(NamedTuple):
    """A measure against one key. `x`, and the places of ticks, are percentages of the plot."""

    key: str
    ordered: bool
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    y: Scale
    lines: dict[str, list[tuple[float, str, Estimate]]]


class HeatMap(NamedTuple):
    """A measure against two keys."""

    down: str
    across: str
    columns: list[str]
    rows: dict[str, list[Estimate]]
    shade: Scale


def curves(results: Results, measure: Measure) -> Iterator[Curve]:
    """A curve for each key, with a line for each value of the smallest other key."""
    axes, varied = results.definition.axes, _varied(results)
    for index, levels in varied.items():
        groups = {"": results.cells}
        if others := [k for k in varied if k != index and len(varied[k]) <= MOST_LINES]:
            other = min(others, key=lambda k: len(varied[k]))
            groups = {f"{axes[other].key}={value}": cells for value, cells in varied[other].items()}
        values = [results.definition.cells[cells[0]][index] for cells in levels.values()]
        ordered = all(type(value) in (int, float) for value in values)
        x = dict(zip(levels, _spread(values if ordered else range(len(values))), strict=True))
        lines = {
            name: sorted(
                (x[value], value, estimate)
                for value, cells in levels.items()
                if (estimate := measure.estimate(_both(cells, group))).n
            )
            for name, group in groups.items()
        }
        ticks = _y_ticks([estimate for line in lines.values() for *_, estimate in line], measure)
        y = Scale(ticks[0], ticks[-1])
        x_ticks = _uncrowded(sorted((at, value) for value, at in x.items()))
        y_ticks = [
            (y(tick), f"{tick:.0%}" if measure.share else format_number(tick)) for tick in ticks
        ]
        yield Curve(axes[index].key, ordered, x_ticks, y_ticks, y, lines)


def heat_maps(results: Results, measure: Measure) -> Iterator[HeatMap]:
    """A heat map for the first few pairs of keys, averaged over any others."""
    axes, varied = results.definition.axes, _varied(results)
    for pair in list(combinations(varied, 2))[:MOST_HEAT_MAPS]:
        down, across = sorted(pair, key=lambda index: len(varied[index]))
        rows = {
            value: [measure.estimate(_both(row, column)) for column in varied[across].values()]
            for value, row in varied[down].items()
        }
        shade = Scale.spanning(estimate.value for row in rows.values() for estimate in row)
        shade = Scale(0.0, 1.0) if measure.share else shade
        yield HeatMap(axes[down].key, axes[across].key, list(varied[across]), rows, shade)


def _varied(results: Results) -> dict[int, dict[str, list[int]]]:
    axes = range(len(results.definition.axes)) if results.is_grid else ()
    return {index: levels for index in axes if len(levels := results.levels(index)) > 1}


def _both(cells: Sequence[int], others: Sequence[int]) -> list[int]:
    return sorted(set(cells).intersection(others))


def _spread(values: Sequence[float]) -> list[float]:
    low, high = min(values), max(values)
    margin = (high - low) * max(0.04, 0.5 / len(values))
    scale = Scale(low - margin, high + margin)
    return [scale(value) for value in values]


def _uncrowded(ticks: Sequence[tuple[float, str]]) -> list[tuple[float, str]]:
    kept = [ticks[0]]
    for tick in ticks[1:]:
        if tick[0] - kept[-1][0] >= 100 / MOST_LABELS:
            kept.append(tick)
    return kept


def _y_ticks(estimates: Sequence[Estimate], measure: Measure) -> list[float]:
    if measure.share:
        return [0.0, 0.25, 0.5, 0.75, 1.0]
    low, high = Scale.spanning(end for estimate in estimates for end in estimate[:3])
    ends = (low, high) if high > low else (low - 1, high + 1)
    return [float(tick) for tick in MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(*ends)]
