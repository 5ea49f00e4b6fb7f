"""The commands `sweep`, `report`, `balance`, `readings` and `sensitivity`."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from hueandcry import lab, viz
from hueandcry.model import GAME_SECONDS, InputError, printable

from . import options

app = typer.Typer()

MOST_CELLS_PRINTED = 40

Runs = Annotated[int, typer.Option(metavar="N", help="Games for each combination of values.")]
FirstSeed = Annotated[int, typer.Option(metavar="N", help="The first of every cell's seeds.")]
Workers = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="Local processes; by default one a core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster instead.")
]
TimeLimit = Annotated[
    float, typer.Option(metavar="SECONDS", help="Stop any game that takes longer; 0 for no limit.")
]
Keep = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep the games here, to resume or report on.")
]


@app.command()
def sweep(
    scenario: options.ScenarioName,
    runs: Runs,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where games are saved and resumed.")],
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B,C|LOW:HIGH:STEP",
            help="Values of a setting, a parameter, policy.SIDE or agent.KIND.",
        ),
    ] = None,
    design: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="The cells to play: a row each, a column a key."),
    ] = None,
    series: Annotated[
        bool, typer.Option("--series", help="Also write every charted number at each turn.")
    ] = False,
    seed: FirstSeed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    time_limit: TimeLimit = GAME_SECONDS,
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
) -> None:
    """Play many games for each combination of values, and write DIR/runs.csv."""
    with _interruptible(out):
        baseline = lab.SweepBaseline(scenario, **_fixed(sets, policies, agents, street_map))
        plan = baseline.grid(_by_key(vary, "--vary", lab.parse_values), runs, seed, design, series)
        with lab.SweepSession(plan, out, workers, scheduler, time_limit=time_limit) as session:
            session.play()
        tally = lab.SweepTally(session.folder)
    if not tally.played:
        raise InputError(tally.trouble)
    sides = plan.definition.about.sides
    if sides and len(tally.winners) <= MOST_CELLS_PRINTED:
        rows = (
            [*plan.definition.cells[cell], won.total()]
            + [f"{won[side] / won.total():.0%}" for side in sides]
            for cell, won in sorted(tally.winners.items())
        )
        keys = [axis.key for axis in plan.definition.axes]
        _print_table([*keys, "games", *(f"{side} wins" for side in sides)], rows)
    saved = f"{session.folder / 'runs.csv'}{' and series.csv' * series}"
    print(f"Saved {saved}. For intervals and charts: hueandcry report {out}")
    if tally.trouble:
        print(f"hueandcry: {tally.trouble}", file=sys.stderr)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A sweep's folder.")],
) -> None:
    """Write DIR/report.html, and each of its charts as .svg and .csv in DIR/figures."""
    print(viz.write_report(folder))


@app.command()
def balance(
    scenario: options.ScenarioName,
    key: Annotated[str, typer.Argument(metavar="KEY", help="The setting or parameter to adjust.")],
    between: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="By default a quarter to three times its value."),
    ] = None,
    runs: Runs = 200,
    out: Keep = None,
    seed: FirstSeed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    time_limit: TimeLimit = GAME_SECONDS,
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
) -> None:
    """Find the value of a setting that makes the game even."""
    how = _fixed(sets, policies, agents, street_map)
    how.update(runs=runs, out=out, seed=seed, workers=workers, scheduler=scheduler)
    how.update(time_limit=time_limit)
    with _interruptible(out):
        _print_finding(lab.balance(scenario, key, between, **how))


@app.command()
def readings(
    scenario: options.ScenarioName,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A key, a rule id, `readings`, `stand-ins` or `parameters`."
        ),
    ] = None,
    measure: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Rank by this column; by default the first side's wins."),
    ] = None,
    runs: Runs = 100,
    out: Keep = None,
    seed: FirstSeed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    time_limit: TimeLimit = GAME_SECONDS,
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
) -> None:
    """Rank the readings and stand-ins by how much each changes the outcome."""
    how = _fixed(sets, policies, agents, street_map)
    how.update(runs=runs, out=out, seed=seed, workers=workers, scheduler=scheduler)
    how.update(time_limit=time_limit)
    with _interruptible(out):
        _print_finding(lab.readings(scenario, only or (), measure=measure, **how))


@app.command()
def sensitivity(
    scenario: options.ScenarioName,
    ranges: Annotated[
        list[str],
        typer.Option("--range", metavar="KEY=LOW:HIGH", help="A setting or parameter to vary."),
    ],
    measure: Annotated[
        str, typer.Option(metavar="NAME", help="A column of runs.csv, or `SIDE wins`.")
    ],
    method: Annotated[
        str, typer.Option(metavar="morris|sobol", help="Morris screens; Sobol measures.")
    ] = "morris",
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="By default 20 for Morris, 1,024 for Sobol.")
    ] = None,
    runs: Runs = 1,
    out: Keep = None,
    seed: FirstSeed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    time_limit: TimeLimit = GAME_SECONDS,
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
) -> None:
    """Rank settings and parameters by their effect on a measure, and write DIR/sensitivity.csv."""
    how = _fixed(sets, policies, agents, street_map)
    how.update(runs=runs, out=out, seed=seed, workers=workers, scheduler=scheduler)
    how.update(time_limit=time_limit, method=method, samples=samples)
    with _interruptible(out):
        found = lab.sensitivity(
            scenario, _by_key(ranges, "--range", lab.parse_ends), measure, **how
        )
    _print_finding(replace(found, table=found.table.drop(columns=["chance", "chance_conf"])))
    if out:
        print(f"Saved {out / 'sensitivity.csv'}. For charts: hueandcry report {out}")


def _fixed(
    sets: list[str] | None, policies: list[str] | None, agents: list[str] | None, map: Path | None
) -> dict[str, Any]:
    return {
        "settings": options.settings(sets),
        "policies": options.pairs(policies, "--policy"),
        "agents": options.pairs(agents, "--agent"),
        "map": map,
    }


def _by_key(given: list[str] | None, flag: str, parse: Callable[[str], Any]) -> dict[str, Any]:
    found = {}
    for argument in given or ():
        [(key, text)] = options.pairs([argument], flag).items()
        if key in found:
            raise InputError(f"{key} is varied twice; list all its values once.")
        try:
            found[key] = parse(text)
        except InputError as error:
            raise InputError(error, key=key) from None
    return found


@contextmanager
def _interruptible(out: Path | None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        kept = f"Finished games are in {out}; run the same command to go on."
        lost = "With --out DIR the games would have been kept."
        print(f"hueandcry: stopped. {kept if out else lost}", file=sys.stderr)
        raise typer.Exit(130) from None


def _print_finding(finding: "lab.Finding") -> None:
    table = finding.table[finding.table.verdict != lab.NO_GAME_CHANGED]
    if len(table):
        _print_table(list(table.columns), table.itertuples(index=False), decimals=3)
        print()
    print(finding.text)


def _print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], decimals: int = 10) -> None:
    lines = [
        [
            printable(
                lab.format_value(round(value, decimals) if isinstance(value, float) else value)
            )
            for value in row
        ]
        for row in (header, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
