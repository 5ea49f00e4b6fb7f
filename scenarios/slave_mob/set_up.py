"""Where everyone starts a game."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist, sqrt
from typing import Any, NamedTuple

import numpy as np
import shapely

from hueandcry.agents import Fighter, Mob
from hueandcry.model import (
    SLACK,
    Floats,
    Game,
    InputError,
    Point,
    Terrain,
    connected_ground,
    match_name,
    read_wkt,
    tidy_polygons,
)

from .settings import Profile, SlaveMobSettings
from .state import GONE, SIDES, Brawl

_TRADES = ("potters", "pilgrims", "fullers", "beggars", "bakers", "porters", "dyers", "drovers")
_MOST_SPOTS = 5000
_ELBOW_ROOM = 0.1
_HUDDLE = 120
"""A gang with no area of its own starts on this many spots, round the middle of its strip."""


class _Force(NamedTuple):
    """Figures that deploy together. `key` is the setting that counts them."""

    name: str
    key: str
    area_key: str
    area: str
    radius: float
    fixed: Sequence[tuple[str, Point | None]]


def add_figures(game: Game) -> None:
    """Put the gangs and the mobs where they start."""
    settings, starts = game.settings, iter(_starts(game))
    for kind, side, count, state, radius in (
        ("fighter", "red", len(settings.red.fighters), "free", settings.fighter_radius),
        ("fighter", "blue", len(settings.blue.fighters), "free", settings.fighter_radius),
        ("slave-mob", None, settings.slave_mobs, "wandering", settings.mob_radius),
        ("mob", None, settings.mobs - settings.slave_mobs, "wandering", settings.mob_radius),
    ):
        game.figures.add(kind, [next(starts) for _ in range(count)], state, radius, side=side)


def muster(brawl: Brawl) -> None:
    """SM-B2, SM-18: bring everyone who has not been sold up to his roster line."""
    for fighter in brawl.fighters:
        if fighter.state not in GONE:
            muster_fighter(brawl, fighter)
    for mob in brawl.mobs:
        muster_mob(brawl, mob)


def muster_fighter(brawl: Brawl, fighter: Fighter) -> None:
    """Give a fighter his line of the roster, or beyond its end the default line."""
    owners, row = brawl.game.figures.side.tolist(), fighter.unique_id
    side, place = SIDES[owners[row]], owners[:row].count(owners[row])
    roster = brawl.settings.gang(side).fighters
    profile = roster[place] if place < len(roster) else Profile()
    fighter.name, fighter.gang = profile.name or f"{side.title()} {place + 1}", side
    fighter.attack, fighter.defence = profile.attack, profile.defence
    fighter.agility, fighter.worth = profile.agility, profile.worth
    fighter.muster(profile.flesh, profile.denarii)


def muster_mob(brawl: Brawl, mob: Mob) -> None:
    """Name a mob by its place among those of its kind."""
    kinds, row = brawl.game.figures.kind.tolist(), mob.unique_id
    place = kinds[:row].count(kinds[row])
    lap, trade = divmod(place, len(_TRADES))
    name, number = ("slavers", place) if mob.kind == "slave-mob" else (_TRADES[trade], lap)
    mob.name = f"{name} {number + 1}" if number else name
    mob.muster()


def begin_next_game(brawl: Brawl) -> None:
    """SM-18: go on to the next game, without those who were sold."""
    game, brawl.phase = brawl.game, "Deployment"
    muster(brawl)
    starts = _starts(game)
    game.motion.place(range(len(starts)), starts)
    for spawned in game.figures.agents[len(starts) :]:
        game.motion.place(spawned.unique_id, spawned.room_near(spawned.xy))
    brawl.number, brawl.between_games = brawl.number + 1, False
    brawl.turns_before = game.turn - 1
    brawl.playing = [fighter for fighter in brawl.fighters if fighter.state not in GONE]
    gone = ", ".join(fighter.name for fighter in brawl.fighters if fighter.state in GONE)
    text = f"Game {brawl.number} of the campaign begins{f', without {gone}' if gone else ''}."
    game.log("SM-18", text, moment=f"Game {brawl.number}")
    game.motion.beat()


def _starts(game: Game) -> list[Point]:
    """A start for each of red's fighters, blue's fighters and the mobs, in that order."""
    settings, terrain, rng = game.settings, game.terrain, game.set_up_rng
    forces = [*(_gang(settings, side) for side in SIDES), _mobs(settings)]
    bases: list[tuple[Point, float]] = []
    for force in forces:
        for key, point in force.fixed:
            if point is not None:
                ground = terrain.ground(force.radius).area
                if not shapely.dwithin(ground, shapely.points(point), SLACK):
                    raise InputError(f"a base at {point} is off the table or in terrain.", key=key)
                if not _clear(point, force.radius, bases):
                    raise InputError(f"a base at {point} overlaps another.", key=key)
                bases.append((point, force.radius))
    starts: list[Point] = []
    for force in forces:
        needed = sum(point is None for _, point in force.fixed)
        found = _scatter(force, needed, bases, terrain, settings.deploy_depth, rng)
        bases += [(point, force.radius) for point in found]
        starts += [point or found.pop() for _, point in force.fixed]
    return starts


def _gang(settings: SlaveMobSettings, side: str) -> _Force:
    gang, key = settings.gang(side), f"{side}.fighters"
    fixed = [(f"{key}.{k}.at", profile.at) for k, profile in enumerate(gang.fighters)]
    return _Force(side, key, f"{side}.area", gang.area, settings.fighter_radius, fixed)


def _mobs(settings: SlaveMobSettings) -> _Force:
    starts = dict(enumerate(settings.mobs_at))
    fixed = [(f"mobs_at.{k}", starts.get(k)) for k in range(settings.mobs)]
    return _Force("mobs", "mobs", "mob_area", settings.mob_area, settings.mob_radius, fixed)


def _scatter(
    force: _Force,
    needed: int,
    bases: list[tuple[Point, float]],
    terrain: Terrain,
    depth: float,
    rng: np.random.Generator,
) -> list[Point]:
    """Spots at random in the force's area or, if it is too tight for that, in rows."""
    try:
        favoured, spots = _spots(terrain, force.name, force.area.strip(), force.radius, depth)
    except InputError as error:
        raise InputError(error, key=force.area_key) from None
    found: list[Point] = []
    for tried in (favoured[rng.permutation(len(favoured))], spots):
        found, taken = [], list(bases)
        for x, y in tried:
            if len(found) == needed:
                break
            if _clear(point := (float(x), float(y)), force.radius + _ELBOW_ROOM, taken):
                found.append(point)
                taken.append((point, force.radius))
        if len(found) == needed:
            return found
    raise InputError(
        f"{needed} do not fit where they deploy, which has room for {len(found)}. "
        f"Field fewer or give a larger {force.area_key}.",
        key=force.key,
    )


def _clear(point: Point, radius: float, bases: list[tuple[Point, float]]) -> bool:
    return all(dist(point, other) >= radius + size - SLACK for other, size in bases)


@lru_cache(maxsize=64)
def _spots(
    terrain: Terrain, force: str, area: str, radius: float, depth: float
) -> tuple[Floats, Floats]:
    """The spots that a force prefers, and all that it may use: a lattice over its open ground."""
    zone = connected_ground(terrain, radius)
    if not area and any(f.name.casefold() == force for f in terrain.of_kind("zone")):
        area = force
    if area:
        zone = zone.intersection(_area(terrain, area))
    elif not zone.is_empty:
        left, bottom, right, top = zone.bounds
        margin = min(depth, (right - left) / 3)
        west, east = {
            "red": (left, left + depth - radius),
            "blue": (right - depth + radius, right),
            "mobs": (left + margin, right - margin),
        }[force]
        zone = zone.intersection(shapely.box(west, bottom, east, top))
    if zone.area == 0:
        return np.empty((0, 2)), np.empty((0, 2))
    left, bottom, right, top = zone.bounds
    step = max(
        (2 * radius + 2 * _ELBOW_ROOM) / 3, sqrt((right - left) * (top - bottom) / _MOST_SPOTS)
    )
    middle = np.array([left + right, bottom + top]) / 2
    across, up = (
        np.arange(-(n := int(far / 2 / step)), n + 1) for far in (right - left, top - bottom)
    )
    lattice = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2) * step + middle
    spots = lattice[shapely.contains_xy(zone, lattice)]
    spots = spots if len(spots) else shapely.get_coordinates(zone.point_on_surface())
    if area or force == "mobs":
        return spots, spots
    return spots[np.hypot(*(spots - middle).T).argsort(kind="stable")[:_HUDDLE]], spots


def _area(terrain: Terrain, text: str) -> Any:
    """The polygons that WKT spells, or the terrain that has that name."""
    names = [feature.name for feature in terrain.features if feature.name]
    if "(" in text and text not in names:
        if not (polygons := tidy_polygons(read_wkt(text))):
            raise InputError("must be a polygon, like POLYGON ((0 0, 4 0, 4 3, 0 0)).")
        return shapely.union_all(polygons)
    name = match_name(text, names, "piece of terrain")
    return shapely.union_all([f.shape for f in terrain.features if f.name == name])
