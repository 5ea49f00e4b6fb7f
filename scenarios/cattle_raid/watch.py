"""Night and day, what the sentries notice (CR-11 to CR-14), and the alarm (CR-26, CR-27)."""

from hueandcry.agents import Group, Herdsmen, Sentry
from hueandcry.model import Figure, Json, Mark, counted, dice_mark, spell_dice

from .cards import draw
from .settings import HERDSMEN, RUSTLERS
from .state import Raid

CAUSES = {
    "CR-26a": "sentry woke a hut",
    "CR-26b": "gunfire",
    "CR-26c": "noisy plundering",
    "CR-26d": "fight at a hut",
    "CR-26e": "breaking into the pen",
    "CR-26f": "cows left the pen",
}


def light_of_day(raid: Raid) -> None:
    """CR-30: the first turns are dark. At dawn the sentries look round (CR-11)."""
    was_night, raid.night = raid.night, raid.game.turn <= raid.settings.night_turns
    if was_night and not raid.night:
        raid.game.log("CR-30", "Dawn breaks over the savannah.", moment="Dawn")
        raid.game.motion.beat()
    if not raid.night:
        for group in raid.rustlers:
            if group.place == "on table":
                notice(raid, group)


def notice(raid: Raid, group: Group) -> None:
    """A group has ended a move: who becomes aware of whom?"""
    for sentry in raid.sentries:
        has_news = not sentry.released or group.is_hidden(raid.night)
        if sentry.place == "on table" and sentry is not group and has_news:
            (_listen if raid.night else _look)(raid, sentry, group)
    if raid.night:
        for enemy in raid.enemies(group):
            _peer(raid, *((group, enemy) if group.side == HERDSMEN else (enemy, group)))


def _look(raid: Raid, sentry: Sentry, group: Group) -> None:
    """CR-11, CR-14."""
    if sentry.sees(group):
        marks = [Mark("line", sentry.unique_id, group.unique_id, tone="warning")]
        text = f"{sentry.name} sees {group.called}."
        raid.tell("CR-11", text, sentry, group.unique_id, marks=marks)
        release(raid, sentry)


def _listen(raid: Raid, sentry: Sentry, group: Group) -> None:
    """CR-12, CR-14. A roll that fails tells the Herdsmen nothing."""
    roll = sentry.listen(group)
    if roll is None:
        return
    heard, row = roll.successes >= roll.needed, sentry.unique_id
    group.detected |= heard
    tone = "danger" if heard else "good"
    rolled = f"{spell_dice(roll.dice)}, {counted(roll.successes, 'success')}, {roll.needed} needed"
    verb = "hears" if heard else "does not hear"
    text = f"{sentry.name} {verb} {group.called} within {roll.band}: {rolled}."
    moment = "Heard" if heard and group.side == RUSTLERS and not raid.alarm else ""
    marks = [Mark("ripple", row, radius=roll.inches, tone=tone), dice_mark(row, roll.dice, tone)]
    told: Json = {"seen_by": raid.who_knows(group), "moment": moment, "marks": marks}
    told |= {"band": roll.band, "heard": heard}
    raid.game.log("CR-12", text, row, group.unique_id, roll.dice, **told)
    if heard:
        release(raid, sentry)
    raid.game.motion.beat()


def _peer(raid: Raid, herdsmen: Group, rustlers: Group) -> None:
    """CR-B8: at night the other groups make out an enemy who is near and in sight."""
    if not rustlers.detected and isinstance(herdsmen, Herdsmen) and herdsmen.makes_out(rustlers):
        rustlers.detected = True
        text = f"{herdsmen.does('make out')} {rustlers.called} in the dark."
        raid.tell("CR-B8", text, herdsmen, rustlers.unique_id)


def release(raid: Raid, sentry: Sentry, rule: str = "CR-14", why: str = "") -> None:
    """CR-14: a sentry who has detected something may act."""
    if sentry.place == "on table" and not sentry.released:
        sentry.release()
        raid.tell(rule, f"{sentry.name} {why}may now leave his post.", sentry)


def hear_gunfire(raid: Raid, shooters: Group, men: int) -> None:
    """CR-13: every sentry hears a musket. CR-26b: the village may too."""
    for sentry in raid.sentries:
        release(raid, sentry, "CR-13", "hears the shots and ")
    if shooters.side == RUSTLERS and not raid.alarm:
        dice = raid.game.dice.roll(men, raid.settings.gunfire_die)
        if raid.settings.successes(dice):
            text = f"The gunfire wakes the village: {spell_dice(dice)}."
            raise_alarm(raid, "CR-26b", text, shooters, dice)
        else:
            text = f"The village sleeps through the gunfire: {spell_dice(dice)}."
            raid.tell("CR-26b", text, shooters, dice=dice, alarm=False)


def touch_huts(raid: Raid, sentry: Sentry) -> None:
    """CR-26a: a sentry has moved, perhaps up to a hut with a group in it."""
    for group in raid.herdsmen:
        if group.hut and sentry.gap_to_piece(raid.land.huts[group.hut]) <= raid.touch:
            raise_alarm(raid, "CR-26a", f"{sentry.name} rouses {group.hut}.", sentry)


def hear_mooing(raid: Raid, cows: list[int]) -> None:
    """CR-26f: some cows have moved, perhaps out of the pen."""
    for cow in map(raid.game.figures.__getitem__, cows):
        if raid.opened and not raid.alarm and not raid.land.pen.holds(cow.xy):
            raise_alarm(raid, "CR-26f", "The cows low as they leave the pen.", cow)


def raise_alarm(
    raid: Raid, rule: str, text: str, cause: Figure, dice: tuple[int, ...] = ()
) -> None:
    """CR-27, the first time only. A group that causes it gives itself away."""
    if raid.alarm:
        return
    game = raid.game
    raid.alarm, raid.turn_over = (game.turn, rule), True
    if isinstance(cause, Group):
        cause.detected = True
    marks = [Mark("ripple", cause.xy, radius=2 * raid.settings.long, tone="danger")]
    game.log(rule, text, cause.unique_id, dice=dice, moment="Alarm", marks=marks, alarm=True)
    game.log("CR-27", "The alarm is raised. The turn ends, and confusion follows.")
    living = [sentry for sentry in raid.sentries if sentry.place == "on table"]
    for sentry in living:
        sentry.release()
    draw(raid, HERDSMEN, "CR-27", len(living) * raid.settings.totems.for_a_sentry)
    game.motion.beat(2.0)
