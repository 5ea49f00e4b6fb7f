"""Figures that an agent or a script brings on or takes off."""

import numpy as np

from hueandcry.agents import Cow, Group, Sentry
from hueandcry.model import Figure, as_rows

from .forces import group_name
from .losses import let_cows_go
from .settings import SIDES
from .state import Raid


def take_on(raid: Raid, figure: Figure) -> None:
    """A new cow is loose, a new leader is a group of one, and a new warrior joins a group."""
    figures, row = raid.game.figures, figure.unique_id
    if isinstance(figure, Cow):
        figure.state, figures.side[row] = "loose", -1
        raid.cows.append(figure)
    elif isinstance(figure, Group):
        _take_command(raid, figure)
    else:
        figure.state, figures.side[row] = "on table", max(figures.side[row], 0)
        raid.strays.append(row)
        join_groups(raid)


def _take_command(raid: Raid, group: Group) -> None:
    row, groups = group.unique_id, raid.columns[group.side].groups
    raid.game.figures.side[row] = SIDES.index(group.side)
    groups.append(group)
    if isinstance(group, Sentry):
        raid.sentries.append(group)
        group.muster(f"Sentry {len(raid.sentries)}", "scouts", as_rows(row))
        group.put("on table", "at post")
        if raid.alarm:
            group.release()
    else:
        number = sum(getattr(other, "troop", "warriors") == "warriors" for other in groups)
        group.muster(group_name(group.side, "warriors", number), "warriors", as_rows(row))
        group.put("on table")


def join_groups(raid: Raid) -> None:
    """Each stray joins his side's nearest group on the table, other than a sentry (CR-9)."""
    for row in list(raid.strays):
        side = SIDES[raid.game.figures.side.item(row)]
        groups = [it for it in raid.columns[side].groups if it.state == "on table"]
        if groups:
            group = min(groups, key=raid.game.figures[row].distance_to)
            group.rows, group.men = np.append(group.rows, row), np.append(group.men, row)
            raid.strays.remove(row)


def take_off(raid: Raid, figure: Figure) -> None:
    """Nobody has a removed cow or warrior. A group that loses its leader takes flight (CR-B7)."""
    row = figure.unique_id
    raid.strays = [stray for stray in raid.strays if stray != row]
    for group in (*raid.herdsmen, *raid.rustlers):
        if group is not figure:
            group.men = group.men[group.men != row]
            group.cows = tuple(cow for cow in group.cows if cow != row)
        elif group.place not in ("escaped", "eliminated"):
            let_cows_go(raid, group)
            group.put("eliminated", "fled")
            group.plunder, group.stress = 0, ()
