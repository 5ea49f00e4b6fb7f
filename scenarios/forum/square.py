"""The ground: a built-in forum or the user's own, and where everybody starts on it."""

from functools import cache
from typing import Any

import numpy as np
import shapely
from shapely import box

from hueandcry.model import (
    PERSON_RADIUS,
    Feature,
    Floats,
    Game,
    InputError,
    Landscape,
    Point,
    Terrain,
    connected_ground,
    stream,
)

from ..live import own_points

AT_THE_MARKET = 1.0
"""The metres from a market within which a slaver has reached it."""

_HEAD_START = 25.0  # metres from the slavers to the nearest fighter, where there is room

_USUAL = Landscape()
LANDSCAPE = Landscape(
    "metre",
    "rome",
    kinds=(*_USUAL.kinds[:7], "market", "temple", *_USUAL.kinds[7:], "column"),
    solid=(*_USUAL.solid, "temple", "column"),
    opaque=(*_USUAL.opaque, "temple"),
)


@cache
def forum() -> Terrain:
    """A square of 80 by 52 m between two basilicas, with a temple and the market at its ends."""
    columns = [(x, y) for x in range(22, 59, 4) for y in (9, 43)]
    stalls = [(x, y) for x in (27, 50) for y in (16, 34)]
    pieces: list[tuple[str, Any, str]] = [
        ("public", box(12, 9, 68, 43), ""),
        ("market", box(71, 21, 79, 31), "Slave market"),
        ("temple", box(0, 19, 14, 33), ""),
        ("building", box(0, 21, 9, 31), "Temple"),
        ("building", box(20, 46, 60, 52), "Basilica"),
        ("building", box(20, 0, 60, 6), "Basilica"),
        *(("building", box(x, y, x + 13, y + 11), "") for x in (0, 67) for y in (0, 41)),
        ("fountain", shapely.Point(40, 26).buffer(2.5, 3), "Fountain"),
        *(("stall", box(x, y, x + 3, y + 2), "") for x, y in stalls),
        *(("column", shapely.Point(at).buffer(0.45, 2), "") for at in columns),
    ]
    features = [
        Feature(kind, shape, kind in LANDSCAPE.solid, kind in LANDSCAPE.opaque, name)
        for kind, shape, name in pieces
    ]
    return Terrain(box(0, 0, 80, 52), tuple(features), "metre", "rome")


def market_ground(terrain: Terrain) -> Any:
    """Where a slaver can stand in a market, or against one that is solid."""
    if not (markets := [feature.shape for feature in terrain.of_kind("market")]):
        why = 'the slavers have nowhere to sell; draw a feature of the kind "market".'
        raise InputError(why, key="terrain")
    near = shapely.union_all(markets).buffer(AT_THE_MARKET / 2)
    if (ground := near.intersection(connected_ground(terrain, PERSON_RADIUS))).is_empty:
        raise InputError("no market can be reached from the open ground.", key="terrain")
    return ground


def starts(game: Game, places: Floats) -> tuple[list[Point], list[Point]]:
    """The user's own places, and the rest by the seed: each band together, the gang scattered."""
    settings, rng = game.settings, stream(game.seed, "places")
    slavers = own_points(game, "slavers_at", PERSON_RADIUS, settings.slavers)
    fighters = own_points(game, "fighters_at", PERSON_RADIUS, settings.fighters)
    shuffled = rng.permutation(places)
    for k in range(len(slavers), settings.slavers):
        band, rank = divmod(k, settings.band_size)
        slavers.append(slavers[-1] if rank else tuple(shuffled[band % len(places)].tolist()))
    gaps = np.linalg.norm(shuffled[:, None] - slavers, axis=2).min(axis=1)
    clear = shuffled[gaps >= min(_HEAD_START, np.median(gaps))]
    chosen = np.resize(clear, (settings.fighters, 2))[len(fighters) :]
    return slavers, [*fighters, *map(tuple, chosen.tolist())]
