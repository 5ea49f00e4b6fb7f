"""Players that a program controls."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from ..basics.arrays import Floats, Json
from .decisions import Answer, Decision
from .views import View


class Policy:
    """Answers one side's decisions from that side's view alone.

    Draw chance from `self.rng` and keep memory in attributes; a fork copies both. A policy may be
    seated in mid-game, or be asked only some of the decisions. Declare its weights
    with `parameter`.
    """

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
