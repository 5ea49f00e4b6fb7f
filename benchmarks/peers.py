"""The crowd of a `walk` game, set up again in other programs."""

from collections.abc import Callable

import jupedsim as jps
import mesa
import numpy as np
import shapely
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent

import hueandcry as hc
from hueandcry.scenarios.walk.plaza import drawn

STEP = 0.05
"""The seconds in a step of either peer."""


def _people(game: hc.Game) -> zip:
    figures = game.figures
    columns = (figures.xy, figures.radius, figures.speed, game.rulebook.crowd)
    return zip(*(column.tolist() for column in columns), strict=True)


def _goals(game: hc.Game) -> list[shapely.Polygon]:
    return [shapely.from_wkt(crowd.goal) for crowd in drawn(game.settings)[1]]


def jupedsim(game: hc.Game) -> Callable[[], None]:
    """One step of JuPedSim's collision-free speed model, with the same floor, people and goals."""
    simulation = jps.Simulation(
        model=jps.CollisionFreeSpeedModel(), geometry=game.terrain.walkable, dt=STEP
    )
    exits = [simulation.add_exit_stage(goal & game.terrain.walkable) for goal in _goals(game)]
    journeys = [simulation.add_journey(jps.JourneyDescription([stage])) for stage in exits]
    for xy, radius, speed, crowd in _people(game):
        simulation.add_agent(
            jps.CollisionFreeSpeedModelAgentParameters(
                position=xy,
                radius=radius,
                desired_speed=speed,
                journey_id=journeys[crowd],
                stage_id=exits[crowd],
            )
        )
    return simulation.iterate


class _Walker(ContinuousSpaceAgent):
    """The bare collision-free speed model, as one would first write it in Mesa. It has no walls."""

    def step(self) -> None:
        others, distances = self.get_neighbors_in_radius(2.0)
        away = self.position - np.reshape([other.position for other in others], (-1, 2))
        facing = (self.goal - self.position) / np.linalg.norm(self.goal - self.position)
        facing += (8 * np.exp((self.width - distances) / 0.1) / distances) @ away
        facing /= np.linalg.norm(facing)
        in_the_way = (away @ facing < 0) & (abs(away @ [-facing[1], facing[0]]) < self.width)
        gap = distances[in_the_way].min(initial=np.inf) - self.width
        self.position += facing * np.clip(gap, 0, self.speed) * STEP


def plain_mesa(game: hc.Game) -> Callable[[], None]:
    """One step of a Mesa model in which each agent asks the space for its neighbours."""
    model, goals = mesa.Model(rng=0), shapely.get_coordinates(shapely.centroid(_goals(game)))
    bounds = np.reshape(game.terrain.bounds, (2, 2)).T
    space = ContinuousSpace(bounds, random=model.random, n_agents=len(game.figures))
    for xy, radius, speed, crowd in _people(game):
        walker = _Walker(space, model)
        walker.position, walker.goal, walker.width, walker.speed = (
            xy,
            goals[crowd],
            2 * radius,
            speed,
        )
    return lambda: model.agents.do("step")
