"""Where people cross: the crossings that a plan gives, and those that it lacks."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from ..basics.arrays import Floats
from .large_areas import Inside
from .plan import Plan, Scale
from .stretches import Stretch

_OFFSETS = np.linspace(-22, 22, 221)
_SIDE_BY_SIDE, _SAME_CORNER, _FURTHEST_WALK = 7.0, 16.0, 70.0


class Crossing(NamedTuple):
    """A rectangle over the carriageway, and the two points where its middle meets the kerbs."""

    shape: Any
    kerbs: Floats
    mapped: bool


def crossings_of(
    plan: Plan, stretches: list[Stretch], on_road: Inside, scale: Scale
) -> list[Crossing]:
    """The plan's crossings, then one on each arm of a junction, then more on long streets."""
    made: list[Crossing] = []
    taken: dict[Stretch, list[float]] = defaultdict(list)
    cells: dict[tuple[int, int], list[Any]] = defaultdict(list)
    inner = plan.outline.buffer(-0.05)
    for stretch, along, apart in _wishes(plan, stretches, scale):
        if any(abs(along - other) < apart for other in taken[stretch]):
            continue
        crossing = _across(stretch, along, on_road, scale.crossing, mapped=apart == _SIDE_BY_SIDE)
        if crossing is None or not inner.contains(_with_landings(crossing, scale)):
            continue
        i, j = (crossing.kerbs.mean(axis=0) // 50).astype(int).tolist()
        near = [shape for di in (-1, 0, 1) for dj in (-1, 0, 1) for shape in cells[i + di, j + dj]]
        if not shapely.dwithin(crossing.shape, np.array(near, object), 0.2).any():
            made.append(crossing)
            taken[stretch].append(along)
            cells[i, j].append(crossing.shape)
        elif shapely.contains_xy(np.array(near, object), *stretch.at(along)).any():
            taken[stretch].append(along)
    return made


def _wishes(
    plan: Plan, stretches: list[Stretch], scale: Scale
) -> Iterator[tuple[Stretch, float, float]]:
    """Places to try, best first, each with how near another crossing makes it needless."""
    points = shapely.points(np.reshape(plan.crossings, (-1, 2)))
    tree = shapely.STRtree([stretch.line for stretch in stretches])
    for point, index in tree.query_nearest(points, max_distance=3.0, all_matches=False).T:
        stretch = stretches[index]
        along = stretch.line.project(points[point])
        for nudge in (0.0, 1.5, 3.0):
            yield stretch, along + (nudge if along < stretch.length / 2 else -nudge), _SIDE_BY_SIDE
    streets = [stretch for stretch in stretches if stretch.has_lanes]
    for stretch in streets:
        for nudge in scale.crossing / 2 + np.array([0.0, 1.5, 3.0, 6.0]):
            if nudge < stretch.end - stretch.begin + scale.crossing / 2:
                if stretch.arms[0] > 2:
                    yield stretch, stretch.begin + nudge, _SAME_CORNER
                if stretch.arms[1] > 2:
                    yield stretch, stretch.end - nudge, _SAME_CORNER
    for stretch in (each for each in streets if each.street.sidewalks):
        spots = np.arange(stretch.begin, stretch.end, 3.0)
        spots = spots[shapely.contains_xy(plan.outline, *stretch.at(spots).T)]
        for index in np.argsort(np.abs(np.arange(len(spots)) - len(spots) / 2), kind="stable"):
            yield stretch, spots[index], _FURTHEST_WALK


def _across(
    stretch: Stretch, along: float, on_road: Inside, width: float, mapped: bool
) -> Crossing | None:
    """The crossing square to the street at that place, unless the kerbs there are far or askew."""
    middle, ahead = stretch.at(along), stretch.heading(along)
    aside = ahead[::-1] * (1, -1)
    starts = middle + np.array([[-0.5], [0.0], [0.5]]) * width * ahead
    probes = starts[:, None] + _OFFSETS[:, None] * aside
    off_road = ~on_road(probes)
    centre = len(_OFFSETS) // 2
    steps = np.array([off_road[:, centre::-1].argmax(axis=1), off_road[:, centre:].argmax(axis=1)])
    reach = steps * (_OFFSETS[1] - _OFFSETS[0])
    if not steps.all() or np.ptp(reach, axis=1).max() > 1.7 or reach[:, 1].sum() > 26:
        return None
    left, right = -reach[0].max() * aside, reach[1].max() * aside
    corners = [starts[0] + left, starts[0] + right, starts[2] + right, starts[2] + left]
    kerbs = middle + np.outer(reach[:, 1] * (-1, 1), aside)
    return Crossing(shapely.polygons(corners), kerbs, mapped)


def _with_landings(crossing: Crossing, scale: Scale) -> Any:
    return crossing.shape | shapely.multipoints(crossing.kerbs).buffer(scale.narrowest, quad_segs=1)
