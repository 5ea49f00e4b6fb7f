"""What happens over a game's time: the mean of each series, and how soon each event comes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import stdtrit

from hueandcry.model import Floats

from .intervals import Estimate, by_seed
from .results import Measure, Results

MOST_MOMENTS = 150
"""The most points on a line. Longer games are sampled evenly; series.csv has every turn."""

History = list[tuple[float, Estimate]]


class _Moments:
    """Running means and variances for many moments at once, by Welford's method."""

    def __init__(self, size: int) -> None:
        self._count, self._mean, self._squares = np.zeros((3, size))

    def add(self, values: Floats) -> None:
        known = ~np.isnan(values)
        self._count += known
        gap = np.where(known, values - self._mean, 0)
        self._mean += gap / np.maximum(self._count, 1)
        self._squares += gap * np.where(known, values - self._mean, 0)

    def history(self, moments: Sequence[float]) -> History:
        n = np.maximum(self._count, 2)
        half = stdtrit(n - 1, 0.975) * np.sqrt(self._squares / (n - 1) / n)
        half[self._count < 2] = np.inf
        columns = (self._mean, self._mean - half, self._mean + half, self._count.astype(int))
        estimates = map(Estimate, *(column.tolist() for column in columns))
        return [(at, it) for at, it in zip(moments, estimates, strict=True) if it.n]


def mean_series(results: Results, groups: Sequence[Sequence[int]]) -> dict[str, list[History]]:
    """For each charted number, its mean over each group of cells at each turn.

    A game that has ended keeps its last value, so that long games do not take the mean over.
    """
    longest = int(results.frame["turns_played"].max())
    turns = np.unique(np.linspace(0, longest, MOST_MOMENTS).round().astype(int))
    sums: dict[str, list[_Moments]] = defaultdict(lambda: [_Moments(len(turns)) for _ in groups])
    for games in results.by_seed(sorted({cell for group in groups for cell in group})):
        sampled: dict[str, dict[int, Floats]] = defaultdict(dict)
        for game in games:
            for name, values in game.series.items():
                sampled[name][game.cell] = np.array(values, float).take(turns, mode="clip")
        for name, by_cell in sampled.items():
            for group, moments in zip(groups, sums[name], strict=True):
                if rows := [by_cell[cell] for cell in group if cell in by_cell]:
                    moments.add(by_seed(np.array(rows)))
    return {name: [it.history(turns.tolist()) for it in lines] for name, lines in sums.items()}


def share_by_then(
    times: Floats, end: float, groups: Mapping[str, Sequence[int]]
) -> dict[str, History]:
    """For each group of cells, the share of games in which an event has come by each moment.

    `times` is by cell and seed, and infinite where the event never came.
    """
    found = {}
    for label, cells in groups.items():
        theirs = times[list(cells)]
        moments = np.unique(np.r_[0.0, theirs[np.isfinite(theirs)], end])
        if len(moments) > MOST_MOMENTS:
            moments = np.linspace(moments[0], moments[-1], MOST_MOMENTS)
        came = (
            Measure("", np.where(np.isnan(theirs), np.nan, theirs <= at), True) for at in moments
        )
        shares = zip(moments.tolist(), (it.estimate(range(len(cells))) for it in came), strict=True)
        found[label] = [(at, share) for at, share in shares if share.n]
    return found
