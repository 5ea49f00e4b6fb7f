"""Puts people and cars on the streets."""

from collections.abc import Sequence

import numpy as np

from hueandcry.model import (
    Floats,
    Flowing,
    Game,
    InputError,
    Ints,
    Network,
    nearest_within,
    standing_places,
)

from .spots import even_spots
from .ways import on_foot, streets_of

_CAR_RADIUS, _CAR_HALF_LENGTH, _CAR_SPEED = 0.9, 1.3, 8.3  # metres, and 30 km/h


def places_for_people(
    game: Game, count: int, radius: float, rng: np.random.Generator, nodes: Ints | None = None
) -> tuple[Floats, Ints, Floats]:
    """Even spots off the road, round `nodes` or any, with the node and a free speed for each."""
    walks = on_foot(game)
    spots, picked = _spots(walks, _off_road(walks, nodes), "civilians", count, 2.02 * radius, rng)
    return spots, picked, rng.normal(1.34, 0.2, count).clip(0.8, 1.9)


def step_aside(
    game: Game,
    spots: Floats,
    gap: float,
    keep_clear: Floats,
    berth: float,
    rng: np.random.Generator,
    nodes: Ints | None = None,
) -> None:
    """Replace the `spots` that are within `berth` of `keep_clear` by free ones round `nodes`."""
    if len(in_the_way := nearest_within(spots, keep_clear, berth)[0]):
        walks = on_foot(game)
        tries, _ = even_spots(walks, _off_road(walks, nodes), 100 * len(in_the_way), gap, rng)
        for others, reach in ((spots, gap), (keep_clear, berth)):
            tries = np.delete(tries, nearest_within(tries, others, reach)[0], axis=0)
        if len(tries) < len(in_the_way):
            raise InputError(f"{len(spots)} do not fit round the other figures.", key="civilians")
        spots[in_the_way] = tries[: len(in_the_way)]


def add_cars(
    game: Game, count: int, state: str, rng: np.random.Generator, keep_clear: Floats | None = None
) -> tuple[Ints, Ints]:
    """Add cars in lanes and bays, none of them on a point of `keep_clear`.

    Returns their rows, and the road nodes at which one may come back onto the table.
    """
    metres, roads = game.terrain.metres, streets_of(game).by_car
    radius, half = _CAR_RADIUS / metres, _CAR_HALF_LENGTH / metres
    out_of_the_way = np.ones(len(roads.xy), np.bool_)
    if isinstance(game.motion, Flowing) and len(roads.xy):
        out_of_the_way = standing_places(game.terrain, radius, half)
    roomy = (roads.role == "bay") | ((roads.kind == "lane") & (roads.role == ""))
    if keep_clear is not None:
        roomy[nearest_within(roads.xy, keep_clear, 2 * radius + half)[0]] = False
    places, entries = np.flatnonzero(roomy & out_of_the_way), roads.with_role("entry")
    spots, nodes = _spots(roads, places, "cars", count, 2.1 * (radius + half), rng)
    heading = _headings(roads, nodes, spots)
    cars = game.figures.add(
        "car", spots, state, radius, half_length=half, heading=heading, speed=_CAR_SPEED
    )
    game.figures.node[cars] = nodes
    clear_entries = entries[out_of_the_way[entries]]
    return cars, clear_entries if len(clear_entries) else entries


def drive_in(game: Game, car: int, entries: Sequence[int] | Ints) -> bool:
    """Put a car on one of the three `entries` nearest to it. Says whether any had room."""
    figures, roads, nodes = game.figures, streets_of(game).by_car, np.asarray(entries, np.int64)
    nodes = nodes[np.hypot(*(roads.xy[nodes] - figures.xy[car]).T).argsort()[:3]]
    for node, heading in zip(nodes, _headings(roads, nodes, roads.xy[nodes]), strict=True):
        if figures.has_room(car, roads.xy[node], heading).item():
            game.motion.place(car, roads.xy[node])
            figures.heading[car], figures.node[car] = heading, node
            return True
    return False


def _off_road(walks: Network, nodes: Ints | None) -> Ints:
    off_road = np.flatnonzero(walks.kind != "crossing")
    return off_road if nodes is None else np.intersect1d(off_road, nodes)


def _headings(roads: Network, nodes: Ints, spots: Floats) -> Floats:
    """The way from each spot to the node after its own."""
    dx, dy = (roads.xy[roads.graph.to[roads.graph.first[nodes]]] - spots).T
    headings: Floats = np.arctan2(dy, dx)
    return headings


def _spots(
    network: Network, nodes: Ints, key: str, count: int, gap: float, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    spots, picked = even_spots(network, nodes, count, gap, rng)
    if len(spots) < count:
        raise InputError(f"{count} do not fit on these streets; about {len(spots)} do.", key=key)
    return spots, picked
