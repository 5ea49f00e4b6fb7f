"""The bystanders: who has been stirred in this turn, and where that takes them (C-6, C-7)."""

import numpy as np

from hueandcry.agents import live
from hueandcry.model import Ints, as_rows

from .settings import CHASER
from .state import ChaseState

_STANDING = ("looking", "shouting", "held")


def stir(chase: ChaseState) -> Ints:
    """The bystanders who have something to react to. Plain civilians never have."""
    if not issubclass(chase.game.figures.classes["civilian"], live.Bystander):
        return as_rows([])
    people, chasers = ([it.unique_id for it in chase.people(side)] for side in (None, CHASER))
    return chase.attention.stir(as_rows(people), as_rows(chasers), chase.velocity, chase.elapsed)


def give_orders(chase: ChaseState) -> None:
    """Those who dash go first, those who stand stay, and the rest keep to their errands. A goal of
    a civilian's own comes before all but a chaser's grip."""
    figures = chase.game.figures
    standing = np.array([state.name in _STANDING for state in figures.states]).take(figures.state)
    dashing = [it for it in chase.attention.stirred if it.dash and it.on_table and it.goal is None]
    dashing = [it for it in dashing if it.unique_id not in chase.held]
    rows, still = as_rows([it.unique_id for it in dashing]), np.flatnonzero(standing)
    still = still[np.isnan(figures.goal_points(still)[:, 0])]
    chase.life.order(busy=np.concatenate([rows, still, as_rows(list(chase.held))]))
    if dashing:
        speeds = [it.speed * (it.run_factor if it.state == "running" else 1.5) for it in dashing]
        chase.send(rows, speeds, [it.dash for it in dashing])
