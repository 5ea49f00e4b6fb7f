"""Figures that an agent or a script brings on or takes off."""

from hueandcry.model import Figure, InputError

from .crowd import drive_in, put_down
from .set_up import car_places
from .state import Hunt


def take_on(hunt: Hunt, figure: Figure) -> None:
    """A new figure joins the crowd or the side that its kind belongs to. A hider is unmasked."""
    game, row, kind = hunt.game, figure.unique_id, figure.kind
    game.figures.side[row] = {"hider": 0, "pursuer": 1, "target": 1}.get(kind, -1)
    if kind == "car":
        if not drive_in(hunt, row, car_places(game)[0], tries=2000):
            figure.state = "removed"
            raise InputError("there is no room on the road for another car.")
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
