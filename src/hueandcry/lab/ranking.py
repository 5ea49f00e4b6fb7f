"""Which of the readings and stand-ins change the outcome."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

import pandas as pd

from hueandcry.model import (
    InputError,
    Json,
    Scenario,
    SettingInfo,
    is_parameter,
    match_name,
)

from .intervals import judge_differences
from .options import Options, split, takes_options
from .plans import SweepBaseline, check_size, is_number, within_bounds
from .records import format_value
from .results import Finding, Measure, Results
from .sweeping import SweepSession

NO_GAME_CHANGED = "no game changed"
NUDGE = 0.25
"""How far `readings` moves a number each way, as a share of it."""


@takes_options
def readings(
    scenario: str | Path | Scenario,
    only: Iterable[str] = (),
    *,
    measure: str | None = None,
    runs: int = 100,
    seed: int = 0,
    **options: Unpack[Options],
) -> Finding:
    """Change each reading and stand-in alone, and rank them by what that does to `measure`.

    A choice takes each other value, and a number goes a quarter down and a quarter up. `only` may
    list settings, rule ids, "readings" and "stand-ins"; or parameters and "parameters", which are
    tried only if listed. `measure` defaults to the first side's wins. The other arguments are
    those of `sweep`.
    """
    baseline, how = split(scenario, options)
    check_size(1, runs, seed)
    open_settings = _open_settings(baseline, [only] if isinstance(only, str) else only)
    trials = [
        (info, origin, value)
        for info, origin in open_settings
        for value in values_to_try(info)
        if value != info.value and baseline.allows({info.key: value}, seed)
    ]
    if not trials:
        raise InputError(f"{baseline.scenario.name} has no reading or stand-in here to change.")
    usual = {info.key: info.value for info, _, _ in trials}
    cells = [usual, *(usual | {info.key: value} for info, _, value in trials)]
    plan = baseline.plan(list(usual), [list(cell.values()) for cell in cells], runs, seed)
    if measure:
        baseline.check_measure(plan.definition, measure)
    with SweepSession(plan, **how) as session:
        session.play([0])
        Results(session.folder).measure(measure)  # a wrong name is refused before the long part
        session.play()
        results = Results(session.folder)
    untried = [info.key for info, _ in open_settings if info.key not in usual]
    return _ranking(results, results.measure(measure), trials, untried)


def _open_settings(baseline: SweepBaseline, only: Iterable[str]) -> list[tuple[SettingInfo, str]]:
    """The settings that the published text does not fix, each with its origin."""
    origins = {rule.id: rule.origin for rule in baseline.scenario.rules.rules}

    def origin_of(info: SettingInfo) -> str:
        if is_parameter(info.key):
            return "parameter"
        return "reading" if info.reading else origins.get(info.rule, "text")

    def names(info: SettingInfo, origin: str) -> set[str]:
        tables = info.key.partition(".")[0], info.key.rpartition(".")[0]
        return {info.key, *tables, info.rule, f"{origin}s"} - {""}

    found = [
        (info, origin) for info in baseline.describe() if (origin := origin_of(info)) != "text"
    ]
    usual = {"readings", "stand-ins"}
    known = sorted(usual.union(*(names(*each) for each in found)))
    wanted = {match_name(name, known, "reading or stand-in") for name in only} or usual
    return [each for each in found if wanted & names(*each)]


def values_to_try(info: SettingInfo) -> list[Json]:
    """A choice's values, or a number with its step down and step up. Anything else has none."""
    if info.choices or not is_number(info.value):
        return list(info.choices)
    values, nudge = {info.value}, NUDGE * abs(info.value) or 1
    for sign in (-1, 1):
        if isinstance(info.value, int):
            values.add(int(within_bounds(info.value + sign * max(1, round(nudge)), info)))
        else:
            values.add(float(f"{within_bounds(info.value + sign * nudge, info):.10g}"))
    return sorted(values)


def _ranking(
    results: Results,
    measure: Measure,
    trials: Sequence[tuple[SettingInfo, str, Json]],
    untried: Sequence[str],
) -> Finding:
    gaps = [measure.difference([cell], [0]) for cell in range(1, len(trials) + 1)]
    verdicts, rows = judge_differences(gaps), []
    for cell, (trial, gap, verdict) in enumerate(zip(trials, gaps, verdicts, strict=True), 1):
        info, origin, value = trial
        if not (gap.any_differ or any(results.differing(c, cell, 0) for c in ("digest", "winner"))):
            verdict = NO_GAME_CHANGED
        what = (info.key, info.rule, origin, format_value(info.value), format_value(value))
        rows.append((*what, *gap[:3], results.differing("winner", cell, 0), verdict))
    columns = "setting", "rule", "origin", "usual", "tried", "change", "low", "high"
    table = pd.DataFrame(rows, columns=[*columns, "other winner", "verdict"])
    table = table.sort_values(["change", "other winner"], key=abs, ascending=False)
    clear = [
        f"{row.setting}={row.tried} by {measure.show_difference(gaps[row.Index])}"
        for row in table[table.verdict == "clear"].itertuples()
    ]
    text = f"As the rules stand, {measure.name}: {measure.show_estimate(measure.estimate([0]))}. "
    if clear:
        unit = ", in percentage points" if measure.share else ""
        text += f"Of {len(trials)} changes, {len(clear)} clearly moved that{unit}: "
        text += "; ".join(clear[:3]) + ("; and more." if clear[3:] else ".")
    else:
        text += f"Of {len(trials)} changes, none moved that by more than noise could."
    text += f" {measure.note}" if measure.note else ""
    if idle := (table.verdict == NO_GAME_CHANGED).sum():
        text += f" {idle} left every game exactly as it was."
    if untried:
        text += f" Not tried, having no other value to step to: {', '.join(untried)}."
    return results.finding(text, table.reset_index(drop=True))
