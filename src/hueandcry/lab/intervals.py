"""Means and paired differences with their 95% intervals. NaN stands for a missing game."""

from collections.abc import Sequence
from math import inf, nan, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from hueandcry.model import Floats

FEWEST_PAIRS = 10
"""No difference is called real on fewer seeds than this."""

_Z = float(ndtri(0.975))


class Estimate(NamedTuple):
    """A value, its 95% interval, and the number of seeds behind it."""

    value: float
    low: float
    high: float
    n: int


class Difference(NamedTuple):
    """A paired difference. `p` is the chance of one as large where there is really none."""

    value: float
    low: float
    high: float
    n: int
    p: float
    any_differ: bool


def judge_differences(gaps: Sequence[Difference]) -> list[str]:
    """Whether to believe each, given how many were looked at (Bonferroni's correction).

    One in which no game differs could not have passed for real, and is not counted.
    """
    looks = sum(gap.any_differ for gap in gaps)

    def verdict(gap: Difference) -> str:
        if gap.n < FEWEST_PAIRS:
            return "too few games"
        if gap.p >= 0.05:
            return "within noise"
        return "clear" if gap.p * looks < 0.05 else "could be chance"

    return list(map(verdict, gaps))


def mean(values: Floats, share: bool) -> Estimate:
    """Wilson's interval for a share of games, Student's for any other mean."""
    values = values[~np.isnan(values)]
    if not (n := len(values)):
        return Estimate(nan, nan, nan, 0)
    value = float(values.mean())
    if share:
        shrink = 1 + _Z**2 / n
        centre = (value + _Z**2 / (2 * n)) / shrink
        half = _Z * sqrt(value * (1 - value) / n + _Z**2 / (4 * n**2)) / shrink
        return Estimate(value, max(0.0, centre - half), min(1.0, centre + half), n)
    half = float(stdtrit(n - 1, 0.975) * values.std(ddof=1)) / sqrt(n) if n > 1 else inf
    return Estimate(value, value - half, value + half, n)


def difference(gaps: Floats, share: bool) -> Difference:
    """The mean of seed-by-seed differences.

    Shares get Bonett and Price's interval, which counts one more game that went each way and so
    stays honest when few games differ. Other measures get Student's.
    """
    gaps = gaps[~np.isnan(gaps)]
    plain, any_differ = mean(gaps, share=False), bool(gaps.any())
    if share and plain.n:
        padded = np.append(gaps, (1.0, -1.0))
        centre, error = float(padded.mean()), float(padded.std()) / sqrt(len(padded))
        low, high = max(-1.0, centre - _Z * error), min(1.0, centre + _Z * error)
        p = 2 * float(ndtr(-abs(centre) / error))
        return Difference(plain.value, low, high, plain.n, p, any_differ)
    if plain.n < 2 or not any_differ:
        return Difference(*plain, 1.0, any_differ)
    error = float(gaps.std(ddof=1)) / sqrt(plain.n)
    t = abs(plain.value) / error if error else inf
    return Difference(*plain, 2 * float(stdtr(plain.n - 1, -t)), any_differ)


def by_seed(values: Floats) -> Floats:
    """Each seed's mean over several cells (rows), whose games are not independent."""
    counts = (~np.isnan(values)).sum(axis=0)
    pooled: Floats = np.nansum(values, axis=0) / np.where(counts, counts, nan)
    return pooled
