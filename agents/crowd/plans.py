"""Routes that are planned once and followed over several turns."""

from math import inf

import numpy as np

from hueandcry.model import Floats, Game, Ints, Orders, Routes, each, kernel


class Plans:
    """Orders that can be given again, from wherever the figures have got to.

    A speed is kept as a share of the figure's own, so that a change of that tells at once.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.clear()

    def clear(self) -> None:
        """Drop every plan."""
        self._routes = Routes(np.empty((0, 2)), np.empty(0, np.int64), np.zeros(1, np.int64))
        self._share = np.empty(0)
        self._plan_of = np.full(len(self.game.figures), -1)

    def add(self, rows: Ints, routes: Routes, speed: Floats | None = None) -> None:
        """Replace the plans of `rows`. Without `speed` they go at their own."""
        self._keep_up()
        own, share = self.game.figures.speed[rows], np.ones(len(rows))
        if speed is not None:
            np.divide(speed, own, out=share, where=own > 0)
        self._plan_of[rows] = len(self._share) + np.arange(len(rows))
        self._routes, self._share = self._routes.then(routes), np.append(self._share, share)

    def orders(self, rows: Ints) -> Orders:
        """What is left of the plans of those of `rows` who have one."""
        self._keep_up()
        figures, rows = self.game.figures, rows[self._plan_of[rows] >= 0]
        plans = self._plan_of[rows]
        routes = Routes(*_resumed(self._routes, plans, rows, figures.xy, figures.node))
        return Orders(rows, routes, each(inf, len(rows)), self._share[plans] * figures.speed[rows])

    def _keep_up(self) -> None:
        if added := len(self.game.figures) - len(self._plan_of):
            self._plan_of = np.append(self._plan_of, np.full(added, -1))


@kernel
def _resumed(
    routes: Routes, plans: Ints, rows: Ints, xy: Floats, node: Ints
) -> tuple[Floats, Ints, Ints]:
    """Each route from where its figure stands, by way of the end of the leg that is nearest."""
    p, first = routes.points, np.zeros(len(rows) + 1, np.int64)
    points, nodes = np.empty((len(p) + len(rows), 2)), np.empty(len(p) + len(rows), np.int64)
    count = 0
    for i in range(len(rows)):
        x, y, stop = xy[rows[i], 0], xy[rows[i], 1], routes.first[plans[i] + 1]
        onward, least = stop - 1, inf
        for k in range(routes.first[plans[i]] + 1, stop):
            dx, dy = p[k, 0] - p[k - 1, 0], p[k, 1] - p[k - 1, 1]
            px, py = x - p[k - 1, 0], y - p[k - 1, 1]
            t = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
            square = (px - t * dx) ** 2 + (py - t * dy) ** 2
            if square < least or (square < least + 1e-9 and k == onward + 1):
                onward, least = k, square
        points[count, 0], points[count, 1], nodes[count] = x, y, node[rows[i]]
        count += 1
        for k in range(onward, stop):
            points[count, 0], points[count, 1], nodes[count] = p[k, 0], p[k, 1], routes.nodes[k]
            count += 1
        first[i + 1] = count
    return points[:count], nodes[:count], first
