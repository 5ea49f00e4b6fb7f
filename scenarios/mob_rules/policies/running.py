"""How a hider who has dropped his disguise gets about."""

from typing import NamedTuple

import numpy as np

from hueandcry.model import COMPASS, Floats, Point, as_rows, die_beats

from ..facts import Table
from ..state import CIVILIAN, STATE, Site
from .danger import threats

_IN_A_CIRCLE = np.array([(np.cos(k * 2.4), np.sin(k * 2.4)) * np.sqrt([k / 23]) for k in range(24)])

_A_SHOT = 0.1
"""The turns that it is worth to be able to fire, which one who sprints cannot."""


class Run(NamedTuple):
    """A move or a sprint: the `turns` still to go, and the `danger` where it ends."""

    action: str
    to: Point
    turns: float
    danger: float


def best_run(table: Table, row: int, sites: tuple[Site, ...], caution: float, wait: int) -> Run:
    """The way to one of the `sites` that is quickest, with `caution` turns added for a threat.

    There is no gain in getting there before `wait` turns have gone.
    """
    settings, ground, here = table.settings, table.ground, table.xy[row]
    move, radius = settings.move * table.inch, settings.site_radius * table.inch
    slowed = settings.wounds_slow and table.view.state[row] == STATE["wounded"]
    sprint = move + settings.profile(settings.hider_grade).agility * table.inch * (not slowed)
    walk = table.walk_to(sites, here[None])[:, 0]
    if walk.min() > 8 * settings.move:
        ahead = table.towards(
            sites, as_rows(walk.argmin()), here[None], 3 * settings.move, np.zeros(1)
        )
        action = "sprint" if sprint > move else "move"
        turns = walk.min() * table.inch / (sprint + 1e-9)
        return Run(action, (ahead.item(0), ahead.item(1)), turns, 0.0)
    goals = np.array([sites[k].at for k in walk.argsort(kind="stable")[:3]])
    for goal in goals[np.hypot(*(goals - here).T) < move + radius] if wait <= 0 else ():
        spot = _free_spot(table, row, goal)
        detours = table.layout.base * max(table.between(here, spot).item(), 0)
        if ground.routes(here, spot).lengths().item() + detours <= move:
            return Run("move", spot, 0.0, 0.0)
    aims = np.concatenate([goals, here + COMPASS * sprint])
    routes = ground.routes(here[None].repeat(len(aims), 0), aims)
    strides = (sprint, move) if sprint > move else (move,)
    spots = np.concatenate([routes.after(np.full(len(aims), far)) for far in strides])
    nearest = goals[np.hypot(*(spots[:, None] - goals).T).argmin(axis=0)]
    in_the_way = table.between(here, spots).clip(0) + table.between(spots, nearest).clip(0)
    left = ground.routes(spots, nearest).lengths() + table.layout.base * in_the_way
    turns = 1 + np.ceil(np.maximum(left - (move + 0.8 * radius), 0.0) / (sprint + 1e-9))
    danger = threats(table, spots)
    cost = np.maximum(turns, wait) + left / ((20 if wait > 1 else 4) * sprint + 1e-9)
    cost += 10 * (turns > settings.turns - table.view.turn)
    cost[: -len(aims)] += _A_SHOT
    best = int((cost + caution * danger).argmin())
    action = "sprint" if best < len(spots) - len(aims) else "move"
    return Run(action, (spots.item(best, 0), spots.item(best, 1)), turns[best], danger[best])


def shots_at_target(table: Table, spots: Floats, moving: bool = False) -> list[float]:
    """The chance that a hider would hit the target from each spot."""
    settings, target = table.settings, table.at(table.layout.target or 0)
    edge = _edge(table, moving)
    inches = (np.hypot(*(spots - target).T) / table.inch).tolist()
    return [
        0.0 if between < 0 else die_beats(edge - sum(settings.shot_modifiers(far, between)))
        for far, between in zip(inches, table.between(spots, target).tolist(), strict=True)
    ]


def firing_spot(table: Table, row: int, caution: float) -> tuple[Point, float]:
    """The place within a move with the best shot at the target, and that chance."""
    spots = _moves(table, row)
    odds = np.array(shots_at_target(table, spots, moving=True))
    odds[1] = shots_at_target(table, spots[1:2])[0]
    return _safest(table, spots, odds, caution)


def stalking_spot(table: Table, row: int, caution: float, moves: int) -> tuple[Point, float]:
    """The place within a move from which so many `moves` more give the best shot, and its chance.

    He allows for the target's walking off. Nearer than he needs to be is only more dangerous.
    """
    settings, spots = table.settings, _moves(table, row)
    target = table.site_at(table.layout.target or 0)
    left = np.hypot(*(spots - target.at).T) / table.inch
    round_a_corner = (left + table.walk_to([target], spots)[0]) / 2
    left = np.where(table.view.terrain.sight.clear(target.at, spots), left, round_a_corner)
    left = np.maximum(left - moves * settings.move + settings.crowd_move, 0)
    edge = _edge(table, moving=True) - left / settings.range_step
    odds = 1 / (1 + np.exp(np.minimum(0.35 - 0.7 * edge, 50)))  # die_beats, made smooth
    return _safest(table, spots, odds, caution)


def _edge(table: Table, moving: bool) -> int:
    """What a hider has over the target in a shot, before range and cover."""
    settings = table.settings
    edge = settings.profile(settings.hider_grade).shooting - settings.moving_fire * moving
    return edge - settings.profile(settings.target_grade).defence


def _moves(table: Table, row: int) -> Floats:
    """Where he might get to: towards the target, nowhere, and all round."""
    here, move = table.xy[row], table.settings.move * table.inch
    target = table.at(table.layout.target or 0)
    aims = np.vstack([target, here, here + COMPASS * move, here + COMPASS[::2] * move / 2])
    routes = table.ground.routes(here[None].repeat(len(aims), 0), aims)
    lengths = routes.lengths() - 2.1 * table.layout.base * (np.arange(len(aims)) == 0)
    return routes.after(lengths.clip(0, move))


def _safest(table: Table, spots: Floats, odds: Floats, caution: float) -> tuple[Point, float]:
    best = int((odds / (1 + caution * threats(table, spots))).argmax())
    return (spots.item(best, 0), spots.item(best, 1)), odds.item(best)


def _free_spot(table: Table, row: int, middle: Floats) -> Point:
    """The nearest place within a site where nobody else is standing."""
    radius, base = table.settings.site_radius * table.inch, table.layout.base
    spots = table.ground.snap(middle + 0.95 * radius * _IN_A_CIRCLE)
    others = np.hypot(*(table.xy - middle).T) < radius + 2 * base
    others[row] = False
    taken = (np.hypot(*(spots[:, None] - table.xy[others]).T) < 2.01 * base).any(axis=0)
    taken |= np.hypot(*(spots - middle).T) > radius
    x, y = spots[(np.hypot(*(spots - table.xy[row]).T) + 1000 * taken).argmin()].tolist()
    return x, y


def drive(table: Table, car: int, site: Site) -> float:
    """The inches that a car must drive to a site."""
    roads = table.streets.by_car
    node = roads.nearest(table.xy[[car]], table.view.terrain.sight.walls).item()
    return float(roads.signposts([[site.node]]).cost[0, node]) / table.inch


def car_is_quicker(table: Table, row: int, car: int) -> bool:
    """Whether a flight car would get a hider out sooner than his feet."""
    settings, layout = table.settings, table.layout
    if not (layout.car_exits and settings.flight_move):
        return False
    pace = settings.move + settings.profile(settings.hider_grade).agility
    pace = settings.crowd_move if table.view.kind[row] == CIVILIAN else pace
    on_foot = table.walk_to(layout.exits, table.xy[[row]]).min() / (pace + 1e-9)
    by_car = min(drive(table, car, site) for site in layout.car_exits) / settings.flight_move
    return bool(by_car < on_foot)
