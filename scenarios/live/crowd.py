"""A live scenario among bystanders: who is stirred in a turn, and where that takes them."""

from collections.abc import Collection

import numpy as np

from hueandcry.agents import StreetLife, live
from hueandcry.model import Game, Ints, State, as_rows

from .rulebook import Live, S

_STANDING = ("looking", "shouting")


class Crowded(Live[S]):
    """A subclass has the kind `civilian` and `CROWD_STATES`, makes `life` as it adds its figures,
    and calls `order_crowd` with its other orders."""

    CROWD_STATES = (
        State("looking", tone="warning"),
        State("shouting", tone="danger"),
        State("running", tone="danger"),
    )

    life: StreetLife

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.attention = live.Attention(game)

    def stir(self) -> Ints:
        """Tell the bystanders what has caught their attention. Returns those who have anything."""
        people = as_rows([it.unique_id for it in self.people()])
        return self.attention.stir(people, self.told_the_way(), self.velocity, self.elapsed)

    def told_the_way(self) -> Ints:
        """The figures to whom a bystander would point the way."""
        return as_rows([])

    def stepping(self) -> Ints | None:
        """A built-in bystander with nothing to react to would do nothing, and is left out. Plain
        civilians never have anything."""
        figures = self.game.figures
        cls = figures.classes["civilian"]
        stirred = self.stir() if issubclass(cls, live.Bystander) else as_rows([])
        if cls is not live.Bystander:
            return None
        others = np.flatnonzero(figures.kind != figures.kind_code["civilian"])
        return np.sort(np.append(others, stirred))

    def order_crowd(self, held: Collection[int] = ()) -> None:
        """Those who dash go first, those who stand stay, and the rest keep to their errands. A goal
        of a civilian's own comes before all but being `held`."""
        figures = self.game.figures
        standing = np.array([it.name in _STANDING for it in figures.states]).take(figures.state)
        dashing = [it for it in self.attention.stirred if it.dash and it.goal is None]
        dashing = [it for it in dashing if it.on_table and it.unique_id not in held]
        rows, still = as_rows([it.unique_id for it in dashing]), np.flatnonzero(standing)
        still = still[np.isnan(figures.goal_points(still)[:, 0])]
        self.life.order(busy=np.concatenate([rows, still, as_rows(list(held))]))
        if dashing:
            speeds = [
                it.speed * (it.run_factor if it.state == "running" else 1.5) for it in dashing
            ]
            self.send(rows, speeds, [it.dash for it in dashing])
