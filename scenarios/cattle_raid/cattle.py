"""The pen and the cows (CR-17 to CR-21), and leaving the table with them (CR-8)."""

from itertools import compress
from math import dist

import numpy as np

from hueandcry.agents import Group, Herd
from hueandcry.model import (
    Ints,
    Mark,
    Point,
    as_rows,
    counted,
    dice_mark,
    on_table,
    spell_contest,
    spell_dice,
)

from .combat import strike
from .state import Raid
from .watch import hear_mooing, raise_alarm


def dismantle(raid: Raid, group: Group) -> None:
    """CR-17."""
    cost = raid.settings.pen.totems
    del raid.columns[group.side].totems[:cost]
    text = f"{group.does('take')} the hedge apart, for {counted(cost, 'Totem card')}."
    raid.tell("CR-17", text, group, moment="Pen open")
    _remove_hedge(raid, "dismantled")


def break_in(raid: Raid, group: Group) -> None:
    """CR-18, CR-26e."""
    group.detected = True
    dice, needed = strike(raid, group, group.melee_dice()), raid.settings.pen.successes
    successes = raid.settings.successes(dice)
    through = successes >= needed
    rolled = f"{spell_dice(dice)}, {counted(successes, 'success')}, {needed} needed"
    text = f"{group.does('break' if through else 'fail to break')} into the pen: {rolled}."
    marks, moment = [dice_mark(group.unique_id, dice, group.side)], "Pen open" * through
    raid.tell("CR-18", text, group, dice=dice, moment=moment, marks=marks, through=through)
    if through:
        _remove_hedge(raid, "broken")
    raise_alarm(raid, "CR-26e", "The startled cows bellow.", group)


def _remove_hedge(raid: Raid, how: str) -> None:
    game = raid.game
    for pen in game.terrain.of_kind("pen"):
        game.terrain = game.terrain.with_opened(pen, "pen-footprint")
    codes = game.figures.state_code
    game.figures.state[game.figures.state == codes["penned"]] = codes["loose"]
    raid.opened = (game.turn, how)
    game.motion.beat()


def bunches(raid: Raid) -> list[Ints]:
    """The ids of the loose cows, in bunches that stand together, the largest first."""
    if not (loose := raid.loose_cows()):
        return []
    apart = raid.settings.cattle.bunch + 2 * raid.settings.base_radius
    return Herd.bunches(raid.game.figures.xy, as_rows(loose), apart)


def catch(raid: Raid, group: Group, bunch: Ints, wanted: int) -> None:
    """CR-19: a melee for the nearest `wanted` cows of a bunch. The Herdsmen roll, so they know."""
    game, settings = raid.game, raid.settings
    group.detected = True
    ours = strike(raid, group, group.melee_dice())
    theirs = game.dice.roll(wanted * settings.cattle.dice, settings.cattle.die)
    caught = settings.successes(ours) > settings.successes(theirs)
    cows = sorted(bunch.tolist(), key=lambda cow: group.nearest(as_rows(cow))[0])[:wanted]
    if caught:
        group.cows += tuple(cows)
        game.figures.state[cows] = game.figures.state_code["led"]
        game.figures.side[cows] = game.sides.index(group.side)
    rolled, dice = spell_contest(ours, theirs, settings.success), ours + theirs
    deed = group.does("catch" if caught else "fail to catch")
    text = f"{deed} {counted(wanted, 'cow')}: {rolled}."
    marks, moment = [dice_mark(group.unique_id, ours, group.side)], "Cows caught" * caught
    raid.tell("CR-19", text, group, cows[0], dice, moment=moment, marks=marks, caught=caught)
    game.motion.beat()


def leave(raid: Raid, group: Group) -> None:
    """CR-8: off the table by the chosen edge, with all that the group has."""
    figures = raid.game.figures
    figures.state[list(group.cows)] = figures.state_code["stolen"]
    haul = f"{counted(len(group.cows), 'cow')} and {counted(group.plunder, 'plunder token')}"
    text = f"{group.does('slip')} away by edge {raid.exit} with {haul}."
    raid.tell("CR-8", text, group, moment="Cows stolen" if group.cows else "")
    group.put("escaped")
    raid.game.motion.beat()


def roam(raid: Raid) -> None:
    """CR-20: each cow makes up her mind, and then the loose ones all walk. CR-21; CR-26f.

    None walks in a turn that has been cut short (CR-27, CR-28).
    """
    figures = raid.game.figures
    herds = [] if raid.turn_over else _herds(raid)
    cows = [cow.unique_id for cow in raid.cows]
    figures.step(cows)
    if herds:
        _walk_off(raid, herds)
    figures.goal_at[cows], figures.followed[cows] = np.nan, -1
    for cow in raid.cows:
        cow.__dict__.pop("herd", None)


def _herds(raid: Raid) -> list[tuple[Herd, Ints]]:
    """Tell each loose cow which herd she is in."""
    people = [group for group in (*raid.herdsmen, *raid.rustlers) if group.place == "on table"]
    herds: list[tuple[Herd, Ints]] = []
    for bunch in bunches(raid):
        cows = [raid.game.figures[row] for row in bunch.tolist()]
        herds.append((herd := Herd(cows, people, herds[0][0].company if herds else None), bunch))
        for cow in cows:
            cow.herd = herd
    return herds


def _walk_off(raid: Raid, herds: list[tuple[Herd, Ints]]) -> None:
    """The loose cows that have a goal walk. Those in front go first, to make room."""
    game, figures, movers = raid.game, raid.game.figures, []
    for herd, bunch in herds:
        having, points, _ = figures.goals(bunch)
        for row, goal in zip(having.tolist(), points.tolist(), strict=True):
            if (cow := figures[row]).state == "loose" and cow.speed:
                movers.append((-_lead(cow.xy, goal, herd.centre), row))
    if not (rows := [row for _, row in sorted(movers)]):
        return
    strides = np.array([figures[row].stride() for row in rows]) * figures.pace(rows)
    starts, (_, goals, followed) = figures.xy[rows], figures.goals(rows)
    steps = strides / (np.hypot(*(goals - starts).T) + 1e-9)
    ends = starts + (goals - starts) * np.minimum(steps, 1.0)[:, None]
    leaving = np.array([not on_table(raid.land.terrain, end) for end in ends.tolist()])
    if leaving.any():
        goals[leaving] = ends[leaving]
        ground = game.terrain.ground(raid.settings.base_radius)
        leaving &= ground.routes(starts, goals).lengths() <= strides
    game.motion.walk(rows, goals, strides, followed, own=False)
    moved = set(compress(rows, np.hypot(*(figures.xy[rows] - starts).T) > game.motion.contact))
    for herd, bunch in herds:
        if cows := [cow for cow in bunch.tolist() if cow in moved]:
            why = "out of the pen" if herd.way_out is not None else "to join the others"
            why = "away from the people in sight" if herd.flight is not None else why
            text = f"{counted(len(cows), 'loose cow')} move{'s' * (len(cows) == 1)} {why}."
            game.log("CR-20", text, cows[0], moved=cows)
    hear_mooing(raid, rows)
    if lost := list(compress(rows, leaving)):
        game.figures.state[lost] = game.figures.state_code["lost to lions"]
        marks = [
            Mark("ripple", game.figures[lost[0]].xy, radius=raid.settings.short, tone="danger")
        ]
        text = f"Lions take {counted(len(lost), 'cow')} beyond the table's edge."
        game.log("CR-21", text, lost[0], moment="Lions", marks=marks, cows=lost)
        game.motion.beat()


def _lead(cow: Point, goal: Point, middle: Point) -> float:
    """How far in front of the herd's middle a cow is, in the direction that she is going."""
    along = (cow[0] - middle[0]) * (goal[0] - cow[0]) + (cow[1] - middle[1]) * (goal[1] - cow[1])
    return along / (dist(cow, goal) + 1e-9)
