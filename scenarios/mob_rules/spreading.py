"""The Pursuer's own spots for the crowd, which must be evenly spread (MR-4)."""

import numpy as np
from scipy.spatial import KDTree

from hueandcry.model import Floats, IllegalAnswer, Moves, has_room

from .state import Hunt

_CLOSER, _EMPTIER = 0.75, 1.5  # how his spread may compare with the one that was dealt


def spread_out(hunt: Hunt, moves: Moves) -> Floats:
    """Where everyone who may be a hider would stand. Raises IllegalAnswer unless it is even."""
    assert hunt.game.terrain.streets
    walks, count = hunt.game.terrain.streets.on_foot, hunt.layout.eligible
    dealt, people = hunt.game.figures.xy[:count], moves.rows < count
    nodes = walks.nearest(moves.goals[people], hunt.ground.walls)
    off = moves.goals[people] - walks.xy[nodes]
    within = np.minimum(walks.room[nodes] / (np.hypot(*off.T) + 1e-12), 1.0)
    spots = dealt.copy()
    spots[moves.rows[people]] = walks.xy[nodes] + off * within[:, None]
    before, after = KDTree(dealt), KDTree(spots)
    least = max(_CLOSER * before.query(dealt, [2])[0].min(), 2.01 * hunt.layout.base)
    if count > 1 and after.query(spots, [2])[0].min() < least:
        raise IllegalAnswer("MR-4", f"people must stand at least {least:.2f} apart")
    figures = hunt.game.figures
    solid = figures.solid & (np.arange(len(figures)) >= count)
    bases = figures.xy, figures.radius, figures.half_length, figures.heading, solid
    if not has_room(*bases, 0, spots[moves.rows[people]], 0.0).all():
        raise IllegalAnswer("MR-4", "one of those spots is taken by a car or an onlooker")
    reach = before.query(walks.xy)[0]
    served = walks.xy[reach <= 4 * np.median(before.query(dealt, [min(count, 2)])[0])]
    widest = _EMPTIER * before.query(served)[0].max(initial=0.0)
    if after.query(served)[0].max(initial=0.0) > widest:
        raise IllegalAnswer("MR-4", f"no sidewalk may be more than {widest:.2f} from somebody")
    return spots
