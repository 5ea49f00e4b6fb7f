"""The rules in this project's words, and their rulebook. The text is "Mob rules 2.0" (2020)."""

from math import sqrt
from pathlib import Path
from typing import ClassVar

import numpy as np

from hueandcry import agents, model
from hueandcry.model import Game, InputError, Landscape, Rule, Terrain, one_for_the_winner

from ..map_settings import read_map
from .choices import check_answer, list_options
from .facts import known_to
from .policies.hider import Crafty
from .policies.pursuer import Hostile, Watchful
from .scene import scene_for
from .scoring import count_metrics
from .set_up import base_radius, deploy, lay_out
from .settings import MobSettings
from .spawning import take_off, take_on
from .state import HIDER, KINDS, PURSUER, STATES, Hunt
from .turn import play_turn

_TABLE = 36.0


RULES = (
    Rule(
        "MR-1",
        "text",
        "The crowd is terrain that walks: it conceals and it gets in the way. A table wants at "
        "least 30 civilians.",
        "The count includes the disguised. A smaller crowd plays, with a warning. Every civilian "
        "that a shot passes adds cover.",
    ),
    Rule("MR-2", "text", "Before play the Hider notes in secret which civilians are his figures."),
    Rule(
        "MR-3",
        "text",
        "He can also note flight cars, which come with a driver and may be parked or under way.",
        "A hider who touches one can get in, which unmasks them both; the car is then the Hider's "
        "to drive. Its driver is no hider.",
    ),
    Rule(
        "MR-4",
        "text",
        "The Pursuer spreads the crowd evenly: people where people walk, cars where cars go.",
        "He does so blind. The spots are dealt evenly; he may swap figures round, or choose other "
        "spots that are about as even.",
    ),
    Rule(
        "MR-5",
        "text",
        "A turn opens with the Pursuer moving as many civilians and cars as he likes, 4 inches "
        "each.",
        "He moves disguised hiders without knowing it. Those he leaves alone can run their "
        "errands.",
    ),
    Rule(
        "MR-6",
        "text",
        "Next the Hider moves civilians and cars 4 inches each: five for every hider, and no fewer "
        "than ten.",
        "Ten is a floor under his allowance, which he need not use. His moves are made in the "
        "open, and are the only ones that he gives a disguised figure.",
    ),
    Rule(
        "MR-7",
        "text",
        "In those moves people use sidewalks and crossings, and cars the street.",
        "The inches are counted along the way taken.",
    ),
    Rule(
        "MR-8",
        "text",
        "A figure that goes off the table is back at the same place next turn, facing about.",
        "It goes on its way for that turn: the Pursuer cannot steer it, and it cannot leave again. "
        "A car comes back by the same street, at its far end if it is one-way. Getting away for "
        "good takes a mission exit, a move of the Hider's own and his say-so.",
    ),
    Rule(
        "MR-9",
        "text",
        "In any phase the Hider can unmask figures, which play normally from then on.",
        "He gets the chance between actions and right after a grab fails.",
    ),
    Rule(
        "MR-10",
        "text",
        "The disguised always act first. When a figure is unmasked, the action is finished and "
        "then initiative is rolled; that figure follows the roll afterwards.",
        "Each phase runs: the disguised, the side that won the roll, the side that lost it.",
    ),
    Rule(
        "MR-11",
        "text",
        "A pursuer can Scan for hiders. Civilians between him and the area take 1 off his Command.",
        "It is 1 apiece for all who stand in the way of any part of the area, counting the "
        "disguised and not those inside it. The Pursuer does not see the die, so he cannot tell a "
        "miss from an empty area.",
    ),
    Rule(
        "MR-12",
        "text",
        "A pursuer can seize any civilian, and if he succeeds he learns whom he has.",
        "A figure still in disguise resists as a civilian. A bystander is let go and marked "
        "cleared, and counts as a false arrest.",
    ),
    Rule(
        "MR-13",
        "text",
        "A grab that fails unmasks nobody against the Hider's will, and the two go on scuffling.",
        "Neither can move. They roll again in each combat phase until the attacker wins or lets "
        "go.",
    ),
    Rule(
        "MR-14",
        "text",
        "Won or lost, a grab starts a panic: in the next turn the Hider can send 15 civilians 6 "
        "inches any way he likes.",
        "The runners count towards his allowance, which rises to 15 if it was less. They may leave "
        "the sidewalk. Several causes make one panic of one turn.",
    ),
    Rule(
        "MR-15",
        "text",
        "Shots start a panic as well. A true civilian will not run towards them, but a hider can.",
        "In the turn after, a civilian whose move or errand does not lead away from the nearest "
        "shot turns aside, by the sidewalk that does. A hider who carries on is noticed, though "
        "not unmasked.",
    ),
    Rule(
        "MR-16",
        "text",
        "Everyone is Alert unless a scenario says not, and being detected unmasks a hider.",
        "An Alert pursuer who can see a mission deed from 6 inches tests Command as for a Scan. "
        "Pursuers who are not Alert just walk until someone is unmasked or there is a panic.",
    ),
    Rule(
        "MR-17",
        "text",
        "The Hider has a mission: to get away, to strike a target in the Pursuer's care, or to do "
        "a deed such as emptying a dead drop.",
    ),
    Rule(
        "MR-B1",
        "stand-in",
        "When the crowd has moved come the command, movement and combat phases. Once a hider is "
        "unmasked, each turn has a roll for initiative: D6 + Command, rolling again on a tie.",
    ),
    Rule("MR-B2", "stand-in", "A figure's grade gives its five characteristics."),
    Rule(
        "MR-B3",
        "stand-in",
        "Pursuers and unmasked hiders go a set move over any open ground. A sprint adds Agility "
        "and is all that the figure does in the turn. Whoever an enemy moves up to, or sprints up "
        "to from a clear view of him, cannot move off in that turn. If he had yet to move, he does "
        "no deed either, such as leaving by an exit.",
    ),
    Rule(
        "MR-B4",
        "stand-in",
        "Each pursuer has one Scan a turn, of a small circle whose middle he can see. A D6 "
        "no higher than his Command unmasks all hiders inside. With `scan_sweeps` the same die "
        "also tests a circle round each person whom he sees, each past its own cover.",
    ),
    Rule(
        "MR-B5",
        "stand-in",
        "A shot hits if D6 + Shooting, less something for range and after a move, beats D6 + "
        "Defence + cover. A high roll then kills; anything else wounds. The wounded cannot sprint, "
        "and two wounds put a figure out. Nobody fires on a civilian, or into a scuffle.",
    ),
    Rule(
        "MR-B6",
        "stand-in",
        "In close combat the attacker must beat the defender on D6 + Melee, adding 1 for each "
        "friend who has hold of him already. A pursuer who does has his prisoner; "
        "a hider who does has scored a hit.",
    ),
    Rule(
        "MR-B7",
        "stand-in",
        "The forces and the time. The Hider wins if the mission is done by the last turn, and "
        "otherwise loses.",
    ),
    Rule(
        "MR-B8",
        "stand-in",
        "Both sides know the drop sites and the exits, which open in a set turn. An escape needs "
        "more than half of the hiders out. The drop sites are in one part, away from the exits. "
        "The drop lies at one, known to the Hider alone, and must be carried out through an exit. "
        "An ambush must put the target out, who walks as a civilian does and cannot be attacked "
        "before a set turn.",
    ),
    Rule(
        "MR-C1",
        "stand-in",
        "A town is the table at 1:56, so an inch is 1.42 m. With flowing motion a turn's moves all "
        "happen together over 4 seconds, and a move's inches become a top speed.",
    ),
    Rule(
        "MR-C2",
        "stand-in",
        "In a large place the hunt has a cordon. Hiders start inside it and the exits lie on it.",
    ),
    Rule(
        "MR-C3",
        "stand-in",
        "In a town a grab or a shot also frightens those nearby, who run along the streets that "
        "lead away and frighten others. Each catches only what is left of the fright, so it "
        "spreads and fades.",
    ),
)


class MobRules(Hunt):
    """The same rules serve the table and the city; only settings differ."""

    name, title = "mob-rules", "Mob Rules"
    sides = (HIDER, PURSUER)
    rules, kinds, states, settings_type = RULES, KINDS, STATES, MobSettings
    corrections = (
        "MR-15: gunfire scatters the crowd",
        "MR-8: a figure comes back by the street that it left by, heading inwards",
        "MR-B5, MR-B6: a move spoils a shot, nobody fires into a scuffle, and friends help in one",
    )
    policies: ClassVar = {
        HIDER: {"crafty": Crafty},
        PURSUER: {"watchful": Watchful, "hostile": Hostile},
    }

    @classmethod
    def terrain(
        cls, settings: MobSettings, given: Terrain | None, rng: np.random.Generator
    ) -> Terrain:
        if given:
            return given
        if settings.latitude is not None:
            raise InputError(
                "they pick a place on a map; give one with --map.", key=("latitude", "longitude")
            )
        if settings.place == "table":
            return model.street_table()
        area = max(17.6 * settings.civilians, 800 * settings.cars)  # square metres
        size = settings.town_size or min(max(round(sqrt(area), -1), 150), 3000)
        return model.district(float(size), settings.town_seed)

    @classmethod
    def landscape(cls, settings: MobSettings) -> Landscape:
        if settings.place == "table":
            return Landscape("inch", size=(_TABLE, _TABLE), streets=True)
        return Landscape("metre", streets=True)

    @classmethod
    def terrain_from_map(cls, path: Path, settings: MobSettings) -> Terrain:
        return read_map(path, settings, table=_TABLE if settings.place == "table" else None)

    @classmethod
    def counts_for_map(cls, terrain: Terrain, settings: MobSettings) -> dict[str, int]:
        radius, flowing = base_radius(terrain), settings.motion == "flowing"
        return agents.crowd_that_fits(terrain, settings.civilians, settings.cars, radius, flowing)

    def __init__(self, game: Game) -> None:
        super().__init__(game, lay_out(game))

    set_up, turn = deploy, play_turn
    check, options = check_answer, staticmethod(list_options)
    on_spawn, on_remove = take_on, take_off
    facts, scene = known_to, scene_for
    scores, metrics = one_for_the_winner, count_metrics
