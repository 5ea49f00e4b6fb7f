"""The built-in village, and where everybody starts in any."""

from math import sqrt, tau

import numpy as np
import shapely

from hueandcry.agents import live
from hueandcry.model import PERSON_RADIUS, Floats, Ints, Point, Terrain, as_points

from ..herding import Pen, country, patch

_ROOM_FOR = 40  # cows; the village grows for more
_HUTS = ((122, 62), (131, 36), (118, 88), (146, 68))
_RAID = (55.0, 70.0)  # metres from the gate to the rustlers' home, where the terrain allows


def village(cows: int, rng: np.random.Generator) -> Terrain:
    """A round pen with huts to the east. The seed moves the huts, rocks and trees a little."""
    pieces = [
        ("pen", shapely.Point(90, 55).buffer(11, 4)),
        *(("tree", patch(rng, at, 2.5)) for at in ((18, 96), (24, 14), (104, 16), (142, 96))),
        *(("blocking", patch(rng, at, 4)) for at in ((48, 82), (44, 32), (76, 94))),
        *(("hut", shapely.Point(at + rng.uniform(-3, 3, 2)).buffer(3.5, 4)) for at in _HUTS),
    ]
    return country((160, 110), pieces, sqrt(max(cows / _ROOM_FOR, 1)))


def far_from_huts(
    terrain: Terrain, pen: Pen, trail: live.Trail, nodes: Ints, rng: np.random.Generator
) -> Point:
    """One of the trail's `nodes` that is a raid's length from the gate, on the side away from
    the huts."""
    far = live.length(trail.xy[nodes] - pen.gate)
    amiss = np.maximum(np.maximum(_RAID[0] - far, far - _RAID[1]), 0)
    spots = trail.xy[nodes[amiss <= amiss.min() + 1]]
    if huts := [hut.shape for hut in terrain.of_kind("hut")]:
        apart = shapely.distance(shapely.union_all(huts), shapely.points(spots))
        spots = spots[apart >= np.median(apart)]
    x, y = rng.choice(spots).tolist()
    return x, y


def beds(terrain: Terrain, pen: Pen, home: Point, count: int) -> Floats:
    """At the doors of the huts in turn, which face the pen. With no hut, beyond the pen."""
    huts = sorted((hut.shape for hut in terrain.of_kind("hut")), key=pen.area.distance)
    doors = [shapely.shortest_line(hut.buffer(1), pen.area).coords[0] for hut in huts]
    beyond = pen.middle + live.unit(as_points(pen.middle) - home) * 3 * pen.radius
    return terrain.ground(PERSON_RADIUS).snap(np.resize(doors or beyond, (count, 2)))


def posts(terrain: Terrain, pen: Pen, gap: float, count: int, rng: np.random.Generator) -> Floats:
    """Evenly round the pen, `gap` from it."""
    bearings = rng.uniform(0, tau) + np.arange(count) * tau / count
    ring = pen.middle + live.towards(bearings) * (pen.radius + gap)
    return terrain.ground(PERSON_RADIUS).snap(ring)
