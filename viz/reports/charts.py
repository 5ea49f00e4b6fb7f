"""Which charts a report has, and what is in each."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np

from hueandcry.lab import Finding, Measure, Results, mean_series, share_by_then

from .comparisons import Comparison
from .drawing import Chart, HeatMap, Lines, Whiskers

MOST_LINES = 6
MOST_HEAT_MAPS = 3
MOST_WHISKERS = 60
"""The rows of a chart to print. The page's table may have more."""

T = TypeVar("T")


def curves(results: Results, measure: Measure) -> Iterator[Lines]:
    """A curve for each key, with a line for each value of the smallest other key."""
    axes, cells, varied = results.definition.axes, results.definition.cells, _varied(results)
    for index, levels in varied.items():
        groups = {"": results.cells}
        if others := [k for k in varied if k != index and len(varied[k]) <= MOST_LINES]:
            groups = _named(results, min(others, key=lambda k: len(varied[k])))
        points = [(cells[theirs[0]][index], theirs) for theirs in levels.values()]
        if ordered := all(type(value) in (int, float) for value, _ in points):
            points.sort()
        lines = {
            name: [(x, it) for x, at in points if (it := measure.estimate(_both(at, group))).n]
            for name, group in groups.items()
        }
        key, style = axes[index].key, "joined" if ordered else "points"
        yield Lines(f"{measure.name} by {key}", (key, measure.name), lines, style, measure.share)


def heat_maps(results: Results, measure: Measure) -> Iterator[HeatMap]:
    """A heat map for the first few pairs of keys, averaged over any others."""
    axes, varied = results.definition.axes, _varied(results)
    for pair in list(combinations(varied, 2))[:MOST_HEAT_MAPS]:
        down, across = sorted(pair, key=lambda index: len(varied[index]))
        rows = {
            value: [measure.estimate(_both(row, column)) for column in varied[across].values()]
            for value, row in varied[down].items()
        }
        keys = axes[down].key, axes[across].key
        title = f"{measure.name} by {keys[0]} (down) and {keys[1]} (across)"
        yield HeatMap(title, keys, list(varied[across]), rows, measure.show, measure.share)


def cell_means(results: Results, title: str, measures: Sequence[Measure]) -> Whiskers:
    """Each cell's mean of some measures that have one scale."""
    one, share = len(measures) == 1, measures[0].share
    rows = {
        results.label(cell): {"" if one else it.name: it.estimate([cell]) for it in measures}
        for cell in results.cells[:MOST_WHISKERS]
    }
    label = measures[0].name if one else "share of games"
    return Whiskers(title, label, rows, share, 0.5 if share else 0.0)


def differences(found: Sequence[Comparison], measure: Measure) -> Whiskers:
    """Paired differences; between shares they are in percentage points."""
    factor = 100 if measure.share else 1
    rows = {
        f"{each.what} against {each.against}": {"": [factor * end for end in each.gap[:3]]}
        for each in found[:MOST_WHISKERS]
    }
    label = f"difference in {measure.name}{', percentage points' * measure.share}"
    return Whiskers(f"{measure.name} differences", label, rows)


def index_chart(found: Finding, measure: Measure) -> Whiskers:
    """A study's indices. Sobol's have chance as a last row, to compare the totals with."""
    table, title = found.table, f"{measure.name} sensitivity"

    def ends(row: Mapping[str, float], name: str) -> tuple[float, float, float]:
        return row[name], row[name] - row[f"{name}_conf"], row[name] + row[f"{name}_conf"]

    keys = {row["key"]: row for row in table.to_dict("records")}
    if "mu_star" in table:
        rows = {key: {"": ends(row, "mu_star")} for key, row in keys.items()}
        return Whiskers(title, f"mean absolute effect on {measure.name} (μ*)", rows)
    rows = {
        key: {"alone (S1)": ends(row, "S1"), "in total (ST)": ends(row, "ST")}
        for key, row in keys.items()
    }
    rows["(chance)"] = {"in total (ST)": ends(table.iloc[0], "chance")}
    return Whiskers(title, f"share of the variance of {measure.name}", rows)


def event_charts(results: Results) -> dict[str, list[Chart]]:
    """For each time to an event, the share of games in which it has come by each moment."""
    return {
        name: [
            Lines(
                f"{name} so far{by}",
                (name if unit == "turn" else f"{name}, s", "share of games by then"),
                share_by_then(times, end, groups),
                "steps",
                share=True,
            )
            for by, groups in _groupings(results).items()
        ]
        for name, (times, end, unit) in results.events.items()
    }


def series_charts(results: Results) -> dict[str, list[Chart]]:
    """For each charted number, its mean at each turn; by the clock, where a game is timed by it."""
    definition, unit, step = results.definition, "turn", 1
    steady = all(axis.key != "turn_seconds" for axis in definition.axes)
    if steady and {"seconds", "turn_seconds"} <= definition.settings.keys():
        unit, step = "seconds", definition.settings["turn_seconds"]
    charts: dict[str, list[Chart]] = {}
    for by, groups in _groupings(results).items() if definition.series else ():
        for name, histories in mean_series(results, list(groups.values())).items():
            timed = ([(round(turn * step, 6), it) for turn, it in line] for line in histories)
            lines = dict(zip(groups, timed, strict=True))
            chart = Lines(f"{name} over time{by}", (unit, name), lines, "band", share=False)
            charts.setdefault(name, []).append(chart)
    return charts


def _groupings(results: Results) -> dict[str, dict[str, list[int]]]:
    """The lines of each chart over time: the cells, or on a large grid the values of each key."""
    if len(results.cells) == 1:
        return {"": {"": results.cells}}
    if len(results.cells) <= 4 or len(results.definition.axes) == 1 or not results.is_grid:
        return {"": _some({results.label(cell): [cell] for cell in results.cells})}
    axes = results.definition.axes
    return {f" by {axes[index].key}": _some(_named(results, index)) for index in _varied(results)}


def _some(lines: dict[str, T]) -> dict[str, T]:
    """As many as a chart can show, evenly spread from the first to the last."""
    kept = set(np.linspace(0, len(lines) - 1, MOST_LINES).round().tolist())
    return {name: line for index, (name, line) in enumerate(lines.items()) if index in kept}


def _named(results: Results, axis: int) -> dict[str, list[int]]:
    key = results.definition.axes[axis].key
    return {f"{key}={value}": cells for value, cells in results.levels(axis).items()}


def _varied(results: Results) -> dict[int, dict[str, list[int]]]:
    axes = range(len(results.definition.axes)) if results.is_grid else ()
    return {index: levels for index in axes if len(levels := results.levels(index)) > 1}


def _both(cells: Sequence[int], others: Sequence[int]) -> list[int]:
    return sorted(set(cells).intersection(others))
