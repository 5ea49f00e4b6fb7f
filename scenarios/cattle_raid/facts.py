"""What a side knows besides the figures' columns, and the score that follows from it (CR-29)."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from hueandcry.agents import Country, Group, Sentry
from hueandcry.model import EVERYONE, Floats, Point

from .settings import HERDSMEN, RUSTLERS, RaidSettings

if TYPE_CHECKING:
    from .raid import CattleRaid


class Report(NamedTuple):
    """A group. `id` is its leader's, and `at` where he or his hut stands, if on the table.

    `place` is "on table", "in hut", "off table", "escaped" or "eliminated". `dice` are its melee
    dice, and `sentry` is "", "at post" or "alerted".
    """

    id: int
    name: str
    side: str
    troop: str
    place: str
    at: Point | None
    men: int
    dice: int
    stress: tuple[str, ...]
    cows: tuple[int, ...]
    plunder: int
    hut: str | None
    sentry: str
    detected: bool


class Facts(NamedTuple):
    """`groups` has, by id, the side's own groups and those of the enemy that are not hidden.

    `hidden` names the rest. `penned` counts cows and `loose` has their ids. `cards` are the action
    cards shown this phase, by side; `hand`, `totems`, `boosts` (Totem cards played and not yet
    used) and `exit` are the side's own.
    """

    land: Country
    groups: Mapping[int, Report]
    hidden: Mapping[int, str]
    penned: int
    loose: tuple[int, ...]
    night: bool
    phase: int
    alarm: tuple[int, str] | None
    initiative: str
    cards: Mapping[str, int | None]
    hand: tuple[int, ...]
    totems: tuple[str, ...]
    boosts: tuple[str, ...]
    exit: str | None
    plundered: tuple[str, ...]
    vacated: tuple[str, ...]


def known_to(raid: "CattleRaid", viewer: str) -> Facts:
    """The facts for a side, or for EVERYONE."""
    xy, groups, hidden = raid.game.figures.xy, {}, {}
    for side, column in raid.columns.items():
        for group in column.groups:
            if viewer != side and viewer != EVERYONE and raid.is_hidden(group):
                hidden[group.unique_id] = group.name
            else:
                groups[group.unique_id] = _report(group, xy)
    own = raid.columns.get(viewer)
    return Facts(
        raid.land,
        groups,
        hidden,
        0 if raid.opened else len(raid.cows),
        raid.loose_cows(),
        raid.night,
        raid.phase,
        raid.alarm,
        raid.initiative,
        {side: column.card for side, column in raid.columns.items()},
        tuple(own.hand) if own else (),
        tuple(own.totems) if own else (),
        tuple(own.boosts) if own else (),
        None if viewer == HERDSMEN else raid.exit,
        () if viewer == HERDSMEN else raid.plundered,
        raid.vacated,
    )


def _report(group: Group, xy: Floats) -> Report:
    row, place = group.unique_id, group.place
    at = (xy.item(row, 0), xy.item(row, 1)) if place == "on table" or group.hut else None
    sentry = ("alerted" if group.released else "at post") if isinstance(group, Sentry) else ""
    who = (row, group.name, group.side, group.troop, place, at, len(group.men), group.melee_dice())
    has = (group.stress, group.cows, group.plunder, group.hut, sentry, group.detected)
    return tuple.__new__(Report, who + has)  # twice as quick as Report(...), for every view


def victory_points(facts: Facts, settings: RaidSettings) -> dict[str, dict[str, int]]:
    """CR-29: each side's points by item, as far as these facts show."""
    worth = settings.victory
    raiders = [group for group in facts.groups.values() if group.side == RUSTLERS]
    kept = facts.penned + sum(len(g.cows) for g in facts.groups.values() if g.side == HERDSMEN)
    if settings.loose_cows == HERDSMEN:
        kept += len(facts.loose)
    return {
        HERDSMEN: {
            "groups": worth.group * sum(g.place == "eliminated" for g in raiders),
            "cows": worth.cow_kept * kept,
        },
        RUSTLERS: {
            "stolen": worth.cow_stolen * sum(len(g.cows) for g in raiders if g.place == "escaped"),
            "held": worth.cow_held * sum(len(g.cows) for g in raiders if g.place == "on table"),
            "plunder": worth.plunder * sum(g.plunder for g in raiders),
        },
    }
