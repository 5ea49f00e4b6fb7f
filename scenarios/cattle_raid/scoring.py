"""The end of the game (CR-28 to CR-30), and the measures of a run."""

from collections import Counter

from hueandcry.model import EVERYONE, Answer, Decision, Json, Option, Play, leader

from .cards import draw
from .facts import Facts, known_to
from .settings import HERDSMEN, RUSTLERS, SIDES, RaidSettings
from .state import ENEMY, Raid
from .watch import CAUSES

_HELP = (
    Option(Answer("end"), "End the game now"),
    Option(Answer("play-on"), "Play on, and let the enemy draw a Totem card"),
)
_FATES = ("penned", "loose", "with_herdsmen", "with_rustlers", "stolen", "lost_to_lions")
_COWS_NAMED = 4  # the herd of the text; any further cows are only counted


def is_settled(raid: Raid) -> bool:
    """Whether both sides know that no Rustler and no loose cow is left, so that cards are idle."""
    about = any(group.place == "on table" or group.is_hidden(raid.night) for group in raid.rustlers)
    return not about and not raid.loose_cows()


def help_from_afar(raid: Raid) -> Play[None]:
    """CR-28."""
    game, settings, side = raid.game, raid.settings, raid.initiative
    dice = game.dice.roll(1, settings.help_die)
    rolled = f"The {side.title()} roll {dice[0]} for help from afar"
    if not settings.successes(dice):
        raid.initiative = ENEMY[side]
        game.log("CR-28", f"{rolled} and lose the initiative.", dice=dice)
        return
    answer = yield Decision(side, "help", "CR-28", "Help is at hand. End the game?", offers=_HELP)
    if answer.action == "end":
        game.log("CR-28", f"{rolled} and end the game.", dice=dice, moment="Help from afar")
        raid.turn_over = True
    else:
        game.log("CR-28", f"{rolled}, and choose to play on.", dice=dice)
        draw(raid, ENEMY[side], "CR-28", settings.totems.for_playing_on)


def victory_points(facts: Facts, settings: RaidSettings) -> dict[str, dict[str, int]]:
    """CR-29: each side's points by item, as far as these facts show."""
    worth = settings.victory
    raiders = [group for group in facts.groups.values() if group.side == RUSTLERS]
    kept = facts.penned + sum(len(g.cows) for g in facts.groups.values() if g.side == HERDSMEN)
    if settings.loose_cows == HERDSMEN:
        kept += len(facts.loose)
    return {
        HERDSMEN: {
            "groups": worth.group * sum(g.place == "eliminated" for g in raiders),
            "cows": worth.cow_kept * kept,
        },
        RUSTLERS: {
            "stolen": worth.cow_stolen * sum(len(g.cows) for g in raiders if g.place == "escaped"),
            "held": worth.cow_held * sum(len(g.cows) for g in raiders if g.place == "on table"),
            "plunder": worth.plunder * sum(g.plunder for g in raiders),
        },
    }


def count_scores(raid: Raid) -> dict[str, float]:
    """CR-29."""
    points = victory_points(known_to(raid, EVERYONE), raid.settings)
    return {side: sum(items.values()) for side, items in points.items()}


def finish(raid: Raid) -> None:
    """CR-29, CR-30: the higher score wins."""
    total = count_scores(raid)
    winner = leader(total)
    outcome = f"the {winner.title()} win" if winner else "a draw"
    text = f"Herdsmen {total[HERDSMEN]}, Rustlers {total[RUSTLERS]}: {outcome}."
    raid.game.log("CR-29", text, moment="The end")
    raid.game.end(winner)


def count_metrics(raid: Raid) -> dict[str, Json]:
    """The same keys in every game."""
    keepers = {cow: g.side for g in (*raid.herdsmen, *raid.rustlers) for cow in g.cows}
    fates = [
        f"with {keepers[cow.unique_id]}" if cow.state == "led" else cow.state for cow in raid.cows
    ]
    counts = Counter(fate.replace(" ", "_") for fate in fates)
    named = [*fates, *[None] * _COWS_NAMED][:_COWS_NAMED]
    points, figures = victory_points(known_to(raid, EVERYONE), raid.settings), raid.game.figures
    fallen = figures.state == figures.state_code["fallen"]
    return {
        "alarm_turn": raid.alarm and raid.alarm[0],
        "alarm_cause": raid.alarm and CAUSES[raid.alarm[1]],
        "sentries_lost": sum(sentry.place == "eliminated" for sentry in raid.sentries),
        "pen_turn": raid.opened and raid.opened[0],
        "pen_opened": raid.opened and raid.opened[1],
        **{f"cows_{fate}": counts[fate] for fate in _FATES},
        **{f"cow_{number}": fate for number, fate in enumerate(named, 1)},
        "huts_plundered": len(raid.plundered),
        "plunder": sum(group.plunder for group in raid.rustlers),
        **{
            f"{side}_fallen": int((fallen & (figures.side == owner)).sum())
            for owner, side in enumerate(SIDES)
        },
        **{
            f"{side}_points_{item}": value
            for side, items in points.items()
            for item, value in items.items()
        },
    }
