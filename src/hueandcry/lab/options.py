"""The keywords that a sweep and every question take."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypedDict, TypeVar, cast

from hueandcry.model import GAME_SECONDS, Scenario

from .plans import SweepBaseline
from .players import Players

Progress = Callable[[int, int], object]
"""Is told the games done and the games in all, several times a second. Raise in it to stop."""

F = TypeVar("F", bound=Callable[..., Any])


class Options(TypedDict, total=False):
    """What is the same in every game, and how the games are played. `sweep` explains them."""

    settings: Mapping[str, Any] | None
    parameters: Mapping[str, Any] | None
    policies: Players | None
    agents: Players | None
    map: str | Path | None
    out: str | Path | None
    workers: int | None
    scheduler: str | None
    time_limit: float
    progress: bool | Progress


_DEFAULTS = dict.fromkeys(Options.__annotations__) | {"time_limit": GAME_SECONDS, "progress": True}
_FIXED = ("settings", "parameters", "policies", "agents", "map")


def takes_options(function: F) -> F:
    """Have `help` and `inspect` list the function's `**options` one by one."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    shared = (
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=it)
        for key, it in _DEFAULTS.items()
    )
    cast(Any, function).__signature__ = signature.replace(parameters=[*own, *shared])
    return function


def split(
    scenario: str | Path | Scenario, options: Options
) -> tuple[SweepBaseline, dict[str, Any]]:
    """The game to vary, and the keywords of the `SweepSession` that plays it."""
    if unknown := sorted(options.keys() - _DEFAULTS.keys()):
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")
    given: dict[str, Any] = {**_DEFAULTS, **options}
    return SweepBaseline(scenario, **{key: given.pop(key) for key in _FIXED}), given
