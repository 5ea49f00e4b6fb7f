"""The town, and where the alarm, the exits and the figures are. None of it depends on the crowd."""

from math import sqrt
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from hueandcry.agents import live
from hueandcry.model import PERSON_RADIUS, Game, InputError, Point, Problem, stream

from ..live import own_points
from .settings import ChaseSettings

_QUARTER = 200.0  # metres
_LEAST_ROOM, _USUAL_ROOM = 10.0, 17.6  # square metres of town for each person
_WIDEST_HUNT = 360.0  # metres across the part of a large town that is searched
_ON_HIS_HEELS = (40.0, 50.0)  # metres from the alarm to the first chaser
_ON_THEIR_BEATS = (90.0, 160.0)  # and to the others
_SCENES_TRIED = 30


class Places(NamedTuple):
    """All that the set-up chooses."""

    quarter: live.Quarter
    alarm: Point
    exits: tuple[Point, ...]
    fugitives: list[Point]
    chasers: list[Point]


def town_size(settings: ChaseSettings) -> float:
    """Metres across."""
    if settings.quarter or settings.civilians * _LEAST_ROOM <= _QUARTER**2:
        return float(settings.quarter or _QUARTER)
    return min(round(sqrt(_USUAL_ROOM * settings.civilians), -1), 3000.0)


def choose_places(game: Game) -> Places:
    """The user's own places, and the rest by the seed, measured from the alarm."""
    settings: ChaseSettings = game.settings
    fugitives = own_points(game, "fugitives_at", PERSON_RADIUS, settings.fugitives)
    chasers = own_points(game, "chasers_at", PERSON_RADIUS, settings.chasers)
    exits = own_points(game, "exits_at", PERSON_RADIUS)
    alarms = own_points(game, "alarm_at", PERSON_RADIUS) or fugitives[:1]
    quarter = live.Quarter.of(game.terrain, _box(game, [*alarms, *exits, *chasers]))
    rng, has_roads = (
        stream(game.seed, "places"),
        bool(game.terrain.streets and game.terrain.streets.roads),
    )
    alarm = alarms[0] if alarms else _scene_of_the_crime(quarter, rng)
    walk = quarter.walk[quarter.place_of(alarm)]
    if settings.exits_at is None and has_roads:
        exits = _far_exits(game, quarter, walk, rng)
    nearest = np.argsort(walk, kind="stable")
    fugitives += [alarm, *map(quarter.point, np.resize(nearest[1:], 49).tolist())][len(fugitives) :]
    chasers += _beats(game, quarter, alarm, exits, rng)[len(chasers) :]
    places = Places(quarter, alarm, tuple(exits), fugitives[: settings.fugitives], chasers)
    _check_ways(game, places)
    return places


def _box(game: Game, given: list[Point]) -> tuple[float, float, float, float]:
    """The whole terrain, or of a large town the part round the user's places or its middle."""
    terrain = game.terrain
    if not terrain.streets or not len(terrain.streets.sidewalks):
        return terrain.bounds
    points = np.array(given) if given else np.median(terrain.streets.on_foot.xy, axis=0)[None]
    low, high = points.min(axis=0) - _WIDEST_HUNT / 2, points.max(axis=0) + _WIDEST_HUNT / 2
    if max(np.subtract(terrain.bounds[2:], terrain.bounds[:2])) <= _WIDEST_HUNT:
        return terrain.bounds
    (x0, y0), (x1, y1) = low.tolist(), high.tolist()
    return x0, y0, x1, y1


def _scene_of_the_crime(quarter: live.Quarter, rng: np.random.Generator) -> Point:
    """A place on foot-ground, neither at the very middle nor on the fringe, nor in a dead end."""
    places = np.flatnonzero(quarter.on_foot)
    ranked = places[np.argsort(quarter.walk[places].mean(axis=1), kind="stable")]
    tried = ranked[(len(ranked) * rng.uniform(0.5, 0.9, _SCENES_TRIED)).astype(int)]
    return quarter.point(next((it for it in tried if _is_on_the_way(quarter, it)), tried[0]))


def _is_on_the_way(quarter: live.Quarter, place: int) -> bool:
    """Whether streets lead off in two directions, so that one chaser cannot have him cornered."""
    walk, (least, most) = quarter.walk[place], _ON_HIS_HEELS
    round_him = np.flatnonzero((least <= walk) & (walk <= most))
    return bool(quarter.walk[np.ix_(round_him, round_him)].max(initial=0) >= 2 * least)


def _far_exits(
    game: Game, quarter: live.Quarter, walk: NDArray[np.float32], rng: np.random.Generator
) -> list[Point]:
    """Places near the rim, a long way from the alarm and from each other."""
    on_foot = quarter.on_foot
    far = np.flatnonzero(on_foot & (walk >= np.quantile(walk[on_foot], 0.8)))
    remote = quarter.walk[far].mean(axis=1)
    far, exits = far[remote >= np.median(remote)], list[int]()
    for _ in range(game.settings.exits):
        apart = quarter.walk[exits][:, far].min(axis=0, initial=1e9)
        exits.append(rng.choice(far[apart >= np.quantile(apart, 0.8)]))
    return [quarter.point(place) for place in exits]


def _beats(
    game: Game, quarter: live.Quarter, alarm: Point, exits: list[Point], rng: np.random.Generator
) -> list[Point]:
    """One chaser in sight of the alarm and behind it, and the others spread over the quarter."""
    walk = quarter.walk[there := quarter.place_of(alarm)]
    to_exit = quarter.walk[[quarter.place_of(exit) for exit in exits]].min(axis=0, initial=1e9)
    in_sight, places = game.terrain.sight.clear(alarm, quarter.xy), list[int]()
    for k in range(game.settings.chasers):
        least, most = _ON_THEIR_BEATS if k else _ON_HIS_HEELS
        amiss = np.maximum(np.maximum(least - walk, walk - most), 0)
        if k:
            amiss += np.maximum(least - quarter.walk[places].min(axis=0), 0)
        else:
            amiss = 4 * amiss + most * (1.0 * ~in_sight + (to_exit < to_exit[there]))
        places.append(rng.choice(np.flatnonzero(amiss <= amiss.min() + 1)))
    return [quarter.point(place) for place in places]


def _check_ways(game: Game, places: Places) -> None:
    """Everybody must be able to reach the first fugitive, and he every exit."""
    settings, start = game.settings, shapely.Point(places.fugitives[0])
    parts = shapely.get_parts(game.terrain.ground(PERSON_RADIUS).area)
    ground, (x, y) = parts[shapely.distance(parts, start).argmin()], places.fugitives[0]
    why = f"there is no way between there and the fugitive's start at [{x:.1f}, {y:.1f}]."
    problems = [
        Problem.at(f"{key}.{k}", why)
        for key in ("fugitives_at", "chasers_at", "exits_at")
        for k, point in enumerate(getattr(settings, key) or ())
        if shapely.distance(ground, shapely.Point(point)) > 3 * PERSON_RADIUS
    ]
    if shapely.distance(ground, shapely.Point(places.quarter.point(0))) > PERSON_RADIUS:
        key = "fugitives_at.0" if settings.fugitives_at else "alarm_at"
        problems = [Problem.at(key, f"[{x:g}, {y:g}] is walled off from the rest of the terrain.")]
    if problems:
        raise InputError.listing(problems)
