"""Where the Pursuer's own figures stand, and where he sends the crowd."""

from math import cos, dist, hypot, pi, sin, sqrt

import numpy as np
from scipy.spatial.distance import cdist

from hueandcry.model import (
    Floats,
    Graph,
    Ints,
    Moves,
    Point,
    Walls,
    as_rows,
    clear,
    count_between,
    kernel,
    nearest_inside,
)

from ..facts import Table
from ..spreading import evenness_of
from ..state import Site
from .getaway import course_to, distances, getaway

_IN_SIGHT = 8
"""The inches that it is worth to have a suspect where he cannot see the target."""

_AN_INCH = 0.03
"""The chance of a getaway that it is worth to have a suspect an inch further from the sites."""

_SET_BACK, _MOST_SPREAD = 8, 200
"""How many people the Pursuer sets back, and the largest crowd that he troubles to spread."""

_A_CAR = 3
"""The inches from the middle of a car at which there is sure to be room to stand."""


def vantage(table: Table, row: int, quarry: Point, reach: float) -> Point:
    """A spot within a move with few civilians between it and the quarry, and not far from it."""
    terrain, base = table.view.terrain, table.layout.base
    walls = table.ground.walls, terrain.sight.walls
    return _best_spot(*walls, table.crowd, base, table.at(row), quarry, reach, table.inch)


@kernel
def _best_spot(
    ground: Walls,
    opaque: Walls,
    crowd: Floats,
    base: float,
    here: Point,
    quarry: Point,
    reach: float,
    inch: float,
) -> Point:
    """The best of staying put, eight ways to go, and eight places round the quarry."""
    best, least, (qx, qy) = here, np.inf, quarry
    for k in range(17):
        (x, y), away = (quarry, 2.5 * inch) if k > 8 else (here, 0.9 * reach * min(k, 1))
        x, y = nearest_inside(ground, x + away * cos(k * pi / 4), y + away * sin(k * pi / 4))
        cost = hypot(x - qx, y - qy) / inch / 6
        cost += max(hypot(x - here[0], y - here[1]) - reach, 0.0) / inch
        if cost < least:
            in_sight = clear(opaque, x, y, qx, qy)
            cost += count_between((x, y), quarry, crowd, base, 0.0, 0.0) if in_sight else 4
            if cost < least:
                best, least = (x, y), cost
    return best


@kernel
def safest(opaque: Walls, spots: Floats, threats: Floats, weight: Floats, inch: float) -> Point:
    """The spot that is furthest from the threats, and least in their sight."""
    best, least = (spots[0, 0], spots[0, 1]), np.inf
    for i in range(len(spots)):
        x, y, danger = spots[i, 0], spots[i, 1], 0.0
        for k in range(len(threats)):
            seen = 0.3 + clear(opaque, threats[k, 0], threats[k, 1], x, y)
            danger += weight[k] * seen / (hypot(threats[k, 0] - x, threats[k, 1] - y) / inch + 6)
        if danger < least:
            best, least = (x, y), danger
    return best


def in_the_way(
    table: Table, people: Ints, eye: Floats, end: Floats, reach: float
) -> list[tuple[int, Floats]]:
    """The people on a line, each with a spot off to the side of it."""
    length = dist(eye, end) + 1e-9
    along = (end - eye) / length
    across = np.array([-along[1], along[0]])
    ahead, aside = (table.xy[people] - eye) @ along, (table.xy[people] - eye) @ across
    blocking = (ahead > 0) & (ahead < length) & (np.abs(aside) < 3 * table.layout.base)
    steps = np.outer(np.where(aside[blocking] < 0, -reach, reach), across)
    return list(zip(people[blocking].tolist(), table.xy[people[blocking]] + steps, strict=True))


def herded(table: Table, rows: Ints, reach: float, sites: tuple[Site, ...]) -> Moves:
    """For each, the place within a walk or two from which a hider would do worst.

    He would be making for one of the `sites`, or else for the target. The foremost go first, or
    those behind would find them in the way and stop short. After gunfire only places away from it
    will do, since a civilian who is sent any other way bolts (MR-15).
    """
    walks, spots = table.streets.on_foot, table.xy.take(rows, 0)
    if table.layout.target is None:
        course, men = course_to(table, sites), table.xy.take(table.free_pursuers(), 0)
        worth = _AN_INCH * _remoteness(course.far, course.is_drop) / table.inch
        worth -= getaway(course, np.arange(len(worth)), men)
    else:
        target = table.at(table.layout.target)
        seen = table.view.terrain.sight.clear(target, walks.xy)
        worth = np.hypot(*(walks.xy - target).T) - _IN_SIGHT * table.inch * seen
    quiet, least = np.ones(len(worth)), np.zeros(len(rows))
    if shots := table.facts.gunfire:
        quiet, least = cdist(walks.xy, shots).min(axis=1), cdist(spots, shots).min(axis=1)
        least = np.where(least <= table.settings.earshot * table.inch, least + table.inch / 10, 0)
    nodes = table.nodes(spots)
    order = np.argsort(-worth[nodes], kind="stable")
    reach *= 1 + (table.wait(fetching=sites != table.layout.exits) > 1)
    ends = _furthest(walks.graph, nodes[order], reach, worth, quiet, least[order])
    return Moves(rows[order], walks.xy.take(ends, 0))


def set_back(table: Table) -> Moves | None:
    """MR-4: on a table, spots further off for those who were dealt one near an exit or a site."""
    layout, walks = table.layout, table.streets.on_foot
    if table.settings.place != "table" or not layout.exits or layout.eligible > _MOST_SPREAD:
        return None
    far = distances(walks, layout.drop_sites or layout.exits)[1]
    far = _remoteness(far, bool(layout.drop_sites))
    spots, others = table.xy[: layout.eligible].copy(), table.xy[layout.eligible :]
    evenness, now, rows = evenness_of(walks, spots, layout.base), far[table.nodes(spots)], []
    for row in now.argsort(kind="stable")[_SET_BACK - 1 :: -1].tolist():
        near = np.hypot(*(walks.xy - spots[row]).T) < evenness.leeway
        nodes = np.flatnonzero(near & (far > now[row]))
        gaps = cdist(walks.xy[nodes], np.vstack([spots, others]))
        gaps[:, row] = np.inf
        taken = gaps <= np.repeat([evenness.least, _A_CAR * table.inch], [len(spots), len(others)])
        if len(nodes := nodes[~taken.any(axis=1)]):
            spots[row] = walks.xy[nodes[far[nodes].argmax()]]
            rows.append(row)
    return Moves(as_rows(rows), spots[rows]) if rows else None


def _remoteness(far: Floats, is_drop: bool) -> Floats:
    """How far each node is from the drop, which may be at any site, or else from an exit."""
    least: Floats = far.min(axis=0)
    return 2 * (far.mean(axis=0) + least) if is_drop else least


@kernel
def _furthest(
    g: Graph, nodes: Ints, reach: float, worth: Floats, quiet: Floats, least: Floats
) -> Ints:
    """For each of the `nodes`, the one of most `worth` within a walk of about `reach`, by nodes
    that are more `quiet` than his `least`."""
    best, searcher, walk = nodes.copy(), np.full(len(g.xy), -1), np.empty(len(g.xy))
    queue = np.empty(len(g.xy), np.int64)
    for i, start in enumerate(nodes):
        queue[0], searcher[start], walk[start], done, count = start, i, 0.0, 0, 1
        while done < count:  # breadth first, which is near enough to shortest first
            u, done = queue[done], done + 1
            if worth[u] > worth[best[i]] or quiet[best[i]] <= least[i]:
                best[i] = u
            for edge in range(g.first[u], g.first[u + 1] if walk[u] < reach else 0):
                v = g.to[edge]
                if searcher[v] != i and quiet[v] > least[i]:
                    step = sqrt((g.xy[v, 0] - g.xy[u, 0]) ** 2 + (g.xy[v, 1] - g.xy[u, 1]) ** 2)
                    queue[count], searcher[v], walk[v], count = v, i, walk[u] + step, count + 1
    return best
