"""Answers: refusing the illegal ones, and listing some legal ones for a person or a learner."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import cos, dist, inf, sin, tau
from typing import TYPE_CHECKING

import numpy as np

from hueandcry.agents import Country, Group, Sentry
from hueandcry.model import Answer, Decision, Feature, IllegalAnswer, Option, Point, View

from . import odds
from .actions import SORTS, Deed, is_awake
from .cards import DECK, HAND
from .deployment import fault_of_post, fault_of_start, faults_of_change
from .facts import Facts, Report
from .settings import RaidSettings
from .table import least_gap
from .words import counted

if TYPE_CHECKING:
    from .raid import CattleRaid

MOST_OPTIONS = 64
_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)
_BARRED = {
    "move": ("CR-B4", "the actor must be the leader of one of your groups"),
    "charge": ("CR-B4", "that group cannot reach such an enemy now"),
    "catch": ("CR-19", "that group cannot reach that cow now, or another in its bunch is nearer"),
    "dismantle": ("CR-17", "that takes Rustlers within reach of the pen, and the Totem cards"),
    "break-in": ("CR-18", "that takes Rustlers within reach of a closed pen"),
    "plunder": ("CR-22", "that takes Rustlers within reach of a hut not yet plundered"),
    "wake": ("CR-26a", "that takes a released sentry within reach of an occupied hut"),
    "leave": ("CR-8", "only Rustlers within reach of their own edge may leave"),
    "shoot": ("CR-B5", "that group has no such enemy in range and in sight, or cannot shoot now"),
    "reload": ("CR-B5", "that group has no empty muskets, or cannot act now"),
    "rally": ("CR-B7", "the target must be a friend on the table who has stress"),
    "frighten": ("CR-B7", "the target must be an enemy on the table"),
    "totem": ("CR-B2", "no such Totem card can be played now"),
}
_TOTEMS = {
    "action": "one more action",
    "dice": "more dice on the next roll",
    "distance": "a longer next move",
    "initiative": "take the initiative",
}


def check(raid: "CattleRaid", decision: Decision, answer: Answer) -> None:
    """Raise IllegalAnswer unless the answer may be played."""
    kind, value = decision.kind, answer.value
    if not isinstance(answer.action, str):
        raise IllegalAnswer(decision.rule, "an action is a word")
    if kind == "hand":
        cards = value if isinstance(value, list | tuple) and all(map(_is_whole, value)) else ()
        if answer[:4] != ("hand", None, None, None) or not (
            len(cards) == len(set(cards).intersection(DECK)) == HAND
        ):
            raise IllegalAnswer("CR-B1", 'a "hand" is three different cards from 1 to 7')
    elif not (value is None or isinstance(value, str) or _is_whole(value)):
        raise IllegalAnswer(decision.rule, "the value must be a word or a whole number")
    elif kind == "act":
        _check_deed(raid, decision, answer)
    elif fault := _fault(raid, decision, answer):
        raise IllegalAnswer(decision.rule, fault)


def _is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _fault(raid: "CattleRaid", decision: Decision, answer: Answer) -> str | None:
    kind, land = decision.kind, raid.land
    if decision.offers:
        if any(answer[:5] == option.answer[:5] for option in decision.offers):
            return None
        return f"choose one of: {'; '.join(option.label for option in decision.offers[:8])}"
    if kind == "terrain":
        if answer[:5] == ("keep", None, None, None, None):
            return None
        pieces = [piece for piece in land.terrain.features if piece.name == answer.value]
        if not pieces or answer.action != ("shift" if answer.point else "remove"):
            return (
                'answer "keep", "remove" with a piece\'s name, or "shift" with a name and a point'
            )
        return next(faults_of_change(land, pieces[0], answer.point, raid.settings), None)
    if answer.action != kind or answer.actor not in (None, decision.actor) or not answer.point:
        return f'answer "{kind}" with a point, for the group that is asked about'
    if kind == "post":
        return fault_of_post(land, answer.point)
    return fault_of_start(land, answer.point, raid.settings)


def _check_deed(raid: "CattleRaid", decision: Decision, answer: Answer) -> None:
    action, value = answer.action, answer.value
    if action == "done":
        return
    if action not in _BARRED:
        raise IllegalAnswer("CR-B1", f"an action is one of: {', '.join(_BARRED)}, done")
    rule, why = _BARRED[action]
    left = decision.limits["actions"]
    if action in SORTS and not (left[SORTS[action]] or left["any"]):
        raise IllegalAnswer("CR-B1", f"the card has no {SORTS[action]} action left")
    if (action == "move") != (answer.point is not None):
        raise IllegalAnswer(rule, 'a "move" needs a point, and no other action takes one')
    if answer.point and not raid.land.on_table(answer.point):
        raise IllegalAnswer("CR-8", "that point is off the table")
    who = answer[:3]
    for deed in decision.limits["deeds"]:
        if deed[:3] != who:
            continue
        if action == "catch" and not (_is_whole(value) and 1 <= value <= deed.value):
            raise IllegalAnswer(rule, f"name a number of cows from 1 to {deed.value}")
        if action in ("move", "catch") or value == deed.value:
            return
    for group in raid.columns[decision.side].groups:
        if group.unique_id == answer.actor:
            rule, why = _hindrance(raid, group, action) or (rule, why)
    raise IllegalAnswer(rule, why)


def _hindrance(raid: "CattleRaid", group: Group, action: str) -> tuple[str, str] | None:
    """The rule that stops one of the side's own groups from acting, and how."""
    if group.place in ("escaped", "eliminated"):
        return "CR-B1", f"{group.does('take')} no further part"
    if not is_awake(raid, group):
        if isinstance(group, Sentry):
            return "CR-9", f"{group.name} keeps his post until he detects someone"
        return "CR-6", f"{group.does('sleep')} until the village wakes"
    if group.acted:
        return "CR-B1", f"{group.does('get')} only one action in a phase"
    if group.hut and action == "shoot":
        return "CR-25", "nobody shoots from a hut"
    return None


def options(view: View, decision: Decision) -> Sequence[Option]:
    """At most MOST_OPTIONS legal answers to a decision that has no offers."""
    land, settings = view.facts.land, view.settings
    if decision.kind == "act":
        return _deeds(view, decision.limits["deeds"])
    if decision.kind == "terrain":
        return list(islice(_changes(land, settings), MOST_OPTIONS))
    kind, rings = decision.kind, {"just ": 1.0, "": settings.medium, "far ": settings.long}
    if kind == "start":
        rings = {"": settings.long + 1, "far ": settings.long + settings.medium}
    spots = {
        f"{how_far}{way} of the pen".capitalize(): point
        for how_far, inches in rings.items()
        for way, point in _round(land, land.pen.centre, land.pen.radius + inches)
    } | {f"Corner {number}": corner for number, corner in enumerate(land.corners, 1)}
    return [
        Option(Answer(kind, decision.actor, point=point), label, reach=inf)
        for label, point in spots.items()
        if not (
            fault_of_post(land, point) if kind == "post" else fault_of_start(land, point, settings)
        )
    ]


def _round(land: Country, centre: Point, inches: float) -> Iterator[tuple[str, Point]]:
    """The points of the compass, the four main ones first."""
    for index in (0, 4, 2, 6, 1, 5, 3, 7):
        x, y = inches * cos(index * tau / 8), inches * sin(index * tau / 8)
        yield _COMPASS[index], land.clamp((centre[0] + x, centre[1] + y))


def _changes(land: Country, settings: RaidSettings) -> Iterator[Option]:
    """CR-4: keep the card, or remove or shift each piece, those nearest the pen first."""
    yield Option(Answer("keep"), "Keep the card")
    discs = [(f, land.pieces[f.name]) for f in land.terrain.features]
    discs.sort(key=lambda pair: dist(pair[1].centre, land.pen.centre))
    x0, y0, x1, y1 = land.terrain.bounds
    grid = np.stack(np.meshgrid(np.linspace(x0, x1, 25), np.linspace(y0, y1, 19)), -1).reshape(
        -1, 2
    )
    away = np.linalg.norm(grid[:, None] - [disc.centre for _, disc in discs], axis=2)
    for piece, disc in discs:
        if not any(faults_of_change(land, piece, None, settings)):
            yield Option(Answer("remove", value=piece.name), f"Remove {piece.name}")
        needed = [
            0.0
            if other is piece
            else disc.radius + it.radius + least_gap(piece.kind, other.kind, settings)
            for other, it in discs
        ]
        if point := _first_legal(land, piece, grid[(away > needed).all(axis=1)].tolist(), settings):
            yield Option(
                Answer("shift", point=point, value=piece.name), f"Move {piece.name}", reach=inf
            )


def _first_legal(
    land: Country, piece: Feature, points: list[list[float]], settings: RaidSettings
) -> Point | None:
    for x, y in sorted(points, key=lambda point: dist(point, land.centre))[:3]:
        if not any(faults_of_change(land, piece, (x, y), settings)):
            return x, y
    return None


def _deeds(view: View, deeds: Sequence[Deed]) -> list[Option]:
    """Every deed but plain moves, then as many ways to move each group as there is room for."""
    facts: Facts = view.facts
    moves = [deed for deed in deeds if deed.action == "move"][: MOST_OPTIONS // 2]
    others = (option for deed in deeds if deed.action != "move" for option in _labelled(view, deed))
    listed = list(islice(others, MOST_OPTIONS - 1 - len(moves)))
    share = (MOST_OPTIONS - 1 - len(listed)) // max(len(moves), 1)
    for deed in moves:
        assert deed.actor is not None and isinstance(deed.value, float)
        group = facts.groups[deed.actor]
        reach = deed.value if group.place == "on table" else inf
        for way, point in islice(_ways(facts, group, deed.value), share):
            answer = Answer("move", group.id, point=point)
            listed.append(Option(answer, f"{group.name}: move {way}", reach=reach))
    return [*listed, Option(Answer("done"), "Do no more this phase")]


def _ways(facts: Facts, group: Report, inches: float) -> Iterator[tuple[str, Point]]:
    land, at = facts.land, group.at
    if at is None:
        yield "onto the table, towards the pen", land.pen.centre
        yield from (
            (f"onto the table, towards edge {e.name}", e.centre) for e in land.edges.values()
        )
        return
    goals = {"towards the pen": land.pen.centre}
    if facts.exit:
        goals["towards home"] = land.edges[facts.exit].face(at)
    for way, (x, y) in goals.items():
        share = min(inches / (dist(at, (x, y)) + 1e-9), 1.0)
        yield way, land.clamp((at[0] + (x - at[0]) * share, at[1] + (y - at[1]) * share))
    yield from _round(land, at, inches)


def _labelled(view: View, deed: Deed) -> Iterator[Option]:
    facts, settings = view.facts, view.settings
    action, answer = deed.action, Answer(*deed[:3], None, deed.value)
    target = facts.groups.get(deed.target)
    name = target.name if target else facts.hidden.get(deed.target)
    if action == "totem":
        yield Option(answer, f"Totem card: {_TOTEMS[answer.value]}")
        return
    if deed.actor is None:
        dice = len(target.stress) if action == "rally" else 1
        chance = odds.at_least(1, dice, settings.stress.influence_die, settings.success)
        yield Option(answer, f"{action.title()} {name}", chance)
        return
    group, extra = facts.groups[deed.actor], facts.boosts.count("dice") * settings.totems.dice
    if action == "catch":
        for cows in range(1, min(answer.value, 4) + 1):
            label = f"{group.name}: catch {counted(cows, 'cow')}"
            yield Option(
                answer._replace(value=cows), label, odds.catch(group, cows, settings, extra)
            )
    elif action == "charge":
        yield Option(
            answer, f"{group.name}: charge {name}", odds.melee(group, target, settings, extra)[0]
        )
    elif action == "break-in":
        yield Option(
            answer, f"{group.name}: break into the pen", odds.break_in(group, settings, extra)
        )
    else:
        words = {
            "shoot": f"shoot at {name}",
            "dismantle": "dismantle the pen",
            "leave": "leave the table",
        }
        yield Option(
            answer,
            f"{group.name}: {words.get(action) or f'{action} {deed.value or str()}'.strip()}",
        )
