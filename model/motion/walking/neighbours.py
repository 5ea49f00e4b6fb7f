"""The second stage of a step: a copy of what others see of each walker, sorted by place."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ...basics.arrays import Floats, Ints
from ...basics.kernels import inner, kernel
from ...space.grid import Grid, cells_near, run
from .gait import RUNNING, Record, Records, StepParameters
from .simd import LANES, Flags, Lanes, bits, first, flags, load, offsets

SIGHT = 2.0
"""The metres beyond its own body at which a walker notices others ahead."""

PRESS_REACH = 0.35
"""The metres beyond its own body at which it notices them on any side."""

RADIUS, VX, VY, WANT_X, WANT_Y, PRESS, ROW = range(7)


class Bodies(NamedTuple):
    """Column k of `xy` and `traits` is the walker `grid.rows[k]`. No radius is above `widest`."""

    xy: Floats
    traits: NDArray[np.float32]
    grid: Grid
    widest: float


class Around(NamedTuple):
    """Who a walker sees, in blocks of eight bodies, and which of them are close.

    Each line of `blocks` has the block's first body, and a bit for each one seen.
    """

    blocks: Ints
    close: Ints


def usual_reach(widest: float, params: StepParameters) -> float:
    """The radius of the circle in which the widest walker looks round."""
    return 2 * widest + (SIGHT * params.metre + max(PRESS_REACH * params.metre, 2 * widest)) / 2


@kernel
def line_up(walkers: Records, grid: Grid, widest: float) -> Bodies:
    """Copy the walkers in the grid's order, with room at the end to read whole blocks."""
    size = len(grid.rows) + LANES
    xy, traits = np.zeros((2, size)), np.zeros((ROW + 1, size), np.float32)
    for k, row in enumerate(grid.rows):
        me = walkers[row]
        xy[0, k], xy[1, k], traits[RADIUS, k], traits[ROW, k] = me.x, me.y, me.radius, row
        traits[VX, k], traits[VY, k], traits[PRESS, k] = me.vx, me.vy, max(me.press, me.urge)
        traits[WANT_X, k], traits[WANT_Y, k] = me.want_x, me.want_y
    return Bodies(xy, traits, grid, widest)


@inner
def look_round(
    me: Record, bodies: Bodies, gap: float, params: StepParameters, room: Around
) -> Around:
    """Look in a circle that reaches far ahead and a little behind. Those within `gap` are close.

    The answer is written into `room`, which has a place for every body.
    """
    grid, behind = bodies.grid, max(PRESS_REACH * params.metre, 2 * me.radius)
    ahead = max(SIGHT * params.metre, min(me.pace, RUNNING * params.metre) * params.time_gap)
    ahead = max(ahead, behind) if me.going else behind
    reach = me.radius + bodies.widest + (ahead + behind) / 2
    x, y = me.want_x * (ahead - behind) / 2, me.want_y * (ahead - behind) / 2
    left, right, low, high = cells_near(grid, me.x + x, me.y + y, reach)
    blocks = close = 0
    for line in range(low, high):
        k, stop = run(grid, line, left, right)
        while k < stop:
            dx, dy = offsets(bodies.xy, 0, k, me.x), offsets(bodies.xy, 1, k, me.y)
            seen = first(stop - k) & ((dx - x) * (dx - x) + (dy - y) * (dy - y) < reach * reach)
            seen = seen & ~(load(bodies.traits, ROW, k) == me.row)
            room.blocks[blocks, 0], room.blocks[blocks, 1] = k, bits(seen)
            blocks += bits(seen) != 0
            within = load(bodies.traits, RADIUS, k) + (me.radius + gap)
            found = int(bits(seen & (dx * dx + dy * dy < within * within)))
            while found:
                room.close[close] = k + trailing_zeros(found)
                found, close = found & (found - 1), close + 1
            k += LANES
    return Around(room.blocks[:blocks], room.close[:close])


@inner
def block(me: Record, bodies: Bodies, around: Around, b: int) -> tuple[int, Lanes, Lanes, Flags]:
    """Where block b begins, the way from `me` to each of its bodies, and which are seen."""
    k, seen = around.blocks[b, 0], flags(around.blocks[b, 1])
    return k, offsets(bodies.xy, 0, k, me.x), offsets(bodies.xy, 1, k, me.y), seen
