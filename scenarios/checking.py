"""Finds everything that is wrong with a scenario before it is played."""

from pathlib import Path
from typing import NamedTuple

from hueandcry.model import Game, InputError, Terrain

from .documents import Problems
from .loading import find, read_scenario


class Checked(NamedTuple):
    """A scenario's problems, one line each, with its terrain and set-up game if it got that far."""

    problems: Problems
    terrain: Terrain | None = None
    game: Game | None = None


def check(scenario: str | Path, seed: int = 0) -> Checked:
    """Read a scenario and set it up. Faulty settings take their defaults for the set-up."""
    try:
        loaded, problems = read_scenario(*find(scenario))
    except InputError as error:
        return Checked(Problems(str(error).splitlines()))
    if loaded is None:
        return Checked(problems)
    try:
        game = Game(loaded, seed)
        game.set_up()
    except InputError as error:
        proviso = " (Found with the faulty keys at their defaults.)" if problems else ""
        problems += [line + proviso for line in str(error).splitlines()]
        return Checked(problems, loaded.terrain)
    return Checked(problems, game.terrain, game)
