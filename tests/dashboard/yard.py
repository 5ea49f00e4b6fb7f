"""A small live rulebook with one of everything that the page and the exports must show or hide.

Figures 0 to 5 are walkers, 6 is the thief and 7 the guard. The guard takes the thief for a walker
until turn 5, and never sees walker 5. Walker 0 leaves in turn 3 and another comes in turn 4.
"""

import numpy as np
from shapely import box

import hueandcry as hc
from hueandcry.model import (
    EVERYONE,
    Batch,
    Feature,
    Figure,
    Flowing,
    Kind,
    Mark,
    Orders,
    Rule,
    Rulebook,
    Scene,
    Settings,
    State,
    Terrain,
    setting,
)

THIEF, GUARD, UNSEEN = 6, 7, 5


class Walker(Figure):
    nerve = hc.parameter(0.5, "How bold he is.", ge=0, le=1)
    told = hc.variable(False, "Has been told.")
    mood = hc.variable("calm", "How he feels.")
    purse = hc.variable(0.0, "What he carries.", secret=True)

    def step(self):
        self.purse = self.unique_id + self.nerve
        self.told = self.unique_id % 2 == 1
        self.mood = {1: '=1+1,"x"', UNSEEN: "lurking"}.get(self.unique_id, "calm")
        if (self.unique_id, self.model.turn) == (0, 3):
            self.remove()
        if (self.unique_id, self.model.turn) == (1, 4):
            self.model.spawn("walker", (36, 4))


class Runner(Figure):
    breath = hc.variable(1.0, "What he has left.")


class Idle(hc.Policy):
    def decide(self, view, decision):
        return hc.Answer("steer")


class YardSettings(Settings):
    seconds: float = setting(4, "How long it lasts.", "Y-1", ge=1, le=600)
    turn_seconds: float = setting(0.4, "How long a turn lasts.", "Y-1", ge=0.2, le=1)


class Yard(Rulebook):
    name, title = "yard", "A thief in a yard"
    sides = ("thief", "guard")
    settings_type = YardSettings
    steps_agents = True
    policies = {side: {"idle": Idle} for side in sides}  # noqa: RUF012
    kinds = (Kind("walker", Walker, "Walker"), Kind("runner", Runner, "Runner", "diamond"))
    states = (State("about"),)
    rules = (Rule("Y-1", "stand-in", "Left alone, the thief and the guard walk south."),)

    @classmethod
    def terrain(cls, settings, given, rng):
        shed = Feature("building", box(18, 10, 22, 30), solid=True, opaque=True)
        return Terrain(box(0, 0, 40, 40), (shed,), "metre")

    @classmethod
    def motion(cls, game):
        return Flowing(game)

    def __init__(self, game):
        super().__init__(game)
        game.figures.add("walker", [(4 + 5 * i, 36) for i in range(6)], "about", 0.5)
        game.figures.add("runner", (30, 30), "about", 0.4, side="thief", speed=3)
        game.figures.add("runner", (10, 20), "about", 0.4, side="guard")

    def turn(self):
        game, seconds = self.game, self.settings.turn_seconds
        for side, row in zip(self.sides, (THIEF, GUARD), strict=True):
            batch = Batch("steer", np.array([row]), 1, np.inf)
            answer = yield hc.Decision(side, "steer", "Y-1", "Where to?", batch=batch)
            here = game.figures.xy[[row]]
            goal = answer.moves.goals if answer.moves else here * (1, 0) + (0, 1)
            routes = game.terrain.ground(0.4).routes(here, goal)
            game.motion.order(Orders(np.array([row]), routes, np.array([np.inf])))
        game.motion.settle(seconds)
        if game.clock >= self.settings.seconds:
            game.end("thief")

    def check(self, decision, answer):
        """Any goal will do."""

    def visible(self, side):
        return (np.arange(len(self.game.figures)) != UNSEEN) | (side == "thief")

    def guises(self, side):
        return {THIEF: (0, 0)} if side == "guard" and self.game.turn < 5 else {}

    def scene(self, viewer):
        marks = [
            Mark("cone", (10, 20), (30, 20), 25, "good", value=0.3, layer="sight"),
            Mark("path", points=((2, 2), (8, 6), (14, 2)), tone="warning", layer="plans"),
        ]
        heat = np.array([(22.0, 12, 3, 1)]) if viewer in ("guard", EVERYONE) else None
        return Scene(marks=marks, heat=heat)
