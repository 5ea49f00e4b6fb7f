"""Puts people and cars on the streets."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from hueandcry.model import (
    MOST_FIGURES,
    Figure,
    Floats,
    Flowing,
    Game,
    InputError,
    Ints,
    Network,
    Terrain,
    nearest_within,
    standing_places,
)

from .spots import even_spots
from .ways import on_foot, streets_of

_CAR_RADIUS, _CAR_HALF_LENGTH, _CAR_SPEED = 0.9, 1.3, 8.3  # metres, and 30 km/h
_PEOPLE_GAP, _CAR_GAP = 2.02, 2.1  # from one centre to the next, in half-lengths


def places_for_people(
    game: Game, count: int, radius: float, rng: np.random.Generator, nodes: Ints | None = None
) -> tuple[Floats, Ints, Floats]:
    """Even spots off the road, round `nodes` or any, with the node and a free speed for each."""
    walks = on_foot(game)
    spots, picked = _spots(
        walks, _off_road(walks, nodes), "civilians", count, _PEOPLE_GAP * radius, rng
    )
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
    places, entries = _car_places(game.terrain, isinstance(game.motion, Flowing))
    if keep_clear is not None:
        near = nearest_within(roads.xy[places], keep_clear, 2 * radius + half)[0]
        places = np.delete(places, near)
    spots, nodes = _spots(roads, places, "cars", count, _CAR_GAP * (radius + half), rng)
    heading = _headings(roads, nodes, spots)
    cars = game.figures.add(
        "car", spots, state, radius, half_length=half, heading=heading, speed=_CAR_SPEED
    )
    game.figures.node[cars] = nodes
    return cars, entries


def crowd_that_fits(
    terrain: Terrain, civilians: int, cars: int, radius: float, flowing: bool
) -> dict[str, int]:
    """Those numbers, or where they would leave no room to move, a third and a half of the most."""
    assert terrain.streets
    walks, roads = terrain.streets.on_foot, terrain.streets.by_car
    car_gap = _CAR_GAP * (_CAR_RADIUS + _CAR_HALF_LENGTH) / terrain.metres

    def fitting(network: Network, nodes: Ints, count: int, gap: float, share: int) -> int:
        ample = ceil(1.15 * count)
        if len(even_spots(network, nodes, ample, gap, np.random.default_rng(0))[0]) == ample:
            return count
        most = len(_packed(network, nodes, gap)[0])
        return count if most >= ample else min(ceil(most / share), count)

    return {
        "civilians": fitting(walks, _off_road(walks, None), civilians, _PEOPLE_GAP * radius, 3),
        "cars": fitting(roads, _car_places(terrain, flowing)[0], cars, car_gap, 2),
    }


def put_on_road(car: Figure) -> None:
    """Move a car that has been spawned to the nearest lane or bay with room."""
    game = car.model
    places = game.terrain.streets and _car_places(game.terrain, isinstance(game.motion, Flowing))
    if not (places and drive_in(game, car.unique_id, places[0], 2000)):
        car.state = "removed"
        raise InputError("there is no room on the road for another car.")


def drive_in(game: Game, car: int, places: Sequence[int] | Ints, tries: int = 3) -> bool:
    """Set a car driving from the nearest of some road nodes with room. Says whether one had."""
    figures, roads, nodes = game.figures, streets_of(game).by_car, np.asarray(places, np.int64)
    nodes = nodes[np.hypot(*(roads.xy[nodes] - figures.xy[car]).T).argsort(kind="stable")[:tries]]
    for node, heading in zip(nodes, _headings(roads, nodes, roads.xy[nodes]), strict=True):
        if figures.has_room(car, roads.xy[node], heading).item():
            game.motion.place(car, roads.xy[node])
            figures.heading[car], figures.node[car] = heading, node
            figures.state[car] = figures.state_code["driving"]
            return True
    return False


def _car_places(terrain: Terrain, flowing: bool) -> tuple[Ints, Ints]:
    """The road nodes at which a car may be put down, and at which one may come back on."""
    assert terrain.streets
    roads, metres = terrain.streets.by_car, terrain.metres
    out_of_the_way = np.ones(len(roads.xy), np.bool_)
    if flowing and len(roads.xy):
        size = _CAR_RADIUS / metres, _CAR_HALF_LENGTH / metres
        out_of_the_way = standing_places(terrain, *size)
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
    if len(spots) == count:
        return spots, picked
    spots, picked = _packed(network, nodes, gap)
    if len(spots) < count:
        raise InputError(f"{count} do not fit on these streets; {len(spots)} do.", key=key)
    kept = rng.permutation(len(spots))[:count]
    return spots[kept], picked[kept]


def _packed(network: Network, nodes: Ints, gap: float) -> tuple[Floats, Ints]:
    """As many spots as can be found. They are the same for every seed, so their number holds."""
    return even_spots(network, nodes, MOST_FIGURES, gap, np.random.default_rng(0))
