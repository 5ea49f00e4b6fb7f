"""Casualties, stress (CR-B7) and the end of a group (CR-16)."""

from hueandcry.agents import Group, Sentry
from hueandcry.model import Mark, counted, spell_dice

from .cards import draw
from .settings import RUSTLERS
from .state import Raid

_TOKENS = ("move", "shoot", "fight")


def lose_men(raid: Raid, group: Group, count: int, rule: str) -> None:
    """Take away up to `count` men, the leader last."""
    figures, left = raid.game.figures, max(len(group.men) - count, 0)
    figures.state[group.men[left:]] = figures.state_code["fallen"]
    group.men = group.men[:left]
    if not left:
        how = "." if len(group.rows) == 1 else " to the last man."
        _eliminate(raid, group, rule, group.does("fall") + how)


def take_stress(raid: Raid, group: Group, count: int) -> None:
    """CR-B7: draw tokens blind. One too many and the group takes flight."""
    if group.place != "on table" or not count:
        return
    dice = raid.game.dice.roll(count, len(_TOKENS))
    drawn = tuple([_TOKENS[face - 1] for face in dice])
    group.stress += drawn
    text = f"{group.does('take')} {counted(count, 'stress token')}: {', '.join(drawn)}."
    raid.tell("CR-B7", text, group, dice=dice)
    if len(group.stress) > raid.settings.stress.most:
        _eliminate(raid, group, "CR-B7", f"{group.does('flee')} the field.")


def let_cows_go(raid: Raid, group: Group) -> None:
    """CR-19."""
    if group.cows:
        figures, cows = raid.game.figures, list(group.cows)
        figures.state[cows], figures.side[cows], group.cows = figures.state_code["loose"], -1, ()
        raid.tell("CR-19", f"{group.does('lose')} hold of {counted(len(cows), 'cow')}.", group)


def _eliminate(raid: Raid, group: Group, rule: str, text: str) -> None:
    is_sentry = isinstance(group, Sentry)
    moment = "Sentry down" if is_sentry else "Group lost"
    raid.tell(
        rule, text, group, moment=moment, marks=[Mark("ripple", group.xy, radius=2, tone="danger")]
    )
    let_cows_go(raid, group)
    group.put("eliminated", "fled")
    group.plunder, group.stress = 0, ()
    if is_sentry and not raid.alarm:
        draw(raid, RUSTLERS, "CR-16", raid.settings.totems.for_a_kill)


def rally(raid: Raid, group: Group) -> None:
    """CR-10, CR-B7: a die for each token, and a success removes it."""
    settings = raid.settings
    dice = raid.game.dice.roll(len(group.stress), settings.stress.influence_die)
    kept = zip(group.stress, dice, strict=True)
    group.stress = tuple([token for token, face in kept if face < settings.success])
    shed = counted(settings.successes(dice), "stress token")
    raid.tell("CR-B7", f"{group.does('shake')} off {shed}: {spell_dice(dice)}.", group, dice=dice)


def frighten(raid: Raid, side: str, group: Group) -> None:
    """CR-10, CR-B7. It works in the dark and from sleep, and tells the side nothing."""
    dice = raid.game.dice.roll(1, raid.settings.stress.influence_die)
    success = raid.settings.successes(dice)
    outcome = "a success" if success else "in vain"
    text = f"The {side.title()} play influence to frighten {group.called}: {dice[0]}, {outcome}."
    raid.game.log("CR-10", text, dice=dice, group=group.unique_id)
    take_stress(raid, group, success)
