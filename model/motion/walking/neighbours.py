"""The second stage of a step: a copy of what others see of each walker, sorted by place."""

from math import floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...basics.arrays import Floats
from ...basics.kernels import inner, lean_kernel
from ...space.grid import Grid, cells_near, run
from .gait import RUNNING, Record, Records, StepParameters
from .simd import LANES, Lanes, bits, list_bits, offsets, prefetch, where

SIGHT = 2.0
"""The metres beyond its own body at which a walker notices others ahead."""

PRESS_REACH = 0.35
"""The metres beyond its own body at which it notices them on any side."""

X, Y, RADIUS, VX, VY, WANT_X, WANT_Y, PRESS = range(LANES)

_TILE = 128.0  # X and Y are places within a tile this wide, so that single floats hold them

Indices = NDArray[np.int32]


class Bodies(NamedTuple):
    """Column k of `xy` and line k of `traits` are the walker `grid.rows[k]`. No radius is above
    `widest`."""

    xy: Floats
    traits: NDArray[np.float32]
    grid: Grid
    widest: float


def usual_reach(widest: float, params: StepParameters) -> float:
    """The radius of the circle in which the widest walker looks round."""
    return 2 * widest + (SIGHT * params.metre + max(PRESS_REACH * params.metre, 2 * widest)) / 2


def room_for(grid: Grid, widest: float, last: Bodies | None) -> Bodies:
    """Bodies for `line_up` to fill, with room at the end to read whole blocks.

    They take over the arrays of the `last` if those will do, since fresh memory is slow to fill.
    """
    count = len(grid.rows)
    if last and count <= len(last.traits):
        return last._replace(grid=grid, widest=widest)
    return Bodies(np.zeros((2, count + LANES)), np.empty((count, LANES), np.float32), grid, widest)


@lean_kernel
def line_up(start: int, stop: int, walkers: Records, bodies: Bodies) -> None:
    """Copy the walkers `bodies.grid.rows[start:stop]`."""
    xy, traits, rows = bodies.xy, bodies.traits, bodies.grid.rows
    for k in range(start, stop):
        prefetch(walkers, rows[min(k + 2 * LANES, stop - 1)])
        me = walkers[rows[k]]
        xy[0, k], xy[1, k], traits[k, RADIUS] = me.x, me.y, me.radius
        traits[k, X] = me.x - floor(me.x / _TILE) * _TILE
        traits[k, Y] = me.y - floor(me.y / _TILE) * _TILE
        traits[k, VX], traits[k, VY], traits[k, PRESS] = me.vx, me.vy, max(me.press, me.urge)
        traits[k, WANT_X], traits[k, WANT_Y] = me.want_x, me.want_y


@inner
def between(mine: Lanes, theirs: Lanes) -> Lanes:
    """The way from one X or Y to a neighbour's, which may be on the next tile."""
    way = theirs - mine
    return way - where(way > _TILE / 2, _TILE, where(way < -_TILE / 2, -_TILE, 0))


@inner
def look_round(
    me: Record,
    own: int,
    bodies: Bodies,
    gap: float,
    params: StepParameters,
    seen: Indices,
    close: Indices,
) -> tuple[int, int]:
    """Look in a circle that reaches far ahead and a little behind. `me` is the body `own`.

    Lists the bodies `seen`, and as `close` at least those within `gap`. Returns both counts.
    """
    grid, behind = bodies.grid, max(PRESS_REACH * params.metre, 2 * me.radius)
    ahead = max(SIGHT * params.metre, min(me.pace, RUNNING * params.metre) * params.time_gap)
    ahead = max(ahead, behind) if me.going else behind
    reach = me.radius + bodies.widest + (ahead + behind) / 2
    within = me.radius + bodies.widest + gap
    x, y = me.want_x * (ahead - behind) / 2, me.want_y * (ahead - behind) / 2
    left, right, low, high = cells_near(grid, me.x + x, me.y + y, reach)
    sees = feels = 0
    for line in range(low, high):
        k, stop = run(grid, line, left, right)
        while k < stop:
            dx, dy = offsets(bodies.xy, 0, k, me.x), offsets(bodies.xy, 1, k, me.y)
            others = (1 << min(stop - k, LANES)) - 1 & ~(
                int((own >= k) & (own < k + LANES)) << (own - k & 7)
            )
            others &= bits((dx - x) * (dx - x) + (dy - y) * (dy - y) < reach * reach)
            sees += list_bits(seen, sees, k, others)
            feels += list_bits(close, feels, k, others & bits(dx * dx + dy * dy < within * within))
            k += LANES
    return sees, feels
