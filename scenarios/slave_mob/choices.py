"""What a gang may answer: the limits of a decision, their check, and options made from them.

A decision's `limits` has a key for each action that is open. Its value is the ids that the action
may target, or the move in G, or the point that a climb ends at, or just True.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from math import dist
from types import MappingProxyType

import numpy as np
import shapely

from hueandcry.agents import Fighter, SlaveMob
from hueandcry.model import (
    MOST_OPTIONS,
    SLACK,
    Answer,
    Decision,
    IllegalAnswer,
    Json,
    Motion,
    Option,
    Pick,
    Point,
    View,
    at_least,
    compass,
    on_table,
    pool_beats,
)

from .facts import Facts
from .state import Brawl

# An action's rule, the fields of the Answer that it takes, and when it is open.
_ACTIONS = {
    "activate": ("SM-B1", ("target",), "to a drawn pebble's gang, for a fighter yet to act"),
    "wait": ("SM-B1", (), "to the active fighter"),
    "move": ("SM-B2", ("point",), "to the active fighter while he is on the table"),
    "approach": ("SM-B2", ("target",), "towards a figure on the table that he does not yet touch"),
    "market": ("SM-15", (), "to a fighter on a table that has a market"),
    "free": ("SM-15", ("target",), "for a gang-mate in the cage that is being opened"),
    "attack": ("SM-B3", ("target", "value"), "against a rival or a mob in base contact"),
    "throw": ("SM-B4", ("target", "value"), "out of a fight, at a rival in range and in sight"),
    "climb": ("SM-B4", (), "out of a fight, beside a low wall with room behind it"),
    "blend": ("SM-B7", ("target", "value"), "out of a fight, into a calm ordinary mob in contact"),
    "step-out": ("SM-B7", (), "in a turn after blending, if there is room beside the mob"),
}


def limits_of(brawl: Brawl, fighter: Fighter) -> Mapping[str, Json]:
    """The actions open to the active fighter."""
    game, fighters, mobs = brawl.game, brawl.fighters, brawl.mobs
    limits: dict[str, Json] = {"wait": True}
    if fighter.exit is not None:
        if fighter.since < game.turn and len(fighter.spots_beside(game.figures[fighter.exit])):
            limits["step-out"] = True
        return MappingProxyType(limits)
    settings, contact = game.settings, game.motion.contact
    others = [f for f in fighters if f is not fighter and f.state == "free"]
    gap = fighter.gaps_to([*others, *mobs])
    rivals = [f.unique_id for f in others if f.gang != fighter.gang]
    foes = [row for row in rivals if gap[row] <= contact]
    crowd = [mob for mob in mobs if gap[mob.unique_id] <= contact]
    targets = {
        "approach": [row for row, far in gap.items() if far > contact],
        "attack": foes + [mob.unique_id for mob in crowd],
    }
    limits["move"] = fighter.stride()
    if brawl.has_market:
        limits["market"] = True
    if not foes:
        near = [row for row in rivals if gap[row] <= settings.missile_range + SLACK]
        targets["throw"] = [row for row in near if fighter.sees(game.figures[row])]
    if not foes and limits["move"]:
        if fighter.stepped_out_in != game.turn:
            calm = [mob for mob in crowd if mob.state == "wandering"]
            targets["blend"] = [mob.unique_id for mob in calm if not isinstance(mob, SlaveMob)]
        if landing := fighter.far_side():
            limits["climb"] = landing
    limits.update({action: tuple(rows) for action, rows in targets.items() if rows})
    return MappingProxyType(limits)


def check_answer(brawl: Brawl, decision: Decision, answer: Answer) -> None:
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
        if answer.point is None or not on_table(brawl.game.terrain, answer.point):
            raise IllegalAnswer(rule, "a move needs a point on the table")
    elif action == "blend":
        exits = [mob.unique_id for mob in brawl.mobs if not isinstance(mob, SlaveMob)]
        if not (isinstance(answer.value, int | np.integer) and answer.value in exits):
            raise IllegalAnswer(rule, f"the value is the ordinary mob to leave by, one of {exits}")
    elif answer.value is not None:
        if not (isinstance(answer.value, str) and answer.value == "denarius"):
            raise IllegalAnswer("SM-B2", "the value of an attack is 'denarius' or nothing")
        if decision.actor is None or not brawl.game.figures[decision.actor].denarii:
            raise IllegalAnswer("SM-B2", "he has no denarius to spend")


def list_options(view: View, decision: Decision) -> list[Option]:
    """Labelled answers. On a very crowded table the least pressing are left out."""
    fighters = view.facts.fighters
    if decision.actor is None:
        return [
            Option(Answer("activate", target=f.id), f"Activate {f.name} ({f.flesh} Flesh)")
            for f in (fighters[row] for row in decision.limits["activate"])
        ]
    return list(islice(_actions(view, decision.actor, decision.limits), MOST_OPTIONS))


def _market_from(view: View, point: Point) -> Pick | None:
    """The market that `Answer("market")` leads to, unless a fighter there already touches it."""
    markets, spot = view.terrain.of_kind("market"), shapely.points(point)
    cages = [
        markets[f.cage] for f in view.facts.fighters if f.gang == view.side and f.cage is not None
    ]
    market = min(cages or markets, key=lambda it: it.shape.distance(spot))
    if shapely.dwithin(market.shape, spot, view.settings.fighter_radius + Motion.contact):
        return None
    return Pick(market.name or "Market", place=market.shape)


def _actions(view: View, row: int, limits: Mapping[str, Json]) -> Iterator[Option]:
    facts: Facts = view.facts
    settings, me, xy = view.settings, facts.fighters[row], view.xy.tolist()
    mobs = {mob.id: f"the {mob.name}" for mob in facts.mobs}
    names = {f.id: f.name for f in facts.fighters} | mobs

    def mob_pick(mob: int) -> list[Pick]:
        return [Pick(mobs[mob].capitalize(), [mob])]

    agile = at_least(settings.agility_needed, me.agility, 6, settings.success_on)
    engaged = any(foe not in mobs for foe in limits.get("attack", ()))
    away, least = agile if engaged else None, settings.success_on

    def strikes(action: str, verb: str, dice: int) -> Iterator[Option]:
        for target in sorted(limits.get(action, ()), key=lambda t: dist(xy[row], xy[t]))[:8]:
            against = settings.mob_defence
            if target not in mobs:
                rival = facts.fighters[target]
                against = rival.agility if action == "throw" else rival.defence
            answer, label = Answer(action, row, target), f"{verb} {names[target]}"
            yield Option(answer, label, pool_beats(max(dice, 1), 6, against, 6, least))
            if me.denarii:
                paid = pool_beats(max(dice + settings.denarius_dice, 1), 6, against, 6, least)
                yield Option(answer._replace(value="denarius"), f"{label}, with a denarius", paid)

    yield from strikes("attack", "Attack", me.attack + facts.charge)
    yield from strikes("throw", "Throw at", me.attack - settings.missile_penalty)
    if "step-out" in limits and me.exit is not None:
        yield Option(
            Answer("step-out", row), f"Step out of {names[me.exit]}", picks=mob_pick(me.exit)
        )
    idle = "Work at the cage" if me.at_cage else "Stay hidden" if me.exit is not None else "Wait"
    yield Option(Answer("wait", row), idle)
    if "climb" in limits:
        landing = Pick("Over the wall", place=limits["climb"], radius=settings.fighter_radius)
        yield Option(Answer("climb", row), "Climb the wall", agile, picks=[landing])
    if not (far := limits.get("move")):
        return
    if "market" in limits and (market := _market_from(view, xy[row])):
        yield Option(Answer("market", row), "Go to the market", away, picks=[market])
    ways, points = zip(*compass(xy[row], far, from_north=True), strict=True)
    ends = view.terrain.ground(settings.fighter_radius).straight([xy[row]] * 8, points).ends()
    for way, (x, y) in zip(ways, ends.tolist(), strict=True):
        if dist((x, y), xy[row]) >= min(2 * settings.fighter_radius, far / 2):
            yield Option(Answer("move", row, point=(x, y)), f"Move {way}", away, far)
    for target in limits.get("blend", ()):
        for mob in facts.mobs:
            if not mob.slavers:
                label = f"Blend into {names[target]}, to leave by {names[mob.id]}"
                answer = Answer("blend", row, target, value=mob.id)
                yield Option(answer, label, picks=mob_pick(mob.id) if mob.id != target else ())
    for target in sorted(limits.get("approach", ()), key=lambda t: dist(xy[row], xy[t])):
        yield Option(Answer("approach", row, target), f"Approach {names[target]}", away)
