"""A turn in the order of the text, and what a side does with its card."""

from typing import Any

import numpy as np

from hueandcry.agents import Group, Piece
from hueandcry.model import Answer, Decision, Ints, Play, as_rows, goal_of, is_bound

from .cards import (
    actions_on,
    choose_discards,
    draw_for_the_turn,
    play_totem,
    put_away,
    show,
    take_hands,
)
from .cattle import break_in, bunches, catch, dismantle, leave, roam
from .choices import SORTS, Survey, gaps_to, known_enemies, open_to, reach_of
from .combat import melee, plunder, reload, shoot
from .losses import frighten, rally
from .movement import close_with, march, seek_goals, walk_up_to
from .scoring import finish, help_from_afar, is_settled
from .settings import SIDES
from .spawning import join_groups
from .state import Column, Raid
from .watch import light_of_day, touch_huts


def play_turn(raid: Raid) -> Play[None]:
    """CR-30: by night or by day the sides play their cards, and then the loose cows walk."""
    game, settings = raid.game, raid.settings
    last, raid.turn_over = game.turn >= settings.turns, False
    light_of_day(raid)
    join_groups(raid)
    raid.has_goals = bool(len(game.figures.goals(np.arange(len(game.figures)))[0]))
    if not is_settled(raid) or any(_bound(raid, side) for side in SIDES):
        raid.settled = False
        yield from _play_cards(raid, last)
    elif not raid.settled:
        raid.settled = True
        game.log("CR-B1", "No Rustler and no loose cow is left, so the last turns pass quietly.")
    roam(raid)
    if last:
        finish(raid)


def _play_cards(raid: Raid, last_turn: bool) -> Play[None]:
    """CR-B1: three phases, unless the alarm (CR-27) or help from afar (CR-28) cuts in."""
    if raid.game.turn > 1:
        draw_for_the_turn(raid)
    yield from take_hands(raid)
    for group in (*raid.herdsmen, *raid.rustlers):
        group.sought = False
    surveys: dict[str, Survey] = {}
    for raid.phase in (1, 2, 3):
        for column in (yield from show(raid)):
            yield from activate(raid, column, surveys)
        if last_turn and raid.phase < 3 and not raid.turn_over:
            yield from help_from_afar(raid)
        if raid.turn_over:
            break
    put_away(raid)


def activate(raid: Raid, column: Column, surveys: dict[str, Survey]) -> Play[None]:
    """CR-B1: one deed at a time, until the side is done or the alarm ends the turn (CR-27).

    First, once in a turn, each group with a goal to reach takes one of the card's moves.
    """
    assert column.card
    column.actions = actions_on(column.card, raid.settings.cards) | {"any": 0}
    for group in _bound(raid, column.side):
        if column.can("move") and raid.is_awake(group) and not (group.sought or raid.turn_over):
            group.sought = True
            perform(raid, column, Answer("move", group.unique_id))
            surveys.clear()
    while not raid.turn_over:
        if column.side not in surveys or surveys[column.side].is_stale():
            surveys[column.side] = Survey(raid, column.side)
        deeds, dangers = open_to(raid, column, surveys[column.side])
        if not deeds:
            break
        left = ", ".join([f"{count} {sort}" for sort, count in column.actions.items() if count])
        prompt = f"Phase {raid.phase}, actions left: {left or 'none'}."
        limits = {"deeds": deeds, "actions": dict(column.actions), "dangers": dangers}
        answer = yield Decision(column.side, "act", "CR-B1", prompt, limits=limits)
        if answer.action == "done":
            break
        if answer.action == "dismantle":
            yield from choose_discards(raid, "CR-17", raid.settings.pen.totems)
        perform(raid, column, answer)
        if answer.actor is not None:
            surveys.clear()
    column.boosts = []


def _bound(raid: Raid, side: str) -> list[Group]:
    """The side's groups that can move, and whose leader or any man has a goal yet to reach."""
    figures = raid.game.figures
    if not raid.has_goals:
        return []
    able = [it for it in raid.columns[side].groups if raid.is_awake(it) and it.group_pace()]
    return [
        group
        for group in able
        if any(is_bound(figures[row]) for row in group.men[: None if group.on_table else 1])
    ]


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
    """Make the move. Running into an enemy starts a melee (CR-B4), unless the group knew of him
    and has come for something else.

    A leader with a goal goes there instead, and the deed is done only if that brings him to it.
    """
    action, value = answer.action, answer.value
    known = known_enemies(raid, group.side)
    reach = reach_of(raid, group, gaps_to(group, known))
    raid.columns[group.side].use("distance")
    piece = None if action == "move" or answer.target is not None else _piece_meant(raid, answer)
    rows = as_rows(()) if answer.target is None else _figures_meant(raid, answer)
    if own_way := goal_of(group) is not None or (action == "move" and not answer.point):
        seek_goals(raid, group, reach)
    elif answer.point:
        march(raid, group, answer.point, reach)
    elif piece:
        walk_up_to(raid, group, piece, reach)
    else:
        close_with(raid, group, rows, reach)
    if raid.turn_over or group.place != "on table":
        return
    contact = raid.game.motion.contact
    touching = [enemy for gap, enemy in gaps_to(group, raid.enemies(group)) if gap <= contact]
    if action != "move" and not own_way:
        touching = [foe for foe in touching if foe not in known or foe.unique_id == answer.target]
    if touching:
        melee(raid, group, max(touching, key=lambda foe: foe.unique_id == answer.target))
    elif action == "move":
        return
    elif group.gap_to_piece(piece) > raid.touch if piece else group.nearest(rows)[0] > contact:
        why = "a goal leads elsewhere" if own_way else "the way is too long or crowded"
        raid.tell("CR-B4", f"{group.does('fall')} short: {why}.", group)
    elif action == "catch":
        catch(raid, group, rows, int(value))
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


def _figures_meant(raid: Raid, answer: Answer) -> Ints:
    if answer.action == "catch":
        return next(bunch for bunch in bunches(raid) if answer.target in bunch.tolist())
    men: Ints = raid.game.figures[answer.target or 0].men
    return men
