"""Draws docs/images/validation.png: `python -m benchmarks.curves`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import hueandcry as hc

from . import layouts
from .experiments import EXPERIMENTS, SEEDS, Tracks

_OURS, _OBSERVED = "#1f6fb2", "#c2491d"
_TWO_WAY_FLOW = 2 * 1.97 / 4.1  # as in the `two-way` file


def _panel(
    axes: Axes,
    family: str,
    make: Callable[[float], hc.Scenario],
    values: Sequence[float],
    labels: tuple[str, str, str],
) -> None:
    """A family's files with their bands, over a curve of generated layouts."""
    chosen = [it for it in EXPERIMENTS if it.name.startswith(family)]
    chosen = [it for it in chosen if it.measure is chosen[0].measure]
    runs = np.array([[chosen[0].measure(Tracks(make(x), seed)) for seed in SEEDS] for x in values])
    axes.fill_between(values, runs.min(1), runs.max(1), color=_OURS, alpha=0.15, linewidth=0)
    axes.plot(values, np.median(runs, 1), color=_OURS, label="Model, generated layouts")
    for k, it in enumerate(chosen):
        x = _TWO_WAY_FLOW if family == "two-way" else float(it.name.split("-")[1])
        hide = "_" * k  # a label that starts so stays out of the legend
        axes.vlines(x, *it.band, _OBSERVED, linewidth=9, alpha=0.2, label=f"{hide}Band")
        axes.plot(
            [x] * len(it.observed), it.observed, "D", color=_OBSERVED, label=f"{hide}Observed"
        )
        axes.plot(x, median(it.values()), "o", color=_OURS, label=f"{hide}Model, experiment's file")
    axes.set(title=labels[0], xlabel=labels[1], ylabel=labels[2], xlim=(0, None), ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    figure = Figure((15, 4.2), layout="constrained")
    gates, corners, corridors, both_ways = figure.subplots(1, 4)
    widths = (0.5, 0.6, 0.8, 1, 1.5, 2, 3, 4, 5)
    _panel(gates, "gate", layouts.gate, widths, ("Gates", "Width (m)", "Persons a second"))
    labels = ("Corners, full (line) or fed at 3 a second (dot)", "Width (m)", "Persons a second")
    _panel(corners, "corner", layouts.corner, (2, 3, 4, 5, 6), labels)
    densities = (0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6)
    labels = ("Corridors", "Persons a square metre", "Speed (m/s)")
    _panel(corridors, "corridor", layouts.corridor, densities, labels)
    density = np.linspace(0.3, 5.4)
    weidmann = 1.34 * (1 - np.exp(-1.913 * (1 / density - 1 / 5.4)))
    corridors.plot(density, weidmann, "--", color="grey", label="Weidmann's formula")
    labels = ("Two-way flow", "Persons entering a metre of width a second", "Speed (m/s)")
    _panel(both_ways, "two-way", layouts.two_way, (0.3, 0.5, 0.75, 0.96, 1.15, 1.3), labels)
    legend = corridors.get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(Path(__file__).parents[1] / "docs" / "images" / "validation.png", dpi=110)


if __name__ == "__main__":
    main()
