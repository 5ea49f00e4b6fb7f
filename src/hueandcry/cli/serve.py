"""The command `serve`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hueandcry import scenarios, viz
from hueandcry.model import InputError

from . import options

app = typer.Typer()


@app.command()
def serve(
    shown: Annotated[
        str,
        typer.Argument(
            metavar="[SCENARIO | RECORDING]",
            help="A built-in name (see `list`), a TOML file or a .hue recording.",
        ),
    ] = "mob-rules",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8765, or any free one.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the URL.")] = False,
    seed: options.Seed = None,
    sets: options.Sets = None,
    policies: options.Policies = None,
    agents: options.Agents = None,
    street_map: options.Map = None,
) -> None:
    """Open the dashboard on a live game or a recording."""
    print("Starting the dashboard...", file=sys.stderr)
    if Path(shown).suffix.lower() == ".hue":
        if seed or sets or policies or agents or street_map:
            raise InputError(
                "a recording plays as it was made: leave out --seed, --set, --policy, --agent and "
                "--map, and use What if in the page."
            )
        viz.serve(Path(shown), host=host, port=port, browser=not no_browser)
        return
    own = options.players(policies, agents)
    loaded = scenarios.load_for(shown, options.settings(sets), street_map, *own)
    with scenarios.compiling_ahead([loaded.name, loaded.rules.name], the_rest=True):
        viz.serve(
            loaded,
            seed=seed,
            policies=own[0],
            agents=own[1],
            street_map=street_map,
            host=host,
            port=port,
            browser=not no_browser,
        )
