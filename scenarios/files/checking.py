"""Finds everything that is wrong with a scenario before it is played."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hueandcry.model import Game, InputError, Terrain, parameters_of

from .documents import Problems
from .loading import find, read_scenario


class Checked(NamedTuple):
    """A scenario's problems, with its terrain and set-up game if it got that far."""

    problems: Problems
    terrain: Terrain | None = None
    game: Game | None = None


def check(
    scenario: str | Path,
    seed: int | None = None,
    policies: Mapping[str, str] | None = None,
    agents: Mapping[str, str] | None = None,
) -> Checked:
    """Read a scenario and set it up, again and again without whichever settings are at fault.

    `policies` and `agents` are the user's own, whose parameters the file may set.
    """
    try:
        loaded, problems, partial = read_scenario(*find(scenario))
    except InputError as error:
        return Checked(Problems(error.problems))
    if loaded:
        seated = {**loaded.policies, **(policies or {})}
        parameters_of(loaded.rules, seated, agents)  # a fault in those is not the file's
        try:
            parameters_of(loaded.rules, seated, agents, loaded.parameters)
        except InputError as error:
            problems += error.problems
            loaded = replace(loaded, parameters={})
    while loaded:
        try:
            game = Game(loaded, loaded.seed if seed is None else seed, policies, agents)
            game.set_up()
        except InputError as error:
            if not partial.set_aside(error) or (settings := partial.settings()) is None:
                return Checked(problems, loaded.terrain)
            loaded = replace(loaded, settings=settings)
        else:
            return Checked(problems, game.terrain, game)
    return Checked(problems)
