"""Figures that an agent or a script brings on or takes off."""

from hueandcry.agents import Fighter, Mob, SlaveMob
from hueandcry.model import Figure

from .set_up import muster_fighter, muster_mob
from .state import Brawl


def take_on(brawl: Brawl, figure: Figure) -> None:
    """A new mob is nobody's. A new fighter's pebble goes into the bag when it is next filled."""
    if isinstance(figure, Mob):
        brawl.game.figures.side[figure.unique_id], brawl.mobs = -1, [*brawl.mobs, figure]
        muster_mob(brawl, figure)
    elif isinstance(figure, Fighter):
        brawl.fighters = [*brawl.fighters, figure]
        brawl.playing = [] if brawl.between_games else [*brawl.playing, figure]
        muster_fighter(brawl, figure)


def take_off(brawl: Brawl, figure: Figure) -> None:
    """Nobody hunts or holds a removed fighter. A removed mob gives up whoever it holds or hides."""
    if isinstance(figure, Fighter):
        figure.pebble, figure.at_cage, figure.cage, figure.exit = False, False, None, None
        for mob in brawl.mobs:
            if isinstance(mob, SlaveMob) and figure in (mob.quarry, mob.captive):
                mob.muster()
        return
    brawl.mobs = [mob for mob in brawl.mobs if mob is not figure]
    if isinstance(figure, SlaveMob) and (captive := figure.captive):
        figure.captive = None
        captive.go_free(figure.xy)
    for fighter in brawl.fighters:
        if fighter.exit == figure.unique_id:
            fighter.step_out()
