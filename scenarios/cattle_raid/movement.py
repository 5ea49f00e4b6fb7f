"""Getting about: formation, pace (CR-B4), coming on (CR-7, CR-25) and dangerous ground (CR-B8)."""

from collections.abc import Callable
from itertools import compress
from math import atan2, dist, tau

import numpy as np

from hueandcry.agents import Group, Piece, Sentry
from hueandcry.model import (
    Bools,
    Figure,
    Floats,
    InputError,
    Ints,
    Point,
    as_rows,
    clamp,
    compass,
    counted,
    each,
    free_spots,
    goal_of,
    honeycomb,
)

from .approach import Tape, Way, areas_entered
from .cards import draw
from .losses import lose_men, take_stress
from .state import Raid
from .watch import hear_mooing, notice, touch_huts

_SPACING = 2.4  # radii between the centres of men in formation
_WAYS = [way for way, _ in compass((0, 0), 1)]
_CORNERS = ("south-west", "south-east", "north-east", "north-west")


def formation(
    raid: Raid, group: Group, near: Point, allowed: Callable[[Floats], Bools] | None = None
) -> Floats:
    """A place for each man, on open ground and as close to a point as there is room."""
    game, radius, men = raid.game, raid.settings.base_radius, len(group.men)
    for tried in (37, 600, 40_000):
        spots = honeycomb(tried) * (_SPACING * radius) + game.terrain.ground(radius).snap(near)
        spots = free_spots(game, group.unique_id, spots)
        if allowed:
            spots = spots[allowed(spots)]
        if len(spots) >= men:
            return spots[:men]
    raise InputError(f"there is no room left on it for {group.called}.", key="table")


def stand(raid: Raid, group: Group, spots: Floats, state: str | None = None) -> None:
    """Put a group on the table."""
    raid.game.motion.place(group.men, spots)
    group.put("on table", state)


def come_out(raid: Raid, group: Group, towards: Point) -> Point:
    """CR-25: leave the hut by the face nearest a point, which is returned."""
    assert group.hut
    hut = raid.land.huts[group.hut]
    door = hut.face(towards)
    stand(raid, group, formation(raid, group, door))
    raid.vacated += (hut.name,)
    raid.tell("CR-25", f"{group.does('come')} out of {hut.name}.", group, hut=hut.name)
    return door


def _arrive(raid: Raid, group: Group) -> Point:
    """CR-7: come on at a random corner, which is returned, and test for exhaustion (CR-B9)."""
    dice, rolls = raid.game.dice, raid.settings.rolls
    face = dice.d(len(_CORNERS))
    corner = raid.land.corners[face - 1]
    stand(raid, group, formation(raid, group, corner))
    text = f"{group.does('arrive')} at the {_CORNERS[face - 1]} corner: {face}."
    raid.tell("CR-7", text, group, dice=[face])
    face = dice.d(6)
    collapse, winded = face <= rolls.collapse, face <= rolls.winded
    outcome = "a man drops out" if collapse else "they are winded" if winded else "they are fresh"
    text = f"{group.does('test')} for exhaustion: {face}, {outcome}."
    raid.tell("CR-B9", text, group, dice=[face])
    if collapse:
        lose_men(raid, group, 1, "CR-B9")
    elif winded:
        take_stress(raid, group, 1)
    return corner


def _set_out(raid: Raid, group: Group, goal: Point, reach: float) -> Floats:
    """Bring a group on if need be. Returns the inches that each man has left."""
    if group.place == "on table":
        return each(reach, len(group.men))
    start = come_out(raid, group, goal) if group.hut else _arrive(raid, group)
    raid.game.motion.beat(0.5)
    used = np.hypot(*(raid.game.figures.xy[group.men] - start).T)
    left: Floats = np.maximum(reach - used, 0.0)
    return left


def march(raid: Raid, group: Group, goal: Point, reach: float) -> None:
    """Head for a point by the shortest way, forming up round the leader, with any cows behind."""
    left = _set_out(raid, group, goal, reach)
    if group.place != "on table":
        return
    radius, men = raid.settings.base_radius, len(group.men)
    route = raid.game.terrain.ground(radius).routes(start := group.xy, goal)
    end = route.after(left[:1])
    goals = end + honeycomb(men) * (_SPACING * radius)
    if group.cows:
        back = (start - end) / (dist(start, end[0]) + 1e-9)
        drove = honeycomb(len(group.cows)) + back * (2 + len(group.cows) ** 0.5 / 2)
        goals = np.concatenate([goals, end + drove * (_SPACING * radius)])
    _walk(raid, group, group.men, goals, left)


def close_with(raid: Raid, group: Group, rows: Ints, reach: float) -> None:
    """Every man makes for the nearest of some figures, unless any of them touches already."""
    gap, nearest = group.nearest(rows)
    if gap <= raid.game.motion.contact and not group.hut:
        return
    way, from_hut = Tape(raid, group.side).to_figures(group, rows, gap, reach), bool(group.hut)
    left = _set_out(raid, group, raid.game.figures[nearest].xy, reach)
    if way and from_hut:  # it was measured from the hut, not from the formation
        gap, further = group.nearest(rows)[0], reach + raid.settings.short
        if out := Tape(raid, group.side).to_figures(group, rows, gap, further):
            way, reach = out._replace(areas=way.areas), further
    if way:
        left[group.men == way.man] = reach
    order, quarry, goals = group.line_up_against(rows)
    _walk(raid, group, group.men[order], goals, left[order], quarry, way=way)


def walk_up_to(raid: Raid, group: Group, piece: Piece, reach: float) -> None:
    """Every man makes for the nearest part of a piece, unless any of them touches already."""
    if group.gap_to_piece(piece) > raid.touch:
        starts = raid.game.figures.xy[group.men]
        goals = np.array([piece.face(start) for start in starts])
        order = ((goals - starts) ** 2).sum(axis=1).argsort(kind="stable")
        way, left = Tape(raid, group.side).to_piece(group, piece, reach), each(reach, len(order))
        _walk(raid, group, group.men[order], goals[order], left, way=way)


def seek_goals(raid: Raid, group: Group, reach: float) -> None:
    """The group makes for its leader's goal. If he has none, only men who have their own move."""
    goal, figures = goal_of(group), raid.game.figures
    if isinstance(goal, Figure) and group.place == "on table":
        close_with(raid, group, as_rows(goal.unique_id), reach)
    elif goal is not None:
        point = goal.xy if isinstance(goal, Figure) else goal
        march(raid, group, clamp(raid.game.terrain, point), reach)
    elif len(men := figures.goals(group.men)[0]):
        _walk(raid, group, men, figures.xy[men], each(reach, len(men)))


def fall_back(raid: Raid, group: Group, enemy: Point, inches: float) -> None:
    """CR-B6: straight away from the enemy, to gather wherever there is room."""
    (x, y), scale = group.xy, inches / (dist(group.xy, enemy) + 1e-9)
    goals = formation(raid, group, (x + (x - enemy[0]) * scale, y + (y - enemy[1]) * scale))
    far = (inches + raid.settings.short) * group.group_pace()
    _walk(raid, group, group.men, goals, each(far, len(goals)), forced=True)


def _walk(
    raid: Raid,
    group: Group,
    men: Ints,
    goals: Floats,
    left: Floats,
    quarry: Ints | None = None,
    forced: bool = False,
    way: Way | None = None,
) -> None:
    """Make a move and all that follows from ending one. Led cows with no goal follow the men.

    A warrior's own pace scales his share of it and, unless it is `forced`, his own goal leads him.
    The man who has a `way` goes first, so that nobody takes his spot.
    """
    game, starts = raid.game, raid.game.figures.xy.take(group.men, axis=0).tolist()
    if way:
        if men.item(0) != way.man:
            order = (men != way.man).argsort(kind="stable")
            men, goals, left = men[order], goals[order], left[order]
            quarry = None if quarry is None else quarry[order]
        goals[0] = way.spot
    rows = men
    if (pace := game.figures.pace(men)).tolist().count(1.0) < len(men):
        left = np.where(men == group.unique_id, left, left * pace)
    if raid.has_goals and not forced:
        wanted = game.figures.goal_points(men)
        own = ~np.isnan(wanted[:, 0]) & (men != group.unique_id)
        goals[: len(men)][own] = wanted[own]
        quarry = np.where(own, game.figures.followed[men], -1 if quarry is None else quarry)
    if cows := len(group.cows):
        rows = np.concatenate([men, as_rows(group.cows)])
        goals = np.concatenate([goals, *[goals[:1]] * (len(rows) - len(goals))])
        spare = raid.settings.short * min(group.group_pace(), 1.0)
        left = np.append(left, each(left.max() + spare, cows))  # they keep up
        quarry = None if quarry is None else np.append(quarry, [-1] * cows)
    game.motion.walk(rows, goals, left, quarry, own=False)
    _tell_of_move(raid, group, starts, forced)
    if way:
        _brave_dangers(raid, group, way.areas)
    elif group.troop != "scouts":  # who need not care where they have been
        path = game.terrain.ground(raid.settings.base_radius).routes(starts[0], group.xy).points
        _brave_dangers(raid, group, areas_entered(raid, group, path.tolist()))
    if group.place == "on table":
        notice(raid, group)
        if isinstance(group, Sentry) and not raid.alarm:
            touch_huts(raid, group)
    if cows:
        hear_mooing(raid, rows[-cows:].tolist())


def _tell_of_move(raid: Raid, group: Group, starts: list[list[float]], forced: bool) -> None:
    """`starts` are where its men stood."""
    ends = raid.game.figures.xy.take(group.men, axis=0).tolist()
    gone = list(map(dist, starts, ends))
    if (far := max(gone)) < 0.05:
        raid.tell("CR-B4", f"{group.does('get')} no further.", group)
        return
    (x, y), (to_x, to_y) = starts[k := gone.index(far)], ends[k]
    way = _WAYS[round(atan2(to_y - y, to_x - x) / tau * 8) % 8]
    driving = f", driving {counted(len(group.cows), 'cow')}" if group.cows else ""
    text = f"{group.does('fall back' if forced else 'move')} {far:.1f} inches {way}{driving}."
    moved = list(compress(group.men.tolist(), gone))
    raid.tell("CR-B6" if forced else "CR-B4", text, group, moved=moved)


def _brave_dangers(raid: Raid, group: Group, areas: tuple[str, ...]) -> None:
    """CR-B8: a roll for each dangerous area that the group has just gone into."""
    game, rolls = raid.game, raid.settings.rolls
    for area in areas:
        if group.place != "on table":
            return
        face = game.dice.d(6)
        found = "a beast" if face <= rolls.beast else "a scare" if face <= rolls.scare else None
        found = found or ("loot" if face >= rolls.loot else "nothing")
        outcome = "a beast kills a man" if found == "a beast" else found
        text = f"{group.does('push')} into {area}: {face}, {outcome}."
        raid.tell("CR-B8", text, group, dice=[face])
        if found == "a beast":
            lose_men(raid, group, 1, "CR-B8")
        elif found == "a scare":
            take_stress(raid, group, 1)
        elif found == "loot":
            draw(raid, group.side, "CR-B8", 1)
