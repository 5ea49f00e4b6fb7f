"""The tape measure: least distances from the centres of several figures."""

from math import inf, sqrt

from hueandcry.model import Floats, Ints, kernel


@kernel
def to_figures(xy: Floats, rows: Ints, others: Ints) -> tuple[float, int]:
    """The least distance from any of `rows` to any of `others`, and which of the others that is."""
    least, nearest = inf, -1
    for i in rows:
        for j in others:
            squared = (xy[i, 0] - xy[j, 0]) ** 2 + (xy[i, 1] - xy[j, 1]) ** 2
            if squared < least:
                least, nearest = squared, j
    return sqrt(least), nearest


@kernel
def to_sides(xy: Floats, rows: Ints, sides: Floats) -> tuple[float, int, float, float]:
    """The least distance from any of `rows` to any segment, that row, and the x and y reached."""
    least, nearest, x, y = inf, -1, 0.0, 0.0
    for i in rows:
        for s in range(len(sides)):
            dx, dy = sides[s, 2] - sides[s, 0], sides[s, 3] - sides[s, 1]
            px, py = xy[i, 0] - sides[s, 0], xy[i, 1] - sides[s, 1]
            t = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-18), 0.0), 1.0)
            squared = (px - t * dx) ** 2 + (py - t * dy) ** 2
            if squared < least:
                least, nearest, x, y = squared, i, sides[s, 0] + t * dx, sides[s, 1] + t * dy
    return sqrt(least), nearest, x, y
