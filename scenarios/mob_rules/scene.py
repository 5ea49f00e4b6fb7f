"""What is shown of a game of Mob Rules, besides the figures."""

from math import dist

from hueandcry.model import Line, Mark, Panel, Scene

from .sites import site_pick
from .state import HIDER, PURSUER, STATE, Hunt

_MISSIONS = {
    "escape": {HIDER: "Get most hiders to an exit", PURSUER: "Keep the hiders from the exits"},
    "dead-drop": {HIDER: "Empty the drop and carry it out", PURSUER: "Keep the drop from leaving"},
    "ambush": {HIDER: "Bring down the target", PURSUER: "Keep the target alive"},
}


def scene_for(hunt: Hunt, viewer: str) -> Scene:
    """The Pursuer is shown nothing from `hunt.secrets` but how many are in disguise."""
    figures, tally = hunt.game.figures, hunt.tally
    gauges = {
        "In disguise": len(hunt.secrets.disguised),
        "Unmasked": len(hunt.revealed),
        "Escaped": tally["escaped"],
        "Stopped": tally["captured"] + tally["down"],
        "Panicking": int((figures.state == STATE["panicking"]).sum()),
    }
    marks, details = _public_marks(hunt), _details(hunt)
    if viewer != PURSUER:
        marks += _secret_marks(hunt)
        for row in hunt.secrets.disguised:
            details[row] = {"Secretly": "a hider"}
        for car in hunt.secrets.flight_cars:
            details[car] = {"Secretly": "a flight car"}
    return Scene(hunt.phase, marks, _panels(hunt, gauges, viewer), gauges, details)


def _public_marks(hunt: Hunt) -> list[Mark]:
    layout, radius, marks = hunt.layout, hunt.settings.site_radius * hunt.inch, []
    opens = hunt.settings.exits_open
    shut = "" if hunt.game.turn >= opens else f", from turn {opens}"
    named = [(site, shut, "good") for site in layout.exits]
    named += [(site, "", "warning") for site in layout.drop_sites]
    for site, when, tone in named:
        text = site_pick(site, layout, hunt.settings).name + when
        marks += [
            Mark("disc", site.at, radius=radius, tone=tone),
            Mark("badge", site.at, tone=tone, text=text),
        ]
    if layout.cordon:
        marks.append(Mark("border", tone=PURSUER, text="Cordon", points=layout.cordon))
    if hunt.phase in ("Crowd", "Command"):
        marks += [Mark("arrow", a, b) for a, b in hunt.hider_moved if dist(a, b) > hunt.inch / 2]
    marks += [Mark("clash", a, b, tone="danger") for a, b in hunt.scuffles.items()]
    for car in set(hunt.aboard.values()):
        count = sum(other == car for other in hunt.aboard.values())
        marks.append(Mark("badge", car, tone=HIDER, text=f"{count} aboard"))
    figures = hunt.game.figures
    for state in ("captured", "down"):
        for row in (figures.state == STATE[state]).nonzero()[0].tolist():
            marks += [Mark("badge", hunt.at(row), tone=hunt.side_of(row), text=state.title())]
    return marks


def _secret_marks(hunt: Hunt) -> list[Mark]:
    secrets, layout = hunt.secrets, hunt.layout
    rows = [row for row in secrets.disguised if hunt.on_table(row)]
    ring = Mark("ring", radius=0.85 * hunt.inch, tone=HIDER, meaning="Hider, in disguise")
    marks = [ring._replace(at=row) for row in rows]
    marks += [
        Mark("badge", car, tone=HIDER, text="Flight car")
        for car in secrets.flight_cars
        if hunt.on_table(car) and car not in hunt.aboard.values()
    ]
    if secrets.carrier is not None and hunt.on_table(secrets.carrier):
        marks.append(Mark("badge", secrets.carrier, tone=HIDER, text="Has the drop"))
    elif layout.drop_sites and secrets.carrier is None and hunt.game.turn:
        radius = (hunt.settings.site_radius + 0.3) * hunt.inch
        marks.append(Mark("ring", layout.drop_sites[secrets.drop].at, radius=radius, tone=HIDER))
    return marks


def _details(hunt: Hunt) -> dict[int, dict[str, str]]:
    details = {row: {"Known": "a bystander"} for row in hunt.cleared}
    for row in (*hunt.layout.pursuers, *hunt.revealed, *hunt.targets):
        profile = {key.capitalize(): str(value) for key, value in hunt.profile(row)}
        details[row] = {"Name": hunt.called(row), "Wounds": str(hunt.wounds[row]), **profile}
    return details


def _panels(hunt: Hunt, counts: dict[str, int], viewer: str) -> list[Panel]:
    settings, tally, side = hunt.settings, hunt.tally, PURSUER if viewer == PURSUER else HIDER
    mission = [
        Line(_MISSIONS[settings.mission][side], tone=side),
        Line("Turn", f"{hunt.game.turn} of {settings.turns}"),
    ]
    mission += [
        Line(label, str(count), PURSUER if label == "Stopped" else HIDER, min(count, 12))
        for label, count in counts.items()
        if label != "Panicking"
    ]
    mood = "Panic" if hunt.panic or counts["Panicking"] else "Uproar" if hunt.scares else "Calm"
    search = [
        Line("Crowd", mood, "neutral" if mood == "Calm" else "warning"),
        Line("Pursuers", "Alert" if hunt.alert else "On patrol", PURSUER),
        Line("Scans", str(tally["scans"])),
        Line("False arrests", str(tally["false arrests"])),
    ]
    return [Panel("Mission", mission), Panel("Search", search)]
