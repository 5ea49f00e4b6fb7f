"""The commands `sweep`, `report`, `balance` and `readings`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from hueandcry import lab, viz
from hueandcry.model import InputError

from . import options

app = typer.Typer()

MOST_CELLS_PRINTED = 40

Runs = Annotated[int, typer.Option(metavar="N", help="Games for each combination of values.")]
FirstSeed = Annotated[int, typer.Option(metavar="N", help="The first of every cell's seeds.")]
Workers = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Local processes; by default one a core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster instead.")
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
        typer.Option(metavar="KEY=A,B,C", help="Values of a setting, policy.SIDE or agent.KIND."),
    ] = None,
    seed: FirstSeed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
) -> None:
    """Play many games for each combination of values, and write DIR/runs.csv."""
    with _interruptible(out):
        baseline = lab.SweepBaseline(scenario, **_fixed(sets, policies, agents, street_map))
        plan = baseline.grid(_varied(vary), runs, seed)
        with lab.SweepSession(plan, out, workers, scheduler) as session:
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
    print(f"Saved {session.folder / 'runs.csv'}. For intervals and charts: hueandcry report {out}")
    if tally.trouble:
        print(f"hueandcry: {tally.trouble}", file=sys.stderr)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A sweep's folder.")],
) -> None:
    """Write DIR/report.html: win rates, differences, maps, and the way to each replay."""
    print(viz.write_report(folder))


@app.command()
def balance(
    scenario: options.ScenarioName,
    key: Annotated[str, typer.Argument(metavar="KEY", help="The setting to adjust.")],
    between: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="By default a quarter to three times its value."),
    ] = None,
    runs: Runs = 200,
    out: Keep = None,
    seed: FirstSeed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
) -> None:
    """Find the value of a setting that makes the game even."""
    how = _fixed(sets, policies, agents, street_map)
    how.update(runs=runs, out=out, seed=seed, workers=workers, scheduler=scheduler)
    with _interruptible(out):
        _print_finding(lab.balance(scenario, key, between, **how))


@app.command()
def readings(
    scenario: options.ScenarioName,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A setting, a rule id, `readings` or `stand-ins`."),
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
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
) -> None:
    """Rank the readings and stand-ins by how much each changes the outcome."""
    how = _fixed(sets, policies, agents, street_map)
    how.update(runs=runs, out=out, seed=seed, workers=workers, scheduler=scheduler)
    with _interruptible(out):
        _print_finding(lab.readings(scenario, only or (), measure=measure, **how))


def _fixed(
    sets: list[str] | None, policies: list[str] | None, agents: list[str] | None, map: Path | None
) -> dict[str, Any]:
    return {
        "settings": options.settings(sets),
        "policies": options.pairs(policies, "--policy"),
        "agents": options.pairs(agents, "--agent"),
        "map": map,
    }


def _varied(given: list[str] | None) -> dict[str, list[Any]]:
    varied: dict[str, list[Any]] = {}
    for argument in given or ():
        [(key, text)] = options.pairs([argument], "--vary").items()
        if key in varied:
            raise InputError(f"{key} is varied twice; list all its values once.")
        varied[key] = lab.parse_values(text)
    return varied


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
            lab.format_value(round(value, decimals) if isinstance(value, float) else value)
            for value in row
        ]
        for row in (header, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
