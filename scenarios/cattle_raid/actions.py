"""A side's activation: what it may do with its card, and doing it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from hueandcry.agents import Group, Piece, Sentry
from hueandcry.model import Answer, Decision, Ints, Play

from . import cards, cattle, combat, huts, losses, movement, watch
from .columns import ENEMY, Column
from .settings import HERDSMEN, RUSTLERS

if TYPE_CHECKING:
    from .raid import CattleRaid

SORTS = {
    **dict.fromkeys(("move", "charge", "catch", "dismantle", "break-in"), "move"),
    **dict.fromkeys(("plunder", "wake", "leave"), "move"),
    **dict.fromkeys(("shoot", "reload"), "shoot"),
    **dict.fromkeys(("rally", "frighten"), "influence"),
}
"""Which of a card's actions each deed uses up."""


class Deed(NamedTuple):
    """Something that may be done now, named as in an Answer.

    `value` is the inches that a "move" may cover, the most cows that a "catch" may name, the hut
    to "plunder" or "wake", or the "totem" card to play.
    """

    action: str
    actor: int | None = None
    target: int | None = None
    value: float | str | None = None


def activate(raid: "CattleRaid", column: Column) -> Play[None]:
    """CR-B1: one deed at a time, until the side is done or the alarm ends the turn (CR-27)."""
    assert column.card
    column.actions = cards.actions_on(column.card, raid.settings.cards) | {"any": 0}
    while not raid.turn_over and (deeds := open_to(raid, column)):
        left = ", ".join([f"{count} {sort}" for sort, count in column.actions.items() if count])
        prompt = f"Phase {raid.phase}, actions left: {left or 'none'}."
        limits = {"deeds": deeds, "actions": dict(column.actions)}
        answer = yield Decision(column.side, "act", "CR-B1", prompt, limits=limits)
        if answer.action == "done":
            break
        perform(raid, column, answer)
    column.boosts = []


# What is allowed. None of it depends on anything that the side does not know.


def is_awake(raid: "CattleRaid", group: Group) -> bool:
    """CR-6, CR-9, CR-14: whether a group may move and shoot."""
    if group.place in ("escaped", "eliminated"):
        return False
    if isinstance(group, Sentry):
        return group.released
    if group.side == RUSTLERS or raid.alarm:
        return True
    return raid.settings.village_wakes == "dawn" and not raid.night


def _known_enemies(raid: "CattleRaid", side: str) -> list[Group]:
    enemies = raid.columns[ENEMY[side]].groups
    return [foe for foe in enemies if foe.place == "on table" and not raid.is_hidden(foe)]


def _gaps(group: Group, enemies: list[Group]) -> list[tuple[float, Group]]:
    if group.place == "off table":
        return []
    return [(group.nearest(enemy.men)[0], enemy) for enemy in enemies]


def _reach(raid: "CattleRaid", group: Group, gaps: list[tuple[float, Group]]) -> float:
    """CR-B4: the inches of this move. Groups in huts do not slow anyone (CR-25)."""
    settings, reach = raid.settings, group.stride()
    if not group.cows and not (gaps and min([gap for gap, _ in gaps]) <= settings.medium):
        reach *= settings.pace
    return reach + raid.columns[group.side].boosts.count("distance") * settings.totems.inches


def open_to(raid: "CattleRaid", column: Column) -> tuple[Deed, ...]:
    """Every deed that the side may do next."""
    deeds: list[Deed] = []
    may_move, may_shoot = column.can("move"), column.can("shoot")
    ready = [group for group in column.groups if not group.acted and is_awake(raid, group)]
    if ready and (may_move or may_shoot):
        enemies = _known_enemies(raid, column.side)
        bunches = cattle.bunches(raid) if may_move else []
        for group in ready:
            armed = may_shoot and group.place == "on table" and group.profile.weapon != "none"
            gaps = _gaps(group, enemies) if may_move or armed else []
            if may_move:
                deeds += _moves(raid, group, gaps, bunches)
            if armed:
                deeds += _shots(raid, group, gaps)
    if column.can("influence"):
        deeds += _influence(raid, column)
    playable = {"dice": deeds and ready, "distance": may_move and ready, "action": deeds}
    for totem in dict.fromkeys(column.totems):
        if playable.get(totem, raid.initiative != column.side):
            deeds.append(Deed("totem", value=totem))
    return tuple(deeds)


def _moves(
    raid: "CattleRaid", group: Group, gaps: list[tuple[float, Group]], bunches: list[Ints]
) -> Iterator[Deed]:
    """A plain move, and a move up to anything that is within reach as the crow flies."""
    row, reach, land = group.unique_id, _reach(raid, group, gaps), raid.land
    yield Deed("move", row, None, reach)
    if group.place == "off table":
        return
    for gap, enemy in gaps:
        if gap <= reach:
            yield Deed("charge", row, enemy.unique_id)
    for bunch in bunches:
        gap, cow = group.nearest(bunch)
        if gap <= reach:
            yield Deed("catch", row, cow, len(bunch))
    if group.side == HERDSMEN:
        if isinstance(group, Sentry) and not raid.alarm:
            for sleepers in raid.herdsmen:
                if sleepers.hut and group.gap_to_piece(land.huts[sleepers.hut]) <= reach:
                    yield Deed("wake", row, None, sleepers.hut)
        return
    if not raid.opened and group.gap_to_piece(land.pen) <= reach:
        yield Deed("break-in", row)
        if len(raid.columns[RUSTLERS].totems) >= raid.settings.pen.totems:
            yield Deed("dismantle", row)
    for name, hut in land.huts.items():
        if name not in raid.plundered and group.gap_to_piece(hut) <= reach:
            yield Deed("plunder", row, None, name)
    if raid.exit and group.gap_to_piece(land.edges[raid.exit]) <= reach:
        yield Deed("leave", row)


def _shots(raid: "CattleRaid", group: Group, gaps: list[tuple[float, Group]]) -> Iterator[Deed]:
    """CR-B5. Nobody in a hut shoots or is a target (CR-25)."""
    if not group.loaded:
        yield Deed("reload", group.unique_id)
        return
    furthest = raid.settings.medium if raid.night else raid.settings.long
    for gap, enemy in gaps:
        if gap <= furthest and group.sees(enemy):
            yield Deed("shoot", group.unique_id, enemy.unique_id)


def _influence(raid: "CattleRaid", column: Column) -> Iterator[Deed]:
    """CR-10: open to a side whether or not any of its groups is awake."""
    for friend in column.groups:
        if friend.stress and friend.place == "on table":
            yield Deed("rally", None, friend.unique_id)
    for enemy in raid.columns[ENEMY[column.side]].groups:
        if enemy.side == RUSTLERS if raid.is_hidden(enemy) else enemy.place == "on table":
            yield Deed("frighten", None, enemy.unique_id)


# Doing it


def perform(raid: "CattleRaid", column: Column, answer: Answer) -> None:
    """Carry out a legal answer."""
    figures, action = raid.game.figures, answer.action
    if action == "totem":
        cards.play_totem(raid, column, answer.value)
        return
    column.spend(SORTS[action])
    target: Any = None if answer.target is None else figures[answer.target]
    if answer.actor is None:
        if action == "rally":
            losses.rally(raid, target)
        else:
            losses.frighten(raid, column.side, target)
        return
    group = figures[answer.actor]
    group.acted = True
    if action == "shoot":
        combat.shoot(raid, group, target)
    elif action == "reload":
        combat.reload(raid, group)
    else:
        _move(raid, group, answer)


def _move(raid: "CattleRaid", group: Group, answer: Answer) -> None:
    """Make the move. Running into an enemy starts a melee instead of what was intended (CR-B4)."""
    action, value = answer.action, answer.value
    reach = _reach(raid, group, _gaps(group, _known_enemies(raid, group.side)))
    raid.columns[group.side].use("distance")
    arrived = True
    if answer.point:
        movement.march(raid, group, answer.point, reach)
    elif answer.target is None:
        arrived = movement.walk_up_to(raid, group, _piece_meant(raid, answer), reach)
    elif action == "catch":
        bunch = next(bunch for bunch in cattle.bunches(raid) if answer.target in bunch)
        arrived = movement.close_with(raid, group, bunch, reach)
    else:
        arrived = movement.close_with(raid, group, raid.game.figures[answer.target].men, reach)
    if raid.turn_over or group.place != "on table":
        return
    contact = raid.game.motion.contact
    touching = [enemy for gap, enemy in _gaps(group, raid.enemies(group)) if gap <= contact]
    if touching:
        combat.melee(raid, group, max(touching, key=lambda foe: foe.unique_id == answer.target))
    elif not arrived:
        raid.tell("CR-B4", f"{group.does('fall')} short: the way is too long or crowded.", group)
    elif action == "catch":
        cattle.catch(raid, group, bunch, int(value))
    elif action == "dismantle":
        cattle.dismantle(raid, group)
    elif action == "break-in":
        cattle.break_in(raid, group)
    elif action == "plunder":
        huts.plunder(raid, group, value)
    elif action == "wake":
        watch.touch_huts(raid, group)
    elif action == "leave":
        cattle.leave(raid, group)


def _piece_meant(raid: "CattleRaid", answer: Answer) -> Piece:
    if answer.action == "leave":
        return raid.land.edges[str(raid.exit)]
    return raid.land.pen if answer.value is None else raid.land.huts[answer.value]
