"""What catches the attention of bystanders, worked out for the whole crowd at once."""

from math import exp, sqrt
from typing import Any

import numpy as np

from hueandcry.model import Bools, Floats, Game, Ints, Walls, as_rows, clear, count_within, kernel

from .eyes import RUNNING

ROUSED = ("looking", "shouting", "running")
"""The states of a bystander who has left his errand."""


class Attention:
    """Picks out the few bystanders who have something to react to in a turn, and tells them what.

    For each figure it keeps when he goes back to his errand, when he will stop again, until when
    he could point the way, and when he has next asked to be stepped.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.busy_until, self.bored_until, self.knows_until = np.empty((3, 0))
        self.wake_at: dict[int, float] = {}
        self.stirred: list[Any] = []

    def stir(self, people: Ints, chasers: Ints, velocity: Floats, seconds: float) -> Ints:
        """Begin a turn. `people` are those besides bystanders who may be running."""
        game, figures, now = self.game, self.game.figures, self.game.clock + 1e-6
        self._begin(now)
        code, state, xy = figures.state_code, figures.state, figures.xy
        kind = figures.kind_code["civilian"]
        the = figures.parameters[kind]
        civilians = np.flatnonzero((figures.kind == kind) & figures.present)
        if not len(civilians):
            return civilians
        states = state[civilians]
        helping = civilians[states == code["running"]]
        standing = civilians[(states == code["looking"]) | (states == code["shouting"])]
        able = np.concatenate([people, helping])
        runners = able[np.hypot(*velocity[able].T) > RUNNING]
        free = (state == code["walking"]) & (self.bored_until <= now)
        free[helping] = True
        chance = 1 - exp(-the["notice"] * seconds)
        rows, runner, chaser, noticed = _notice(
            *(game.terrain.sight.walls, xy, velocity, civilians, runners, chasers),
            *(free, self.knows_until > now, the["notice_range"], the["berth"], the["point_range"]),
            *(chance, game.crowd_rng),
        )
        due = {*helping.tolist(), *(row for row, at in self.wake_at.items() if at <= now)}
        for row, one, other, seen in zip(
            rows.tolist(), runner.tolist(), chaser.tolist(), noticed.tolist(), strict=True
        ):
            bystander = figures[row]
            bystander.runner = figures[one] if one >= 0 else None
            bystander.chaser = figures[other] if other >= 0 else None
            bystander.struck = seen
            due.add(row)
        if len(standing):
            passers = civilians[free[civilians]]
            onlookers = count_within(xy[passers], xy[standing], the["onlooker_range"])
            passers, onlookers = passers[onlookers > 0], onlookers[onlookers > 0]
            drawn = game.crowd_rng.random(len(passers)) > np.exp(
                -the["curiosity"] * onlookers * seconds
            )
            for row, count in zip(passers[drawn].tolist(), onlookers[drawn].tolist(), strict=True):
                figures[row].onlookers = count
                due.add(row)
        if len(listeners := figures.hearing.listeners):
            listeners = listeners[figures.kind[listeners] == kind]
            figures.variables.columns["alerted"][listeners] = 1.0
            luck = game.crowd_rng.random(len(listeners))
            for row in listeners[free[listeners] & (luck < the["heed"])].tolist():
                figures[row].heeding = True
                due.add(row)
        self.stirred = [figures[row] for row in sorted(due)]
        return as_rows(sorted(due))

    def _begin(self, now: float) -> None:
        """Forget the last turn, and send back to their errands those whose time is up."""
        figures = self.game.figures
        for it in self.stirred:
            it.runner = it.chaser = it.dash = None
            it.struck = it.heeding = False
            it.onlookers = 0
        self.stirred = []
        if added := len(figures) - len(self.busy_until):
            self.busy_until = np.append(self.busy_until, np.full(added, np.inf))
            self.bored_until, self.knows_until = (
                np.pad(column, (0, added)) for column in (self.bored_until, self.knows_until)
            )
        done = np.flatnonzero(self.busy_until <= now)
        self.busy_until[done] = np.inf
        for name in ROUSED if len(done) else ():
            back = done[figures.state[done] == figures.state_code[name]]
            figures.state[back] = figures.state_code["walking"]


@kernel
def _notice(
    walls: Walls,
    xy: Floats,
    velocity: Floats,
    civilians: Ints,
    runners: Ints,
    chasers: Ints,
    free: Bools,
    knowing: Bools,
    reach: float,
    berth: float,
    point_range: float,
    chance: float,
    rng: np.random.Generator,
) -> tuple[Ints, Ints, Ints, Bools]:
    """Those who notice a runner or are in his path, or could point the way to a chaser. For each:
    that runner and that chaser (-1 for none), and whether the runner has caught his eye."""
    found, count = np.empty((4, len(civilians)), np.int64), 0
    for row in civilians:
        x, y, runner, chaser, struck = xy[row, 0], xy[row, 1], -1, -1, False
        for other in runners:
            dx, dy = x - xy[other, 0], y - xy[other, 1]
            if dx * dx + dy * dy > reach * reach or other == row:
                continue
            if not clear(walls, x, y, x - dx, y - dy):  # before any draw, which it would shift
                continue
            vx, vy = velocity[other, 0], velocity[other, 1]
            speed = sqrt(vx * vx + vy * vy)
            in_path = (
                0 < dx * vx + dy * vy < 1.5 * speed**2 and abs(dy * vx - dx * vy) < berth * speed
            )
            noticed = free[row] and not struck and rng.random() < chance
            if noticed or (in_path and not struck):
                runner, struck = other, noticed
        for other in chasers[: len(chasers) * knowing[row]]:
            dx, dy = x - xy[other, 0], y - xy[other, 1]
            near = dx * dx + dy * dy <= point_range**2
            if near and clear(walls, x, y, x - dx, y - dy) and rng.random() < chance:
                chaser = other
        if runner >= 0 or chaser >= 0:
            found[0, count], found[1, count], found[2, count] = row, runner, chaser
            found[3, count], count = struck, count + 1
    return found[0, :count], found[1, :count], found[2, :count], found[3, :count] > 0
