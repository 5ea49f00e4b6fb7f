"""Puts people and cars on the streets."""

from collections.abc import Sequence

import numpy as np

from hueandcry.model import (
    Figure,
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
    places, entries = _car_places(game)
    if keep_clear is not None:
        near = nearest_within(roads.xy[places], keep_clear, 2 * radius + half)[0]
        places = np.delete(places, near)
    spots, nodes = _spots(roads, places, "cars", count, 2.1 * (radius + half), rng)
    heading = _headings(roads, nodes, spots)
    cars = game.figures.add(
        "car", spots, state, radius, half_length=half, heading=heading, speed=_CAR_SPEED
    )
    game.figures.node[cars] = nodes
    return cars, entries


def put_on_road(car: Figure) -> None:
    """Move a car that has been spawned to the nearest lane or bay with room."""
    game = car.model
    if not (game.terrain.streets and drive_in(game, car.unique_id, _car_places(game)[0], 2000)):
        car.state = "removed"
        raise InputError("there is no room on the road for another car.")


def drive_in(game: Game, car: int, places: Sequence[int] | Ints, tries: int = 3) -> bool:
    """Set a car driving from the nearest of some road nodes with room. Says whether one had."""
    figures, roads, nodes = game.figures, streets_of(game).by_car, np.asarray(places, np.int64)
    nodes = nodes[np.hypot(*(roads.xy[nodes] - figures.xy[car]).T).argsort()[:tries]]
    for node, heading in zip(nodes, _headings(roads, nodes, roads.xy[nodes]), strict=True):
        if figures.has_room(car, roads.xy[node], heading).item():
            game.motion.place(car, roads.xy[node])
            figures.heading[car], figures.node[car] = heading, node
            figures.state[car] = figures.state_code["driving"]
            return True
    return False


def _car_places(game: Game) -> tuple[Ints, Ints]:
    """The road nodes at which a car may be put down, and at which one may come back on."""
    roads, metres = streets_of(game).by_car, game.terrain.metres
    out_of_the_way = np.ones(len(roads.xy), np.bool_)
    if isinstance(game.motion, Flowing) and len(roads.xy):
        size = _CAR_RADIUS / metres, _CAR_HALF_LENGTH / metres
        out_of_the_way = standing_places(game.terrain, *size)
    roomy = (roads.role == "bay") | ((roads.kind == "lane") & (roads.role == ""))
    entries = roads.with_role("entry")
    clear = entries[out_of_the_way[entries]]
    return np.flatnonzero(roomy & out_of_the_way), clear if len(clear) else entries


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
