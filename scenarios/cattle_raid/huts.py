"""Plundering huts (CR-22 to CR-24)."""

from typing import TYPE_CHECKING

from hueandcry.agents import Group
from hueandcry.model import Mark

from .combat import melee
from .losses import take_stress
from .movement import come_out
from .watch import raise_alarm

if TYPE_CHECKING:
    from .raid import CattleRaid


def plunder(raid: "CattleRaid", rustlers: Group, hut: str) -> None:
    """CR-22: a fight if anyone is at home, and otherwise the roll of CR-B9."""
    for defenders in raid.herdsmen:
        if defenders.hut == hut:
            _fight_at_the_door(raid, rustlers, defenders)
            return
    raid.plundered += (hut,)
    rolls, face = raid.settings.rolls, raid.game.dice.d(6)
    noisy = face <= rolls.disturbance
    found = not noisy and face >= rolls.plunder
    rustlers.plunder += found
    outcome = "they disturb somebody" if noisy else "a token" if found else "nothing"
    raid.tell(
        "CR-22",
        f"{rustlers.does('plunder')} {hut}: {face}, {outcome}.",
        rustlers,
        dice=[face],
        moment="Plunder" * found,
        marks=[Mark("dice", rustlers.unique_id, tone=rustlers.side, text=str(face))],
        hut=hut,
    )
    raid.game.motion.beat()
    if noisy:
        raise_alarm(raid, "CR-26c", f"A cry goes up from {hut}.", rustlers)


def _fight_at_the_door(raid: "CattleRaid", rustlers: Group, defenders: Group) -> None:
    """CR-23 before the alarm and CR-24 after it; CR-26d."""
    hut = defenders.hut
    come_out(raid, defenders, rustlers.xy)
    if raid.alarm:
        rustlers.detected, surprised = True, rustlers
        raid.tell("CR-24", f"{rustlers.does('walk')} into an ambush at {hut}.", rustlers)
    else:
        surprised = defenders
        raid.tell("CR-23", f"The {defenders.name} are caught asleep in {hut}.", defenders)
    take_stress(raid, surprised, raid.settings.melee.surprise_stress)
    if surprised.place == "on table":
        melee(raid, rustlers, defenders, surprised)
    if len(defenders.men):
        raise_alarm(raid, "CR-26d", f"The survivors of {hut} shout for help.", rustlers)
