"""The paired differences that a report shows, and what it says of them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from hueandcry.lab import Difference, Measure, Results, judge_differences

ALL_PAIRS_UP_TO = 4
"""A key with more values than this is compared step by step, and end to end."""


class Comparison(NamedTuple):
    """One thing `against` another."""

    what: str
    against: str
    gap: Difference
    verdict: str


def comparisons(results: Results, measure: Measure) -> list[Comparison]:
    """On a grid, each key's values in pairs, averaged over the other keys.

    Otherwise each cell against the first, the largest difference first.
    """
    if not results.is_grid:
        found = against_first(results, measure)
        return sorted(found, key=lambda each: -np.nan_to_num(abs(each.gap.value)))
    return _judged(list(_by_key(results, measure)))


def against_first(results: Results, measure: Measure) -> list[Comparison]:
    """Each later cell less the first."""
    first, *later = results.cells
    usual = results.label(first)
    return _judged([(results.label(c), usual, measure.difference([c], [first])) for c in later])


def summary(found: Sequence[Comparison], measure: Measure) -> str:
    """The comparisons in a sentence or two."""
    if all(each.verdict == "too few games" for each in found):
        return "There are too few games to tell a difference from noise."
    if not (clear := [each for each in found if each.verdict == "clear"]):
        if any(each.verdict == "could be chance" for each in found):
            return "No difference is clear: with this many comparisons, each could be chance."
        return "Every difference is within noise. More games might show a small one."
    top = max(clear, key=lambda each: abs(each.gap.value))
    unit = " percentage points" if measure.share else ""
    text = (
        f"The largest clear difference in {measure.name} is {top.what} against {top.against}: "
        f"{measure.show_difference(top.gap)}{unit}."
    )
    if noise := sum(each.verdict == "within noise" for each in found):
        text += f" {noise} of the {len(found)} {'is' if noise == 1 else 'are'} within noise."
    return text


def _by_key(results: Results, measure: Measure) -> Iterator[tuple[str, str, Difference]]:
    for index, axis in enumerate(results.definition.axes):
        levels = results.levels(index)
        values = list(levels)
        if len(values) <= ALL_PAIRS_UP_TO:
            pairs = list(combinations(values, 2))
        else:
            pairs = [(values[0], values[-1]), *pairwise(values)]
        for before, after in pairs:
            yield f"{axis.key}={after}", before, measure.difference(levels[after], levels[before])


def _judged(found: Sequence[tuple[str, str, Difference]]) -> list[Comparison]:
    words = judge_differences([gap for _, _, gap in found])
    return [Comparison(*each, word) for each, word in zip(found, words, strict=True)]
