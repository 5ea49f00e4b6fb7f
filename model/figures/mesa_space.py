"""Mesa's continuous space, answering from the neighbour grid."""

from typing import Any

import numpy as np
from mesa.experimental.continuous_space import ContinuousSpace
from numpy.typing import ArrayLike

from ..basics.arrays import Floats


class Space(ContinuousSpace):
    """Its neighbour queries give only the figures that are on the table, nearest first."""

    def __init__(self, figures: Any, bounds: tuple[float, ...], random: Any) -> None:
        super().__init__(np.reshape(bounds, (2, 2)).T, random=random)
        self._figures = figures
        self.agent_positions = np.empty((0, 2))

    def get_agents_in_radius(
        self, point: ArrayLike, radius: float = 1, **hints: object
    ) -> tuple[list[Any], Floats]:
        near, agents = self._figures.near.of_point(point, radius), self._figures.agents
        return [agents[row] for row in near.rows.tolist()], near.distances

    def get_k_nearest_agents(
        self, point: ArrayLike, k: int = 1, **hints: object
    ) -> tuple[list[Any], Floats]:
        radius, k = 2.0, max(min(k, len(self._figures.near.grid().rows)), 0)
        while len((found := self.get_agents_in_radius(point, radius))[0]) < k and radius < np.inf:
            radius *= 2
        return found[0][:k], found[1][:k]
