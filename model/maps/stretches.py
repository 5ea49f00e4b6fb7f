"""Streets cut into smooth stretches that run from one junction to the next."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import ceil, exp, fsum

import networkx as nx
import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..basics.arrays import Floats, Point
from .plan import Street

TURNING_PLACE = 10.0
"""The metres at a dead end that are kept for turning round."""

_CORNER = np.cos(np.radians(65))
_LONGEST_JUNCTION = 30.0


class Stretch:
    """A street between two junctions, measured in metres from its start.

    Its lanes run from `begin` to `end`; the rest belongs to the junctions. `arms` counts the
    streets that meet at each end.
    """

    def __init__(self, corners: list[Point], street: Street) -> None:
        self.street = street
        self.ends = (corners[0], corners[-1])
        self._xy = _smoothed(np.array(corners), street.width / 2 + 1.2)
        self._along = distances(self._xy)
        self._heading = np.gradient(self._xy, axis=0)
        self.length = float(self._along[-1])
        self.line = shapely.linestrings(self._xy).simplify(0.04)
        self.begin, self.end = 0.0, self.length
        self.arms = [1, 1]

    @property
    def has_lanes(self) -> bool:
        """False if it is so short that it lies wholly inside a junction."""
        return self.end - self.begin >= 2.0

    def heading(self, along: ArrayLike) -> Floats:
        """The unit direction at each distance."""
        heading = interpolated(along, self._along, self._heading)
        unit: Floats = heading / (np.hypot(heading[..., :1], heading[..., 1:]) + 1e-12)
        return unit

    def at(self, along: ArrayLike, right: ArrayLike = 0.0) -> Floats:
        """The points at those distances, that far to the right of the middle."""
        aside = self.heading(along)[..., ::-1] * (1, -1) * np.asarray(right, float)[..., None]
        points: Floats = interpolated(along, self._along, self._xy) + aside
        return points


def distances(xy: Floats) -> Floats:
    """How far along a line each of its points is."""
    return np.concatenate([[0.0], np.hypot(*np.diff(xy, axis=0).T).cumsum()])


def interpolated(wanted: ArrayLike, along: Floats, xy: Floats) -> Floats:
    """The points at the `wanted` distances on a line whose own points lie at `along`."""
    both = np.interp(np.asarray(wanted, float), along, np.ascontiguousarray(xy).view(complex)[:, 0])
    return np.asarray(both)[..., None].view(float)


def stretches_of(streets: list[Street]) -> list[Stretch]:
    """Join streets that merely continue each other, and cut them wherever they meet."""
    graph = nx.Graph()
    for street in streets:
        for a, b in pairwise(map(tuple, shapely.get_coordinates(street.line).round(2).tolist())):
            if a != b:
                graph.add_edge(a, b, street=street, tail=a if street.one_way else None)
    stretches = []
    for chain in _chains(graph):
        shares: Counter[Street] = Counter()
        for a, b in pairwise(chain):
            shares[graph[a][b]["street"]._replace(line=None)] += ceil(np.hypot(*np.subtract(a, b)))
        backwards = graph[chain[0]][chain[1]]["tail"] == chain[1]
        stretches.append(Stretch(chain[::-1] if backwards else chain, shares.most_common(1)[0][0]))
    _set_back(stretches)
    return stretches


def _chains(graph: nx.Graph) -> Iterator[list[Point]]:
    """Every edge once, in runs that end at junctions. A ring with no junction is one run."""
    stops = {node for node in graph if not _continues(graph, node)}
    walked: set[tuple[Point, Point]] = set()
    for start in sorted(graph, key=lambda node: node not in stops):
        for onward in graph[start]:
            if (start, onward) in walked:
                continue
            chain = [start, onward]
            while chain[-1] not in stops and chain[-1] != start:
                chain.append(next(node for node in graph[chain[-1]] if node != chain[-2]))
            walked.update(pairwise(chain), pairwise(chain[::-1]))
            yield chain


def _continues(graph: nx.Graph, node: Point) -> bool:
    if len(graph[node]) != 2:
        return False
    (a, first), (b, second) = graph[node].items()
    before, after = np.subtract(node, a), np.subtract(b, node)
    gentle = before @ after > _CORNER * np.hypot(*before) * np.hypot(*after)
    return bool(gentle) and (first["tail"], second["tail"]) in ((None, None), (a, node), (node, b))


def _smoothed(corners: Floats, rounding: float) -> Floats:
    """A point about every metre, with the bends rounded and the ends where they were."""
    along = distances(corners)
    xy = interpolated(np.linspace(0, along[-1], ceil(along[-1]) + 2), along, corners)
    pad = round(4 * rounding)
    bell = [exp(-0.5 * (k / rounding) ** 2) for k in range(-pad, pad + 1)]
    padded = np.pad(xy, ((pad, pad), (0, 0)), mode="reflect", reflect_type="odd")
    weighed = [weight * padded[k : k + len(xy)] for k, weight in enumerate(bell)]
    smooth: Floats = np.sum(weighed, axis=0) / fsum(bell)
    return smooth


def _set_back(stretches: list[Stretch]) -> None:
    """End each stretch's lanes where it has come clear of the other arms of its junctions."""
    steps = np.arange(0.0, _LONGEST_JUNCTION, 0.5)
    junctions = defaultdict(list)
    for stretch in stretches:
        near = np.minimum(steps, stretch.length / (2 if len(set(stretch.ends)) == 1 else 1))
        junctions[stretch.ends[0]].append((stretch, True, stretch.at(near)))
        junctions[stretch.ends[1]].append((stretch, False, stretch.at(stretch.length - near)))
    for arms in junctions.values():
        for stretch, starts_here, xy in arms:
            crowded = np.zeros(len(steps), bool)
            for other, _, other_xy in arms:
                if other_xy is not xy:
                    needed = other.street.width / 2 + max(stretch.street.width / 2, 3.0)
                    crowded |= np.hypot(*(xy[:, None] - other_xy).T).min(axis=0) < needed
            back = steps[crowded].max() + 0.5 if len(arms) > 1 else TURNING_PLACE
            if starts_here:
                stretch.begin, stretch.arms[0] = back, len(arms)
            else:
                stretch.end, stretch.arms[1] = stretch.length - back, len(arms)
