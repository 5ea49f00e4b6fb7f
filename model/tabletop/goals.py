"""A figure's own goal, which takes the place of the move that it would have made."""

from ..basics.arrays import Point
from ..figures.figure import Figure


def goal_of(figure: Figure) -> Figure | Point | None:
    """The figure's `goal`, unless that is another figure who is not on the table."""
    goal: Figure | Point | None = figure.goal
    return None if isinstance(goal, Figure) and not goal.on_table else goal


def is_bound(figure: Figure) -> bool:
    """Whether a figure has a goal, can walk, and has not yet got as near as the ground allows."""
    game, goal = figure.model, goal_of(figure)
    if goal is None or goal is figure or not figure.speed:
        return False
    if isinstance(goal, Figure):
        return figure.gap_to(goal) > game.motion.contact
    route = game.terrain.ground(figure.radius).routes(figure.xy, goal)
    return route.lengths().item() > game.motion.contact
