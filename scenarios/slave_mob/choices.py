"""What a gang may answer: the limits of a decision, their check, and options made from them.

A decision's `limits` has a key for each action that is open. Its value is the ids that the action
may target, or the move in G, or the point that a climb ends at, or just True.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import cos, dist, sin, tau
from types import MappingProxyType

import numpy as np

from hueandcry.agents import GRADUS_SLACK, Fighter, Mob, SlaveMob
from hueandcry.model import Answer, Decision, IllegalAnswer, Json, Option, Terrain, View

from .actions import far_side
from .facts import Facts, odds

_MOST_OPTIONS = 64
_WAYS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")

# An action's rule, the fields of the Answer that it takes, and when it is open.
_ACTIONS = {
    "activate": ("SM-B1", ("target",), "to a drawn pebble's gang, for a fighter yet to act"),
    "wait": ("SM-B1", (), "to the active fighter"),
    "move": ("SM-B2", ("point",), "to the active fighter while he is on the table"),
    "approach": ("SM-B2", ("target",), "towards a figure on the table that he does not yet touch"),
    "market": ("SM-15", (), "to a fighter on a table that has a market"),
    "attack": ("SM-B3", ("target", "value"), "against a rival or a mob in base contact"),
    "throw": ("SM-B4", ("target", "value"), "out of a fight, at a rival in range and in sight"),
    "climb": ("SM-B4", (), "out of a fight, beside a low wall with room behind it"),
    "blend": ("SM-B7", ("target", "value"), "out of a fight, into an ordinary mob in base contact"),
    "step-out": ("SM-B7", (), "in a turn after blending, if there is room beside the mob"),
}


def limits_of(
    fighter: Fighter, fighters: Sequence[Fighter], mobs: Sequence[Mob]
) -> Mapping[str, Json]:
    """The actions open to the active fighter."""
    game = fighter.model
    limits: dict[str, Json] = {"wait": True}
    if fighter.exit is not None:
        if fighter.since < game.turn and len(fighter.spots_beside(game.figures[fighter.exit])):
            limits["step-out"] = True
        return MappingProxyType(limits)
    settings, contact, xy = game.settings, game.motion.contact, game.figures.xy
    others = [f for f in fighters if f is not fighter and f.state == "free"]
    gap = fighter.gaps_to([*others, *mobs])
    rivals = [f.unique_id for f in others if f.gang != fighter.gang]
    foes = [row for row in rivals if gap[row] <= contact]
    crowd = [mob for mob in mobs if gap[mob.unique_id] <= contact]
    targets = {
        "approach": [row for row, far in gap.items() if far > contact],
        "attack": foes + [mob.unique_id for mob in crowd],
    }
    limits["move"] = settings.move
    if game.terrain.of_kind("market"):
        limits["market"] = True
    if not foes:
        if near := [row for row in rivals if gap[row] <= settings.missile_range + GRADUS_SLACK]:
            clear = game.terrain.sight.clear(xy[fighter.unique_id], xy.take(near, 0)).tolist()
            targets["throw"] = [row for row, seen in zip(near, clear, strict=True) if seen]
        targets["blend"] = [mob.unique_id for mob in crowd if not isinstance(mob, SlaveMob)]
        if landing := far_side(fighter):
            limits["climb"] = landing
    limits.update({action: tuple(rows) for action, rows in targets.items() if rows})
    return MappingProxyType(limits)


def check(
    decision: Decision,
    answer: Answer,
    fighters: Sequence[Fighter],
    mobs: Sequence[Mob],
    terrain: Terrain,
) -> None:
    """Raise IllegalAnswer unless `answer` is within the decision's limits."""
    action, limits = answer.action, decision.limits
    if not isinstance(action, str) or action not in _ACTIONS:
        raise IllegalAnswer(decision.rule, f"{action!r:.40} is not one of: {', '.join(limits)}")
    rule, fields, when = _ACTIONS[action]
    if action not in limits:
        raise IllegalAnswer(rule, f"{action!r} is open only {when}")
    if answer.actor is not None and answer.actor != decision.actor:
        raise IllegalAnswer("SM-B1", f"figure {answer.actor} is not the active fighter")
    for field in ("target", "point", "value"):
        if field not in fields and getattr(answer, field) is not None:
            raise IllegalAnswer(rule, f"{action!r} takes no {field}")
    if "target" in fields and answer.target not in limits[action]:
        legal = ", ".join(map(str, limits[action]))
        raise IllegalAnswer(rule, f"{action!r} is open only {when}; the target may be {legal}")
    if action == "move":
        left, bottom, right, top = terrain.bounds
        point = answer.point
        if point is None or not (left <= point[0] <= right and bottom <= point[1] <= top):
            raise IllegalAnswer(rule, "a move needs a point on the table")
    elif action == "blend":
        exits = [mob.unique_id for mob in mobs if not isinstance(mob, SlaveMob)]
        if not (isinstance(answer.value, int | np.integer) and answer.value in exits):
            raise IllegalAnswer(rule, f"the value is the ordinary mob to leave by, one of {exits}")
    elif answer.value is not None:
        if not (isinstance(answer.value, str) and answer.value == "denarius"):
            raise IllegalAnswer("SM-B2", "the value of an attack is 'denarius' or nothing")
        if decision.actor is None or not fighters[decision.actor].denarii:
            raise IllegalAnswer("SM-B2", "he has no denarius to spend")


def options(view: View, decision: Decision) -> list[Option]:
    """Labelled answers. On a very crowded table the least pressing are left out."""
    fighters = view.facts.fighters
    if decision.actor is None:
        return [
            Option(Answer("activate", target=f.id), f"Activate {f.name} ({f.flesh} Flesh)")
            for f in (fighters[row] for row in decision.limits["activate"])
        ]
    return list(islice(_actions(view, decision.actor, decision.limits), _MOST_OPTIONS))


def _actions(view: View, row: int, limits: Mapping[str, Json]) -> Iterator[Option]:
    facts: Facts = view.facts
    settings, me, xy = view.settings, facts.fighters[row], view.xy.tolist()
    names = [f.name for f in facts.fighters] + [f"the {mob.name}" for mob in facts.mobs]
    agile = odds(me.agility, 0, settings.success_on, settings.agility_needed)
    engaged = any(foe < len(facts.fighters) for foe in limits.get("attack", ()))
    away = agile if engaged else None

    def strikes(action: str, verb: str, dice: int) -> Iterator[Option]:
        for target in sorted(limits.get(action, ()), key=lambda t: dist(xy[row], xy[t]))[:8]:
            against = settings.mob_defence
            if target < len(facts.fighters):
                rival = facts.fighters[target]
                against = rival.agility if action == "throw" else rival.defence
            answer, label = Answer(action, row, target), f"{verb} {names[target]}"
            yield Option(answer, label, odds(max(dice, 1), against, settings.success_on))
            if me.denarii:
                paid = odds(max(dice + settings.denarius_dice, 1), against, settings.success_on)
                yield Option(answer._replace(value="denarius"), f"{label}, with a denarius", paid)

    yield from strikes("attack", "Attack", me.attack)
    yield from strikes("throw", "Throw at", me.attack - settings.missile_penalty)
    if "step-out" in limits and me.exit is not None:
        yield Option(Answer("step-out", row), f"Step out of {names[me.exit]}")
    idle = "Work at the cage" if me.at_cage else "Stay hidden" if me.exit is not None else "Wait"
    yield Option(Answer("wait", row), idle)
    if "climb" in limits:
        yield Option(Answer("climb", row), "Climb the wall", agile)
    if "market" in limits:
        yield Option(Answer("market", row), "Go to the market", away)
    if far := limits.get("move"):
        (x, y), (left, bottom, right, top) = xy[row], view.terrain.bounds
        for k, way in enumerate(_WAYS):
            east, north = x + far * sin(k * tau / 8), y + far * cos(k * tau / 8)
            point = (min(max(east, left), right), min(max(north, bottom), top))
            yield Option(Answer("move", row, point=point), f"Move {way}", away, far)
    for target in limits.get("blend", ()):
        for mob in facts.mobs:
            if not mob.slavers:
                label = f"Blend into {names[target]}, to leave by {names[mob.id]}"
                yield Option(Answer("blend", row, target, value=mob.id), label)
    for target in sorted(limits.get("approach", ()), key=lambda t: dist(xy[row], xy[t])):
        yield Option(Answer("approach", row, target), f"Approach {names[target]}", away)
