"""Routes that go round other figures' bases as well as round the terrain."""

from math import cos, inf, pi, sin, sqrt, tau

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.kernels import inner, kernel
from ..game.game import Game
from ..space.routes import Routes, along, leg
from ..space.walls import Walls, clear, inside

_CORNERS = 12
"""A base is passed as a polygon of this many corners."""
_OUT = 1.002 / cos(pi / _CORNERS)
_BRUSH = 0.96  # a path may cut this close, so that one who touches a base can set off round it
_AROUND = np.array([(cos(k * tau / _CORNERS), sin(k * tau / _CORNERS)) for k in range(_CORNERS)])
_AROUND *= _OUT / _BRUSH
_WIDEST = (3, 16)
"""The most that a detour may add to a route, in radii of the mover's base. A narrow search is far
quicker, and usually enough."""


def way_round(
    game: Game, row: int, route: Routes, allowance: float, spots: Floats | None = None
) -> Routes:
    """One figure's `route`, bent round any round base that the next `allowance` of it crosses.

    With `spots` it ends at whichever of them is soonest reached. Where others bar the whole
    street the route is returned as it is, and the figure shoulders through.
    """
    figures = game.figures
    bases = (figures.xy, figures.radius, figures.solid, row)
    if spots is None:
        if not _crosses(*bases, route.points, allowance):
            return route
        spots = route.points[-1:]
    ground = game.terrain.ground(figures.radius.item(row))
    for widest in _WIDEST:
        if len(path := _detour(*bases, ground.walls, ground.corners, route.points, spots, widest)):
            return Routes(path, np.full(len(path), -1), np.array([0, len(path)]))
    return route


def is_open(game: Game, row: int, route: Routes, distance: float) -> bool:
    """Whether a figure crosses no round base in that much of its route."""
    figures = game.figures
    return not _crosses(figures.xy, figures.radius, figures.solid, row, route.points, distance)


@inner
def cuts(x: float, y: float, reach: float, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether the line from a to b comes within `reach` of (x, y)."""
    dx, dy, px, py = bx - ax, by - ay, x - ax, y - ay
    t = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-18), 0.0), 1.0)
    return (px - t * dx) ** 2 + (py - t * dy) ** 2 < reach * reach


@kernel
def _crosses(xy: Floats, radius: Floats, solid: Bools, row: int, path: Floats, far: float) -> bool:
    x, y, last = along(path, 0, len(path), far)
    for k in range(1, last + 1):
        bx, by = (x, y) if k == last else (path[k, 0], path[k, 1])
        for j in range(len(xy)):
            reach, ax, ay = radius[row] + radius[j], path[k - 1, 0], path[k - 1, 1]
            if solid[j] and j != row and cuts(xy[j, 0], xy[j, 1], reach, ax, ay, bx, by):
                return True
    return False


@kernel
def _detour(
    xy: Floats,
    radius: Floats,
    solid: Bools,
    row: int,
    walls: Walls,
    corners: Floats,
    path: Floats,
    spots: Floats,
    widest: int,
) -> Floats:
    """A* over the corners of terrain and bases near `path`. Empty if no spot can be reached."""
    sx, sy, gx, gy = path[0, 0], path[0, 1], path[-1, 0], path[-1, 1]
    longest, spread = widest * radius[row], 0.0
    for k in range(1, len(path)):
        longest += leg(path, k)
    at = [(sx, sy)]
    for k in range(len(spots)):
        at.append((spots[k, 0], spots[k, 1]))
        spread = max(spread, sqrt((spots[k, 0] - gx) ** 2 + (spots[k, 1] - gy) ** 2))
    for k in range(len(corners)):
        if _via(sx, sy, corners[k, 0], corners[k, 1], gx, gy) <= longest:
            at.append((corners[k, 0], corners[k, 1]))
    bases = [(0.0, 0.0, 0.0) for _ in range(0)]
    for j in range(len(xy)):
        x, y, reach = xy[j, 0], xy[j, 1], radius[row] + radius[j]
        on_the_spot = (x - spots[0, 0]) ** 2 + (y - spots[0, 1]) ** 2 < reach * reach
        near = _via(sx, sy, x, y, gx, gy) <= longest + 2 * reach
        if solid[j] and j != row and near and not on_the_spot:
            bases.append((x, y, reach * _BRUSH))
    for x, y, reach in bases:
        for k in range(_CORNERS):
            cx, cy = x + reach * _AROUND[k, 0], y + reach * _AROUND[k, 1]
            is_free = _via(sx, sy, cx, cy, gx, gy) < longest + spread
            for ox, oy, other in bases:
                is_free &= (cx - ox) ** 2 + (cy - oy) ** 2 >= other * other
            if is_free and inside(walls, cx, cy):
                at.append((cx, cy))
    left = np.array([max(sqrt((x - gx) ** 2 + (y - gy) ** 2) - spread, 0.0) for x, y in at])
    cost, came, done = np.full(len(at), inf), np.full(len(at), -1), np.zeros(len(at), np.bool_)
    cost[0], u, last = 0.0, 0, 0
    while u == 0 or u > len(spots):
        done[u], following, best = True, -1, longest
        ax, ay = at[u]
        for v in range(1, len(at)):
            if done[v]:
                continue
            bx, by = at[v]
            far = cost[u] + sqrt((bx - ax) ** 2 + (by - ay) ** 2)
            if far < cost[v] and far + left[v] < longest:
                for k in range(len(bases)):  # whoever barred the last line is likely to bar this
                    x, y, reach = bases[last - k]
                    if cuts(x, y, reach, ax, ay, bx, by):
                        last = (last - k) % len(bases)
                        break
                else:
                    if clear(walls, ax, ay, bx, by):
                        cost[v], came[v] = far, u
            if cost[v] + left[v] < best:
                following, best = v, cost[v] + left[v]
        u = following
    bends, count = np.empty((len(at), 2)), 0
    while u >= 0:
        bends[count, 0], bends[count, 1] = at[u]
        u, count = came[u], count + 1
    return bends[:count][::-1].copy()


@inner
def _via(ax: float, ay: float, x: float, y: float, bx: float, by: float) -> float:
    return sqrt((x - ax) ** 2 + (y - ay) ** 2) + sqrt((x - bx) ** 2 + (y - by) ** 2)
