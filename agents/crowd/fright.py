"""Fright that passes from person to person and wears off."""

import numpy as np

from hueandcry.model import Game, Ints, Point, Routes, nearest_within

from .flight import fleeing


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
        if added := len(self.game.figures) - len(self.turns_left):
            self.turns_left = np.pad(self.turns_left, (0, added))
            self._source = np.pad(self._source, ((0, added), (0, 0)))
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

    def routes(self, rows: Ints, distance: float) -> Routes:
        """For each, a way that leads at least `distance` further from what scared them."""
        return fleeing(self.game, rows, self._source[rows], distance)
