"""The contract between the rules, which give orders, and a motion, which carries them out."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Floats, Ints, as_points, as_rows, each
from ..space.routes import Routes

if TYPE_CHECKING:
    from ..game.game import Game


class Orders(NamedTuple):
    """Each of `rows` is to follow its route for at most its `allowance`, in the scenario's unit.

    Where time matters, `speed` (metres a second) replaces a figure's own, and a figure whose
    `chase` is another's id, not -1, keeps after it as it moves and stops on touching it.
    """

    rows: Ints
    routes: Routes
    allowance: Floats
    speed: Floats | None = None
    chase: Ints | None = None


class Move(NamedTuple):
    """The path that a figure took to this frame. A single point means that it was put there."""

    row: int
    path: Floats
    allowance: float


class Motion(ABC):
    """Moves the figures, and advances the clock through `Game.show`."""

    contact = 0.05
    """The widest gap between two bases that still counts as touching, in the scenario's unit."""

    def __init__(self, game: "Game") -> None:
        self.game = game

    @abstractmethod
    def order(self, orders: Orders) -> None:
        """Take orders. They have been carried out when `settle` next returns, or sooner.

        A later order to a figure replaces whatever is left of an earlier one.
        """

    @abstractmethod
    def settle(self, seconds: float | None = None) -> None:
        """Let `seconds` pass, or by default as long as the orders need. What is left lapses."""

    @abstractmethod
    def beat(self, seconds: float = 1.0) -> None:
        """Leave a moment for the latest events to be seen, where time is only for show."""

    def end_turn(self) -> None:
        """Show how the turn has left the table."""
        self.game.show(0.0)

    def place(self, rows: ArrayLike, points: ArrayLike) -> None:
        """Put figures down somewhere, as a hand does. The caller sees to it that there is room."""
        self.game.figures.xy[as_rows(rows)] = as_points(points)
        self.game.figures.near.forget()

    def move(self, orders: Orders) -> None:
        """Give orders and wait for them."""
        self.order(orders)
        self.settle()

    def walk(
        self,
        rows: ArrayLike,
        goals: ArrayLike,
        allowance: ArrayLike,
        chase: ArrayLike | None = None,
        own: bool = True,
    ) -> None:
        """Move figures of one base size towards their goals by the shortest way over open ground.

        A figure sent to another's position stops on touching it; name that one in `chase`.
        Where the rulebook `steps_agents`, a move that is the figures' `own` heeds their `speed`,
        and a figure's `goal` takes the place of the one given.
        """
        figures, movers = self.game.figures, as_rows(rows)
        if not len(movers):
            return
        far, quarry = each(allowance, len(movers)), None if chase is None else as_rows(chase)
        if own and self.game.spec.rules.steps_agents:
            pace = figures.pace(movers)
            far = np.where(pace > 0, far, 0.0) * pace
            wanted = figures.goal_points(movers)
            if (wilful := wanted[:, 0] == wanted[:, 0]).any():
                goals = np.where(wilful[:, None], wanted, as_points(goals))
                quarry = np.where(
                    wilful, figures.followed[movers], -1 if quarry is None else quarry
                )
        ground = self.game.terrain.ground(figures.radius.item(movers.item(0)))
        routes = ground.routes(figures.xy.take(movers, axis=0), goals)
        self.move(Orders(movers, routes, far, None, quarry))
