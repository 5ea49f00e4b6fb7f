"""An OpenStreetMap file of a made-up suburb, of any size."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import osmium
from osmium.osm.mutable import Node, Way

_BLOCK = 90.0


def write_suburb(path: Path, columns: int, rows: int) -> Path:
    """Blocks between bent streets, each with eight houses and a footpath across it."""
    rng = np.random.default_rng(0)
    corners = (
        np.indices((columns + 1, rows + 1)).T + rng.uniform(-0.08, 0.08, (rows + 1, columns + 1, 2))
    ) * _BLOCK
    ways = []
    for line in (*corners, *corners.swapaxes(0, 1)):
        for a, b in pairwise(line):
            ways.append(([a, (a + b) / 2 + rng.uniform(-2, 2, 2), b], {"highway": "residential"}))
    house = np.array([(-5, -4), (5, -4), (5, 4), (0, 4), (0, 6), (-5, 6), (-5, -4)])
    for row, column in np.ndindex(rows, columns):
        block = corners[row : row + 2, column : column + 2]
        west, east = block.mean(axis=0)
        ways.append(([west, (west + east) / 2 + np.array([0, 4]), east], {"highway": "footway"}))
        for x, y in np.ndindex(4, 2):
            middle = block.mean(axis=(0, 1)) + rng.normal((15 * x - 22.5, 48 * y - 24), 0.5)
            ways.append((middle + house, {"building": "house"}))
    ids: dict[tuple[float, float], int] = {}
    refs = [[ids.setdefault(tuple(xy), len(ids) + 1) for xy in points] for points, _ in ways]
    with osmium.SimpleWriter(path, overwrite=True) as writer:
        for (x, y), node in ids.items():
            writer.add_node(Node(id=node, location=(11 + x / 74_600, 48 + y / 111_200)))
        for way, (nodes, (_, tags)) in enumerate(zip(refs, ways, strict=True), 1):
            writer.add_way(Way(id=way, nodes=nodes, tags=tags))
    return path
