"""Moments of a run, and the watchers that are told of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from ..basics.arrays import Codes, Floats, Json
from ..motion.orders import Move
from ..space.terrain import Terrain
from .decisions import Answer, Decision
from .scenes import Scene


@dataclass(frozen=True)
class Frame:
    """Every figure at one moment, secrets included. The columns are those of `Figures`.

    `events` counts the events so far. `scenes` has one scene for each side and one for EVERYONE;
    frames in between two changes share them. Only Measured motion lists `moves`. `variables` has
    a column for each of the agents' variables, NaN where a figure has none; a choice is an index
    into its `choices`.
    """

    time: float
    turn: int
    events: int
    terrain: Terrain
    scenes: Mapping[str, Scene]
    moves: Sequence[Move]
    xy: Floats
    kind: Codes
    state: Codes
    side: Codes
    heading: Floats
    radius: Floats
    half_length: Floats
    variables: Mapping[str, Floats] = field(default_factory=dict)
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)


class Change(NamedTuple):
    """What was changed after a turn: settings, the names of policies by side, the dice seed,
    parameters, or a figure `spawned` (its kind, place and side) or `removed` from outside the game.
    The turn before the set-up is -1."""

    turn: int
    settings: Mapping[str, Json]
    policies: Mapping[str, str]
    dice_seed: int | None
    parameters: Mapping[str, Json] = MappingProxyType({})
    spawned: Sequence[Json] = ()
    removed: int | None = None


class Watcher:
    """Is told what happens as a game goes on. Override what you need, then `game.watch(it)`."""

    def on_frame(self, frame: Frame) -> None:
        """Time has passed."""

    def on_answer(self, decision: Decision, answer: Answer, by_policy: bool) -> None:
        """A legal answer is about to be played."""

    def on_change(self, change: Change) -> None:
        """`Game.change` was called."""

    def on_turn_end(self) -> None:
        """The set-up or a turn is complete."""
