"""The kinds and states of figures."""

from dataclasses import dataclass
from typing import Literal

from .figure import Figure

Shape = Literal["disc", "diamond", "triangle", "square", "hexagon", "star", "car", "cow", "mob"]


@dataclass(frozen=True)
class Kind:
    """A kind of figure. `name` is the word in tracks and after `--agent`; `label` is the legend's.

    `shape` is how it is drawn. Where both sides field the kind, `rival_shape` is the second side's.
    A user's class for it must be a subclass of `accepts`, by default of `agent`.
    """

    name: str
    agent: type[Figure]
    label: str
    shape: Shape = "disc"
    rival_shape: Shape | None = None
    accepts: type[Figure] | None = None


@dataclass(frozen=True)
class State:
    """A state of a figure. One that is `present` is on the table; one also `solid` takes up room.

    A `tone` (see Mark) makes figures in this state stand out and gives it a line in the legend.
    """

    name: str
    present: bool = True
    solid: bool = True
    tone: str = ""


REMOVED = State("removed", present=False)
"""Every rulebook has this state, as its last."""
