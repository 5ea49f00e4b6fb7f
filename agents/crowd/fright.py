"""Fright that passes from person to person and wears off."""

import numpy as np

from hueandcry.model import Floats, Game, Ints, Point, nearest_within


class Fright:
    """Who is running, and from where.

    A scare frightens those near it for some turns. Each turn the frightened pass what is left of
    theirs to calm people near them, so the ring widens as it weakens and then dies out.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.turns_left = np.zeros(len(game.figures), np.int64)
        self._source = np.zeros((len(game.figures), 2))

    def spread(self, people: Ints, scares: list[Point], reach: float, turns: int) -> Ints:
        """Let a turn pass, with fresh `scares` that last `turns`. Returns who now runs."""
        xy, left = self.game.figures.xy, self.turns_left
        running = np.flatnonzero(left > 0)
        left[running] -= 1
        running = running[left[running] > 0]
        if len(running):
            calm = people[left[people] == 0]
            caught, nearest = nearest_within(xy[calm], xy[running], float(reach))
            left[calm[caught]] = left[running[nearest]]
            self._source[calm[caught]] = self._source[running[nearest]]
        if scares:
            caught, nearest = nearest_within(xy[people], np.array(scares, float), float(reach))
            left[people[caught]] = turns
            self._source[people[caught]] = np.array(scares, float)[nearest]
        return people[left[people] > 0]

    def refuges(self, rows: Ints, distance: float) -> Floats:
        """For each, the point `distance` further from what scared them."""
        xy = self.game.figures.xy[rows]
        away = xy - self._source[rows] + 1e-6
        goals: Floats = xy + away * (distance / np.linalg.norm(away, axis=1, keepdims=True))
        return goals
