"""A turn of Mob Rules, in the order of the text."""

from collections.abc import Callable
from math import dist

from hueandcry.agents import by_road, by_sidewalk, civilians_between
from hueandcry.model import Decision, Figure, Play, as_points, as_rows, goal_of, way_round

from .combat import fight
from .crowd import after_moving, hider_moves, paced, pursuer_moves, restate_cars
from .mission import deeds
from .returning import come_back
from .scoring import judge
from .searching import offer_reveal, scan
from .state import CAR, HIDER, PURSUER, Hunt

Action = Callable[[Hunt, int], Play[None]]


def play_turn(hunt: Hunt) -> Play[None]:
    """MR-B1: the crowd moves, then come initiative, command, movement and combat."""
    _clear_the_turn(hunt)
    judge(hunt)  # an agent may have removed someone on whom the mission hangs
    command, combat = _phase(hunt, "Command", scan), _phase(hunt, "Combat", fight)
    for phase in (_crowd(hunt), command, _movement(hunt), combat):
        if not hunt.over:
            yield from phase
    judge(hunt, time_is_up=hunt.game.turn >= hunt.settings.turns)


def _clear_the_turn(hunt: Hunt) -> None:
    hunt.panic, hunt.gunfire, hunt.scares, hunt.shots = hunt.scares, tuple(hunt.shots), [], []
    hunt.initiative, hunt.holding, hunt.scanned, hunt.sprinted = None, "", set(), set()
    hunt.leaving, hunt.daring, hunt.hider_moved, hunt.advanced = [], {}, [], set()
    hunt.reached = frozenset()


def _crowd(hunt: Hunt) -> Play[None]:
    hunt.phase = "Crowd"
    back = come_back(hunt)
    hunt.heading_in = as_rows(back if hunt.settings.returning == "heads-in" else [])
    yield from offer_reveal(hunt, "first")
    yield from pursuer_moves(hunt)
    after_moving(hunt)
    yield from offer_reveal(hunt, "between")
    moved = (yield from hider_moves(hunt)).tolist()
    yield from deeds(hunt, [row for row in hunt.secrets.disguised if row in moved], "escape")
    after_moving(hunt)


def _movement(hunt: Hunt) -> Play[None]:
    hunt.phase = "Movement"
    yield from deeds(hunt, hunt.secrets.disguised, "collect", "board")
    acted = yield from _phase(hunt, "Movement", move)
    hunt.game.motion.settle(hunt.settings.turn_seconds)
    if hunt.settings.motion == "flowing":
        after_moving(hunt)
    restate_cars(hunt)
    free = [row for row in hunt.revealed if row in acted or row not in hunt.reached]
    yield from deeds(hunt, free, "escape", "collect", "board")
    yield from deeds(hunt, _flight_cars(hunt), "escape")


def _phase(hunt: Hunt, name: str, act: Action) -> Play[list[int]]:
    """MR-10: whoever unmasks to act, the initiative's winner, its loser. Returns who had a go."""
    hunt.phase, hunt.holding = name, "" if hunt.holding == "phase" else hunt.holding
    hunt.waiting = tuple(row for row in hunt.layout.pursuers if _able(hunt, row))
    if not hunt.over:
        _roll_initiative(hunt)
    acted = yield from offer_reveal(hunt, "first")
    for row in acted:
        if _able(hunt, row):
            yield from act(hunt, row)
            judge(hunt)
    _roll_initiative(hunt)
    for side in (HIDER, PURSUER) if hunt.initiative == HIDER else (PURSUER, HIDER):
        while waiting := [r for r in _figures(hunt, side) if r not in acted and _able(hunt, r)]:
            acted.append(waiting[0])
            hunt.waiting = tuple(waiting[1:]) if side == PURSUER else hunt.waiting
            yield from act(hunt, waiting[0])
            judge(hunt)
            _roll_initiative(hunt)
            yield from offer_reveal(hunt, "between")
            _roll_initiative(hunt)
    return acted


def _figures(hunt: Hunt, side: str) -> list[int]:
    if side == HIDER:
        return hunt.revealed + (_flight_cars(hunt) if hunt.phase == "Movement" else [])
    return (hunt.targets if hunt.phase == "Movement" else []) + list(hunt.layout.pursuers)


def _flight_cars(hunt: Hunt) -> list[int]:
    return sorted(set(hunt.aboard.values()))


def _able(hunt: Hunt, row: int) -> bool:
    """Whether a figure can act in this phase."""
    if hunt.over or not hunt.on_table(row):
        return False
    is_pursuer = row in hunt.layout.pursuers
    if hunt.phase == "Combat":
        return row not in hunt.sprinted and (hunt.alert or not is_pursuer)
    held = hunt.pinned(row) or row in hunt.reached
    return not held and (hunt.phase == "Movement" or (is_pursuer and hunt.alert))


def _roll_initiative(hunt: Hunt) -> None:
    """MR-10 and MR-B1: once a turn, as soon as an unmasked hider is in play."""
    if hunt.initiative or hunt.over or not hunt.revealed:
        return
    settings, dice = hunt.settings, list[int]()
    commands = [settings.profile(g).command for g in (settings.hider_grade, settings.pursuer_grade)]
    hider = pursuer = 0
    while hider == pursuer:
        dice += hunt.game.dice.roll(2)
        hider, pursuer = dice[-2] + commands[0], dice[-1] + commands[1]
    hunt.initiative = HIDER if hider > pursuer else PURSUER
    scores = f"{max(hider, pursuer)} to {min(hider, pursuer)}"
    text = f"The {hunt.initiative.capitalize()} wins the initiative, {scores}."
    hunt.game.log("MR-10", text, dice=dice, winner=hunt.initiative)


def move(hunt: Hunt, row: int) -> Play[None]:
    """MR-B3, MR-3: one figure's move, to a point or into contact with another figure.

    If it has a goal of its own it goes there instead, and its side says only whether it sprints.
    """
    game, settings, figure = hunt.game, hunt.settings, hunt.game.figures[row]
    kind = figure.kind
    is_car, is_target, is_pursuer = kind == "car", kind == "target", kind == "pursuer"
    inches = settings.flight_move if is_car else settings.crowd_move if is_target else settings.move
    inches, pace = figure.stride() if is_pursuer else inches, figure.pace
    sprint = None
    slowed = row in hunt.scanned or (hunt.wounds[row] and settings.wounds_slow)
    if pace and not (is_car or is_target or (is_pursuer and not hunt.alert) or slowed):
        sprint = (inches + hunt.profile(row).agility) * hunt.inch * pace
    limits = {"move": inches * hunt.inch * pace, "sprint": sprint}
    prompt = f"Move {hunt.mentioned(row)}."
    answer = yield Decision(hunt.side_of(row), "advance", "MR-B3", prompt, row, limits)
    if (goal := goal_of(figure)) is None:
        if answer.action == "pass":
            return
        goal = answer.point or game.figures[answer.target or 0]
    if answer.action == "sprint":
        inches += hunt.profile(row).agility
        hunt.sprinted.add(row)
    rows, chase = as_rows(row), None
    if isinstance(goal, Figure):
        chase, goal = None if is_car or is_target else as_rows(goal.unique_id), goal.xy
    if is_car:
        routes = by_road(game, rows, as_points(goal))
    elif is_target:
        routes = by_sidewalk(game, rows, as_points(goal))[1]
    else:
        routes = hunt.ground.routes(figure.xy, goal)
        if settings.motion == "measured":
            far = min(inches * pace * hunt.inch, routes.lengths().item())
            routes = way_round(game, row, routes, far - 2 * figure.radius * (chase is not None))
    holds = chase is not None and _would_hold(hunt, row, chase.item(), answer.action == "sprint")
    orders, start = paced(hunt, rows, routes, inches * pace, chase), hunt.at(row)
    game.motion.order(orders)
    hunt.advanced.add(row)
    verb = "drives" if is_car else "sprints" if answer.action == "sprint" else "moves"
    if settings.motion == "flowing":
        text, moved = "sets off" + " at a sprint" * (verb == "sprints"), rows
    elif (gone := dist(start, hunt.at(row)) / hunt.inch) >= 0.05:
        text, moved = f"{verb} {gone:.1f} inches", rows
    else:
        text, moved = "gets no further", rows[:0]
    if chase is not None:
        other, link = chase.item(), " and" if len(moved) else ", but"
        arrived = settings.motion == "measured" and hunt.touching(row, other)
        if arrived and holds:
            hunt.reached |= {other}
            text += f"{link} {'catches up with' if other in hunt.advanced else 'stops'}"
        else:
            text += " and comes up to" if arrived and len(moved) else " towards"
        text += f" {hunt.mentioned(other)}"
    game.log("MR-B3", f"{hunt.called(row)} {text}.", row, **hunt.sure_of(moved))


def _would_hold(hunt: Hunt, row: int, other: int, sprinting: bool) -> bool:
    """MR-B3: whether getting to an enemy or a suspect will keep him where he is for the turn.

    A sprint does so only from a clear view of him.
    """
    settings, figures = hunt.settings, hunt.game.figures
    if (
        not settings.contact_holds
        or settings.motion != "measured"
        or figures.kind.item(other) == CAR
    ):
        return False
    seen = not sprinting or civilians_between(figures[row], hunt.at(other)) == 0
    return seen and hunt.side_of(row) != hunt.side_of(other)
