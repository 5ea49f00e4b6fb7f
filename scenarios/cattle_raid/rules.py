"""The rules in this project's words, and their rulebook. Search for a rule's id for its code."""

from typing import ClassVar

import numpy as np

from hueandcry.model import Game, Landscape, Rule, Terrain, refuse

from .choices import check_answer
from .facts import known_to
from .options import list_more_options, list_options
from .policies import CloseGuard, Outposts, Pillage, Rush, Stalker, Stealth
from .scene import gauges_for_everyone, scene_for
from .scoring import count_metrics, count_scores
from .set_up import add_figures, deploy, faults_of_deployment
from .settings import HERDSMEN, RUSTLERS, SIDES, RaidSettings
from .spawning import take_off, take_on
from .state import KINDS, STATES, Raid
from .table import adopt, expected, lay_out
from .turn import play_turn

RULES = (
    Rule(
        "CR-1",
        "text",
        "The table gets a cattle pen, 2 + d3 huts, 3 + d3 high dangerous areas that give d8 cover, "
        "and 6 + d6 blocking pieces. The Herdsmen lay it out once each side has a Totem card.",
        "That card is the one for turn 1. The pieces fall at random, and the Herdsmen may then "
        "move any of them.",
    ),
    Rule(
        "CR-2",
        "text",
        "Four cows stand in the pen, at most M from the middle of the table. No hut is further "
        "than L from the middle, or as close as S to another.",
        "Distances from the middle go to a piece's centre; gaps go from edge to edge.",
    ),
    Rule(
        "CR-3",
        "text",
        "More than M separates any two areas, and more than S separates a blocking piece from "
        "every other piece.",
        "The areas are the dangerous ones. On a crowded table the pieces are made smaller.",
    ),
    Rule(
        "CR-4",
        "text",
        "For a Totem card the Rustlers may shift or take away one piece other than the pen, if "
        "the table still obeys CR-1 to CR-3.",
        "At least 3 huts, 4 areas and 7 blocking pieces must be left.",
    ),
    Rule(
        "CR-5",
        "text",
        "The Rustlers field 35 to 50 points and hold the initiative at first. The Herdsmen field "
        "twice as much, with scouts among them.",
        "It is the budget that is doubled, whatever the Rustlers spend of it. The Rustlers name "
        "their groups first.",
    ),
    Rule(
        "CR-6",
        "text",
        "The Herdsmen set up first. Apart from the sentries, each group is secretly given a hut "
        "of its own or kept off the table. Huts may stay empty.",
        "These groups do nothing until the alarm, or with `village_wakes` until dawn.",
    ),
    Rule(
        "CR-7",
        "text",
        "When a group off the table is first moved, a d4 picks the corner that it comes from, and "
        "it tests for exhaustion.",
    ),
    Rule(
        "CR-8",
        "text",
        "The Rustlers pick one short edge in secret and can leave by no other. They then set up "
        "wherever they like beyond L of the pen.",
    ),
    Rule(
        "CR-9",
        "text",
        "One to three men of a single group of scouts are posted outside the pen. Each sentry is "
        "a group by himself and keeps to his post.",
        "Any scouts left over stay together as one group.",
    ),
    Rule(
        "CR-10",
        "text",
        "Influence can be used by a side whose groups may not yet act.",
        "A side with no group left has none.",
    ),
    Rule(
        "CR-11",
        "text",
        "In daylight a sentry notices any enemy in his line of sight, however far off.",
        "He looks at dawn and whenever a group has moved.",
    ),
    Rule(
        "CR-12",
        "text",
        "At night a sentry listens whenever an enemy finishes a move nearby, seen or not, with a "
        "d6 for each of its men. He needs three successes within L, two within M, one within S.",
        "Each sentry rolls once a move, for the nearest band. The text has no hidden movement: "
        "with `hidden_movement`, this project's addition, the Herdsmen's player is shown until "
        "dawn only the groups that have been detected or have given themselves away.",
    ),
    Rule(
        "CR-13",
        "text",
        "Every sentry hears every gunshot. A sentry who lives through a melee has detected "
        "whoever attacked him.",
        "Hearing a shot frees the sentries, but only CR-26b makes it an alarm.",
    ),
    Rule(
        "CR-14",
        "text",
        "Having detected an enemy, a sentry is free to act. The rest wait until they too detect a "
        "group, of either side, or until the alarm.",
        "Detecting is not raising the alarm. A friend is noticed only when he moves.",
    ),
    Rule("CR-15", "text", "Darkness gives every group d8 cover.", "Terrain adds nothing to it."),
    Rule(
        "CR-16", "text", "Each sentry eliminated before the alarm earns the Rustlers a Totem card."
    ),
    Rule(
        "CR-17",
        "text",
        "Rustlers in contact with the pen may take it apart for two Totem cards.",
        "That makes no noise. They choose the cards, and the pen's outline is kept for CR-26f.",
    ),
    Rule(
        "CR-18",
        "text",
        "They may instead force it with two successes on their melee dice, which nobody opposes. "
        "An opened pen loses its whole hedge.",
        "Both successes must come in the same roll.",
    ),
    Rule(
        "CR-19",
        "text",
        "With the pen open, a group names a number of cows and fights a melee for them against "
        "3d6 for each.",
        "With more successes it gets them all, and otherwise none. They come from the bunch that "
        "it touches. Herdsmen catch cows likewise. A group beaten by men lets its cows go.",
    ),
    Rule(
        "CR-20",
        "text",
        "Cows that nobody leads walk out of the pen, stay in touch with each other, and shy away "
        "from all the groups in their sight.",
        "They go S as each turn ends.",
    ),
    Rule(
        "CR-21",
        "text",
        "Lions take any cow that flees over the table's edge.",
        "A cow that is being led is safe.",
    ),
    Rule(
        "CR-22",
        "text",
        "Rustlers may plunder a hut. If a group is hiding there, they fight it and do not roll.",
        "Each hut is rolled for once. Defenders come out to fight.",
    ),
    Rule(
        "CR-23",
        "text",
        "Until the alarm, a hut's defenders are half asleep: they take a stress token and fight "
        "with half their dice, rounded up.",
    ),
    Rule("CR-24", "text", "From the alarm on, it is the plunderers who are surprised in that way."),
    Rule(
        "CR-25",
        "text",
        "A group leaves its hut by whichever side it likes. While inside it neither shoots nor is "
        "shot at, and other rules treat it as off the table.",
        "Nobody goes back in.",
    ),
    Rule("CR-26a", "text", "Alarm: a sentry moves into contact with a hut that hides a group."),
    Rule(
        "CR-26b",
        "text",
        "Alarm: Rustlers fire guns, and the Herdsmen roll a success on one d8 for each shooter.",
        "Spears and arrows make no noise.",
    ),
    Rule("CR-26c", "text", "Alarm: a plunder roll comes up 1."),
    Rule("CR-26d", "text", "Alarm: any defender of a plundered hut is alive after the melee."),
    Rule("CR-26e", "text", "Alarm: Rustlers try to force the pen, whether or not they manage it."),
    Rule("CR-26f", "text", "Alarm: the first cow steps out of the pen, led or loose."),
    Rule(
        "CR-27",
        "text",
        "The alarm gives the Herdsmen a Totem card for each living sentry and ends the turn on "
        "the spot. Both sides play the next turn confused.",
        "There is only one alarm. Action cards still in hand are lost, and loose cows stay put.",
    ),
    Rule(
        "CR-28",
        "text",
        "In the last turn, whoever has the initiative rolls a d6 after the first phase and the "
        "second. A success lets him stop the game, or go on and give his opponent a Totem card. A "
        "failure hands over the initiative.",
    ),
    Rule(
        "CR-29",
        "text",
        "The Herdsmen get 3 for each Rustler group eliminated and 5 for each cow they have. The "
        "Rustlers get 10 for each cow led off the table, 5 for each other cow they have, and 3 "
        "for plunder.",
        "Penned cows count for the Herdsmen, and loose ones for nobody unless `loose_cows` says "
        "otherwise. Each plunder token scores. Level scores are a draw.",
    ),
    Rule(
        "CR-30",
        "text",
        "The game lasts seven turns, and dawn comes after the third.",
        "The village sleeps on through dawn.",
    ),
    Rule(
        "CR-B1",
        "stand-in",
        "Every turn each side draws a Totem card and takes three of its seven action cards in "
        "secret. Both reveal one in each of three phases. The higher card goes first, or on a tie "
        "the side with the initiative; low cards carry more actions. No group acts twice in a "
        "phase. Once no Rustler and no loose cow is left, the turns pass without cards.",
    ),
    Rule(
        "CR-B2",
        "stand-in",
        "A Totem card is one of four, by a d4, and is played while its side acts: one more action, "
        "more dice on the next roll, more inches on the next move, or the initiative.",
    ),
    Rule(
        "CR-B3",
        "stand-in",
        "Groups are scouts, young warriors, warriors, married warriors, archers or musketeers, "
        "each with its own size, cost, die and weapon.",
    ),
    Rule(
        "CR-B4",
        "stand-in",
        "A group moves S, or twice that if it leads no cattle and knows of no enemy within M. "
        "Ending a move against an enemy begins a melee, unless the group knew of him and has come "
        "for something else.",
    ),
    Rule(
        "CR-B5",
        "stand-in",
        "A group shoots at an enemy in sight within L, or M at night, with a die for each man. A "
        "target in cover rolls to save each hit, and loses a man for the rest. Muskets also cause "
        "stress, and take a shoot action to reload.",
    ),
    Rule(
        "CR-B6",
        "stand-in",
        "In a melee both groups roll a die for each man. The more the loser is beaten by, the more "
        "men he loses, stress he takes and ground he gives. After a tie the attacker steps back.",
    ),
    Rule(
        "CR-B7",
        "stand-in",
        "A d3 decides whether a stress token hinders moving, shooting or fighting. A fifth token "
        "puts the group to flight, and it counts as eliminated. Influence rolls to remove each of "
        "a friend's tokens, or to give an enemy one, even an enemy unseen in the dark.",
    ),
    Rule(
        "CR-B8",
        "stand-in",
        "Huts and blocking pieces stop sight and movement. A high area can be seen into and out "
        "of, but not through. A group that enters one rolls a d6, unless it is of scouts: a beast, "
        "stress, nothing or loot. At night groups other than sentries see as far as M.",
    ),
    Rule(
        "CR-B9",
        "stand-in",
        "Exhaustion is a d6: a man lost on 1, stress on 2 or 3. A confused side gets its three "
        "cards by lot. Plunder is a d6: a token on 4 or more.",
    ),
)


class CattleRaid(Raid):
    """Hidden moves take time too, so a side is not told the clock."""

    name, title = "cattle-raid", "Cattle Raid"
    sides, rules, kinds, states, settings_type = SIDES, RULES, KINDS, STATES, RaidSettings
    secret_clock = True
    corrections = (
        "CR-5: the log gives the points spent",
        "CR-27: loose cows stay put after the alarm",
        "CR-B4: deeds are measured by the real path",
    )
    policies: ClassVar = {
        HERDSMEN: {"outposts": Outposts, "close-guard": CloseGuard},
        RUSTLERS: {"stealth": Stealth, "rush": Rush, "pillage": Pillage, "stalker": Stalker},
    }

    @classmethod
    def landscape(cls, settings: RaidSettings) -> Landscape:
        return expected(settings)

    @classmethod
    def terrain(
        cls, settings: RaidSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        return lay_out(settings, rng) if given is None else adopt(given, settings)

    def __init__(self, game: Game) -> None:
        super().__init__(game, add_figures(game))
        refuse(faults_of_deployment(self))

    set_up, turn = deploy, play_turn
    check, options = check_answer, staticmethod(list_options)
    more_options = staticmethod(list_more_options)
    on_spawn, on_remove = take_on, take_off
    facts, scene, scene_gauges = known_to, scene_for, gauges_for_everyone
    scores, metrics = count_scores, count_metrics
