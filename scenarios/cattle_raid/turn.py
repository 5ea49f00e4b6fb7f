"""A turn in the order of the text, and what a side does with its card."""

from typing import Any

from hueandcry.agents import Group, Piece
from hueandcry.model import Answer, Decision, Play

from .cards import actions_on, draw_for_the_turn, play_totem, put_away, show, take_hands
from .cattle import break_in, bunches, catch, dismantle, leave, roam
from .choices import SORTS, gaps_to, known_enemies, open_to, reach_of
from .combat import melee, plunder, reload, shoot
from .losses import frighten, rally
from .movement import close_with, march, walk_up_to
from .scoring import finish, help_from_afar, is_settled
from .state import Column, Raid
from .watch import light_of_day, touch_huts


def play_turn(raid: Raid) -> Play[None]:
    """CR-30: by night or by day the sides play their cards, and then the loose cows walk."""
    game, settings = raid.game, raid.settings
    last, raid.turn_over = game.turn >= settings.turns, False
    light_of_day(raid)
    if not is_settled(raid):
        yield from _play_cards(raid, last)
    if not raid.ended_early:
        roam(raid)
    if last:
        finish(raid)


def _play_cards(raid: Raid, last_turn: bool) -> Play[None]:
    """CR-B1: three phases, unless the alarm (CR-27) or help from afar (CR-28) cuts in."""
    if raid.game.turn > 1:
        draw_for_the_turn(raid)
    yield from take_hands(raid)
    for raid.phase in (1, 2, 3):
        for column in (yield from show(raid)):
            yield from activate(raid, column)
        if last_turn and raid.phase < 3 and not raid.turn_over:
            yield from help_from_afar(raid)
        if raid.turn_over:
            break
    put_away(raid)


def activate(raid: Raid, column: Column) -> Play[None]:
    """CR-B1: one deed at a time, until the side is done or the alarm ends the turn (CR-27)."""
    assert column.card
    column.actions = actions_on(column.card, raid.settings.cards) | {"any": 0}
    while not raid.turn_over and (deeds := open_to(raid, column)):
        left = ", ".join([f"{count} {sort}" for sort, count in column.actions.items() if count])
        prompt = f"Phase {raid.phase}, actions left: {left or 'none'}."
        limits = {"deeds": deeds, "actions": dict(column.actions)}
        answer = yield Decision(column.side, "act", "CR-B1", prompt, limits=limits)
        if answer.action == "done":
            break
        perform(raid, column, answer)
    column.boosts = []


def perform(raid: Raid, column: Column, answer: Answer) -> None:
    """Carry out a legal answer."""
    figures, action = raid.game.figures, answer.action
    if action == "totem":
        play_totem(raid, column, answer.value)
        return
    column.spend(SORTS[action])
    target: Any = None if answer.target is None else figures[answer.target]
    if answer.actor is None:
        if action == "rally":
            rally(raid, target)
        else:
            frighten(raid, column.side, target)
        return
    group = figures[answer.actor]
    group.acted = True
    if action == "shoot":
        shoot(raid, group, target)
    elif action == "reload":
        reload(raid, group)
    else:
        _move(raid, group, answer)


def _move(raid: Raid, group: Group, answer: Answer) -> None:
    """Make the move. Running into an enemy starts a melee instead of what was intended (CR-B4)."""
    action, value = answer.action, answer.value
    reach = reach_of(raid, group, gaps_to(group, known_enemies(raid, group.side)))
    raid.columns[group.side].use("distance")
    arrived = True
    if answer.point:
        march(raid, group, answer.point, reach)
    elif answer.target is None:
        arrived = walk_up_to(raid, group, _piece_meant(raid, answer), reach)
    elif action == "catch":
        bunch = next(bunch for bunch in bunches(raid) if answer.target in bunch)
        arrived = close_with(raid, group, bunch, reach)
    else:
        arrived = close_with(raid, group, raid.game.figures[answer.target].men, reach)
    if raid.turn_over or group.place != "on table":
        return
    contact = raid.game.motion.contact
    touching = [enemy for gap, enemy in gaps_to(group, raid.enemies(group)) if gap <= contact]
    if touching:
        melee(raid, group, max(touching, key=lambda foe: foe.unique_id == answer.target))
    elif not arrived:
        raid.tell("CR-B4", f"{group.does('fall')} short: the way is too long or crowded.", group)
    elif action == "catch":
        catch(raid, group, bunch, int(value))
    elif action == "dismantle":
        dismantle(raid, group)
    elif action == "break-in":
        break_in(raid, group)
    elif action == "plunder":
        plunder(raid, group, value)
    elif action == "wake":
        touch_huts(raid, group)
    elif action == "leave":
        leave(raid, group)


def _piece_meant(raid: Raid, answer: Answer) -> Piece:
    if answer.action == "leave":
        return raid.land.edges[str(raid.exit)]
    return raid.land.pen if answer.value is None else raid.land.huts[answer.value]
