"""Grabs and escapes, which can come at any moment of a turn (C-5, C-8)."""

from math import dist
from typing import Any

from hueandcry.agents import live
from hueandcry.model import Figure, Floats, Mark

from ..live import first_within, nothing_between, touch
from .settings import CHASER, FUGITIVE
from .state import ChaseState

_FASTEST_CLOSING = 24.0  # metres a second


def within_a_turn(chase: ChaseState) -> list[tuple[Any, Any]]:
    """Each chaser with whomever he would grab, and might come within reach of in this turn."""
    figures, pairs = chase.game.figures, []
    for chaser in chase.people(CHASER):
        wanted = {it.who for it in chaser.sightings if it.taken_for == FUGITIVE}
        if isinstance(chaser.goal, Figure) and chaser.goal.kind in (FUGITIVE, "civilian"):
            wanted.add(chaser.goal.unique_id)
        reach = _FASTEST_CLOSING * chase.settings.turn_seconds + chaser.reach + 1
        others = (figures[row] for row in sorted(wanted - chaser.cleared))
        pairs += [(chaser, other) for other in others if chaser.distance_to(other) < reach]
    return pairs


def settle(chase: ChaseState, before: Floats, start: float, end: float) -> None:
    """Play what happened while the figures went from `before` to where they are, in its order."""
    xy = chase.game.figures.xy
    due: list[tuple[float, Any, Any]] = []
    for chaser, other in chase.grabs:
        if (share := touch(chaser, other, chaser.reach, before)) is not None:
            due.append((share, chaser, other))
    radius = chase.settings.exit_radius
    for fugitive in chase.fugitives:
        row, here = fugitive.unique_id, fugitive.xy
        for exit in chase.exits if fugitive.on_table else ():
            if dist(here, exit) < radius + _FASTEST_CLOSING * (end - start):
                share = first_within(before[row] - exit, xy[row] - exit, radius)
                if share is not None and nothing_between(chase.game, here, exit):
                    due.append((share, None, fugitive))
    for share, chaser, other in sorted(due, key=lambda it: it[0]):
        if not other.on_table or other.unique_id in chase.held:
            continue
        if chaser is None:
            _escape(chase, other)
        elif chaser.on_table and chaser.unique_id not in chase.held:
            _grab(chase, chaser, other, start + share * (end - start))


def _grab(chase: ChaseState, chaser: Any, other: Any, time: float) -> None:
    game, row, who = chase.game, chaser.unique_id, other.unique_id
    marks = [Mark("ripple", other.xy, radius=6, tone=CHASER)]
    if other.kind == FUGITIVE:
        text = f"{chase.name_of(chaser)} seizes {chase.name_of(other).lower()} after {time:.1f} s."
        game.log("C-5", text, row, who, moment="Captured", marks=marks)
        other.state = "captured"
        chase.capture_time = (
            round(float(time), 3) if chase.capture_time is None else chase.capture_time
        )
        for fellow in chase.chasers:
            if fellow is chaser or fellow.sees(other):
                fellow.let_go(who)
        return
    text = f"{chase.name_of(chaser)} stops the wrong man, and loses {chaser.stop_seconds:g} s."
    game.log("C-5", text, row, who, seen_by=(CHASER,), moment="Wrong man", marks=marks)
    chase.tally["false_stops"] += 1
    chase.held |= dict.fromkeys((row, who), time + chaser.stop_seconds)
    chaser.state = other.state = "held"
    chase.send([row, who], 0.0, [chaser.xy, other.xy])
    chaser.say(live.Cleared(who))
    for fellow in chase.chasers:  # those who are watching the same man see him let go
        if fellow is chaser or any(it.who == who for it in fellow.in_sight(FUGITIVE)):
            fellow.let_go(who)


def let_go(chase: ChaseState) -> None:
    """End the false stops whose time is up."""
    for row in [row for row, until in chase.held.items() if until <= chase.game.clock]:
        figure = chase.game.figures[row]
        del chase.held[row]
        if figure.state == "held":
            figure.state = "active" if figure.kind == CHASER else "walking"


def _escape(chase: ChaseState, fugitive: Any) -> None:
    marks = [Mark("ripple", fugitive.xy, radius=6, tone=FUGITIVE)]
    text = f"{chase.name_of(fugitive)} gets away through an exit."
    chase.game.log("C-8", text, fugitive.unique_id, moment="Escaped", marks=marks)
    fugitive.state = "escaped"
