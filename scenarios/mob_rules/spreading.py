"""The Pursuer's own spots for the crowd, which must be evenly spread (MR-4)."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from hueandcry.model import Floats, IllegalAnswer, Moves, Network, has_room

from .state import Hunt

_CLOSER, _EMPTIER = 0.75, 1.5  # how his spread may compare with the one that was dealt


class Evenness(NamedTuple):
    """The `least` gap between people, and the `widest` from the `served` sidewalks to somebody.

    Moving people no further than the `leeway` cannot open a gap that is too wide.
    """

    least: float
    served: Floats
    widest: float
    leeway: float


def evenness_of(walks: Network, dealt: Floats, base: float) -> Evenness:
    """What a spread must keep to, given the spots that were dealt."""
    return _evenness(walks, dealt.tobytes(), base)


@lru_cache(1)
def _evenness(walks: Network, spots: bytes, base: float) -> Evenness:
    dealt = np.frombuffer(spots).reshape(-1, 2)
    tree = KDTree(dealt)
    gaps, reach = tree.query(dealt, [min(len(dealt), 2)])[0], tree.query(walks.xy)[0]
    served = reach <= 4 * np.median(gaps)
    least, widest = max(_CLOSER * gaps.min(), 2.01 * base), reach[served].max(initial=0.0)
    return Evenness(least, walks.xy[served], _EMPTIER * widest, (_EMPTIER - 1) * widest)


def spots_for(hunt: Hunt, moves: Moves) -> Floats:
    """Where everyone who may be a hider would stand."""
    assert hunt.game.terrain.streets
    walks, count = hunt.game.terrain.streets.on_foot, hunt.layout.eligible
    people = moves.rows < count
    nodes = walks.nearest(moves.goals[people], hunt.ground.walls)
    off = moves.goals[people] - walks.xy[nodes]
    within = np.minimum(walks.room[nodes] / (np.hypot(*off.T) + 1e-12), 1.0)
    spots = hunt.game.figures.xy[:count].copy()
    spots[moves.rows[people]] = walks.xy[nodes] + off * within[:, None]
    return spots


def spread_out(hunt: Hunt, moves: Moves) -> Floats:
    """The same, but raises IllegalAnswer unless they are evenly spread."""
    assert hunt.game.terrain.streets
    walks, count = hunt.game.terrain.streets.on_foot, hunt.layout.eligible
    dealt, people, spots = hunt.game.figures.xy[:count], moves.rows < count, spots_for(hunt, moves)
    (least, served, widest, leeway), after = (
        evenness_of(walks, dealt, hunt.layout.base),
        KDTree(spots),
    )
    if count > 1 and after.query(spots, [2])[0].min() < least:
        raise IllegalAnswer("MR-4", f"people must stand at least {least:.2f} apart")
    figures = hunt.game.figures
    solid = figures.solid & (np.arange(len(figures)) >= count)
    bases = figures.xy, figures.radius, figures.half_length, figures.heading, solid
    if not has_room(*bases, 0, spots[moves.rows[people]], 0.0).all():
        raise IllegalAnswer("MR-4", "one of those spots is taken by a car or an onlooker")
    strayed = np.hypot(*(spots - dealt).T).max() > leeway
    if strayed and after.query(served)[0].max(initial=0.0) > widest:
        raise IllegalAnswer("MR-4", f"no sidewalk may be more than {widest:.2f} from somebody")
    return spots
