"""The movement phase: pursuers, unmasked hiders, the target and flight cars (MR-B3, MR-3)."""

from hueandcry.agents import by_road, by_sidewalk
from hueandcry.model import Answer, Decision, IllegalAnswer, Play, as_points, as_rows

from .crowd import paced
from .facts import CAR
from .hunt import Hunt


def move(hunt: Hunt, row: int) -> Play[None]:
    """One figure's move, to a point or into contact with another figure."""
    game, settings, figures = hunt.game, hunt.settings, hunt.game.figures
    is_car, is_target = figures.kind[row] == CAR, row == hunt.layout.target
    inches = settings.flight_move if is_car else settings.crowd_move if is_target else settings.move
    patrolling = not hunt.alert and row in hunt.layout.pursuers
    sprint = None
    if not (is_car or is_target or patrolling or row in hunt.scanned):
        sprint = (inches + hunt.profile(row).agility) * hunt.inch
    limits = {"move": inches * hunt.inch, "sprint": sprint}
    prompt = f"Move {hunt.name(row).replace('The', 'the')}."
    answer = yield Decision(hunt.side_of(row), "advance", "MR-B3", prompt, row, limits)
    if answer.action == "pass":
        return
    if answer.action == "sprint":
        inches += hunt.profile(row).agility
        hunt.sprinted.add(row)
    rows = as_rows(row)
    goal = as_points(answer.point or ()) if answer.target is None else figures.xy[[answer.target]]
    if is_car:
        routes = by_road(game, rows, goal)
    elif is_target:
        routes = by_sidewalk(game, rows, goal)[1]
    else:
        routes = game.terrain.ground(figures.radius.item(row)).routes(figures.xy[rows], goal)
    chase = None if answer.target is None or is_car or is_target else as_rows(answer.target)
    game.motion.order(paced(hunt, rows, routes, inches)._replace(chase=chase))


def check_advance(hunt: Hunt, decision: Decision, answer: Answer) -> None:
    """A goal beyond reach is legal: the figure goes as far as it may."""
    if answer.action == "pass":
        return
    if answer.action == "sprint" and decision.limits["sprint"] is None:
        raise IllegalAnswer("MR-B3" if hunt.alert else "MR-16", "this figure cannot sprint now")
    if answer.action not in ("move", "sprint") or (answer.point is None) == (answer.target is None):
        raise IllegalAnswer(
            "MR-B3", "answer 'move' or 'sprint' with a point or a target, or 'pass'"
        )
    if answer.target is not None and not hunt.on_table(answer.target):
        raise IllegalAnswer("MR-B3", f"figure {answer.target} is not on the table")
