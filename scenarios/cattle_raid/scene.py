"""What each viewer is shown. It is drawn from that viewer's facts, so it keeps the same secrets."""

from collections.abc import Iterator

from hueandcry.agents import Piece, Sentry
from hueandcry.model import EVERYONE, Line, Mark, Panel, Point, Scene, counted

from .cards import describe
from .facts import Facts, Report, known_to
from .picks import WAY_HOME
from .scoring import victory_points
from .settings import HERDSMEN, RUSTLERS, SIDES, RaidSettings
from .state import Raid
from .watch import CAUSES

_NIGHT, _DAWN = 0.6, 0.2
_ITEMS = {
    "groups": "for groups",
    "cows": "for cows",
    "stolen": "for cows stolen",
    "held": "for cows held",
    "plunder": "for plunder",
}


def scene_for(raid: Raid, viewer: str) -> Scene:
    """The scene for a side, or for EVERYONE."""
    facts, settings, turn = known_to(raid, viewer), raid.settings, raid.game.turn
    points = victory_points(facts, settings)
    dawn = settings.night_turns and turn == settings.night_turns + 1
    light = "Night" if facts.night else "Dawn" if dawn else "Day"
    stage = f"phase {facts.phase}" if facts.phase else "" if turn else "setting up"
    return Scene(
        phase=", ".join(filter(None, (light, stage))),
        marks=[*_table_marks(facts, settings, turn), *_group_marks(facts, settings)],
        panels=[
            Panel("The raid", [*_score(points), *_situation(facts, bool(raid.opened))]),
            Panel("Cards", list(_cards(raid, viewer))),
            *[Panel(side.title(), list(_roster(raid, facts, side))) for side in SIDES],
        ],
        gauges=_gauges(facts, settings),
        details=_details(raid, facts),
        darkness=_NIGHT if facts.night else _DAWN if dawn else 0.0,
    )


def gauges_for_everyone(raid: Raid) -> dict[str, float]:
    """The charted numbers alone."""
    return _gauges(known_to(raid, EVERYONE), raid.settings)


def _gauges(facts: Facts, settings: RaidSettings) -> dict[str, float]:
    points = victory_points(facts, settings)
    scores = {f"{side.title()} score": sum(points[side].values()) for side in SIDES}
    return {**scores, "Loose cows": len(facts.loose)}


def _table_marks(facts: Facts, settings: RaidSettings, turn: int) -> Iterator[Mark]:
    land = facts.land
    if not turn:
        keep_out = land.pen.shape.buffer(settings.long, quad_segs=4) & land.terrain.outline
        yield Mark("zone", points=tuple(keep_out.convex_hull.exterior.coords), tone="warning")
    if facts.exit:
        edge = land.edges[facts.exit]
        x0, y0, x1, y1 = edge.sides[0].tolist()
        (x, y), (middle_x, middle_y) = edge.centre, land.centre
        inside = (x + (middle_x - x) * 0.15, y + (middle_y - y) * 0.15)
        yield Mark("line", (x0, y0), (x1, y1), tone=RUSTLERS)
        yield Mark("arrow", inside, edge.centre, tone=RUSTLERS)
        yield Mark("badge", inside, tone=RUSTLERS, text=WAY_HOME)
    for hut in facts.plundered:
        yield Mark("badge", _roof(land.huts[hut]), text="plundered")


def _roof(hut: Piece) -> Point:
    return hut.centre[0], hut.centre[1] + hut.radius / 2


def _group_marks(facts: Facts, settings: RaidSettings) -> Iterator[Mark]:
    for group in facts.groups.values():
        if group.hut:
            roof = _roof(facts.land.huts[group.hut])
            yield Mark("badge", roof, tone=HERDSMEN, text=f"{group.men} inside")
        if group.place != "on table":
            continue
        if group.sentry and facts.night and not facts.alarm:
            for inches in (settings.short, settings.medium, settings.long):
                yield Mark("ring", group.id, radius=inches, tone=HERDSMEN)
        if group.stress:
            share = min(len(group.stress) / max(settings.stress.most, 1), 1.0)
            yield Mark("bar", group.id, tone="danger", value=share)
        if haul := _haul(group):
            yield Mark("badge", group.id, tone=group.side, text=", ".join(haul))
        for cow in group.cows:
            yield Mark("line", group.id, cow, tone=group.side)


def _haul(group: Report) -> list[str]:
    haul = [counted(len(group.cows), "cow")] if group.cows else []
    return [*haul, f"{group.plunder} plunder"] if group.plunder else haul


def _score(points: dict[str, dict[str, int]]) -> Iterator[Line]:
    for side, items in points.items():
        yield Line(side.title(), counted(sum(items.values()), "point"), side)
        yield from (Line(_ITEMS[item], str(count)) for item, count in items.items() if count)


def _situation(facts: Facts, opened: bool) -> Iterator[Line]:
    if facts.alarm:
        turn, rule = facts.alarm
        yield Line("Alarm", f"turn {turn}, {rule}", "danger")
        yield Line("Cause", CAUSES[rule], "danger")
    else:
        yield Line("Alarm", "not raised", "good")
    if not opened:
        yield Line("Pen", f"closed, {counted(facts.penned, 'cow')}")
    else:
        yield Line("Pen", f"open, {counted(len(facts.loose), 'cow')} loose", "warning")


def _cards(raid: Raid, viewer: str) -> Iterator[Line]:
    yield Line("Initiative", raid.initiative.title(), raid.initiative)
    if raid.confused:
        yield Line("Confusion", "cards by lot", "warning")
    for side, column in raid.columns.items():
        shown = describe(column.card, raid.settings.cards) if column.card else "no card shown"
        yield Line(side.title(), shown, side)
        if viewer in (side, EVERYONE):
            yield Line("In hand", ", ".join(map(str, column.hand)) or "none")
            yield Line("Totems", ", ".join(column.totems) or "none", pips=len(column.totems))


def _roster(raid: Raid, facts: Facts, side: str) -> Iterator[Line]:
    """A line for each group, with a pip for each stress token."""
    for member in raid.columns[side].groups:
        name = member.name if isinstance(member, Sentry) else member.name.partition(" ")[2]
        name, group = name.capitalize(), facts.groups.get(member.unique_id)
        if group is None:
            yield Line(name, "not seen")
        elif group.place == "eliminated":
            yield Line(name, group.place, "danger")
        else:
            where = group.hut or group.place
            if where == "on table":
                where = "unseen" if member.is_hidden(raid.night) else ""
            words = [group.sentry or counted(group.men, "man"), where, *_haul(group)]
            yield Line(name, ", ".join(filter(None, words)), side, len(group.stress))


def _details(raid: Raid, facts: Facts) -> dict[int, dict[str, str]]:
    details: dict[int, dict[str, str]] = {}
    for report in facts.groups.values():
        if report.place == "on table":
            group = raid.game.figures[report.id]
            about = {
                "Group": report.name,
                "Men": f"{report.men} of {len(group.rows)}",
                "Melee dice": f"{report.dice}d{group.profile.die}",
                "Weapon": group.profile.weapon + ", empty" * (not group.loaded),
                "Stress": ", ".join(report.stress) or "none",
                "Has": ", ".join(_haul(report)) or "nothing",
            }
            details |= dict.fromkeys(group.men.tolist(), about)
            details[report.id] = {"Name": report.name} | about
            details |= {cow: {"Led by": report.name} for cow in report.cows}
    return details
