"""Melee (CR-B6) and shooting (CR-B5)."""

from math import ceil
from typing import TYPE_CHECKING

from hueandcry.agents import Group, Sentry
from hueandcry.model import Mark, spell_dice

from . import watch
from .losses import let_cows_go, lose_men, take_stress
from .movement import fall_back
from .settings import HERDSMEN, RUSTLERS
from .words import counted

if TYPE_CHECKING:
    from .raid import CattleRaid


def strike(raid: "CattleRaid", group: Group, dice: int) -> tuple[int, ...]:
    """Roll a group's own kind of die, with any more that Totem cards have added (CR-B2)."""
    dice += raid.columns[group.side].use("dice") * raid.settings.totems.dice
    return raid.game.dice.roll(dice, group.profile.die)


def melee(
    raid: "CattleRaid", attacker: Group, defender: Group, surprised: Group | None = None
) -> None:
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
    outcome = f"{loser.does('lose')} {cost}" if gap else "Neither side gives way"
    raid.game.log(
        "CR-B6",
        f"{attacker.does('attack')} {defender.called}: {spell_dice(rolls[0])} against "
        f"{spell_dice(rolls[1])}, {counted(ours, 'success')} to {theirs}. {outcome}.",
        attacker.unique_id,
        defender.unique_id,
        rolls[0] + rolls[1],
        seen_by=(RUSTLERS,) if raid.is_hidden(rustlers) else None,
        marks=[
            Mark("clash", attacker.unique_id, defender.unique_id, tone="danger"),
            Mark("dice", attacker.unique_id, tone=attacker.side, text=spell_dice(rolls[0])),
            Mark("dice", defender.unique_id, tone=defender.side, text=spell_dice(rolls[1])),
        ],
        successes=[ours, theirs],
    )
    raid.game.motion.beat()
    if gap:
        let_cows_go(raid, loser)
        lose_men(raid, loser, fallen, "CR-B6")
        take_stress(raid, loser, ceil(gap * settings.melee.stress))
    if isinstance(herdsmen, Sentry):
        watch.release(raid, herdsmen, "CR-13", "survives the attack and ")
    if loser.place == "on table":
        fall_back(
            raid, loser, winner.xy, min(max(gap, 1) * settings.melee.retreat, settings.medium)
        )


def shoot(raid: "CattleRaid", shooters: Group, target: Group) -> None:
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
        Mark("dice", row, tone=shooters.side, text=spell_dice(dice)),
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
        watch.hear_gunfire(raid, shooters, men)


def reload(raid: "CattleRaid", group: Group) -> None:
    """CR-B5."""
    group.loaded = True
    raid.tell("CR-B5", f"{group.does('reload')}.", group)
