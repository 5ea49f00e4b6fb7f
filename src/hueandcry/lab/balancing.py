"""Which value of a setting makes a game even."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil, floor, log10
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from hueandcry.model import InputError, Json, Scenario, SettingInfo

from .intervals import Estimate, mean
from .options import Options, split, takes_options
from .plans import check_size, is_number, within_bounds
from .records import format_value
from .results import Finding, Results
from .sweeping import SweepSession

FIRST_LOOK = 7
"""How many values across the range `balance` plays before it closes in."""
FINEST = 64
"""The most steps that it divides the range into."""


@takes_options
def balance(
    scenario: str | Path | Scenario,
    key: str,
    between: tuple[float, float] | None = None,
    *,
    runs: int = 200,
    seed: int = 0,
    **options: Unpack[Options],
) -> Finding:
    """Find the value of a setting or parameter at which the two sides win equally often.

    A few values `between` the ends are played, and then the gap in which the lead changes is
    halved until it closes. The other arguments are those of `sweep`.
    """
    baseline, how = split(scenario, options)
    if len(baseline.scenario.rules.sides) != 2:
        raise InputError(f"{baseline.scenario.name} does not have two sides to balance.")
    check_size(1, runs, seed)
    axis = baseline.axis(key)
    described = {info.key: info for info in baseline.describe()}
    info = described.get(axis.key)
    if info is None or not (info.choices or is_number(info.value)):
        raise InputError(f"{axis.key} is not a number or a choice; sweep over its values instead.")
    if info.choices and between:
        raise InputError(f"{axis.key} is a choice, so every value is tried; give no range.")
    values = list(info.choices) or _candidates(info, between)
    if not between:
        values = [value for value in values if baseline.allows({axis.key: value}, seed)]
    plan = baseline.grid({axis.key: values or [info.value]}, runs, seed)
    plan.definition.about.every_cell = False
    count = len(values) if info.choices else FIRST_LOOK
    cells = sorted({round(k) for k in np.linspace(0, len(plan.definition.cells) - 1, count)})
    with SweepSession(plan, **how) as session:
        tried: list[int] = []
        while cells:
            session.play(cells)
            tried = sorted(tried + cells)
            results = Results(session.folder)
            shares = _shares(results, tried)
            cells = [] if info.choices else _next_to_try(shares, values, info.value)
    return _evenest(results, shares)


def _candidates(info: SettingInfo, between: tuple[float, float] | None) -> list[Json]:
    """Round numbers across the range, which by default runs from a quarter to thrice the value."""
    whole, size = isinstance(info.value, int), abs(info.value)
    if between:
        low, high = between
        if not -np.inf < low < high < np.inf:
            raise InputError(
                f"give a low number and a higher one, not {low} and {high}.", key="between"
            )
    else:
        least = 10 if whole else float(not size)
        low = within_bounds(info.value - max(0.75 * size, least), info)
        high = within_bounds(info.value + max(2 * size, least), info)
    if low == high:
        return [info.value]
    tens = 10.0 ** floor(log10((high - low) / FINEST))
    step = next(k * tens for k in (1, 2, 5, 10) if (high - low) / (k * tens) <= FINEST)
    if whole:
        low, high, step = ceil(low), floor(high), max(1, round(step))
    inner = (k * step for k in range(ceil(low / step), floor(high / step) + 1))
    return sorted({v if whole else float(f"{v:.10g}") for v in (low, *inner, high)})


def _shares(results: Results, cells: Sequence[int]) -> dict[int, Estimate]:
    """For each cell, the first side's share of the games that somebody won."""
    first, second = (results.measure(f"{s} wins").values for s in results.definition.about.sides)
    decided = np.where(first + second == 1, first, np.nan)
    return {cell: mean(decided[cell], share=True) for cell in cells}


def _next_to_try(shares: Mapping[int, Estimate], values: Sequence[Json], usual: Json) -> list[int]:
    """The middle of the gap, nearest the usual value, in which the lead changes; if it has one."""
    gaps = [
        (a, b)
        for a, b in pairwise(shares)
        if (shares[a].value - 0.5) * (shares[b].value - 0.5) <= 0
    ]
    if not gaps:
        return []
    a, b = min(gaps, key=lambda gap: max(values[gap[0]] - usual, usual - values[gap[1]], 0))
    return [(a + b) // 2] if b - a > 1 else []


def _evenest(results: Results, shares: Mapping[int, Estimate]) -> Finding:
    definition = results.definition
    key, (first, second) = definition.axes[0].key, definition.about.sides
    value = {cell: definition.cells[cell][0] for cell in shares}
    verdicts = dict.fromkeys(shares, "no game decided")
    for cell, share in shares.items():
        if share.n:
            leader = first if share.low > 0.5 else second if share.high < 0.5 else None
            verdicts[cell] = f"favours {leader}" if leader else "even, within noise"
    table = pd.DataFrame(
        [(value[cell], *shares[cell], verdicts[cell]) for cell in shares],
        columns=[key, f"{first} share", "low", "high", "decided", "verdict"],
    )
    if not (decided := [cell for cell in shares if shares[cell].n]):
        return results.finding("Every game was drawn, whatever the value.", table)
    best = min(decided, key=lambda cell: abs(shares[cell].value - 0.5))
    won = results.measure().show_estimate(shares[best])
    at_best = f"{key}={format_value(value[best])}, where {first} wins {won} of the decided games"
    even = [cell for cell in decided if verdicts[cell].startswith("even")]
    ends = f"from {format_value(value[min(value)])} to {format_value(value[max(value)])}"
    leads = {np.sign(shares[cell].value - 0.5) for cell in decided}
    if leads in ({1}, {-1}):
        text = f"At every value tried, {ends}, {first if 1 in leads else second} wins more. "
        text += f"The nearest to even is {at_best}."
    elif even:
        text = f"The game is most even at {at_best}."
    else:
        text = f"The lead changes sides, but no value is even. The nearest is {at_best}."
    if even and even != [best]:
        text += f" Within noise of even: {', '.join(format_value(value[cell]) for cell in even)}."
        text += " More runs would narrow that."
    return results.finding(text, table)
