"""What a rulebook provides, and the scenario that sets one up."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import dist, inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

import numpy as np
import shapely

from ..basics.arrays import Bools, Codes, Json
from ..basics.errors import IllegalAnswer, InputError
from ..basics.settings import Settings
from ..figures.figure import Figure
from ..figures.kinds import REMOVED, Kind, State
from ..figures.parameters import is_parameter
from ..motion.measured import Measured
from ..motion.orders import Motion
from ..space.landscape import Landscape
from ..space.terrain import Terrain
from .decisions import Answer, Decision, Option, Play
from .policies import Policy
from .scenes import EVERYONE, Scene
from .views import View

if TYPE_CHECKING:
    from .game import Game

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Rule:
    """A rule in this project's words.

    Its origin is the published "text", a "reading" of an unclear one, or a "stand-in" for a base
    game's rule. Where the text is followed but leaves something open, `reading` settles it.
    """

    id: str
    origin: Literal["text", "reading", "stand-in"]
    statement: str
    reading: str = ""


AGENTS_RULE = Rule(
    "A-1",
    "stand-in",
    "An agent may shout, and a side learns in the next turn what its figures heard. A figure may "
    "be removed from the table, or a new one brought on.",
)
"""Every rulebook has this rule, as its last."""


class Rulebook(ABC, Generic[S]):
    """One game's rules and their state.

    `__init__` adds the figures. All that outlives a turn lives in attributes of the rulebook or of
    its agents, which a fork deep-copies; keep no closure or generator there. Of each side's
    `policies` the first is the default, and the Game adds `random`.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    sides: ClassVar[tuple[str, ...]] = ()
    rules: ClassVar[Sequence[Rule]] = ()
    kinds: ClassVar[Sequence[Kind]]
    states: ClassVar[Sequence[State]]
    policies: ClassVar[Mapping[str, Mapping[str, type[Policy]]]] = {}
    settings_type: ClassVar[type[Settings]]
    corrections: ClassVar[Sequence[str]] = ()
    """Each change to play since the first release, in a few words, oldest first. Only ever add to
    it: a recording stores its length, so that `replay` can say what has changed since."""
    units: ClassVar[Mapping[str, str]] = {}
    """The unit of each metric that has one."""
    secret_clock: ClassVar[bool] = False
    """Whether a view's events come without times, because hidden moves take time too."""
    steps_agents: ClassVar[bool] = False
    """Whether the Game calls `step` on every figure on the table as a turn begins, and
    `motion.walk` heeds each one's `goal` and `speed`."""
    own_moment: ClassVar[tuple[str, ...]] = ()
    """The kinds left out of that, which the rulebook steps itself with `figures.step(rows)`."""
    repeats_after: ClassVar[float] = 0.0
    """The seconds before a side is told again that its figures hear the same words."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if AGENTS_RULE not in cls.rules:
            cls.rules = (*cls.rules, AGENTS_RULE)
        if hasattr(cls, "states") and all(state.name != REMOVED.name for state in cls.states):
            cls.states = (*cls.states, REMOVED)

    def __init__(self, game: "Game") -> None:
        self.game = game

    @property
    def settings(self) -> S:
        """The settings now in force. A fork may change them, so read them when needed."""
        settings: S = self.game.settings
        return settings

    @classmethod
    @abstractmethod
    def terrain(cls, settings: S, given: Terrain | None, rng: np.random.Generator) -> Terrain:
        """The terrain to play on. `given` is the user's own, from a map or a scenario file."""

    @classmethod
    def landscape(cls, settings: S) -> Landscape:
        """What terrain from a scenario file is to be like."""
        return Landscape()

    @classmethod
    def terrain_from_map(cls, path: Path, settings: S) -> Terrain:
        """The terrain that this rulebook takes from an OpenStreetMap file."""
        raise InputError(f"the {cls.name} rules are not played on a street map; leave out the map.")

    @classmethod
    def counts_for_map(cls, terrain: Terrain, settings: S) -> dict[str, int]:
        """Settings that count figures, lowered where a map's terrain is too small for them."""
        return {}

    @classmethod
    def motion(cls, game: "Game") -> Motion:
        """The motion that carries out this game's orders."""
        return Measured(game)

    def set_up(self) -> Play[None]:
        """Whatever is decided before the first turn."""
        yield from ()

    @abstractmethod
    def turn(self) -> Play[None]:
        """One turn, in the order of the text. Call `game.end` when the game is decided."""

    def check(self, decision: Decision, answer: Answer) -> None:
        """Raise IllegalAnswer unless `answer` may be played. By default it must be an option."""
        options = decision.offers or self.options(self.game.view(decision.side), decision)
        given = answer[:5]
        for option in options:
            if given == option.answer[:5]:
                return
        options = [*options, *self.more_options(self.game.view(decision.side), decision)]
        alike = [it for it in options if answer[:5] == it.answer._replace(point=answer.point)[:5]]
        if any(answer.point == option.answer.point for option in alike):
            return
        reaches = [option.reach for option in alike if option.reach is not None]
        if not (reaches and answer.point):
            legal = "; ".join(option.label for option in options[:8])
            raise IllegalAnswer(decision.rule, f"that {answer.action!r} is not among: {legal}")
        if not shapely.intersects_xy(self.game.terrain.outline, *answer.point):
            raise IllegalAnswer(decision.rule, "that spot is off the table")
        actor, reach = decision.actor if answer.actor is None else answer.actor, max(reaches)
        if reach < inf and (
            actor is None or dist(self.game.figures[actor].xy, answer.point) > reach
        ):
            raise IllegalAnswer(decision.rule, f"that spot is more than {reach:g} away")

    @classmethod
    def options(cls, view: View, decision: Decision) -> Sequence[Option]:
        """At least one legal answer to a decision that has no `offers`, from the view alone."""
        raise NotImplementedError(f"{cls.__name__} lists no options for {decision.kind!r}")

    @classmethod
    def more_options(cls, view: View, decision: Decision) -> Sequence[Option]:
        """Further legal answers, for a person alone: he picks among more than a policy lists."""
        return ()

    def visible(self, side: str) -> Bools | None:
        """The figures whose place and state `side` may know; None for all of them."""
        return None

    def guises(self, side: str) -> Mapping[int, tuple[int, int]]:
        """The figures that `side` takes for something else, with a kind's and a state's code."""
        return {}

    def owners(self) -> Codes:
        """Whose each figure really is, as an index into `sides`, or -1."""
        return self.game.figures.side

    def on_ready(self) -> None:
        """The set-up is over, the agents' own included."""

    def on_spawn(self, figure: Figure) -> None:
        """Take in a figure that `Game.spawn` has just put on a free spot."""

    def on_remove(self, figure: Figure) -> None:
        """Let go of a figure that is about to be removed."""

    def known_settings(self, side: str) -> S:
        """The settings as `side` may know them, should a scenario file fix any secrets."""
        return self.settings

    def known_terrain(self, side: str) -> Terrain:
        """The game's terrain, or that of its start while `side` has not learnt of a change."""
        return self.game.terrain

    def facts(self, side: str) -> Any:
        """Whatever else `side` may know, named item by item and sharing nothing mutable."""
        return None

    def scene(self, viewer: str) -> Scene:
        """What a side, or EVERYONE, is shown. Asked for only while the game is watched."""
        return Scene()

    def scene_gauges(self) -> Mapping[str, float]:
        """The gauges of EVERYONE's scene. Override it to spare a series the rest of that scene."""
        return self.scene(EVERYONE).gauges

    def scores(self) -> dict[str, float]:
        """Each side's score so far."""
        return {}

    def metrics(self) -> dict[str, Json]:
        """Measures of the run so far: numbers, words or None, under the same keys in every game."""
        return {}


def one_for_the_winner(rulebook: Rulebook[Any]) -> dict[str, float]:
    """The `scores` of a game that is only won or lost."""
    return {side: float(side == rulebook.game.winner) for side in rulebook.sides}


@dataclass(frozen=True)
class Scenario:
    """A rulebook with its settings, and the user's own terrain if there is one.

    `policies` names a built-in one for some sides. `parameters` are checked when a game is made,
    since only then are the classes known. `seed` is that of a game which is given none.
    """

    name: str
    rules: type[Rulebook[Any]]
    settings: Any
    terrain: Terrain | None = None
    title: str = ""
    parameters: Mapping[str, Json] = field(default_factory=dict, hash=False)
    policies: Mapping[str, str] = field(default_factory=dict, hash=False)
    seed: int = 0

    def changed(self, settings: Mapping[str, Any]) -> "Scenario":
        """The same scenario with some other settings or parameters."""
        given = {key: value for key, value in settings.items() if is_parameter(key)}
        changed = self.settings.changed({k: v for k, v in settings.items() if k not in given})
        kept = {key: value for key, value in self.parameters.items() if key not in given}
        return replace(self, settings=changed, parameters=kept | given)
