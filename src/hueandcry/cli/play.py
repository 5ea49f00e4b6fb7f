"""The commands `list`, `rules` and `run`."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from hueandcry import model, scenarios

from . import options
from .starting import load_for_good

app = typer.Typer()


@app.command("list")
def list_scenarios() -> None:
    """List the built-in scenarios."""
    for name, title in scenarios.scenario_titles().items():
        print(f"{name:<21}{title}")


@app.command()
def rules(
    scenario: options.ScenarioName, policies: options.Policies = None, agents: options.Agents = None
) -> None:
    """Show each rule's id, origin, statement and settings, and every parameter."""
    load_for_good("mesa")
    loaded, console = scenarios.load(scenario), Console()
    seats, classes = options.players(policies, agents)
    seats = {**loaded.policies, **seats}
    described = list(loaded.settings.describe())
    parameters = model.parameters_of(loaded.rules, seats, classes, loaded.parameters).describe()

    def say(text: str, style: str = "", indent: int = 2) -> None:
        console.print(Padding(Text(text, style), (0, 0, 0, indent), expand=False))

    def say_values(values: Iterable[model.SettingInfo]) -> None:
        for info in values:
            allowed = f" ({' | '.join(map(json.dumps, info.choices))})" if info.choices else ""
            if model.is_parameter(info.key) and info.low is not None and info.high is not None:
                allowed = f" ({info.low:g} to {info.high:g})"
            say(f"{info.key} = {json.dumps(info.value):.60}{allowed}  {info.doc}", "cyan", 4)

    say(model.printable(loaded.title), "bold", 0)
    for side in loaded.rules.sides:
        say(f"{side} policies: {', '.join(model.policies_of(loaded.rules, side))}")
    say_values(info for info in described if not info.rule)
    for rule in loaded.rules.rules:
        say(f"\n{rule.id} [{rule.origin}]", "bold", 0)
        say(rule.statement)
        if rule.reading:
            say(f"[reading] {rule.reading}")
        say_values(info for info in described if info.rule == rule.id)
    if parameters:
        say("\nParameters of agents and policies", "bold", 0)
        say_values(parameters)


@app.command()
def run(
    scenario: options.ScenarioName,
    seed: options.Seed = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE.hue", help="Save the run for playback and export.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    log: Annotated[
        bool, typer.Option("--log", help="Print every event, not only the turning points.")
    ] = False,
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
    force: options.Force = False,
) -> None:
    """Play one game to its end."""
    if log and as_json:
        raise model.InputError("--log and --json do not go together; --record and export a .jsonl.")
    own = options.players(policies, agents)
    progress, names = Console(stderr=True), [scenario]
    load_for_good("numba")
    with scenarios.compiling_ahead(names), ExitStack() as showing:
        load_for_good("mesa")
        loaded = scenarios.load_for(scenario, options.settings(sets), street_map, *own)
        names += [loaded.name, loaded.rules.name]
        seed = loaded.seed if seed is None else seed
        status = showing.enter_context(progress.status("Setting up"))
        game = model.Game(loaded, seed, *own)
        for note in game.terrain.notes:
            progress.print(model.printable(note), markup=False, highlight=False, soft_wrap=True)
        with _placing_ctrl_c(), model.Recorder(game, record, force) if record else nullcontext():
            while game.running:
                game.step()
                status.update(f"Turn {game.turn}")
    result = game.result
    if as_json:
        print(json.dumps(asdict(result), default=model.plain))
        return
    for event in game.events:
        if log or event.moment:
            print(f"Turn {event.turn:<3} {event.rule:<7} {model.printable(event.text)}")
    outcome = f"won by {result.winner}" if result.winner else "drawn" if game.sides else "over"
    print(f"\n{result.scenario}, seed {seed}: {outcome} after {result.turns} turns.")
    scores = {f"{side} score": score for side, score in result.scores.items()}
    for key, value in (scores | result.metrics | {"digest": result.digest}).items():
        print(
            f"  {model.printable(key):<28}{round(value, 3) if isinstance(value, float) else value}"
        )


@contextmanager
def _placing_ctrl_c() -> Iterator[None]:
    """Whoever stops an endless loop of their own wants to know where it is."""
    try:
        yield
    except KeyboardInterrupt as stop:
        if place := model.blame(stop):
            print(f"hueandcry: {place}", file=sys.stderr)
        raise
