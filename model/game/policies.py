"""Players that a program controls."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from ..basics.arrays import Floats, Json
from ..basics.blaming import Mistake, place_of
from .decisions import Answer, Decision
from .views import View

if TYPE_CHECKING:
    from .game import Game


class Policy:
    """Answers one side's decisions from that side's view alone.

    Draw chance from `self.rng` and keep memory in attributes; a fork copies both. A policy may be
    seated in mid-game, or be asked only some of the decisions. Declare its weights
    with `parameter`.
    """

    optional_decisions: Collection[str] = ()
    """The kinds of optional decision that it answers. The rulebook's default answers the rest."""
    _parameters: Mapping[str, Json] = MappingProxyType({})

    def __init__(self, side: str, rng: np.random.Generator) -> None:
        self.side = side
        self.rng = rng

    def decide(self, view: View, decision: Decision) -> Answer:
        """A legal answer, with a short reason."""
        raise NotImplementedError(f"{type(self).__name__} must define decide(view, decision)")

    def beliefs(self) -> Floats | None:
        """How strongly each figure is suspected, 0 to 1, if this policy keeps track."""
        return None


class RandomPolicy(Policy):
    """Picks any one of the legal options."""

    def decide(self, view: View, decision: Decision) -> Answer:
        options = view.options(decision)
        return options[int(self.rng.random() * len(options))].answer._replace(reason="At random.")


def answer_of(policy: Policy, game: "Game", decision: Decision) -> Answer:
    """What a policy answers, or the default of an optional decision that it has not asked for."""
    if decision.default is not None and decision.kind not in policy.optional_decisions:
        return decision.default
    return policy.decide(game.view(decision.side), decision)


def beliefs_of(policy: Policy, figures: int) -> Floats | None:
    """A copy of a policy's beliefs as an array. Figures spawned since may have none yet."""
    if (given := policy.beliefs()) is None:
        return None
    with suppress(TypeError, ValueError):
        if (beliefs := np.array(given, float)).ndim == 1 and len(beliefs) <= figures:
            return beliefs
    wanted = f"None, or a number for each of the {figures} figures"
    raise Mistake(f"{place_of(type(policy), 'beliefs', '')}: return {wanted}, not {given!r:.60}.")
