"""What a viewer is shown besides the figures. A rulebook says what; viz/ decides how it looks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..basics.arrays import Bools, Floats, Point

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
    """

    shape: Literal[
        "ring", "disc", "ripple", "line", "arrow", "zone", "badge", "bar", "dice", "clash"
    ]
    at: int | Point | None = None
    to: int | Point | None = None
    radius: float = 0.0
    tone: str = "neutral"
    text: str = ""
    value: float = 0.0
    points: tuple[Point, ...] = ()
    meaning: str = ""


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
    every figure) and `beliefs` (a policy's suspicion of each figure, 0 to 1).
    """

    phase: str = ""
    marks: Sequence[Mark] = ()
    panels: Sequence[Panel] = ()
    gauges: Mapping[str, float] = field(default_factory=dict)
    details: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    darkness: float = 0.0
    visible: Bools | None = None
    beliefs: Floats | None = None
