"""What a fighter's actions do (SM-B2 to SM-B7)."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from hueandcry.agents import GRADUS_SLACK, Fighter, Mob
from hueandcry.model import Answer, Json, Mark, Point, Terrain, spell_dice


def perform(
    fighter: Fighter, answer: Answer, limits: Mapping[str, Json], mobs: Sequence[Mob]
) -> None:
    """Carry out a legal answer other than waiting."""
    game, action = fighter.model, answer.action
    target: Any = None if answer.target is None else game.figures[answer.target]
    if action in ("attack", "throw"):
        _strike(fighter, target, action == "throw", answer.value == "denarius", mobs)
    elif action == "blend":
        _blend(fighter, target, game.figures[answer.value])
    elif action == "step-out":
        _step_out(fighter)
    elif action == "climb":
        if _passes_agility(fighter, "climb the wall"):
            game.motion.place(fighter.unique_id, limits["climb"])
            game.motion.beat()
    elif _is_free_to_go(fighter, limits):
        if answer.point:
            fighter.walk_to(answer.point, game.settings.move)
        elif action == "approach":
            fighter.close_on(target, game.settings.move)
        else:
            fighter.walk_up_to(_market_for(fighter), game.settings.move)


def _strike(
    fighter: Fighter, target: Fighter | Mob, thrown: bool, paid: bool, mobs: Sequence[Mob]
) -> None:
    """SM-B3: a blow or a missile. SM-B5: the mobs nearby react. SM-B6: one that is hit flees."""
    game, row, at = fighter.model, fighter.unique_id, fighter.xy
    settings, other = game.settings, target.unique_id
    if paid:
        fighter.denarii -= 1
        text = f"{fighter.name} spends a denarius for {settings.denarius_dice} more dice."
        game.log("SM-B2", text, row)
    blows = fighter.roll_attack(paid * settings.denarius_dice - thrown * settings.missile_penalty)
    parry = target.roll_agility() if thrown else target.roll_defence()
    hits = blows.hits_against(parry)
    if isinstance(target, Mob):
        rule, whom, outcome = "SM-B6", f"the {target.name}", "Forced Panic"
    else:
        rule, whom, outcome = "SM-B4" if thrown else "SM-B3", target.name, f"{hits} Flesh lost"
    text = f"{fighter.name} {'throws at' if thrown else 'attacks'} {whom}: {blows} against {parry}"
    marks = [
        Mark("arrow" if thrown else "clash", row, other, tone=fighter.gang),
        Mark("dice", row, text=spell_dice(blows.faces), tone=fighter.gang),
    ]
    text += f", {outcome if hits else 'no harm'}."
    game.log(rule, text, row, other, blows.faces + parry.faces, marks=marks, hits=hits)
    gaps, reach = (fighter.gaps_to(mobs), target.gaps_to(mobs)), settings.react_range + GRADUS_SLACK
    stirred = [mob for mob in mobs if min(gaps[0][mob.unique_id], gaps[1][mob.unique_id]) <= reach]
    if hits and isinstance(target, Fighter):
        target.wound(hits)
    game.motion.beat()
    if hits and isinstance(target, Mob):
        stirred.remove(target)
        target.panic(at, forced_by=fighter)
    for mob in stirred:
        if mob.reactions < settings.reactions:
            mob.reactions += 1
            mob.react(at)


def _passes_agility(fighter: Fighter, feat: str) -> bool:
    """SM-B4: one test."""
    game, row, roll = fighter.model, fighter.unique_id, fighter.roll_agility()
    passed: bool = roll.successes >= game.settings.agility_needed
    text = f"{fighter.name} {'manages' if passed else 'fails'} to {feat}: {roll}."
    dice = Mark("dice", row, text=spell_dice(roll.faces), tone=fighter.gang)
    game.log("SM-B4", text, row, dice=roll.faces, marks=[dice], passed=passed)
    game.motion.beat()
    return passed


def _is_free_to_go(fighter: Fighter, limits: Mapping[str, Json]) -> bool:
    """SM-B4: one who touches a rival must first break away."""
    figures = fighter.model.figures
    engaged = any(isinstance(figures[row], Fighter) for row in limits.get("attack", ()))
    return not engaged or _passes_agility(fighter, "break from the fight")


def _market_for(fighter: Fighter) -> Any:
    """The nearest market that holds a gang-mate, or else the nearest."""
    markets = [feature.shape for feature in fighter.model.terrain.of_kind("market")]
    mates = [f for f in fighter.all_of(Fighter) if f.gang == fighter.gang]
    cages = [markets[mate.cage] for mate in mates if mate.cage is not None]
    return min(cages or markets, key=fighter.gap_to_shape)


def _blend(fighter: Fighter, mob: Mob, exit: Mob) -> None:
    """SM-B7: leave the table. Only his own gang hears where he will come back."""
    game, row = fighter.model, fighter.unique_id
    fighter.state, fighter.exit, fighter.since = "blended", exit.unique_id, game.turn
    marks = [Mark("ripple", mob.unique_id, radius=2 * mob.radius, tone=fighter.gang)]
    text = f"{fighter.name} blends into the {mob.name}."
    game.log("SM-B7", text, row, mob.unique_id, marks=marks)
    text = f"{fighter.name} means to step out of the {exit.name}."
    game.log("SM-B7", text, row, exit.unique_id, seen_by=(fighter.gang,))
    game.motion.beat()


def _step_out(fighter: Fighter) -> None:
    """SM-B7: come back beside the chosen mob."""
    game, row = fighter.model, fighter.unique_id
    assert fighter.exit is not None
    mob = game.figures[fighter.exit]
    game.motion.place(row, fighter.spots_beside(mob)[0])
    fighter.state, fighter.exit = "free", None
    marks = [Mark("ripple", row, radius=2, tone=fighter.gang)]
    text = f"{fighter.name} steps out of the {mob.name}."
    game.log("SM-B7", text, row, mob.unique_id, marks=marks)
    game.motion.beat()


def far_side(fighter: Fighter) -> Point | None:
    """SM-B4: where a climb straight over a wall within reach would end, within one move."""
    game, (x, y) = fighter.model, fighter.xy
    reach = fighter.radius + game.settings.climb_reach
    walls, others = _walls(game.terrain)
    for wall, (left, bottom, right, top) in walls:
        if not (left - reach <= x <= right + reach and bottom - reach <= y <= top + reach):
            continue
        foot, here = shapely.get_coordinates(shapely.shortest_line(wall, shapely.points(x, y)))
        if not 0 < (far := float(np.hypot(*(foot - here)))) <= reach + GRADUS_SLACK:
            continue
        beyond = np.arange(far + fighter.radius, game.settings.move, fighter.radius / 4)
        spots = here + np.outer(beyond, (foot - here) / far)
        spots = spots[fighter.ground.contains(spots)][:1]
        if len(spots) and game.figures.has_room(fighter.unique_id, spots)[0]:
            landing = spots.item(0), spots.item(1)
            if not others.intersects(shapely.linestrings([(x, y), landing])):
                return landing
    return None


@lru_cache(maxsize=16)
def _walls(terrain: Terrain) -> tuple[list[tuple[Any, tuple[float, ...]]], Any]:
    """Each wall with its bounds, and everything solid that cannot be climbed."""
    walls = [(f.shape, f.shape.bounds) for f in terrain.of_kind("wall") if f.solid]
    others = shapely.union_all([f.shape for f in terrain.features if f.solid and f.kind != "wall"])
    shapely.prepare(others)
    return walls, others
