"""The pedestrian model's parameters, and what it remembers about each walker."""

from math import exp
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...basics.settings import Settings, setting

PERSON_RADIUS = 0.16
"""The radius of a pedestrian, in metres."""

CONTACT = 0.25
"""The widest gap that counts as touching, in metres."""

RUNNING = 2.2
"""The metres a second above which people run."""

TINY = 1e-9
"""Added to a length that is divided by."""


class Gait(Settings):
    """How people walk. Ranges are in body widths, so they suit a cow or a mob as well."""

    time_gap: float = setting(0.63, "Seconds kept to the person in front.", "W-4", ge=0.3, le=3)
    start_up: float = setting(0.4, "Seconds from a stand to full speed.", "W-4", ge=0.01, le=5)
    sideways: float = setting(
        0.7, "The share of one's speed kept when square to the way wanted.", "W-4", ge=0.1, le=1
    )
    elbow_room: float = setting(
        3.6, "Lower values make people slow down more in a dense crowd.", "W-4", ge=1, le=100
    )
    repulsion: float = setting(1.5, "How hard a touching neighbour turns one.", "W-3", ge=0, le=20)
    repulsion_range: float = setting(
        0.15, "Body widths over which that fades by a factor e.", "W-3", ge=0.01, le=1
    )
    anticipation: float = setting(1.5, "Seconds that people look ahead.", "W-3", ge=0.1, le=5)
    dodge: float = setting(1.5, "How hard a foreseen collision turns one.", "W-3", ge=0, le=20)
    keep_right: float = setting(1.0, "How hard an oncoming crowd turns one.", "W-3", ge=0, le=20)
    wall_repulsion: float = setting(0.7, "How hard a touching wall turns one.", "W-3", ge=0, le=20)
    wall_range: float = setting(
        0.12, "Body widths over which that fades by a factor e.", "W-3", ge=0.01, le=1
    )
    spread: float = setting(0.4, "How readily a crowd fans out at a corner.", "W-2", ge=0, le=5)
    reaction: float = setting(0.25, "Seconds taken to change direction.", "W-3", ge=0, le=1)
    patience: float = setting(
        1.0, "Seconds held up before pressing others to give way.", "W-5", ge=0.1, le=60
    )


class StepParameters(NamedTuple):
    """A Gait as kernels take it, with the seconds in a step and a metre in the scenario's unit."""

    time_gap: float
    repulsion: float
    repulsion_range: float
    anticipation: float
    dodge: float
    wall_repulsion: float
    wall_range: float
    lag: float  # the share of the old direction that is left after a step
    sideways: float
    start_up: float
    elbow_room: float
    keep_right: float
    patience: float
    spread: float
    dt: float
    metre: float


def step_parameters(gait: Gait, dt: float, metre: float) -> StepParameters:
    numbers = dict(gait)
    reaction = numbers.pop("reaction")
    return StepParameters(
        **numbers, lag=exp(-dt / reaction) if reaction else 0.0, dt=dt, metre=metre
    )


Records = NDArray[Any]
Record = Any

WALKER = np.dtype(
    [
        *[("x", "f8"), ("y", "f8"), ("radius", "f8")],
        ("left", "f8"),  # what is left of the allowance; zero without an order
        ("pace", "f8"),  # the free speed, in units a second
        *[("aim_x", "f8"), ("aim_y", "f8")],  # where it is heading in this step
        *[("corner_x", "f8"), ("corner_y", "f8")],  # the corner that it last made for
        *[("vx", "f4"), ("vy", "f4")],  # the velocity in the last step
        *[("want_x", "f4"), ("want_y", "f4")],  # the way it is trying to go; zero if at rest
        *[("detour_x", "f4"), ("detour_y", "f4")],  # the way round, while `lost`
        *[("ex", "f4"), ("ey", "f4")],  # the way it faces
        ("urge", "f4"),  # roughly, the seconds for which it has been held up
        ("press", "f4"),  # how hard it presses: its own urge, or one passed on from behind
        ("clearance", "f4"),  # no wall is nearer than this
        ("hand", "f4"),  # going round a car: seconds so far, positive if it turned left
        *[("acceleration", "f4"), ("turn_rate", "f4")],
        ("bend_speed", "f4"),  # the most from which it can slow down for the bends ahead
        ("stride", "f4"),  # the length of this step, if it runs it
        ("side", "f4"),  # while rounding that corner: 1 if it is on the left, -1 on the right
        *[("berth", "f4"), ("room", "f4")],  # how wide of it to pass, and the most that there is
        ("crowded", "f4"),  # how many more people it sees to its left than to its right
        ("row", "i4"),
        *[("leg", "i4"), ("last", "i4")],  # the waypoint being approached, and the final one
        ("chase", "i4"),  # the quarry's row, or -1
        ("going", "?"),  # it has somewhere to go in this step
        ("rooted", "?"),  # its speed is 0, so nothing but an order moves it
        ("held", "?"),  # it must wait at the kerb
        ("ending", "?"),  # the aim is where it will stop
        ("lost", "?"),  # a wall is between it and where it should go next
    ],
    align=True,
)
"""One for each row of the figures. Lengths are in the scenario's unit."""
