"""Global sensitivity analysis with SALib: Morris's method to screen, and Sobol's to measure."""

import sys
import warnings
from collections.abc import Callable, Mapping
from math import isfinite, sqrt
from pathlib import Path
from typing import Any, Unpack, cast, get_args

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from hueandcry.model import (
    MOST_SAMPLED_CELLS,
    Floats,
    InputError,
    Json,
    Scenario,
    SettingInfo,
    match_name,
    plain,
)

from .folders import INDICES, write_csv
from .intervals import FEWEST_PAIRS, by_seed
from .options import Options, split, takes_options
from .plans import SweepBaseline, check_count, check_size, is_number
from .players import as_mapping
from .records import Definition, Method, Outcome, Study, match_measure
from .results import Finding, Measure, Results, format_number
from .sweeping import SweepSession

USUAL_SAMPLES = {"morris": 20, "sobol": 1024}
LEVELS = 4
"""Morris's grid: the ends of each range and two points between. A step spans two thirds of it."""
RESAMPLES = 200
NO_EFFECT = "no effect"

_STEP = LEVELS / (2 * (LEVELS - 1))
_Z = float(ndtri(0.975))


@takes_options
def sensitivity(
    scenario: str | Path | Scenario,
    ranges: Mapping[str, tuple[float, float]],
    measure: str,
    *,
    method: str = "morris",
    samples: int | None = None,
    runs: int = 1,
    seed: int = 0,
    **options: Unpack[Options],
) -> Finding:
    """Vary settings and parameters together over `ranges`, and rank them by effect on `measure`.

    `samples` is the number of Morris's trajectories, or Sobol's N. With more `runs` than one, each
    point is the mean of that many games. The other arguments are those of `sweep`.
    """
    baseline, how = split(scenario, options)
    study = Study(
        method=cast(Method, match_name(method, get_args(Method), "method")),
        ranges=_checked_ranges(baseline, as_mapping(ranges, "ranges")),
        measure=str(measure),
    )
    samples = USUAL_SAMPLES[study.method] if samples is None else samples
    check_count(samples, "samples", 2)
    check_size(samples * study.block, runs, seed, MOST_SAMPLED_CELLS)
    check_size(1, 2 * samples * runs, seed)
    plan = baseline.sample(study, _cells(study, samples, seed), runs, seed)
    known = baseline.check_measure(plan.definition, measure)
    with SweepSession(plan, **how) as session:
        if how["progress"] is True:
            each = f"{samples:,} samples of {study.block * runs:,}"
            games = samples * study.block * runs
            print(
                f"{study.method.title()}'s method needs {games:,} games: {each}.", file=sys.stderr
            )
        session.play(look=None if known else _measure_check(plan.definition, study))
        results = Results(session.folder)
        found = indices(results, results.measure(measure))
        write_csv(session.folder / INDICES, [found.table.columns, *found.table.to_numpy(object)])
    return found


def indices(results: Results, measure: Measure) -> Finding:
    """A study's indices for a measure, largest first, from the samples that are complete."""
    study = results.definition.study
    assert study
    blocks = by_seed(measure.values.T).reshape(-1, study.block)
    whole = ~np.isnan(blocks).any(axis=1)
    if whole.sum() < 2:
        why = f"fewer than two samples have a value of {measure.name} in every game."
        raise InputError(f"{why} {results.trouble}".strip())
    points = np.array(results.definition.cells, float).reshape(len(blocks), study.block, -1)[whole]
    y, again = blocks[whole, :-1], blocks[whole, -1]
    table = pd.DataFrame({"key": list(study.ranges)})
    chance = _chance(y[:, [0, -1]] if study.method == "sobol" else y, again)
    if study.method == "sobol":
        table, real = _sobol(table, y, chance)
    else:
        table, real = _morris(table, points[:, :-1], y, again)
    size = table["ST" if study.method == "sobol" else "mu_star"]
    table["chance"], table["chance_conf"] = chance
    verdicts = (
        np.where(real, "clear", "within noise") if len(y) >= FEWEST_PAIRS else "too few games"
    )
    table["verdict"] = np.where(size > 0, verdicts, NO_EFFECT)
    table = table.loc[size.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)
    text = _summary(table, measure) if np.ptp(blocks[whole]) else f"{measure.name} never varied."
    if (runs := results.definition.runs) > 1:
        text += f" Each point is the mean of {runs} games."
    if not whole.all():
        text += f" {(~whole).sum():,} of {len(blocks):,} samples lack a value and are left out."
    return results.finding(f"{text} {measure.note}".strip(), table)


def _checked_ranges(baseline: SweepBaseline, ranges: Mapping[str, Any]) -> dict[str, Any]:
    """Each range under its full key, with its ends in the type of that key."""
    if not ranges:
        raise InputError("give at least one key with its range.", key="ranges")
    described, checked = {info.key: info for info in baseline.describe()}, dict[str, Any]()
    for typed, ends in ranges.items():
        axis = baseline.axis(typed)
        if axis.key in checked:
            raise InputError(f"{axis.key} has two ranges; give it one.")
        usual = baseline.usual(axis.key) if axis.flag == "set" else ""
        checked[axis.key] = _checked_ends(axis.key, ends, usual, described.get(axis.key))
    return checked


def _checked_ends(key: str, ends: Any, usual: Json, info: SettingInfo | None) -> tuple[Json, Json]:
    if not isinstance(usual, int | float | None) or (info and info.choices and is_number(usual)):
        raise InputError("is not a number or a flag; sweep over its values instead.", key=key)
    try:
        low, high = (end if isinstance(end, int | float) else plain(end) for end in ends)
        in_order = isfinite(high - low) and low < high
    except (TypeError, ValueError, OverflowError):
        in_order = False
    if not in_order:
        raise InputError(f"give a low number and a higher one, not {ends!r:.60}.", key=key)
    kind = type(low + high if usual is None else usual)
    if kind is not float and (kind(low), kind(high)) != (low, high):
        wanted = "false:true" if kind is bool else "whole numbers"
        raise InputError(f"give {wanted}, not {low} and {high}.", key=key)
    return kind(low), kind(high)


def _problem(keys: int) -> dict[str, Any]:
    return {"num_vars": keys, "names": list(map(str, range(keys))), "bounds": [[0, 1]] * keys}


def _cells(study: Study, samples: int, seed: int) -> list[list[Json]]:
    from SALib.sample import morris, sobol

    problem = _problem(len(study.ranges))
    if study.method == "morris":
        shares = morris.sample(problem, samples, LEVELS, seed=np.random.default_rng(seed))
    else:
        with warnings.catch_warnings(action="ignore"):  # that a power of 2 converges best
            shares = sobol.sample(problem, samples, calc_second_order=False, seed=seed)
    blocks = shares.reshape(samples, study.block - 1, -1)
    shares = np.concatenate([blocks, blocks[:, :1]], axis=1).reshape(samples * study.block, -1)
    columns = [_scaled(it, *ends) for it, ends in zip(shares.T, study.ranges.values(), strict=True)]
    return list(map(list, zip(*columns, strict=True)))


def _scaled(shares: Floats, low: Json, high: Json) -> list[Json]:
    """Values that far through a range. Each whole number in it is equally likely."""
    if isinstance(low, float):
        return [min(max(float(f"{it:.10g}"), low), high) for it in low + shares * (high - low)]
    return [type(low)(min(low + int(it), high)) for it in shares * (high - low + 1)]


def _measure_check(definition: Definition, study: Study) -> Callable[[Outcome], None]:
    """Refuses, after the first few games, a measure that the user's code gave none of them."""
    names, seen = set[str](), 0

    def look(game: Outcome) -> None:
        nonlocal seen
        if game.error is None and (seen := seen + 1) <= study.block:
            names.update(game.measure_names(definition))
            if seen == study.block:
                match_measure(study.measure, names)

    return look


def _chance(y: Floats, again: Floats) -> tuple[float, float]:
    """The share of the variance of `y` that is left when only the seed changes, and its margin.

    It is the seed's total index, by Jansen's estimator, and the margin is a bootstrap's.
    """
    gaps, centred = (y[:, 0] - again) ** 2 / 2, np.c_[y, again] - y.mean()
    means, squares = centred.mean(axis=1), (centred**2).mean(axis=1)

    def share(rows: Any) -> float:
        variance = squares[rows].mean() - means[rows].mean() ** 2
        return float(gaps[rows].mean() / variance) if variance > 0 else 0.0

    rng = np.random.default_rng(0)
    resampled = [share(rng.integers(len(y), size=len(y))) for _ in range(RESAMPLES)]
    return min(1.0, share(slice(None))), _Z * float(np.std(resampled, ddof=1))


def _sobol(table: pd.DataFrame, y: Floats, chance: tuple[float, float]) -> tuple[pd.DataFrame, Any]:
    from SALib.analyze import sobol

    with warnings.catch_warnings(action="ignore"):  # of a measure that never varies
        found = sobol.analyze(_problem(len(table)), y.ravel(), False, RESAMPLES, seed=1)
    names = ("S1", "S1_conf", "ST", "ST_conf")
    table = table.assign(**{name: np.nan_to_num(found[name]) for name in names})
    # A key that only reshuffles a game's luck has the total index of chance itself.
    return table, (table.S1_conf < table.S1) | (sum(chance) < table.ST - table.ST_conf)


def _morris(table: pd.DataFrame, x: Floats, y: Floats, again: Floats) -> tuple[pd.DataFrame, Any]:
    from SALib.analyze import morris

    x, n = x.reshape(y.size, -1), len(y)
    found = morris.analyze(_problem(len(table)), x, y.ravel(), RESAMPLES, num_levels=LEVELS, seed=1)
    names = ("mu", "mu_star", "sigma", "mu_star_conf")
    table = table.assign(**{name: np.asarray(found[name]) for name in names})
    luck = np.abs(y[:, 0] - again) / _STEP
    above_luck = table.mu_star - table.mu_star_conf > luck.mean() + _Z * luck.std() / sqrt(n)
    return table, above_luck | (table.mu.abs() > stdtrit(n - 1, 0.975) * table.sigma / sqrt(n))


def _summary(table: pd.DataFrame, measure: Measure) -> str:
    def share(value: float, margin: float) -> str:
        ends = np.clip([value, value - margin, value + margin], 0, 1)
        return "{:.0%} ({:.0%} to {:.0%})".format(*ends)

    clear, chance = table[table.verdict == "clear"], table.iloc[0]
    if not len(clear):
        text = f"No key clearly moves {measure.name}; more samples might show one that does."
    else:
        top = clear.iloc[0]
        text = f"{measure.name} depends most on {top.key}, "
        if "S1" in table:
            text += f"which alone explains {share(top.S1, top.S1_conf)} of its variance."
        else:
            text += f"whose whole range moves it by about {format_number(top.mu_star)}."
        if len(clear) > 1:
            text += f" Also clear: {', '.join(clear.key[1:])}."
    if idle := list(table.key[table.verdict == NO_EFFECT]):
        text += f" No effect at all: {', '.join(idle)}."
    return f"{text} Chance alone is {share(chance.chance, chance.chance_conf)} of the variance."
