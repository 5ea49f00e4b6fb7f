"""A rough reckoning of how a hider's run would end, by where he and the pursuers stand."""

from functools import lru_cache
from math import cos, hypot, pi, sin
from typing import NamedTuple

import numpy as np

from hueandcry.model import Floats, Ints, Network, Point, Walls, inner, kernel, nearest_inside

from ..facts import Table
from ..state import Site

_CATCH = 0.7
"""The chance that a pursuer close by stops a runner, each time that the runner halts."""

_REACH, _GAINING = 1.3, 0.5
"""The moves off at which that chance is halved, and the inches more for each inch already run."""


class Course(NamedTuple):
    """Runs to some `sites`, with how `far` each is from each sidewalk node, in terrain units.

    The `last_leg` is safe, and allows for a step in disguise. At a drop he must halt, and it may
    be at any of the sites.
    """

    sites: Floats
    far: Floats
    nodes: Floats
    sprint: float
    last_leg: float
    reach: float
    is_drop: bool


def is_race(table: Table) -> bool:
    """Whether there are sites to run to, by moves that can be measured."""
    return bool(table.layout.exits) and table.settings.motion == "measured"


def course_to(table: Table, sites: tuple[Site, ...]) -> Course:
    """The runs to the exits, or to the drop sites."""
    settings, walks, inch = table.settings, table.streets.on_foot, table.inch
    sprint = settings.move + settings.profile(settings.hider_grade).agility
    last_leg = settings.move + settings.site_radius + settings.crowd_move / 5
    lengths = max(sprint, 1.0) * inch, last_leg * inch, _REACH * max(settings.move, 1.0) * inch
    return Course(*distances(walks, sites), walks.xy, *lengths, sites != table.layout.exits)


@lru_cache(4)
def distances(walks: Network, sites: tuple[Site, ...]) -> tuple[Floats, Floats]:
    """Where the sites are, and the run to each from each node: between a line and a walk."""
    places = np.array([site.at for site in sites])
    straight = np.hypot(*(walks.xy[:, None] - places).T)
    walked = walks.signposts([[site.node] for site in sites]).cost
    return places, np.ascontiguousarray((straight + np.minimum(walked, 3 * straight)) / 2)


@inner
def _gets_away(course: Course, node: int, men: Floats) -> float:
    """He halts after each sprint. Of the nearer exits he takes the safest."""
    x, y, best, total, nearest = course.nodes[node, 0], course.nodes[node, 1], 0.0, 0.0, np.inf
    for site in range(len(course.sites)):
        nearest = min(nearest, course.far[site, node])
    for site in range(len(course.sites)):
        far, chance, gone = course.far[site, node], 1.0, 0.0
        if far > nearest + 1.2 * course.sprint and not course.is_drop:
            continue
        exposed = far - course.last_leg + course.sprint * (0.5 + course.is_drop)
        while gone < exposed and chance > 0.02 and (course.is_drop or chance > best):
            risk = _CATCH * min((exposed - gone) / course.sprint, 1.0)
            reach, gone = course.reach + _GAINING * gone, gone + course.sprint
            share = min(gone / (far + 1e-9), 1.0)
            halt_x = x + (course.sites[site, 0] - x) * share
            halt_y = y + (course.sites[site, 1] - y) * share
            for k in range(len(men)):
                off = ((men[k, 0] - halt_x) ** 2 + (men[k, 1] - halt_y) ** 2) / reach**2
                chance *= 1 - risk / (1 + off * off)
        best, total = max(best, chance), total + chance
    return total / len(course.sites) if course.is_drop else best


@kernel
def getaway(course: Course, nodes: Ints, men: Floats) -> Floats:
    """The chance that a hider who runs from each node gets past the `men`."""
    chances = np.empty(len(nodes))
    for i in range(len(nodes)):
        chances[i] = _gets_away(course, nodes[i], men)
    return chances


@kernel
def best_post(
    ground: Walls, course: Course, nodes: Ints, weights: Floats, men: Floats, reach: float
) -> Point:
    """Where within about `reach` the first of the `men` lets the least weight of suspects get away.

    It is found in three ever shorter steps, each the best of five ways round. `men` is written to.
    """
    (x0, y0), least = men[0], np.inf
    best, stride = (x0, y0), reach / 2
    for _ in range(3):
        x1, y1 = best
        for k in range(0 if least == np.inf else 1, 6):
            step = stride * min(k, 1)
            x, y = x1 + step * cos(k * 0.4 * pi), y1 + step * sin(k * 0.4 * pi)
            x, y = nearest_inside(ground, x, y)
            men[0, 0], men[0, 1], lost = x, y, 1e-5 * hypot(x - x0, y - y0)
            for i in range(len(nodes)):
                lost += weights[i] * _gets_away(course, nodes[i], men)
            if lost < least:
                best, least = (x, y), lost
        stride *= 0.7
    return best
