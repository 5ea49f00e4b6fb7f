"""Some of the legal answers, labelled and with their odds, for a person or a learner."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import dist, inf

import numpy as np

from hueandcry.agents import Country
from hueandcry.model import (
    MOST_OPTIONS,
    Answer,
    Decision,
    Feature,
    Option,
    Pick,
    Point,
    View,
    at_least,
    clamp,
    compass,
    counted,
)

from .cards import TOTEM_GIVES
from .choices import Deed
from .facts import Facts, Report
from .forces import every_column, list_columns
from .odds import break_in_odds, catch_odds, melee_odds, past_dangers, shot_odds
from .picks import edge_pick, group_picks, home_pick, pen_pick
from .set_up import fault_of_post, fault_of_start, faults_of_change
from .settings import RUSTLERS, RaidSettings
from .table import least_gap

_DEEDS = {
    "charge": "charge {name}",
    "shoot": "shoot at {name}",
    "plunder": "plunder {value}",
    "wake": "wake {value}",
    "dismantle": "dismantle the pen",
    "break-in": "break into the pen",
    "leave": "leave the table",
}


def list_options(view: View, decision: Decision) -> Sequence[Option]:
    """At most MOST_OPTIONS legal answers to a decision that has no offers."""
    land, settings = view.facts.land, view.settings
    if decision.kind == "act":
        return _deeds(view, decision.limits["deeds"], decision.limits["dangers"])
    if decision.kind == "column":
        return list_columns(decision, settings)
    if decision.kind in ("terrain", "lay-out"):
        return list(islice(_changes(land, settings, decision.side), MOST_OPTIONS))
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


def list_more_options(view: View, decision: Decision) -> Sequence[Option]:
    """A person builds his column from cards, so he is offered every one."""
    return every_column(decision, view.settings) if decision.kind == "column" else ()


def _round(land: Country, centre: Point, inches: float) -> Iterator[tuple[str, Point]]:
    """The points of the compass, the four main ones first."""
    points = compass(centre, inches)
    return ((points[k][0], clamp(land.terrain, points[k][1])) for k in (0, 4, 2, 6, 1, 5, 3, 7))


def _changes(land: Country, settings: RaidSettings, side: str) -> Iterator[Option]:
    """CR-1, CR-4: change nothing, or remove or shift each piece, those nearest the pen first."""
    yield Option(Answer("keep"), "Keep the card" if side == RUSTLERS else "Leave it as it is")
    discs = [(f, land.pieces[f.name]) for f in land.terrain.features]
    discs.sort(key=lambda pair: dist(pair[1].centre, land.pen.centre))
    x0, y0, x1, y1 = land.terrain.bounds
    across, up = np.meshgrid(np.linspace(x0, x1, 25), np.linspace(y0, y1, 19))
    grid = np.column_stack([across.ravel(), up.ravel()])
    away = np.linalg.norm(grid[:, None] - [disc.centre for _, disc in discs], axis=2)
    for piece, disc in discs:
        if not any(faults_of_change(land, piece, None, settings, side)):
            yield Option(Answer("remove", value=piece.name), f"Remove {piece.name}")
        gaps = [disc.radius + d.radius + least_gap(piece.kind, f.kind, settings) for f, d in discs]
        needed = np.where([other is piece for other, _ in discs], 0.0, gaps)
        clear = grid[(away > needed).all(axis=1)].tolist()
        if point := _first_legal(land, piece, clear, settings, side):
            answer = Answer("shift", point=point, value=piece.name)
            yield Option(answer, f"Move {piece.name}", reach=inf)


def _first_legal(
    land: Country, piece: Feature, points: list[list[float]], settings: RaidSettings, side: str
) -> Point | None:
    for x, y in sorted(points, key=lambda point: dist(point, land.centre))[:3]:
        if not any(faults_of_change(land, piece, (x, y), settings, side)):
            return x, y
    return None


def _deeds(view: View, deeds: Sequence[Deed], dangers: Sequence[Deed]) -> list[Option]:
    """Every deed but plain moves, then as many ways to move each group as there is room for."""
    facts: Facts = view.facts
    moves = [deed for deed in deeds if deed.action == "move"][: MOST_OPTIONS // 2]
    aimed = [deed for deed in deeds if deed.action != "move"]
    picks = group_picks(view)
    others = (
        option._replace(picks=_picks_of(facts, deed, picks))
        for deed in aimed
        for option in _labelled(view, deed, dangers.count(deed))
    )
    listed = list(islice(others, MOST_OPTIONS - 1 - len(moves)))
    share = (MOST_OPTIONS - 1 - len(listed)) // max(len(moves), 1)
    for deed in moves:
        assert deed.actor is not None and isinstance(deed.value, float)
        group = facts.groups[deed.actor]
        reach = deed.value if group.place == "on table" else inf
        for way, point, *towards in islice(_ways(facts, group, deed.value), share):
            answer, label = Answer("move", group.id, point=point), f"{group.name}: move {way}"
            listed.append(Option(answer, label, None, reach, [picks[group.id], *towards]))
    return [*listed, Option(Answer("done"), "Do no more this phase")]


def _picks_of(facts: Facts, deed: Deed, groups: Mapping[int, Pick]) -> list[Pick]:
    picks = [groups[row] for row in (deed.actor, deed.target) if row is not None and row in groups]
    if deed.action in ("break-in", "dismantle"):
        picks.append(pen_pick(facts.land))
    elif deed.action == "leave":
        picks.append(home_pick(facts))
    return picks


def _ways(
    facts: Facts, group: Report, inches: float
) -> Iterator[tuple[str, Point] | tuple[str, Point, Pick]]:
    """Some moves: the words, the point and, if it has a name, what the move is towards."""
    land, at, pen = facts.land, group.at, pen_pick(facts.land)
    if at is None:
        yield "onto the table, towards the pen", land.pen.centre, pen
        for name, edge in land.edges.items():
            yield f"onto the table, towards edge {name}", edge.centre, edge_pick(land, name)
        return
    yield "towards the pen", land.between(at, land.pen.centre, inches), pen
    if facts.exit:
        home = land.between(at, land.edges[facts.exit].face(at), inches)
        yield "towards home", home, home_pick(facts)
    yield from _round(land, at, inches)


def _labelled(view: View, deed: Deed, areas: int) -> Iterator[Option]:
    facts, settings = view.facts, view.settings
    action, answer = deed.action, Answer(*deed[:3], None, deed.value)
    target = facts.groups.get(deed.target)
    name = target.name if target else facts.hidden.get(deed.target)
    if action == "totem":
        yield Option(answer, f"Totem card: {TOTEM_GIVES[answer.value]}")
        return
    if deed.actor is None:
        dice = len(target.stress) if action == "rally" else 1
        chance = at_least(1, dice, settings.stress.influence_die, settings.success)
        yield Option(answer, f"{action.title()} {name}", chance)
        return
    group, extra = facts.groups[deed.actor], facts.boosts.count("dice") * settings.totems.dice
    fates = past_dangers(group, areas, settings)
    risk = ", through dangerous ground" * bool(areas)
    if action == "catch":
        for cows in range(1, min(answer.value, 4) + 1):
            chance = sum(p * catch_odds(it, cows, settings, extra) for p, it in fates)
            label = f"{group.name}: catch {counted(cows, 'cow')}{risk}"
            yield Option(answer._replace(value=cows), label, chance)
        return
    words, odds = _DEEDS.get(action, action).format(name=name, value=deed.value), None
    if action == "charge":
        odds = sum(p * melee_odds(it, target, settings, extra)[0] for p, it in fates)
    elif action == "break-in":
        odds = sum(p * break_in_odds(it, settings, extra) for p, it in fates)
    elif action == "shoot":
        odds = shot_odds(group, target, facts, settings, extra)
    yield Option(answer, f"{group.name}: {words}{risk}", odds)
