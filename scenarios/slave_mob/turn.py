"""The turn, from filling the bag to the reckoning, and what a fighter's actions do."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from hueandcry.agents import Fighter, Mob
from hueandcry.model import SLACK, Answer, Decision, Json, Mark, Play, dice_mark

from .choices import limits_of
from .scoring import end_turn
from .set_up import begin_next_game
from .state import Brawl


def play_turn(brawl: Brawl) -> Play[None]:
    """SM-B1: the fighters act as their pebbles are drawn, and then the mobs move."""
    game = brawl.game
    if brawl.between_games:
        begin_next_game(brawl)
    for fighter in brawl.fighters:  # SM-B1, and SM-8: a captive's pebble stays out
        fighter.pebble, fighter.activated = fighter.in_play, False
    for mob in brawl.mobs:
        mob.reactions = 0
    _take_places_at_the_cage(brawl)
    while bag := [fighter for fighter in brawl.fighters if fighter.pebble]:
        yield from _draw_pebble(brawl, bag)
    brawl.phase = "The mobs move"
    for mob in brawl.mobs:
        mob.step()
    game.motion.settle()
    brawl.phase = "End of the turn"
    _open_the_cage(brawl)
    end_turn(brawl)


def _draw_pebble(brawl: Brawl, bag: list[Fighter]) -> Play[None]:
    """SM-B1: a pebble names a gang, and the gang picks the fighter."""
    game = brawl.game
    mixed = bag[0].gang != bag[-1].gang
    side = bag[game.dice.d(len(bag)) - 1 if mixed else 0].gang
    ready = tuple(fighter.unique_id for fighter in bag if fighter.gang == side)
    brawl.phase, row = f"A {side} pebble is drawn", ready[0]
    if len(ready) > 1:
        prompt, limits = "Your pebble is drawn. Who activates?", {"activate": ready}
        answer = yield Decision(side, "activate", "SM-B1", prompt, None, MappingProxyType(limits))
        row = int(answer.target or 0)
    fighter = brawl.active = brawl.fighters[row]
    fighter.pebble, fighter.activated = False, True
    brawl.phase = f"{fighter.name} ({side}) acts"
    game.log("SM-B1", f"A {side} pebble is drawn, and {fighter.name} activates.", row)
    yield from _act(brawl, fighter)
    brawl.active, brawl.actions_left = None, 0


def _act(brawl: Brawl, fighter: Fighter) -> Play[None]:
    """SM-B1: his actions, until he waits, blends, falls or is captured."""
    actions, row = brawl.settings.actions, fighter.unique_id
    for taken in range(actions):
        brawl.actions_left = actions - taken
        limits = limits_of(brawl, fighter)
        prompt = f"{fighter.name}: action {taken + 1} of {actions}."
        answer = yield Decision(fighter.gang, "act", "SM-B1", prompt, row, limits)
        if answer.action == "wait":
            return
        if fighter.at_cage:
            text = f"{fighter.name} takes an action, and so gives up on the cage this turn."
            brawl.game.log("SM-15", text, row)
        fighter.at_cage, fighter.waited = False, 0
        _perform(fighter, answer, limits, brawl.mobs)
        if fighter.state != "free":
            return


def _within_reach(brawl: Brawl, rescuer: Fighter) -> list[Fighter]:
    """SM-15: mates caged before this turn in a market that he touches, longest held first."""
    game = brawl.game
    mates = [
        mate
        for mate in brawl.fighters
        if mate.cage is not None
        and mate.gang == rescuer.gang
        and mate.since < game.turn
        and rescuer.state == "free"
        and rescuer.touches_shape(game.terrain.of_kind("market")[mate.cage].shape)
    ]
    return sorted(mates, key=lambda mate: mate.since)


def _take_places_at_the_cage(brawl: Brawl) -> None:
    """SM-15: only one who touches the market as the turn begins can spend all of it there."""
    for fighter in brawl.fighters:
        fighter.at_cage = bool(_within_reach(brawl, fighter))
        if fighter.at_cage:
            text = f"{fighter.name} begins the turn at the cage, and must stay idle to open it."
            brawl.game.log("SM-15", text, fighter.unique_id)
        else:
            fighter.waited = 0


def _open_the_cage(brawl: Brawl) -> None:
    """SM-15: each who has neither acted nor rolled Agility (SM-16) frees one gang-mate."""
    for rescuer in brawl.fighters:
        if rescuer.at_cage and (mates := _within_reach(brawl, rescuer)):
            rescuer.waited += 1
            if rescuer.waited >= brawl.settings.cage_turns:
                rescuer.waited, mate = 0, mates[0]
                text = f"{rescuer.name} opens the cage and frees {mate.name}."
                brawl.game.log("SM-15", text, rescuer.unique_id, mate.unique_id, moment="Freed")
                mate.go_free(mate.xy, beside=rescuer)
        rescuer.at_cage = False


def _perform(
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
        dice_mark(row, blows.faces, fighter.gang),
    ]
    text += f", {outcome if hits else 'no harm'}."
    game.log(rule, text, row, other, blows.faces + parry.faces, marks=marks, hits=hits)
    gaps, reach = (fighter.gaps_to(mobs), target.gaps_to(mobs)), settings.react_range + SLACK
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
    dice = dice_mark(row, roll.faces, fighter.gang)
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
