"""Where a man who is out of sight may be: a particle filter over the quarter."""

from collections.abc import Sequence
from math import exp

import numpy as np
from numpy.typing import NDArray

from hueandcry.model import Floats, Ints, Point, Walls, kernel

from .eyes import Outlook, in_field, time_to_pick_out
from .person import Word
from .quarter import Quarter

_GUESSES = 240
_GUESS = np.dtype(
    [
        *[("at", "i8"), ("bound_for", "i8"), ("exit", "i8")],  # places; no exit is -1
        *[("gone", "f8"), ("run", "f8"), ("wait", "f8")],  # metres, metres still to run, seconds
        *[("pace", "f8"), ("weight", "f8")],  # metres a second at a walk
    ]
)
_BOLTS = 0.1  # the chance that a man who was last seen walking runs
_TRIES = 200  # the most places, drawn at random, of which he makes for the nearest
_WAIT = 2.0  # the mean seconds that he stays there
_STRIDES = 8  # steps in which a forecast is made
_FAINT = 1e-3  # so little is left that he must be somewhere that no guess has gone


class Belief:
    """Many guesses, each of one thing that he may have done: run some way, walked on to a hiding
    place or an exit, and waited there. They move as he would, and fade where he is not seen."""

    def __init__(
        self,
        quarter: Quarter,
        exits: Sequence[Point],
        speeds: tuple[float, float],
        run: float,
        rng: np.random.Generator,
    ) -> None:
        """He is thought to have the running and walking `speeds`, and to `run` so many metres."""
        self.quarter, self._speeds, self._run, self._rng = quarter, speeds, run, rng
        self._exits = np.array([quarter.place_of(point) for point in exits], np.int64)
        self._guesses = np.zeros(0, _GUESS)
        self._clue = Word("", (0.0, 0.0), 0.0)
        self._left = 1.0

    def learn(self, clue: Word, now: float, trust: float) -> None:
        """Give the share `trust` of the belief to a clue, and the rest to what was thought."""
        count = round(_GUESSES * trust) if len(self._guesses) else _GUESSES
        fresh = self._from(clue, count)
        self._advance(fresh, now - clue.time)
        self._guesses = np.concatenate([self._drawn(_GUESSES - count), fresh])
        self._guesses["weight"] = (self._guesses["weight"] > 0) / _GUESSES
        self._clue, self._left = clue, 1.0

    def update(self, view: Outlook, walls: Walls, seconds: float, now: float) -> None:
        """Let time pass, and strike out what a look should have shown."""
        quarter, guesses = self.quarter, self._guesses
        self._advance(guesses, seconds)
        left, effective = _strike_out(guesses, quarter.xy, view, walls, seconds)
        self._left *= left
        if self._left < _FAINT:
            self._guesses = self._anywhere(now)
            self._left = 1.0
        elif effective < _GUESSES / 3:
            self._guesses = self._drawn(_GUESSES)
            restless = self._rng.random(_GUESSES) < 0.3  # so that copies of one guess part again
            self._plan(self._guesses, np.flatnonzero(restless))

    def places(self, ahead: float = 0.0) -> tuple[Ints, Floats]:
        """The places where he may be, or so many seconds from now, and the chance of each."""
        guesses = self._guesses.copy()
        for _ in range(_STRIDES if ahead else 0):
            self._advance(guesses, ahead / _STRIDES)
        chances = np.bincount(guesses["at"], self._guesses["weight"]).astype(float)
        places = np.flatnonzero(chances)
        return places, chances[places]

    def near(self, place: int, metres: float) -> float:
        """The chance that he is within a walk of a place."""
        within = self.quarter.walk[place].take(self._guesses["at"]) <= metres
        return float(self._guesses["weight"] @ within)

    def _advance(self, guesses: NDArray[np.void], seconds: float) -> None:
        quarter = self.quarter
        _move(guesses, quarter.walk, quarter.onward, quarter.stroll, self._speeds[0], seconds)

    def _from(self, clue: Word, count: int) -> NDArray[np.void]:
        quarter, rng = self.quarter, self._rng
        guesses, there = np.zeros(count, _GUESS), quarter.place_of(clue.place)
        around = np.flatnonzero(quarter.walk[there] <= clue.error)
        guesses["at"] = around[rng.integers(len(around), size=count)]
        (x, y), (vx, vy) = clue.place, clue.velocity
        runs = rng.random(count) < (_BOLTS if clue.walking else 1.0)
        guesses["run"], guesses["weight"] = runs * rng.exponential(self._run, count), 1.0
        ahead = quarter.place_of((x + 2 * vx, y + 2 * vy))
        onwards = quarter.walk[ahead] <= quarter.walk[there]
        self._plan(guesses, np.arange(count), np.where(onwards, 1.0, 0.4))
        return guesses

    def _plan(self, guesses: NDArray[np.void], which: Ints, appeal: Floats | None = None) -> None:
        """Each makes for some place, likelier a near one, waits there, and goes on to an exit."""
        rng, exits, count, walk = self._rng, self._exits, len(which), self.quarter.walk
        appeal = np.ones(len(walk)) if appeal is None else appeal
        at = guesses["at"][which]
        tries = _pick(appeal * self.quarter.on_foot + 1e-9, rng.random((count, _TRIES)))
        far = walk[at[:, None], tries] + 1e6 * (np.arange(_TRIES) > _TRIES * rng.random((count, 1)))
        guesses["bound_for"][which] = tries[np.arange(count), far.argmin(axis=1)]
        guesses["exit"][which] = -1
        if len(exits):
            far = walk[exits][:, at].T * rng.uniform(1, 1.4, (count, len(exits)))
            guesses["exit"][which] = exits[far.argmin(axis=1)]
        guesses["wait"][which] = rng.exponential(_WAIT, count)
        guesses["pace"][which] = self._speeds[1] * rng.uniform(0.7, 1.05, count)

    def _anywhere(self, now: float) -> NDArray[np.void]:
        """Guesses spread evenly over all that he could have reached since the last clue."""
        reach = self._clue.error + self._speeds[0] * (now - self._clue.time) + self.quarter.gap
        guesses = self._from(self._clue._replace(error=reach, velocity=(0.0, 0.0)), _GUESSES)
        guesses["run"], guesses["weight"] = 0.0, 1 / _GUESSES
        return guesses

    def _drawn(self, count: int) -> NDArray[np.void]:
        """So many of the guesses, each as often as its weight says."""
        if not count:
            return self._guesses[:0]
        drawn = self._guesses[_pick(self._guesses["weight"], (np.arange(count) + 0.5) / count)]
        drawn["weight"] = 1 / count
        return drawn


def _pick(weights: Floats, luck: Floats) -> Ints:
    ladder = np.cumsum(weights)
    picked: Ints = np.searchsorted(ladder, luck * ladder[-1]).clip(max=len(weights) - 1)
    return picked


@kernel
def _move(
    guesses: NDArray[np.void],
    walk: NDArray[np.float32],
    onward: NDArray[np.int32],
    stroll: NDArray[np.int32],
    running: float,
    seconds: float,
) -> None:
    """Move the guesses on. One that reaches its exit is dropped: the chase would be over."""
    for it in guesses:
        if it.at == it.bound_for:
            it.wait -= seconds
            if (it.wait <= 0.0 or it.run > 0.0) and it.exit >= 0:
                it.bound_for, it.gone = it.exit, 0.0
        else:
            ran = min(it.run, running * seconds)
            it.run, it.gone = it.run - ran, it.gone + ran + it.pace * (seconds - ran / running)
        ways = onward if it.run > 0.0 else stroll
        while it.at != it.bound_for and it.gone >= walk[it.at, ways[it.bound_for, it.at]]:
            it.gone -= walk[it.at, ways[it.bound_for, it.at]]
            it.at = ways[it.bound_for, it.at]
        if it.at == it.exit:
            it.weight = 0.0


@kernel
def _strike_out(
    guesses: NDArray[np.void], xy: Floats, view: Outlook, walls: Walls, seconds: float
) -> tuple[float, float]:
    """Weigh each guess by the chance that he would have been missed there. Returns the weight that
    was left, and how many guesses that is worth."""
    missed, total, squares = np.full(2 * len(xy), -1.0), 0.0, 1e-300
    for it in guesses:
        case, x, y = 2 * it.at + (it.run > 0.0), xy[it.at, 0], xy[it.at, 1]
        if missed[case] < 0.0:
            missed[case] = 1.0
            if in_field(view.eyes, walls, x, y, False):
                needed = time_to_pick_out(view, x, y, it.run > 0.0, False)
                missed[case] = exp(-seconds / needed) if needed else 0.0
        it.weight *= missed[case]
        total, squares = total + it.weight, squares + it.weight**2
    for it in guesses:
        it.weight /= total + 1e-300
    return total, total**2 / squares
