"""What the pursuers can do to an unmasked hider before he moves again."""

from math import hypot

import numpy as np

from hueandcry.model import Floats, Walls, clear, count_between, die_beats, kernel

from ..facts import Table

_HITS = np.array([die_beats(edge) for edge in range(-5, 7)])
_A_HIT = 0.7
"""What a hit costs a runner, against being caught: it kills him, or else slows him."""


def threats(table: Table, spots: Floats) -> Floats:
    """For each spot, the pursuers who could lay hands on someone there, and their likely hits.

    One who could get there only next turn, by winning the initiative, counts as a half. He can
    sprint for it only with a clear view (MR-B3).
    """
    settings, facts, free = table.settings, table.facts, table.free_pursuers()
    stride, base = settings.move * table.inch, table.layout.base
    edge = settings.profile(settings.pursuer_grade).shooting
    edge -= settings.profile(settings.hider_grade).defence
    sprint = stride + settings.profile(settings.pursuer_grade).agility * table.inch
    men = [
        (
            *table.at(row),
            stride * (row in facts.waiting) + 2.4 * base,
            edge - settings.moving_fire * (row in facts.moved),
        )
        for row in free
    ]
    walls, lines = table.view.terrain.sight.walls, np.array(men, float).reshape(-1, 4)
    rules = stride, sprint, settings.range_step * table.inch, settings.crowd_cover
    return _threats(walls, table.crowd, base, lines, spots, *rules)


@kernel
def _threats(
    opaque: Walls,
    crowd: Floats,
    base: float,
    men: Floats,
    spots: Floats,
    stride: float,
    sprint: float,
    range_step: float,
    cover: int,
) -> Floats:
    """A line of `men` has his place, how far he can reach in this turn, and his edge in a shot."""
    danger = np.zeros(len(spots))
    for i in range(len(spots)):
        x, y = spots[i, 0], spots[i, 1]
        for ex, ey, reach, edge in men:
            gap, shot, charge = hypot(x - ex, y - ey), 0.0, stride
            if clear(opaque, ex, ey, x, y):
                between = count_between((ex, ey), (x, y), crowd, base, 0.0, 0.0)
                shot = _HITS[min(max(int(edge - gap // range_step) - cover * between + 5, 0), 11)]
                charge = stride if between else sprint
            danger[i] += max((gap <= reach) / 2 + (gap <= reach + charge) / 2, _A_HIT * shot)
    return danger
