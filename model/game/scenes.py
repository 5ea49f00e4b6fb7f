"""What a viewer is shown besides the figures. A rulebook says what; viz/ decides how it looks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..basics.arrays import Bools, Codes, Floats, Point

EVERYONE = "everyone"
"""The viewer who sees every secret."""


class Mark(NamedTuple):
    """Something drawn on the table.

    `at` and `to` are points, or figure ids that the mark then follows. `tone` is a side's name,
    or "neutral", "good", "warning" or "danger". Lengths are in the scenario's unit. A scene's ring
    is listed in the legend under its `meaning`, if it has one.

    ring, disc   a circle of `radius` round `at`
    ripple       a circle that spreads from `at` out to `radius`: a noise, a panic
    line, arrow  from `at` to `to`
    zone         the polygon `points`
    badge        a short `text` pinned to `at`
    bar          a gauge under `at`, filled to `value` (0 to 1)
    dice         the faces in `text`, separated by spaces, beside `at`
    clash        a fight between `at` and `to`
    cone         a field of view from the figure `at`, `radius` deep and `value` radians each way
    path         the open line `points`
    border       the closed line `points`, with its `text` at the first

    Marks that share a `layer` can be switched off together.
    """

    shape: Literal[
        "ring",
        "disc",
        "ripple",
        "line",
        "arrow",
        "zone",
        "badge",
        "bar",
        "dice",
        "clash",
        "cone",
        "path",
        "border",
    ]
    at: int | Point | None = None
    to: int | Point | None = None
    radius: float = 0.0
    tone: str = "neutral"
    text: str = ""
    value: float = 0.0
    points: tuple[Point, ...] = ()
    meaning: str = ""
    layer: str = ""


class Line(NamedTuple):
    """One line of a panel. `pips` tokens (pebbles, coins, cards) are drawn after the text."""

    label: str
    text: str = ""
    tone: str = "neutral"
    pips: int = 0


class Panel(NamedTuple):
    """A titled box beside the table."""

    title: str
    lines: Sequence[Line]


@dataclass
class Scene:
    """One viewer's share of a moment.

    `gauges` are the numbers to chart over time, and `details` what the inspector lists for a
    figure. `darkness` runs from 0 (day) to 1 (night). The Game fills in `visible` (None for
    every figure) and `beliefs` (a policy's suspicion of each figure, 0 to 1), and `guises` (the
    codes of the kind and state that the viewer takes a figure for). `heat` has a row of x, y,
    radius and strength (0 to 1) for each patch of ground to tint. `crowds` gives a colour to each
    name, for the ids from its first number up to its second. The Game sets `old_terrain` for a
    side that has not learnt of a change to the terrain.

    The first of the `panels` is the scoreboard: the end card repeats it.
    """

    phase: str = ""
    marks: Sequence[Mark] = ()
    panels: Sequence[Panel] = ()
    gauges: Mapping[str, float] = field(default_factory=dict)
    details: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    darkness: float = 0.0
    visible: Bools | None = None
    beliefs: Floats | None = None
    guises: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    heat: Floats | None = None
    crowds: Sequence[tuple[str, int, int]] = ()
    old_terrain: bool = False


def side_of_kind(kinds: Codes, sides: Codes, kind: int) -> int:
    """The side that a figure seems to be on when it is taken for that kind."""
    first = int((kinds == kind).argmax())
    return int(sides[first]) if kinds[first] == kind else -1
