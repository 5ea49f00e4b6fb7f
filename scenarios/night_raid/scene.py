"""What is shown of a night raid. A side sees only its own minds, and what they have sensed."""

from collections.abc import Iterator
from typing import Any

from hueandcry.model import EVERYONE, Line, Mark, Panel, Scene

from ..herding import cow_details, drover_marks
from ..live import person_details, person_marks
from .scoring import count, quota
from .settings import HERDSMEN, RUSTLERS, SIDES
from .state import RaidState

_MOST_LISTED, _DARKEST = 6, 0.68


def scene(raid: RaidState, viewer: str) -> Scene:
    """The scene for a side, or for EVERYONE."""
    marks, panels = list(_sounds(raid, viewer)), [_score(raid, viewer)]
    details = cow_details(raid) if viewer == EVERYONE else {}
    for side in SIDES if viewer == EVERYONE else (viewer,):
        people = sorted(raid.people(side), key=lambda it: it.state == "asleep")
        for person in people:
            details[person.unique_id] = person_details(person)
            if person.state != "asleep":
                marks += [*person_marks(person, side), *drover_marks(raid, person, side)]
        lines = [Line(f"{it.kind.title()} {it.unique_id}", _doing(it), side) for it in people]
        panels += [Panel(side.title(), lines[:_MOST_LISTED])] * bool(lines)
    marks.append(Mark("badge", raid.pen.gate, tone="neutral", text="Gate"))
    if viewer != HERDSMEN:
        marks.append(Mark("disc", raid.home, radius=raid.settings.home_radius, tone=RUSTLERS))
        marks.append(Mark("badge", raid.home, tone=RUSTLERS, text="Home"))
    gauges = {"Cows stolen": float(count(raid, "stolen"))} if viewer != HERDSMEN else {}
    if viewer != RUSTLERS:
        gauges["Asleep"] = float(count(raid, "asleep"))
    darkness = round(_DARKEST * (1 - raid.daylight), 2)
    return Scene(_phase(raid, viewer), marks, panels, gauges, details, darkness)


def _doing(person: Any) -> str:
    return "asleep" if person.state == "asleep" else str(person.reason)


def _phase(raid: RaidState, viewer: str) -> str:
    alarm = raid.times["alarm_time"] is not None
    if viewer == RUSTLERS:
        alarm = any(it.detected for it in raid.cast if it.kind == "rustler")
    return (
        "Alarm"
        if alarm
        else "The gate is open"
        if raid.gate_open and not (viewer == HERDSMEN and raid.unaware)
        else "All quiet"
    )


def _score(raid: RaidState, viewer: str) -> Panel:
    lines = [Line("Time", f"{raid.game.clock:.0f} of {raid.settings.seconds:g} s")]
    if viewer != HERDSMEN:
        lines.append(Line("Stolen", f"{count(raid, 'stolen')}, of {quota(raid)} needed", RUSTLERS))
    if captured := count(raid, "captured"):
        lines.append(Line("Captured", str(captured), HERDSMEN))
    return Panel("The raid", lines)


def _sounds(raid: RaidState, viewer: str) -> Iterator[Mark]:
    """How far each sound carries, and where a listener thinks that one came from."""
    for place, reach, side in raid.sounds:
        mark = Mark("ripple", place, radius=reach, tone=side or "warning", layer="Sounds")
        if side == RUSTLERS:
            mark = mark._replace(shape="ring", meaning="How far a rustler is heard")
        if viewer in (side, EVERYONE):
            yield mark
    for man in raid.people(HERDSMEN) if viewer != RUSTLERS else ():
        if not man.quarry() and (noise := man.looking_into()):
            ring = Mark("ring", noise.place, radius=1 + noise.error, tone="warning", layer="Sounds")
            yield ring._replace(meaning="Where a sound seemed to be")
            yield Mark("line", man.unique_id, noise.place, tone="warning", layer="Sounds")
