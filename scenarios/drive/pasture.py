"""The built-in pasture: a pen at the east end, and rocks and a pond on the way to it."""

from math import sqrt

import numpy as np
import shapely

from hueandcry.model import Terrain

from ..herding import country, patch

_ROOM_FOR = 200  # cows; the pasture grows for more


def pasture(cows: int, rng: np.random.Generator) -> Terrain:
    """The seed moves the rocks, the pond and the trees a little."""
    pieces = [
        ("water", patch(rng, (66, 19), 9)),
        ("pen", shapely.box(108, 29, 140, 61)),
        *(("tree", patch(rng, at, 2.5)) for at in ((12, 80), (20, 8), (96, 80), (120, 12))),
        ("blocking", patch(rng, (62, 50), 6)),
        ("blocking", patch(rng, (84, 74), 4)),
        ("hut", shapely.Point(124, 72).buffer(3, 4)),
    ]
    return country((140, 90), pieces, sqrt(max(cows / _ROOM_FOR, 1)))
