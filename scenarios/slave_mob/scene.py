"""What the dashboard shows: Flesh, the slavers' reach and aim, the cage, the bag and the banks."""

from collections.abc import Iterator

import shapely

from hueandcry.agents import Fighter, Mob, SlaveMob
from hueandcry.model import EVERYONE, Line, Mark, Panel, Scene

from .scoring import awards
from .state import GONE, Brawl

_HELD = ("carried", "caged")


def scene_for(brawl: Brawl, viewer: str) -> Scene:
    """One viewer's scene. The one secret, where a blended fighter will reappear, is his gang's."""
    slavers = [mob for mob in brawl.mobs if isinstance(mob, SlaveMob)]
    gangs = {side: [f for f in brawl.fighters if f.gang == side] for side in brawl.sides}
    marks = [mark for mob in slavers for mark in _slavers_marks(mob)]
    marks += [mark for fighter in brawl.fighters for mark in _fighter_marks(fighter, viewer)]
    if brawl.active and brawl.active.state == "free":
        active = brawl.active
        marks.append(Mark("ring", active.unique_id, radius=1.9 * active.radius, tone=active.gang))
    bag = [_tokens(side, sum(f.pebble for f in gang)) for side, gang in gangs.items()]
    banks = [_tokens(side, sum(f.denarii for f in gang)) for side, gang in gangs.items()]
    panels = [Panel("Score", list(_score_lines(brawl)))]
    panels += [Panel("Slavers", list(_slavers_lines(brawl, slavers)))] if slavers else []
    panels += [Panel("Pebble bag", bag), Panel("Coin banks", banks)]
    panels += [
        Panel(f"{side.title()} gang", [_roster_line(f) for f in gang])
        for side, gang in gangs.items()
    ]
    details = {fighter.unique_id: _fighter_details(fighter, viewer) for fighter in brawl.fighters}
    details |= {
        mob.unique_id: {"Name": f"The {mob.name}", "Doing": _doing(mob)} for mob in brawl.mobs
    }
    games = brawl.settings.games
    phase = f"Game {brawl.number} of {games}: {brawl.phase}" if games > 1 else brawl.phase
    return Scene(phase, marks, panels, gauges_of(brawl), details)


def gauges_of(brawl: Brawl) -> dict[str, float]:
    """The charted numbers, which are the same for every viewer."""
    in_play = [f for f in brawl.fighters if f.in_play]
    gauges = {
        f"{side.title()} Flesh": float(sum(f.flesh for f in in_play if f.gang == side))
        for side in brawl.sides
    }
    return gauges | {"Captives": sum(fighter.state in _HELD for fighter in brawl.fighters)}


def _slavers_marks(mob: SlaveMob) -> Iterator[Mark]:
    row, reach = mob.unique_id, mob.model.settings.hunt_range
    if mob.captive:
        way = shapely.shortest_line(mob.destination(), shapely.points(mob.xy))
        yield Mark("arrow", row, way.coords[0], tone="warning")
    else:
        text = f"{reach:g} G ({reach:g} in)"
        yield Mark("ring", row, radius=mob.radius + reach, tone="danger", text=text)
    if mob.quarry and mob.quarry.state == "free":
        yield Mark("arrow", row, mob.quarry.unique_id, tone="danger")
    yield Mark("disc", row, radius=1.3 * mob.radius, tone="danger")
    yield Mark("badge", row, text="Slavers", tone="danger")


def _fighter_marks(fighter: Fighter, viewer: str) -> Iterator[Mark]:
    row = fighter.unique_id
    if fighter.state == "free":
        tone = "danger" if fighter.is_prey else "good"
        yield Mark("bar", row, value=fighter.flesh / fighter.starting_flesh, tone=tone)
        if fighter.at_cage:
            yield Mark("badge", row, text="Opening the cage", tone="good")
        elif fighter.is_prey:
            yield Mark("badge", row, text="Prey", tone="warning")
    elif fighter.exit is not None and viewer in (fighter.gang, EVERYONE):
        yield Mark("badge", fighter.exit, text=f"{fighter.name} hides", tone=fighter.gang)


def _doing(mob: Mob) -> str:
    if isinstance(mob, SlaveMob) and mob.captive:
        return f"carrying {mob.captive.name} to the {'market' if mob.markets else 'edge'}"
    if isinstance(mob, SlaveMob) and mob.quarry and mob.quarry.state == "free":
        return f"hunting {mob.quarry.name}, {max(mob.gap_to(mob.quarry), 0):.1f} G away"
    return "looking for prey" if mob.state == "hunting" else mob.state


def _score_lines(brawl: Brawl) -> Iterator[Line]:
    """Each gang's points, and what they are for. In a campaign the sold count in one game only."""
    single = brawl.settings.games == 1
    won = list(awards(brawl, brawl.fighters if single else brawl.playing))
    for side, score in brawl.scores().items():
        yield Line(side.title(), f"{score:g} point{'s' * (score != 1)}", side)
        if brawl.points[side] and not single:
            yield Line("from finished games", f"{brawl.points[side]:g}")
        yield from (Line(f"for {f.name}, {f.state}", f"{n:g}") for to, f, n in won if to == side)


def _slavers_lines(brawl: Brawl, slavers: list[SlaveMob]) -> Iterator[Line]:
    for mob in slavers:
        tone = "danger" if mob.quarry or mob.captive else "neutral"
        yield Line(f"The {mob.name}", _doing(mob), tone)
    label, state = ("Cage", "caged") if slavers[0].markets else ("Sold", "sold")
    names = ", ".join(fighter.name for fighter in brawl.fighters if fighter.state == state)
    yield Line(label, names or "nobody", "danger" if names else "neutral")


def _tokens(side: str, count: int) -> Line:
    return Line(side.title(), "" if count else "none", side, count)


def _roster_line(fighter: Fighter) -> Line:
    if fighter.state in ("down", *GONE):
        return Line(fighter.name, fighter.state)
    note = ", prey" if fighter.is_prey else "" if fighter.state == "free" else f", {fighter.state}"
    tone = "danger" if fighter.state in _HELD else "warning" if fighter.is_prey else fighter.gang
    return Line(fighter.name, f"{fighter.flesh} of {fighter.starting_flesh} Flesh{note}", tone)


def _fighter_details(fighter: Fighter, viewer: str) -> dict[str, str]:
    prey = f"at {fighter.prey_flesh} Flesh or less" if fighter.prey_flesh > 0 else "never"
    pools = zip(("Attack", "Defence", "Agility"), fighter.pools, strict=True)
    details = {
        "Name": fighter.name,
        "Flesh": f"{fighter.flesh} of {fighter.starting_flesh}",
        "Prey": prey,
        **{name: f"{dice} dice" if dice > 1 else "1 die" for name, dice in pools},
        "Denarii": str(fighter.denarii),
        "Pebble": "in the bag" if fighter.pebble else "out of the bag",
    }
    if fighter.exit is not None and viewer in (fighter.gang, EVERYONE):
        details["Will step out of"] = f"the {fighter.model.figures[fighter.exit].name}"
    return details
