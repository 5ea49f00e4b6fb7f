"""Melee (CR-B6), shooting (CR-B5) and plundering huts (CR-22 to CR-24)."""

from math import ceil

from hueandcry.agents import Group, Sentry
from hueandcry.model import Json, Mark, counted, dice_mark, spell_contest, spell_dice

from .losses import let_cows_go, lose_men, take_stress
from .movement import come_out, fall_back
from .settings import HERDSMEN
from .state import Raid
from .watch import hear_gunfire, raise_alarm, release


def strike(raid: Raid, group: Group, dice: int) -> tuple[int, ...]:
    """Roll a group's own kind of die, with any more that Totem cards have added (CR-B2)."""
    dice += raid.columns[group.side].use("dice") * raid.settings.totems.dice
    return raid.game.dice.roll(dice, group.profile.die)


def melee(raid: Raid, attacker: Group, defender: Group, surprised: Group | None = None) -> None:
    """CR-B6. A `surprised` group rolls half its dice (CR-23, CR-24)."""
    settings, rolls = raid.settings, []
    for group in (attacker, defender):
        share = settings.melee.surprised if group is surprised else 1
        rolls.append(strike(raid, group, ceil(group.melee_dice() * share)))
    ours, theirs = map(settings.successes, rolls)
    gap = abs(ours - theirs)
    winner, loser = (attacker, defender) if ours > theirs else (defender, attacker)
    fallen = min(ceil(gap * settings.melee.casualties), len(loser.men))
    herdsmen, rustlers = (attacker, defender) if attacker.side == HERDSMEN else (defender, attacker)
    rustlers.detected |= herdsmen is winner or fallen < len(herdsmen.men)  # CR-13
    cost = "the fight" if isinstance(loser, Sentry) else counted(fallen, "man")
    outcome = f"{loser.does('lose')} {cost}" if gap else "It is a tie, so the attack is beaten off"
    rolled = spell_contest(rolls[0], rolls[1], settings.success)
    rows = (attacker.unique_id, defender.unique_id)
    text = f"{attacker.does('attack')} {defender.called}: {rolled}. {outcome}."
    marks = [Mark("clash", *rows, tone="danger")]
    marks += map(dice_mark, rows, rolls, (attacker.side, defender.side))
    told: Json = {"seen_by": raid.who_knows(rustlers), "marks": marks, "successes": [ours, theirs]}
    raid.game.log("CR-B6", text, *rows, rolls[0] + rolls[1], **told)
    raid.game.motion.beat()
    if gap:
        let_cows_go(raid, loser)
        lose_men(raid, loser, fallen, "CR-B6")
        take_stress(raid, loser, ceil(gap * settings.melee.stress))
    if isinstance(herdsmen, Sentry):
        release(raid, herdsmen, "CR-13", "survives the attack and ")
    if loser.place == "on table":
        fall_back(
            raid, loser, winner.xy, min(max(gap, 1) * settings.melee.retreat, settings.medium)
        )


def shoot(raid: Raid, shooters: Group, target: Group) -> None:
    """CR-B5, with the cover of CR-15 or CR-1."""
    game, settings = raid.game, raid.settings
    muskets, men = shooters.profile.weapon == "musket", len(shooters.men)
    shooters.loaded = not muskets
    shooters.detected |= muskets  # CR-13
    dice = strike(raid, shooters, shooters.shooting_dice())
    hits, row = settings.successes(dice), shooters.unique_id
    text = (
        f"{shooters.does('shoot')} at {target.called}: {spell_dice(dice)}, {counted(hits, 'hit')}."
    )
    marks = [
        Mark("arrow", row, target.unique_id, tone=shooters.side),
        dice_mark(row, dice, shooters.side),
    ]
    raid.tell("CR-B5", text, shooters, target.unique_id, dice, marks=marks, hits=hits)
    if hits and (raid.night or raid.land.area_at(target.xy)):
        saves = game.dice.roll(hits, settings.night_cover_die if raid.night else settings.cover_die)
        hits -= settings.successes(saves)
        rule, cover = ("CR-15", "the dark") if raid.night else ("CR-1", "the thicket")
        rolled = f"{spell_dice(saves)}, {counted(hits, 'hit')} left"
        text = f"{target.does('take')} cover in {cover}: {rolled}."
        raid.tell(rule, text, target, dice=saves)
    game.motion.beat()
    if hits:
        lose_men(raid, target, hits, "CR-B5")
        take_stress(raid, target, muskets * settings.stress.from_muskets)
    if muskets:
        hear_gunfire(raid, shooters, men)


def reload(raid: Raid, group: Group) -> None:
    """CR-B5."""
    group.loaded = True
    raid.tell("CR-B5", f"{group.does('reload')}.", group)


def plunder(raid: Raid, rustlers: Group, hut: str) -> None:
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
    text = f"{rustlers.does('plunder')} {hut}: {face}, {outcome}."
    marks = [dice_mark(rustlers.unique_id, [face], rustlers.side)]
    raid.tell("CR-22", text, rustlers, dice=[face], moment="Plunder" * found, marks=marks, hut=hut)
    raid.game.motion.beat()
    if noisy:
        raise_alarm(raid, "CR-26c", f"A cry goes up from {hut}.", rustlers)


def _fight_at_the_door(raid: Raid, rustlers: Group, defenders: Group) -> None:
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
