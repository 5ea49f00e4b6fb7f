"""The walking experiments of ../shared/walks and generated layouts, with the default parameters."""

from collections.abc import Callable
from statistics import median

import hueandcry as hc

from . import layouts
from .experiments import (
    EXPERIMENTS,
    SEEDS,
    WALKS,
    Tracks,
    corner_flow,
    corridor_speed,
    gate_flow,
    last_arrival,
)
from .table import Row


def measure(quick: bool) -> list[Row]:
    if not WALKS.exists():
        return [Row("Walking experiments", "skipped: needs ../shared/walks")]
    rows = []
    for experiment in EXPERIMENTS[: 1 if quick else None]:
        values, (low, high) = experiment.values(), experiment.band
        ours = f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"
        observed = ", ".join(f"{it:.2f}" for it in experiment.observed)
        what, peer = f"`{experiment.name}`, {experiment.unit}", observed and f"observed: {observed}"
        rows.append(Row(what, ours, peer, "", f"{low:g} to {high:g}", experiment.holds(values)))
    return rows if quick else rows + _widths() + _choices()


def _median(measure: Callable[[Tracks], float], scenario: hc.Scenario) -> float:
    return median(measure(Tracks(scenario, seed)) for seed in SEEDS)


def _widths() -> list[Row]:
    families = (
        ("gates", gate_flow, layouts.gate, (0.8, 1.2, 2, 3, 4, 5)),
        ("corners", corner_flow, layouts.corner, (2, 3, 4, 5, 6)),
    )
    rows = [
        Row(
            f"Persons a metre a second, {name} of {', '.join(map(str, widths))} m",
            ", ".join(f"{_median(flow, make(it)) / it:.2f}" for it in widths),
        )
        for name, flow, make, widths in families
    ]
    densities = (1, 2, 2.46, 3, 4, 5, 6)
    speeds = (f"{_median(corridor_speed, layouts.corridor(it)):.2f}" for it in densities)
    what = f"Metres a second, corridors filled at random to {', '.join(map(str, densities))} /m²"
    return [*rows, Row(what, ", ".join(speeds), "observed at 2.46: 0.43")]


def _choices() -> list[Row]:
    ways = [
        layouts.doors(6, 16),
        layouts.doors(6),
        *map(layouts.rimea_15, ("short", "corner", "long")),
    ]
    two, one, short, corner, long = (_median(last_arrival, it) for it in ways)
    doors = (f"{two:.1f}", f"the nearer alone: {one:.1f}", f"{two / one:.2f}", "at most 0.7")
    street = (f"{corner:.1f}", f"straight: {short:.1f} and {long:.1f}", "", "between them")
    return [
        Row("Seconds for 200 to leave by two doors", *doors, two <= 0.7 * one),
        Row("Seconds for 500 to round a corner, RiMEA test 15", *street, short < corner < long),
    ]
