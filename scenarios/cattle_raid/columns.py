"""The two sides: their groups (CR-5, CR-9) and the cards in their hands."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from hueandcry.agents import Group
from hueandcry.model import Game, InputError

from .settings import HERDSMEN, OFF_TABLE, RUSTLERS, RaidSettings

TOTEMS = ("action", "dice", "distance", "initiative")
ENEMY = {HERDSMEN: RUSTLERS, RUSTLERS: HERDSMEN}
_CALLED_UP = {
    HERDSMEN: ("scouts", "warriors", "archers", "young_warriors", "married_warriors", "musketeers"),
    RUSTLERS: ("warriors", "musketeers", "married_warriors", "young_warriors", "archers", "scouts"),
}
_RESERVES = ("warriors", "young_warriors", "scouts")


@dataclass
class Column:
    """One side. `actions` is what is left of its `card`; "any" counts those from Totem cards.

    `boosts` are the Totem cards that it has played this phase and not yet used.
    """

    side: str
    groups: list[Group]
    totems: list[str] = field(default_factory=list)
    hand: list[int] = field(default_factory=list)
    card: int | None = None
    actions: dict[str, int] = field(default_factory=dict)
    boosts: list[str] = field(default_factory=list)

    def can(self, action: str) -> bool:
        """Whether a "move", "shoot" or "influence" action is left."""
        return bool(self.actions[action] or self.actions["any"])

    def spend(self, action: str) -> None:
        """Use one up."""
        self.actions[action if self.actions[action] else "any"] -= 1

    def use(self, totem: str) -> int:
        """CR-B2: use up the cards of one kind that have been played, and say how many."""
        if played := self.boosts.count(totem):
            self.boosts = [boost for boost in self.boosts if boost != totem]
        return played


def troops_of(side: str, settings: RaidSettings) -> list[str]:
    """CR-5: the scenario's list, or one of each kind that the points allow, then reserves."""
    if chosen := list(getattr(settings, side).groups):
        return chosen
    left = settings.budget(side)
    for called_up in _CALLED_UP[side]:
        if (cost := getattr(settings.troops, called_up).points) <= left:
            chosen.append(called_up)
            left -= cost
    for reserve in _RESERVES:
        more, left = divmod(left, getattr(settings.troops, reserve).points)
        chosen += [reserve] * more
    return chosen


def muster(game: Game, side: str) -> Column:
    """Add a side's figures, off the table. Their rows depend on the public lists alone."""
    settings = game.settings
    troops = troops_of(side, settings)
    sizes = [getattr(settings.troops, troop).figures for troop in troops]
    groups = []
    if side == HERDSMEN:
        for number in range(1, settings.sentries + 1):
            groups.append(_enlist(game, side, "sentry", f"Sentry {number}", "scouts", 1))
        sizes[troops.index("scouts")] -= settings.sentries
    listed = [(troop, size) for troop, size in zip(troops, sizes, strict=True) if size]
    key = "huts" if side == HERDSMEN else "starts"
    if len(getattr(getattr(settings, side), key)) > len(listed):
        names = ", ".join(troop for troop, _ in listed)
        raise InputError(f"there are more entries than groups ({names}).", key=f"{side}.{key}")
    seen: Counter[str] = Counter()
    for troop, size in listed:
        seen[troop] += 1
        name = f"{'Village' if side == HERDSMEN else 'Rustler'} {troop.replace('_', ' ')}"
        name += f" {seen[troop]}" * (seen[troop] > 1)
        groups.append(_enlist(game, side, side, name, troop, size))
    return Column(side, groups)


def _enlist(game: Game, side: str, kind: str, name: str, troop: str, size: int) -> Group:
    figures = game.figures
    rows = figures.add(kind, (0, 0), OFF_TABLE, game.settings.base_radius, side=side)
    if size > 1:
        men = [(0, 0)] * (size - 1)
        figures.add("warrior", men, OFF_TABLE, game.settings.base_radius, side=side)
    group: Group = figures[rows[0]]
    group.muster(name, troop, np.arange(rows[0], rows[0] + size))
    return group
