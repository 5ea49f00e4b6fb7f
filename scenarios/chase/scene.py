"""What is shown of a chase. A side sees only its own minds, and what they have sensed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hueandcry.agents import live
from hueandcry.model import EVERYONE, Floats, Line, Mark, Panel, Scene

from ..live import person_details, person_marks
from .scoring import count
from .settings import CHASER, FUGITIVE, SIDES
from .state import ChaseState

_MOST_LISTED, _MOST_EXPLAINED, _MOST_CRIES = 6, 500, 60


def guises(chase: ChaseState, side: str) -> dict[int, tuple[int, int]]:
    """C-3: to the chasers a suspect is a fugitive, and a fugitive not picked out is a civilian.
    To the fugitives, so is a chaser whom they have not picked out."""
    kind, state = chase.game.figures.kind_code, chase.game.figures.state_code
    anybody = kind["civilian"], state["walking"]
    if side == CHASER:
        unknown = {it.unique_id: anybody for it in chase.fugitives if it.on_table}
        return unknown | dict.fromkeys(chase.suspects(), (kind[FUGITIVE], state["active"]))
    known = {it.who for own in chase.onlookers(FUGITIVE) for it in own.in_sight(CHASER)}
    return {it.unique_id: anybody for it in chase.chasers if it.unique_id not in known}


def scene(chase: ChaseState, viewer: str) -> Scene:
    """The scene for a side, or for EVERYONE."""
    sides = SIDES if viewer == EVERYONE else (viewer,)
    people = {side: chase.people(side) for side in sides}
    marks = [*_places(chase), *_cries(chase, viewer)]
    details, panels = {}, []
    for side, own in people.items():
        for person in own:
            marks += [*person_marks(person, side), *_attention(person, side, viewer)]
            details[person.unique_id] = {"Name": chase.name_of(person), **person_details(person)}
        lines = [Line(chase.name_of(it), it.reason, side) for it in own[:_MOST_LISTED]]
        panels += [Panel(side.title() + "s" * (len(own) > 1), lines)] if own else []
    if viewer == EVERYONE:
        figures = chase.game.figures
        roused = np.flatnonzero(np.isfinite(chase.attention.busy_until))[:_MOST_EXPLAINED].tolist()
        details |= {row: {"Why": figures[row].reason} for row in roused}
    heat = _heat(chase) if CHASER in sides else None
    panels, charted = [*_score(chase), *panels], gauges(chase, viewer)
    return Scene(_phase(chase, viewer), marks, panels, charted, details, heat=heat)


def gauges(chase: ChaseState, viewer: str = EVERYONE) -> dict[str, float]:
    """The numbers that are charted for a viewer."""
    found: dict[str, float] = {}
    if viewer == EVERYONE:
        figures, code = chase.game.figures, chase.game.figures.state_code
        states = np.bincount(figures.state, minlength=len(chase.states))
        found = {name.title(): float(states[code[name]]) for name in ("looking", "shouting")}
        if (fugitives := chase.people(FUGITIVE)) and (chasers := chase.people(CHASER)):
            gap = min(it.distance_to(other) for it in fugitives for other in chasers)
            found["Lead (m)"] = round(gap, 1)
    elif viewer == FUGITIVE:
        found["Breath"] = round(min((it.breath for it in chase.onlookers(FUGITIVE)), default=0), 2)
    if viewer in (EVERYONE, CHASER):
        found["In sight"] = float(bool(chase.suspects()))
    return found


def _phase(chase: ChaseState, viewer: str) -> str:
    if not chase.game.turn or not chase.people(FUGITIVE):
        return "The chase is over" if chase.game.turn else "The alarm is raised"
    if viewer == FUGITIVE:
        return "Hunted" if any(it.in_sight(CHASER) for it in chase.people(FUGITIVE)) else "Alone"
    return "In pursuit" if chase.suspects() else "Searching"


def _score(chase: ChaseState) -> list[Panel]:
    lines = [
        Line(state.title(), f"{number} of {len(chase.fugitives)}", tone)
        for state, tone in (("captured", CHASER), ("escaped", FUGITIVE))
        if (number := count(chase, state))
    ]
    return [Panel("The chase", lines)] if lines else []


def _places(chase: ChaseState) -> Iterator[Mark]:
    for exit in chase.exits:
        yield Mark("disc", exit, radius=chase.settings.exit_radius, tone="good")
        yield Mark("badge", exit, tone="good", text="Exit")
    for fugitive in chase.fugitives:
        if fugitive.state == "captured":
            yield Mark("disc", fugitive.xy, radius=1.0, tone=FUGITIVE)
            yield Mark("badge", fugitive.xy, tone=CHASER, text="Captured")


def _attention(person: Any, side: str, viewer: str) -> Iterator[Mark]:
    """A line to whomever he has his eye on, or else to where he last knew of him."""
    row, seen = person.unique_id, person.in_sight(FUGITIVE if side == CHASER else CHASER)
    if side == CHASER:
        yield from (Mark("line", row, it.who, tone=side, layer="Sight") for it in seen[:1])
        if not seen and viewer == CHASER:
            ring = Mark("ring", person.clue.place, radius=2 + person.clue.error, tone=side)
            yield ring._replace(meaning="Last word of him", layer="Belief")
    elif viewer == FUGITIVE:
        for it in person.threats():
            if it not in seen:
                yield Mark("ring", it.place, radius=2, tone=CHASER, meaning="A chaser was here")


def _cries(chase: ChaseState, viewer: str) -> Iterator[Mark]:
    """A ripple for each shout that is being heard, as far as the viewer has heard it."""
    figures, hearing = chase.game.figures, chase.game.figures.hearing
    speakers = hearing.speakers
    if viewer != EVERYONE:
        code = SIDES.index(viewer)
        speakers = speakers[
            (figures.side[hearing.listeners] == code) | (figures.side[speakers] == code)
        ]
    for row in np.unique(speakers)[:_MOST_CRIES].tolist():
        tone = CHASER if figures[row].kind == CHASER and viewer != FUGITIVE else "warning"
        yield Mark("ripple", figures[row].xy, radius=6, tone=tone, layer="The cry")


def _heat(chase: ChaseState) -> Floats | None:
    """Where the chasers who are searching think that he may be."""
    quarter: live.Quarter = chase.quarter
    chances = np.zeros(len(quarter.xy))
    for chaser in chase.people(CHASER):
        if "belief" in vars(chaser) and chaser.search == "belief" and not chaser.quarry:
            places, shares = chaser.belief.places()
            chances[places] += shares
    if not len(places := np.flatnonzero(chances > 0.01 * chances.max())):
        return None
    strength = np.sqrt(chances[places] / chances.max())
    return np.column_stack([quarter.xy[places], np.full(len(places), 1.6 * quarter.gap), strength])
