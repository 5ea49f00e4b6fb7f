"""What is shown of the forum. A side sees only its own minds, and what they have sensed."""

from collections.abc import Iterator
from typing import Any

from hueandcry.model import EVERYONE, Line, Mark, Panel, Scene

from ..live import person_details, person_marks
from .settings import GANG, SIDES, SLAVERS
from .state import ForumState

_MOST_LISTED = 8


def guises(forum: ForumState, side: str) -> dict[int, tuple[int, int]]:
    """F-3: one of the other side whom nobody has an eye or a hand on is taken for a civilian."""
    figures, own = forum.game.figures, forum.people(side)
    known = {it.who for person in own for it in person.sightings if it.time == forum.game.clock}
    known |= {it.unique_id for slaver in forum.haulers() for it in (slaver, slaver.captive)}
    anybody = figures.kind_code["civilian"], figures.state_code["walking"]
    others = forum.people(GANG if side == SLAVERS else SLAVERS)
    return {it.unique_id: anybody for it in others if it.unique_id not in known}


def scene(forum: ForumState, viewer: str) -> Scene:
    """The scene for a side, or for EVERYONE."""
    marks, details, panels = [*_captives(forum)], {}, [_score(forum)]
    for side in SIDES if viewer == EVERYONE else (viewer,):
        own = forum.people(side)
        eyes = _with_cones(own, side, viewer)
        for person in own:
            shown = (
                it for it in person_marks(person, side) if it.shape != "cone" or person in eyes
            )
            marks += [*shown, *_mind(person, side)]
            details[person.unique_id] = person_details(person)
        lines = [Line(_name(it), it.reason, side) for it in own[:_MOST_LISTED]]
        panels.append(Panel(f"The {side}", lines))
        marks += _calls(forum, own, side)
    if viewer == EVERYONE:
        details |= {it.unique_id: {"Why": it.reason} for it in forum.attention.stirred if it.reason}
    phase = "A struggle" if forum.struggles else "To market" if forum.haulers() else "The hunt"
    return Scene(phase, marks, panels, gauges(forum), details)


def gauges(forum: ForumState) -> dict[str, float]:
    """The counts so far, which both sides know."""
    return {key.title(): float(forum.tally[key]) for key in ("captured", "rescued", "sold")}


def _with_cones(own: list[Any], side: str, viewer: str) -> list[Any]:
    """Whose field of view is drawn. All of them would hide the crowd."""
    if side == SLAVERS:
        return list({slaver.band: slaver for slaver in own}.values())
    return own if viewer == GANG else []


def _name(person: Any) -> str:
    hurt = ", wounded" if getattr(person, "wounded", False) else ""
    return f"{person.kind.title()} {person.unique_id}{hurt}"


def _score(forum: ForumState) -> Panel:
    time = Line("Time", f"{forum.game.clock:.0f} of {forum.settings.seconds:g} s")
    tones = {"captured": SLAVERS, "rescued": GANG, "sold": SLAVERS}
    counts = [Line(key.title(), str(forum.tally[key]), tone) for key, tone in tones.items()]
    return Panel("The forum", [time, *counts])


def _captives(forum: ForumState) -> Iterator[Mark]:
    for slaver in forum.haulers():
        man = slaver.captive.unique_id
        yield Mark("badge", man, tone=SLAVERS, text="Captive")
        if man in forum.struggles:
            yield Mark("clash", slaver.unique_id, man, tone="danger")


def _mind(person: Any, side: str) -> Iterator[Mark]:
    """A line to whomever he has his eye on, a ring round what he has only heard of or remembers,
    and for the wounded the place where he means to hide."""
    row, wounded = person.unique_id, side == GANG and person.wounded
    if wounded:
        yield Mark("ring", row, radius=1.6, tone=GANG, meaning="Wounded")
    if person.state != "active" or getattr(person, "captive", None):
        return
    seen = person.in_sight("slaver" if wounded else "wounded" if side == SLAVERS else "captive")
    yield from (Mark("line", row, it.who, tone=side, layer="Sight") for it in seen[:1])
    if wounded and person.refuge:
        yield Mark("arrow", row, person.refuge, tone="good", layer="Hiding")
    elif person.clue and not seen:
        ring = Mark("ring", person.clue.place, radius=2.5, tone="warning", layer="Belief")
        yield ring._replace(meaning="Last word of a wounded man")


def _calls(forum: ForumState, own: list[Any], side: str) -> Iterator[Mark]:
    """A ripple from each of a side's men whose call is being heard."""
    speakers = set(forum.game.figures.hearing.speakers.tolist())
    for person in own:
        if person.unique_id in speakers:
            yield Mark("ripple", person.unique_id, radius=person.voice, tone=side, layer="Calls")
