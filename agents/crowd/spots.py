"""Spreads people or cars evenly over a street graph."""

from math import cos, pi, sin, sqrt

import numpy as np

from hueandcry.model import Floats, Ints, Network, kernel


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
    widest = max(sqrt(extent.prod() / count), least_gap)
    spots, picked = _throw(xy, room, drawn, rng.random((tries, 2)), count, widest, least_gap)
    order = rng.permutation(len(picked))
    return spots[order], nodes[picked[order]]


@kernel
def _throw(
    xy: Floats, room: Floats, drawn: Ints, luck: Floats, count: int, gap: float, least_gap: float
) -> tuple[Floats, Ints]:
    """Keep each drawn spot that is `gap` from the others, closing the gap until enough fit."""
    count = min(count, len(drawn))
    spots, picked, placed = np.empty((count, 2)), np.empty(count, np.int64), 0
    cell, buckets = gap, 4 * count + 1
    last, earlier = np.full(buckets, -1), np.empty(count, np.int64)
    while placed < count:
        for t in range(len(drawn)):
            away, turn = room[drawn[t]] * sqrt(luck[t, 0]), 2 * pi * luck[t, 1]
            x, y = xy[drawn[t], 0] + away * cos(turn), xy[drawn[t], 1] + away * sin(turn)
            column, row, free = int(x // cell), int(y // cell), placed < count
            for k in range(9):
                other = last[((column + k % 3 - 1) * 7919 + row + k // 3 - 1) % buckets]
                while free and other >= 0:
                    free = (spots[other, 0] - x) ** 2 + (spots[other, 1] - y) ** 2 >= gap * gap
                    other = earlier[other]
            if free:
                bucket = (column * 7919 + row) % buckets
                spots[placed, 0], spots[placed, 1], picked[placed] = x, y, drawn[t]
                earlier[placed], last[bucket] = last[bucket], placed
                placed += 1
        if gap <= least_gap:
            break
        gap = max(gap * 0.8, least_gap)
    return spots[:placed], picked[:placed]
