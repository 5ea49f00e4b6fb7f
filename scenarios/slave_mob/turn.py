"""The turn, from filling the bag to the reckoning, and what a fighter's actions do."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from hueandcry.agents import Fighter, Mob
from hueandcry.model import (
    SLACK,
    Answer,
    Decision,
    Json,
    Mark,
    Option,
    Play,
    dice_mark,
    goal_of,
    is_bound,
)

from .choices import limits_of
from .scoring import end_turn
from .set_up import begin_next_game
from .state import Brawl

_TO_HIS_GOAL = Answer("move")


def play_turn(brawl: Brawl) -> Play[None]:
    """SM-B1: the fighters act as their pebbles are drawn, and then the mobs move."""
    game = brawl.game
    if brawl.between_games:
        begin_next_game(brawl)
    for fighter in brawl.fighters:  # SM-B1, and SM-8: a captive's pebble stays out
        fighter.pebble, fighter.activated = fighter.in_play, False
    for mob in brawl.mobs:
        mob.reactions, mob.charged = 0, 0.0
    _take_places_at_the_cage(brawl)
    while bag := [fighter for fighter in brawl.fighters if fighter.pebble]:
        yield from _draw_pebble(brawl, bag)
    brawl.phase = "The mobs move"
    _move_the_mobs(brawl)
    game.motion.settle()
    brawl.phase = "End of the turn"
    yield from _open_the_cage(brawl)
    end_turn(brawl)


def _move_the_mobs(brawl: Brawl) -> None:
    """SM-B5: each takes its `step`. One that sets a goal there and makes no move goes after."""
    for mob in (mobs := brawl.mobs):
        mob.moved = False
    brawl.game.figures.step([mob.unique_id for mob in mobs])
    for mob in mobs:
        if not mob.moved and mob.on_table and goal_of(mob) is not None:
            mob.seek_goal()


def _draw_pebble(brawl: Brawl, bag: list[Fighter]) -> Play[None]:
    """SM-B1: a pebble names a gang, and the gang picks the fighter."""
    game = brawl.game
    mixed = len({fighter.gang for fighter in bag}) > 1
    side = bag[game.dice.d(len(bag)) - 1 if mixed else 0].gang
    ready = tuple(fighter.unique_id for fighter in bag if fighter.gang == side)
    brawl.phase, row = f"A {side} pebble is drawn", ready[0]
    if len(ready) > 1:
        prompt, limits = "Your pebble is drawn. Who activates?", {"activate": ready}
        answer = yield Decision(side, "activate", "SM-B1", prompt, None, MappingProxyType(limits))
        row = int(answer.target or 0)
    fighter = brawl.active = game.figures[row]
    fighter.pebble, fighter.activated = False, True
    brawl.phase = f"{fighter.name} ({side}) acts"
    game.log("SM-B1", f"A {side} pebble is drawn, and {fighter.name} activates.", row)
    yield from _act(brawl, fighter)
    brawl.active, brawl.actions_left, brawl.charge = None, 0, 0


def _act(brawl: Brawl, fighter: Fighter) -> Play[None]:
    """SM-B1: his actions, until he waits, blends, falls or is captured.

    A goal takes the place of his moves and of waiting, and of his last action if he has not moved.
    """
    actions, row, moved = brawl.settings.actions, fighter.unique_id, False
    for taken in range(actions):
        brawl.actions_left = actions - taken
        limits, bound = limits_of(brawl, fighter), is_bound(fighter) and fighter.state == "free"
        answer = _TO_HIS_GOAL
        if "step-out" in limits and brawl.game.turn - fighter.since >= brawl.settings.hide_turns:
            brawl.game.log("SM-B7", f"{fighter.name} can hide no longer.", row)
            answer = Answer("step-out")
        elif moved or not bound or brawl.actions_left > 1:
            prompt = f"{fighter.name}: action {taken + 1} of {actions}."
            answer = yield Decision(fighter.gang, "act", "SM-B1", prompt, row, limits)
        if answer.action == "wait" and not bound:
            return
        if answer.action not in ("attack", "throw", "step-out") and goal_of(fighter) is not None:
            answer, moved = _TO_HIS_GOAL, True
        if fighter.at_cage:
            text = f"{fighter.name} takes an action, and so gives up on the cage this turn."
            brawl.game.log("SM-15", text, row)
        fighter.at_cage, fighter.waited = False, 0
        _perform(brawl, fighter, answer, limits)
        if fighter.state != "free":
            return


def _perform(brawl: Brawl, fighter: Fighter, answer: Answer, limits: Mapping[str, Json]) -> None:
    """Carry out a legal answer. SM-B4: one who touches a rival must break away before he moves."""
    figures, action = brawl.game.figures, answer.action
    target: Any = None if answer.target is None else figures[answer.target]
    engaged = any(isinstance(figures[row], Fighter) for row in limits.get("attack", ()))
    charge, brawl.charge = brawl.charge, 0
    if action in ("attack", "throw"):
        extra = charge if action == "attack" else -brawl.settings.missile_penalty
        _strike(fighter, target, action == "throw", extra, answer.value == "denarius", brawl.mobs)
    elif action == "blend":
        fighter.blend(target, figures[answer.value])
    elif action == "step-out":
        fighter.step_out()
        brawl.charge = brawl.settings.charge_dice
    elif action == "climb":
        fighter.climb(limits["climb"])
    elif not engaged or fighter.passes_agility("break from the fight"):
        _move(fighter, answer, target, limits["move"])
        if "attack" not in limits:
            brawl.charge = brawl.settings.charge_dice


def _move(fighter: Fighter, answer: Answer, target: Any, far: float) -> None:
    """SM-B2: one move, and its line in the log."""
    if answer is _TO_HIS_GOAL:
        fighter.walk_to_goal(far)
        where = " towards his goal"
    elif answer.point:
        fighter.walk_to(answer.point, far)
        where = ""
    elif answer.action == "approach":
        fighter.close_on(target, far)
        whom = f"the {target.name}" if isinstance(target, Mob) else target.name
        where = f" {'up to' if fighter.touches(target) else 'towards'} {whom}"
    else:
        fighter.walk_up_to(fighter.market(), far)
        where = " towards the market"
    went, stayed = f"{fighter.name} moves {{}} G{where}.", f"{fighter.name} gets no farther."
    fighter.tell_move("SM-B2", went, stayed)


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


def _open_the_cage(brawl: Brawl) -> Play[None]:
    """SM-15: each who has neither acted nor rolled Agility (SM-16) frees one gang-mate."""
    for rescuer in brawl.fighters:
        if rescuer.at_cage and (mates := _within_reach(brawl, rescuer)):
            rescuer.waited += 1
            if rescuer.waited >= brawl.settings.cage_turns:
                rescuer.waited, mate = 0, (yield from _whom_to_free(rescuer, mates))
                text = f"{rescuer.name} opens the cage and frees {mate.name}."
                brawl.game.log("SM-15", text, rescuer.unique_id, mate.unique_id, moment="Freed")
                mate.go_free(mate.xy, beside=rescuer)
        rescuer.at_cage = False


def _whom_to_free(rescuer: Fighter, mates: list[Fighter]) -> Play[Fighter]:
    """SM-15: his gang's choice, or else the one who has been held longest."""
    if len(mates) == 1:
        return mates[0]
    row, by_id = rescuer.unique_id, {mate.unique_id: mate for mate in mates}
    offers = [
        Option(Answer("free", row, mate.unique_id), f"Free {mate.name} ({mate.flesh} Flesh)")
        for mate in mates
    ]
    prompt = f"{rescuer.name} opens the cage. Who comes out?"
    limits = MappingProxyType({"free": tuple(by_id)})
    answer = yield Decision(
        rescuer.gang, "free", "SM-15", prompt, row, limits, offers, default=offers[0].answer
    )
    return by_id[int(answer.target or 0)]


def _strike(
    fighter: Fighter,
    target: Fighter | Mob,
    thrown: bool,
    extra: int,
    paid: bool,
    mobs: Sequence[Mob],
) -> None:
    """SM-B3: a blow or a missile. SM-B5: the mobs nearby react. SM-B6: one that is hit flees."""
    game, row, at = fighter.model, fighter.unique_id, fighter.xy
    settings, other = game.settings, target.unique_id
    if paid:
        fighter.denarii -= 1
        text = f"{fighter.name} spends a denarius for {settings.denarius_dice} more dice."
        game.log("SM-B2", text, row)
    blows = fighter.roll_attack(paid * settings.denarius_dice + extra)
    parry = target.roll_agility() if thrown else target.roll_defence()
    hits = blows.hits_against(parry)
    if isinstance(target, Mob):
        rule, whom, outcome = "SM-B6", f"the {target.name}", "Forced Panic"
    else:
        rule, whom, outcome = "SM-B4" if thrown else "SM-B3", target.name, f"{hits} Flesh lost"
    verb = "throws at" if thrown else "charges" if extra else "attacks"
    text = f"{fighter.name} {verb} {whom}: {blows} against {parry}"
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
        if mob.reactions < settings.reactions and mob.on_table:
            mob.reactions += 1
            mob.react(at)
