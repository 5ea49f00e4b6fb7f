"""What a game comes to: its result, the numbers measured in it, and its digest."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from ..basics.arrays import Json
from ..basics.errors import InputError

if TYPE_CHECKING:
    from .game import Game


@dataclass(frozen=True)
class Result:
    """How a game ended. `winner` is a side or None, and `digest` a hash of the whole run."""

    scenario: str
    seed: int
    turns: int
    winner: str | None
    scores: dict[str, float]
    metrics: dict[str, Json]
    digest: str


def metrics_of(game: "Game") -> dict[str, Json]:
    """The rulebook's metrics, the means of the agents' variables, and the game's measures."""
    return game.rulebook.metrics() | _measured(game)


def with_measured(game: "Game", gauges: Mapping[str, float]) -> dict[str, float]:
    """Some gauges, followed by the means and measures that have a value."""
    return {**gauges, **{name: it for name, it in _measured(game).items() if it is not None}}


def _measured(game: "Game") -> dict[str, Json]:
    figures = game.figures
    return figures.variables.means(figures.made_as, figures.kind) | game.measures


def check_measure(game: "Game", name: str, value: float) -> None:
    """Raise InputError unless `Game.measure` may take these."""
    if not (isinstance(value, Real | np.bool_) and isfinite(value)):
        raise InputError(f"the measure {name!r} must be a finite number, not {value!r:.60}.")
    if name not in game.measures and (not isinstance(name, str) or name in metrics_of(game)):
        raise InputError(f"{name!r} cannot name a measure: it is taken, or is not text.")


def next_digest(game: "Game", hashed: int) -> str:
    """The game's digest, chained with its columns and the events after the first `hashed`."""
    run = hashlib.blake2b(game.digest.encode(), digest_size=16)
    run.update(game.figures.xy.data)
    run.update(game.figures.state.tobytes())
    for column in game.figures.variables.columns.values():
        run.update(column.tobytes())
    run.update("".join([f"{e.rule}{e.text}" for e in game.events[hashed:]]).encode())
    return run.hexdigest()
