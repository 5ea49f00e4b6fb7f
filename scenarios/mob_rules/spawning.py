"""Figures that an agent or a script brings on or takes off."""

from hueandcry.agents import put_on_road
from hueandcry.model import Figure

from .returning import put_down
from .state import Hunt


def take_on(hunt: Hunt, figure: Figure) -> None:
    """A new figure joins the crowd or the side that its kind belongs to. A hider is unmasked."""
    game, row, kind = hunt.game, figure.unique_id, figure.kind
    game.figures.side[row] = {"hider": 0, "pursuer": 1, "target": 1}.get(kind, -1)
    if kind == "car":
        put_on_road(figure)
        return
    if kind == "pursuer":
        hunt.layout = hunt.layout._replace(pursuers=(*hunt.layout.pursuers, row))
    elif kind == "target":
        hunt.targets.append(row)
    elif kind == "hider":
        hunt.revealed.append(row)
        hunt.hiders, hunt.alert = hunt.hiders + 1, True
    hunt.restate(row)


def take_off(hunt: Hunt, figure: Figure) -> None:
    """A figure that is removed holds nobody and is no hider. A car's passengers get out."""
    row = figure.unique_id
    hunt.remove(row, "removed")
    still = tuple(other for other in hunt.secrets.disguised if other != row)
    hunt.secrets = hunt.secrets._replace(disguised=still)
    for hider in [hider for hider, car in hunt.aboard.items() if car == row]:
        del hunt.aboard[hider]
        put_down(hunt, hider, figure.xy, on_foot_ground=False, insist=True)
        hunt.restate(hider)
