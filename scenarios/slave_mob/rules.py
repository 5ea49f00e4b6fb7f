"""The rules in this project's words, each with its origin, and their rulebook."""

from typing import ClassVar

import numpy as np

from hueandcry.model import Game, Landscape, Rule, Terrain

from .choices import check_answer, list_options
from .facts import known_to
from .policies import Brawler, Streetwise
from .scene import gauges_of, scene_for
from .scoring import count_metrics, count_scores
from .set_up import add_figures, muster
from .settings import SlaveMobSettings
from .spawning import take_off, take_on
from .state import KINDS, SIDES, STATES, Brawl
from .table import LANDSCAPE, playable, quarter
from .turn import play_turn

RULES = (
    Rule("SM-1", "text", "Until it has prey, a slave mob wanders and reacts as other mobs do."),
    Rule(
        "SM-2",
        "text",
        "A fighter is prey once his Flesh is under half of what he began with, rounded down.",
        "The half is rounded first, so a fighter who began with 7 is prey at 2; `threshold` gives "
        "the other readings. Nobody who is down, held or blended is prey.",
    ),
    Rule(
        "SM-3",
        "text",
        "Prey within 14 G sets the slavers hunting.",
        "They need not see him. They take the nearest, and a die breaks a tie. The range is "
        "measured as their move begins and again after they have wandered.",
    ),
    Rule(
        "SM-4",
        "text",
        "Hunting slavers advance 7 G a turn on their quarry, and pass over any other prey.",
        "This replaces wandering and follows the shortest way round buildings and other figures. "
        "Only Forced Panic or the loss of the quarry ends the hunt; `hunt_ended_by` can widen that "
        "to any Panic. Hunters in Rage charge nobody but the quarry, and what slavers charge in a "
        "turn comes off their 7 G.",
    ),
    Rule(
        "SM-5",
        "text",
        "Slavers who move into base contact with their quarry capture him without a roll.",
        "It takes a move of theirs, which may be a charge in Rage. A mob holds one captive.",
    ),
    Rule(
        "SM-6",
        "text",
        "Slavers in Rage may seize at once a fighter whom their attack reduces to prey.",
        "They do unless `rage_capture` is off, provided that the attack cost him Flesh. At 0 Flesh "
        "he is down instead.",
    ),
    Rule(
        "SM-7",
        "text",
        "A captive rides on the mob's stand and takes no orders. His denarii are struck from the "
        "coin bank until the game ends.",
    ),
    Rule(
        "SM-8",
        "text",
        "A captive's pebble comes out of the bag or, if he has activated, stays out next turn.",
    ),
    Rule(
        "SM-9",
        "text",
        "If there is a market, slavers with a captive make for the nearest one at 1D6 G a turn and "
        "stop rolling to react.",
        "They go round buildings, and set off in the turn after the capture.",
    ),
    Rule(
        "SM-10",
        "text",
        "On touching the market they cage the captive and may hunt once more.",
        "A cage holds any number.",
    ),
    Rule(
        "SM-11",
        "text",
        "If there is no market, they make for the closest table edge at 1D6 G a turn.",
        "On the way they roll to react but heed only Panic; `edge_reactions` can stop the rolls.",
    ),
    Rule(
        "SM-12",
        "text",
        "A captive who is brought to the edge is sold, and out of the campaign.",
        "The slavers remain on the table.",
    ),
    Rule(
        "SM-13",
        "text",
        "Slavers who Panic abandon their captive on the spot that they run from.",
        "Any Panic will do; `dropped_on` can narrow it to Forced Panic, the one rescue from the "
        "mob that the text's summary names. Slavers do not hunt in a turn in which they have "
        "dropped a captive or been forced to Panic.",
    ),
    Rule("SM-14", "text", "After Forced Panic the captive stands touching whoever caused it."),
    Rule(
        "SM-15",
        "text",
        "A fighter opens the cage by staying in contact with the market, idle, for a whole round.",
        "He frees one gang-mate a round, whom his gang chooses. Both must be in place when the "
        "round begins.",
    ),
    Rule("SM-16", "text", "A round in which he has to roll Agility does not count."),
    Rule(
        "SM-17",
        "text",
        "A freed fighter gets his pebble back, but not his denarii.",
        "If he has activated in this turn, the pebble waits for the next. He is still prey.",
    ),
    Rule(
        "SM-18",
        "text",
        "Slave mobs are meant for single games and for campaigns.",
        "A campaign is a series of games between the same rosters. Only the sold stay away; "
        "everyone else begins each game healed and with a full purse.",
    ),
    Rule(
        "SM-B1",
        "stand-in",
        "Each turn, or round, the bag gets a pebble for every fighter in play. A gang whose pebble "
        "is drawn gives two actions to a fighter who has not acted. The mobs move last.",
    ),
    Rule(
        "SM-B2",
        "stand-in",
        "A gang is four fighters with Flesh, Attack, Defence, Agility and denarii. An action moves "
        "one 5 G, or 3 G once he is prey. A denarius buys extra dice for one attack.",
    ),
    Rule(
        "SM-B3",
        "stand-in",
        "A pool of D6 succeeds on each 4 or more. Every Attack success that Defence does not "
        "cancel costs a Flesh. Lost Flesh shrinks the pools, and at none a fighter is down. A "
        "blow straight after moving into contact, or stepping out of a mob, has two more dice.",
    ),
    Rule(
        "SM-B4",
        "stand-in",
        "A fighter rolls Agility to break from a fight, to climb a low wall, to escape a fleeing "
        "mob's feet, and in place of Defence against a missile. Missiles need a clear line, and "
        "are thrown only at fighters, by one who is not in a fight.",
    ),
    Rule(
        "SM-B5",
        "stand-in",
        "Five mobs, the slavers among them, wander D6 G a turn. Each within 7 G of either party to "
        "a fighter's attack rolls a D6: on 1 or 2 it Panics and flees 2D6 G, on 6 it Rages and "
        "charges the nearest fighter with 5 dice, and otherwise it watches. It rolls at most "
        "twice a turn.",
    ),
    Rule("SM-B6", "stand-in", "One uncancelled hit on a mob sends it into Forced Panic."),
    Rule(
        "SM-B7",
        "stand-in",
        "A fighter who touches a calm ordinary mob and no rival may blend in, which ends his "
        "activation. He secretly names the ordinary mob that he may step out of in the next turn, "
        "and must in the turn after. He cannot blend in the turn in which he steps out.",
    ),
    Rule(
        "SM-B8",
        "stand-in",
        "A game lasts seven turns, or until one gang has nobody left in play or being carried. "
        "Each gang then scores for rivals who are down, held or sold.",
    ),
)


class SlaveMobRules(Brawl):
    """The same policies can run either gang."""

    name, title = "slave-mob", "Slave Mob"
    sides, rules, kinds, states, settings_type = SIDES, RULES, KINDS, STATES, SlaveMobSettings
    policies: ClassVar = {side: {"streetwise": Streetwise, "brawler": Brawler} for side in SIDES}
    corrections = (
        "SM-4: only Forced Panic ends a hunt, and a charge counts towards its 7 G",
        "SM-B2: a move goes round other figures, and prey limps",
        "SM-B3, SM-B4: a charge adds two dice to a blow, and a missile carries 4 G",
        "SM-B7: only a calm mob hides a fighter, and for two turns at most",
    )

    @classmethod
    def landscape(cls, settings: SlaveMobSettings) -> Landscape:
        return LANDSCAPE

    @classmethod
    def terrain(
        cls, settings: SlaveMobSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        slavers_radius = settings.mob_radius if settings.slave_mobs else None
        return playable(given or quarter(), settings.market, slavers_radius)

    def __init__(self, game: Game) -> None:
        add_figures(game)
        super().__init__(game)
        muster(self)

    turn = play_turn
    check, options = check_answer, staticmethod(list_options)
    on_spawn, on_remove = take_on, take_off
    facts, scene, scene_gauges = known_to, scene_for, gauges_of
    scores, metrics = count_scores, count_metrics
