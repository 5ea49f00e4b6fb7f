"""What a side knows besides the figures' columns."""

from collections.abc import Mapping
from typing import NamedTuple

from hueandcry.agents import Country, Sentry
from hueandcry.model import EVERYONE, Point

from .settings import HERDSMEN
from .state import Raid

_make = tuple.__new__  # quicker than Report(...)


class Report(NamedTuple):
    """A group. `id` is its leader's, and `at` where he or his hut stands, if on the table.

    `place` is "on table", "in hut", "off table", "escaped" or "eliminated". `dice` are its melee
    dice and `shots` its shooting dice. `sentry` is "", "at post" or "alerted".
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
    shots: int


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


def known_to(raid: Raid, side: str) -> Facts:
    """The facts for a side, or for EVERYONE."""
    xy, night = raid.game.figures.xy.ravel().data, raid.night  # a memoryview gives plain floats
    groups, hidden, cards = {}, {}, {}
    for owner, column in raid.columns.items():
        cards[owner], is_open = column.card, side in (owner, EVERYONE)
        for group in column.groups:
            row = group.unique_id
            if not is_open and group.is_hidden(night):
                hidden[row] = group.name
                continue
            place, hut = group.place, group.hut
            report = (
                row,
                group.name,
                owner,
                group.troop,
                place,
                (xy[2 * row], xy[2 * row + 1]) if hut or place == "on table" else None,
                len(group.men),
                group.melee_dice(),
                group.stress,
                group.cows,
                group.plunder,
                hut,
                ("alerted" if group.released else "at post") if isinstance(group, Sentry) else "",
                group.detected,
                group.shooting_dice(),
            )
            groups[row] = _make(Report, report)
    own = raid.columns.get(side)
    return Facts(
        raid.land,
        groups,
        hidden,
        raid.penned_cows(),
        raid.loose_cows(),
        night,
        raid.phase,
        raid.alarm,
        raid.initiative,
        cards,
        tuple(own.hand) if own else (),
        tuple(own.totems) if own else (),
        tuple(own.boosts) if own else (),
        None if side == HERDSMEN else raid.exit,
        () if side == HERDSMEN else raid.plundered,
        raid.vacated,
    )
