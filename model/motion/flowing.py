"""The motion that integrates a pedestrian model over a turn's seconds."""

from collections.abc import Iterator
from math import ceil, lcm
from typing import TYPE_CHECKING

import numpy as np

from ..basics.arrays import Bools, Ints, as_rows, each
from ..basics.errors import InputError
from ..basics.kernels import INTERPRETED
from ..space.grid import Grid, grid_of
from ..space.routes import Routes
from ..space.terrain import Terrain
from ..space.walls import Walls, walls_of
from .orders import Motion, Orders
from .traffic.traffic import Traffic
from .walking.aiming import aim
from .walking.barriers import Cars
from .walking.gait import CONTACT, WALKER, Gait, StepParameters, step_parameters
from .walking.threads import share
from .walking.walker_sync import KNOWN, NOWHERE, Columns, lapse, muster, report, take_orders

if TYPE_CHECKING:
    from ..game.game import Game
    from .walking.neighbours import Bodies

_TICKS_A_SECOND = 5  # how often cars move and the lost are shown the way
_STALLED = 3.0  # seconds in which nobody under orders has got anywhere
_CAR_MARGIN = 0.12  # metres; more than a car keeps from people, so one that edges on parts them
_LONGEST = 600.0  # seconds
_FEW_LOST = 300  # too few to be worth a thread of their own


class Flowing(Motion):
    """Everyone moves at once, in steps of a fraction of a second, keeping clear of the others.

    Figures with no order stand, but give way to one who has been held up by them. A step has
    three stages: aim, sort into the neighbour grid, move. Each reads the old state and writes the
    new, so the number of threads does not matter.

    `steps_per_second` is rounded up so that ticks and frames fall on whole steps.
    """

    def __init__(self, game: "Game", steps_per_second: int = 5, frames_per_second: int = 5) -> None:
        if INTERPRETED:
            raise InputError("walking crowds run only as compiled code; unset NUMBA_DISABLE_JIT.")
        super().__init__(game)
        self.gait = Gait()
        whole = lcm(_TICKS_A_SECOND, frames_per_second)
        self.steps_per_second = ceil(steps_per_second / whole) * whole
        self.frames_per_second = frames_per_second
        self.contact = CONTACT / game.terrain.metres
        self.traffic: Traffic | None = None
        self._walkers, self._known = np.zeros(0, WALKER), np.zeros(0, KNOWN)
        self._bodies: Bodies | None = None
        self._points, self._nodes = np.empty((0, 2)), np.empty(0, np.int64)
        self._ordered: list[Routes] = []  # those that have yet to join the points and nodes
        self._hold: Bools = np.zeros(0, np.bool_)
        self._needed = self._owed = 0.0
        self._steps = 0
        self._walled: tuple[Terrain, Walls] | None = None

    def order(self, orders: Orders) -> None:
        self._keep_up()
        rows, routes = as_rows(orders.rows), orders.routes
        if self.traffic:
            self.traffic.order(orders)
        speed = self.game.figures.speed[rows] if orders.speed is None else orders.speed
        pace = each(speed, len(rows)) / self.game.terrain.metres
        chase = np.full(len(rows), -1) if orders.chase is None else as_rows(orders.chase)
        allowance, metre = each(orders.allowance, len(rows)), 1 / self.game.terrain.metres
        kept = len(self._nodes) + sum(len(it.nodes) for it in self._ordered)
        given = (rows, routes, kept, allowance, pace, chase, metre)
        needed = share(take_orders, len(rows), self._walkers, self._columns(), *given)
        self._ordered.append(routes)
        self._needed = max(self._needed, *needed)

    def settle(self, seconds: float | None = None) -> None:
        for _ in self.ticks(seconds):
            pass

    def beat(self, seconds: float = 1.0) -> None:
        """Time is never only for show here."""

    def ticks(self, seconds: float | None = None) -> Iterator[float]:
        """Settle, yielding the time before each fifth of a second; figures may then take orders.

        The seconds are rounded to whole frames, and the difference is made up the next time.
        Figures may be added, removed or put down at any yield.
        """
        game, rate = self.game, self.steps_per_second
        tick, frame = rate // _TICKS_A_SECOND, rate // self.frames_per_second
        params = step_parameters(self.gait, 1 / rate, 1 / game.terrain.metres)
        start, moved_at = game.clock, 0
        before = game.figures.xy.copy() if seconds is None else np.empty((0, 2))
        limit = min(2 * self._needed + _STALLED, _LONGEST) if seconds is None else seconds
        frames = round((limit + self._owed) * self.frames_per_second)
        self._owed = (
            0.0 if seconds is None else limit + self._owed - frames / self.frames_per_second
        )
        self._keep_up()
        cars = self._cars()
        for done in range(1, frames * frame + 1):
            if self._steps % tick == 0:
                yield start + (done - 1) / rate
                self._keep_up()
                if self.traffic:
                    self._hold, cars = self.traffic.step(1 / _TICKS_A_SECOND), self._cars()
            columns = self._columns()
            rows = self._step(columns, cars, params)
            self._steps += 1
            is_tick = self._steps % tick == 0
            lost = self._report(columns, rows, is_tick or done % frame == 0)
            if is_tick and len(lost):
                share(self._show_the_way, len(lost), lost, least=_FEW_LOST)
            if done % frame:
                continue
            game.show(frame / rate, same_scenes=done > frame)
            if seconds is None:
                busy = self._walkers["going"][rows].any()
                gone = np.abs(game.figures.xy[: len(before)] - before).max(axis=1, initial=0.0)
                driving = gone[game.figures.half_length[: len(before)] > 0].any()
                if driving or (gone > self.contact).any():
                    moved_at, before = done, game.figures.xy.copy()
                if not (busy or driving) or done - moved_at > _STALLED * rate:
                    break
        share(lapse, len(self._walkers), self._walkers)
        self._points, self._nodes, self._needed = np.empty((0, 2)), np.empty(0, np.int64), 0.0
        self._ordered = []
        if self.traffic:
            self.traffic.settled()

    def _step(self, columns: Columns, cars: Cars, params: StepParameters) -> Ints:
        """Move everyone on foot by one step, and return their rows."""
        # These bring in numba, which takes a while, and a game that is only described needs none.
        from .walking.neighbours import line_up, room_for, usual_reach
        from .walking.running import dash, plan
        from .walking.stepping import step

        self._join_routes()
        walkers, walls, xy = self._walkers, self._walls(), columns.xy
        on_foot = np.empty(len(xy), np.bool_)
        widest = max(share(muster, len(xy), walkers, self._known, columns, walls, on_foot))
        rows = np.flatnonzero(on_foot)
        running = np.empty(len(rows), np.bool_)
        grids: list[Grid] = []
        share(
            aim,
            len(rows),
            *(rows, walkers, xy, self._points, self._nodes, self._hold, walls, cars, params),
            running,
            meanwhile=lambda: grids.append(grid_of(xy, rows, usual_reach(widest, params))),
        )
        bodies = self._bodies = room_for(grids[0], widest, self._bodies)
        share(line_up, len(rows), walkers, bodies)
        if len(runners := rows[running]):
            share(plan, len(runners), runners, walkers, bodies, walls, cars, params)
        share(step, len(rows), walkers, bodies, walls, cars, params)
        if len(runners):
            dash(runners, walkers, bodies, params)
        return rows

    def _join_routes(self) -> None:
        """Lay the routes ordered since the last step after the earlier ones."""
        ordered, self._ordered = self._ordered, []
        if len(ordered) == 1 and not len(self._nodes):  # a whole crowd's are slow to copy
            self._points, self._nodes = ordered[0].points, ordered[0].nodes
        elif ordered:
            self._points = np.vstack([self._points, *(it.points for it in ordered)])
            self._nodes = np.hstack([self._nodes, *(it.nodes for it in ordered)])

    def _report(self, columns: Columns, rows: Ints, in_full: bool) -> Ints:
        """Tell the figures where `rows` now are. Returns those who are lost."""
        lost = np.empty(len(rows), np.bool_)
        written = (columns, self.game.figures.node, lost, in_full)
        share(report, len(rows), rows, self._walkers, self._known, self._nodes, *written)
        return rows[lost]

    def _columns(self) -> Columns:
        f = self.game.figures
        body = (f.xy, f.radius, f.half_length, f.state, f.solid_by_state)
        return Columns(*body, f.speed, f.heading, f.acceleration, f.turn_rate)

    def _keep_up(self) -> None:
        """Take in the figures that have been added."""
        figures = self.game.figures
        if added := len(figures) - len(self._walkers):
            known, self._walkers = self._walkers, np.zeros(len(figures), WALKER)
            self._walkers.view(np.uint8)[: known.nbytes] = known.view(np.uint8)
            fresh = self._walkers[len(known) :]
            fresh["x"], fresh["chase"] = NOWHERE, -1
            fresh["acceleration"] = fresh["turn_rate"] = fresh["bend_speed"] = np.inf
            self._known = np.append(self._known, np.zeros(added, KNOWN))
            self._known["x"][-added:] = NOWHERE
            self._hold = np.append(self._hold, np.zeros(added, np.bool_))
            if self.traffic is None and figures.half_length.any():
                self.traffic = Traffic(self.game)

    def _walls(self) -> Walls:
        terrain = self.game.terrain
        if self._walled is None or self._walled[0] is not terrain:
            self._walled = terrain, walls_of(terrain.walkable)
            self._walkers["x"] = self._known["x"] = NOWHERE
        return self._walled[1]

    def _cars(self) -> Cars:
        f = self.game.figures
        rows = np.flatnonzero(f.half_length > 0)
        rows = rows[f.solid[rows]]
        xy, half, heading = f.xy[rows], f.half_length[rows], f.heading[rows]
        along = np.column_stack([np.cos(heading) * half, np.sin(heading) * half])
        radius = f.radius[rows] + _CAR_MARGIN / self.game.terrain.metres
        extent = float((half + radius).max(initial=1.0))
        grid = grid_of(xy, np.arange(len(rows)), 3 * extent)
        return Cars(np.column_stack([xy - along, xy + along, radius]), grid, extent)

    def _show_the_way(self, start: int, stop: int, lost: Ints) -> None:
        """Point those whose aim is behind a wall along the shortest way round."""
        walkers, figures, lost = self._walkers, self.game.figures, lost[start:stop]
        for radius in np.unique(figures.radius[lost]).tolist():
            rows = lost[figures.radius[lost] == radius]
            ground = self.game.terrain.ground(radius)
            starts = ground.snap(figures.xy[rows])
            aims = np.column_stack([walkers["aim_x"][rows], walkers["aim_y"][rows]])
            routes = ground.routes(starts, aims)
            way = routes.after(each(radius, len(rows))) - starts
            way /= np.hypot(*way.T)[:, None] + 1e-12
            bends = np.diff(routes.first) > 2
            walkers["detour_x"][rows], walkers["detour_y"][rows] = way.T * bends
            walkers["lost"][rows] = bends
