"""Spreads people or cars evenly over a street graph."""

from math import cos, pi, sin, sqrt

import numpy as np

from hueandcry.model import Floats, Ints, Network, kernel, spaced


def even_spots(
    network: Network, nodes: Ints, count: int, least_gap: float, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """Up to `count` spots in the room of `nodes`, in random order, and the node of each.

    They lie as far apart as that many can, and never under `least_gap`; so fewer may come back.
    """
    if not (count and len(nodes)):
        return np.empty((0, 2)), np.empty(0, np.int64)
    xy, room = network.xy[nodes], network.room[nodes]
    share = np.cumsum(room + least_gap / 2)
    extent = np.ptp(xy, axis=0) + 2 * room.max() + least_gap
    tries = int(
        min(6 * count + len(nodes), 20 * len(nodes) * (1 + 2 * room.mean() / least_gap) ** 2)
    )
    drawn = np.searchsorted(share, rng.random(tries) * share[-1])
    gaps = [max(sqrt(extent.prod() / count), least_gap)]
    while gaps[-1] > least_gap:
        gaps.append(max(gaps[-1] * 0.8, least_gap))
    spots = _scatter(xy[drawn], room[drawn], rng.random((tries, 2)))
    picked = spaced(spots, np.empty((0, 2)), np.array(gaps, float), count)
    picked = picked[rng.permutation(len(picked))]
    return spots[picked], nodes[drawn[picked]]


@kernel
def _scatter(xy: Floats, room: Floats, luck: Floats) -> Floats:
    """A point in each circle. NumPy's own sine and cosine would differ between processors."""
    spots = np.empty_like(xy)
    for k in range(len(xy)):
        away, turn = room[k] * sqrt(luck[k, 0]), 2 * pi * luck[k, 1]
        spots[k, 0], spots[k, 1] = xy[k, 0] + away * cos(turn), xy[k, 1] + away * sin(turn)
    return spots
