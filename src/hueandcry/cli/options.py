"""Arguments and options that several commands share."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from hueandcry.model import InputError

ScenarioName = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A built-in name (see `list`) or a TOML file.")
]
Seed = Annotated[
    int | None, typer.Option(help="The same seed gives the same run. By default the file's, or 0.")
]
Sets = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting or parameter (see `rules`)."),
]
Policies = Annotated[
    list[str] | None,
    typer.Option("--policy", metavar="SIDE=NAME|FILE.py:Class", help="Who plays a side."),
]
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="KIND=FILE.py:Class", help="Your own class for a kind."),
]
Map = Annotated[
    Path | None,
    typer.Option("--map", metavar="FILE", help="OpenStreetMap streets: .osm, .osm.bz2, .osm.pbf."),
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite an existing file.")]


def pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    """The KEY=VALUE arguments of a repeated flag."""
    found = {}
    for text in given or ():
        key, equals, value = text.partition("=")
        if not (key.strip() and equals):
            raise InputError(f"{flag} {text}: write a name, then =, then its value.")
        found[key.strip()] = value.strip()
    return found


def players(
    policies: list[str] | None, agents: list[str] | None
) -> tuple[dict[str, str], dict[str, str]]:
    """What is named with --policy and with --agent."""
    return pairs(policies, "--policy"), pairs(agents, "--agent")


def typed(text: str) -> Any:
    """A value as it would be read in a TOML file, or else the text itself."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def settings(given: list[str] | None) -> dict[str, Any]:
    """The changes asked for with --set."""
    return {key: typed(value) for key, value in pairs(given, "--set").items()}
