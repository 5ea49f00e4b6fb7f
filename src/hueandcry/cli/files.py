"""The commands `new`, `check` and `export`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from hueandcry import model, scenarios, viz

from . import options
from .starting import load_for_good

app = typer.Typer()


@app.command()
def new(
    scenario: options.ScenarioName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The TOML file to write.")],
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
    force: options.Force = False,
) -> None:
    """Write an editable, commented copy of a scenario."""
    with model.atomic_write(file, force) as draft:
        load_for_good("mesa")
        own = options.players(policies, agents)
        loaded = scenarios.load_for(scenario, options.settings(sets), street_map, *own)
        seated = {**loaded.policies, **own[0]}
        checked = model.parameters_of(loaded.rules, seated, own[1], loaded.parameters)
        keys = [model.match_name(key, checked, "parameter") for key in loaded.parameters]
        sides = {model.match_name(k, loaded.rules.sides, "side"): it for k, it in seated.items()}
        built_in = {side: name for side, name in sides.items() if ":" not in name}
        loaded = replace(loaded, parameters={key: checked[key] for key in keys}, policies=built_in)
        draft.write_text(scenarios.scenario_text(loaded, *own), "utf-8")
    print(f"Wrote {file}. Edit it, then try it with `hueandcry check` and `hueandcry run`.")


@app.command()
def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A scenario file.")],
    draw: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Draw the table as it is set up.")
    ] = None,
    seed: options.Seed = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    force: options.Force = False,
) -> None:
    """List every problem of a scenario file, and draw its table."""
    if draw:
        model.match_name(draw.suffix, [".png"], "type of picture")
    load_for_good("mesa", "numba")
    problems, terrain, game = scenarios.check(file, seed, *options.players(policies, agents))
    for note in terrain.notes if terrain else ():
        print(model.printable(note), file=sys.stderr)
    if draw and terrain:
        with model.atomic_write(draw, force) as draft:
            viz.draw_set_up(terrain, game, Path(file).name, draft)
        print(f"Wrote {draw}.")
    if problems or not game:
        count = "1 problem" if len(problems) == 1 else f"{len(problems):,} problems"
        raise model.InputError("\n  ".join([f"{file} has {count}:", *map(str, problems.listed())]))
    x0, y0, x1, y1 = game.terrain.bounds
    size = f"{x1 - x0:.4g} by {y1 - y0:.4g} {'inches' if game.terrain.unit == 'inch' else 'metres'}"
    print(f"{file} is ready: {game.spec.rules.name}, {size}, {len(game.figures):,} figures.")


@app.command()
def export(
    recording: Annotated[
        Path, typer.Argument(metavar="RECORDING", help="A file from `run --record`.")
    ],
    out: Annotated[
        Path,
        typer.Argument(
            metavar="OUT", help=".csv .parquet .jsonl .geojson .txt .png .svg .pdf .gif .mp4 .html"
        ),
    ],
    view: Annotated[
        str, typer.Option(metavar="SIDE", help="Keep to what this side knows.")
    ] = "everyone",
    turn: Annotated[
        int | None, typer.Option(help="Picture the end of this turn, or start a film there.")
    ] = None,
    time: Annotated[float | None, typer.Option(help="The same, in seconds.")] = None,
    seconds: Annotated[
        float | None, typer.Option(help="How much of the run to film or trail.")
    ] = None,
    speed: Annotated[
        float | None, typer.Option(help="Times real time. By default, a long run is sped up.")
    ] = None,
    width: Annotated[int | None, typer.Option(help="Of a picture or film, in pixels.")] = None,
    trails: Annotated[
        bool, typer.Option("--trails", help="Draw the ways taken, in an .svg or .pdf.")
    ] = False,
    colour_by: Annotated[
        str | None, typer.Option(metavar="VARIABLE", help="Colour the figures by this.")
    ] = None,
    hide: Annotated[
        list[str] | None, typer.Option(metavar="LAYER", help="Leave this layer out of a picture.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Write a recording's tracks, events, terrain, picture, film or replay page."""
    with Console(stderr=True).status("Exporting"):
        viz.export(
            recording,
            out,
            viewer=view,
            overwrite=force,
            turn=turn,
            time=time,
            seconds=seconds,
            speed=speed,
            width=width,
            colour_by=colour_by,
            hide=hide or (),
            trails=trails,
        )
    load_for_good()
    print(f"Wrote {out}.", file=sys.stderr)
