"""The walking experiments of ../shared/walks, with the default parameters."""

from statistics import median

from .experiments import EXPERIMENTS, WALKS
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
    return rows
