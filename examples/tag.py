"""A whole rulebook, registered from outside: a game of tag round a wall.

Tag is for two: a child who is spawned later is never moved.

Run it with `python examples/tag.py`.
"""

from math import cos, sin, tau

from shapely import box

import hueandcry as hc
from hueandcry.model import (
    Feature,
    Figure,
    Kind,
    Option,
    Rule,
    Rulebook,
    Settings,
    State,
    Terrain,
    setting,
)


class TagSettings(Settings):
    turns: int = setting(10, "The runner wins by lasting this long.", "T-2", ge=1, le=100)


@hc.register
class Tag(Rulebook):
    name, title = "tag", "Tag round a wall"
    sides = ("runner", "chaser")
    settings_type = TagSettings
    steps_agents = True
    kinds = (Kind("child", Figure, "Child", "disc", "triangle"),)
    states = (State("playing"),)
    rules = (
        Rule("T-1", "stand-in", "Each child in turn runs D6 inches."),
        Rule("T-2", "stand-in", "The chaser wins by touching the runner in time."),
    )

    @classmethod
    def terrain(cls, settings, given, rng):
        wall = Feature("building", box(7, 4, 9, 12), solid=True, opaque=True)
        return given or Terrain(box(0, 0, 16, 16), (wall,))

    def __init__(self, game):
        super().__init__(game)
        game.figures.add("child", (3, 8), "playing", 0.5, side="runner")
        game.figures.add("child", (13, 8), "playing", 0.5, side="chaser")

    def turn(self):
        game = self.game
        runner, chaser = game.figures[0], game.figures[1]
        for row, side in enumerate(self.sides):
            if not game.figures[row].on_table:
                continue
            x, y = game.figures[row].xy
            goals = [(x + 6 * cos(k * tau / 4), y + 6 * sin(k * tau / 4)) for k in range(4)]
            goals.append(game.figures[1 - row].xy)
            names = ("east", "north", "west", "south", "at the other")
            offers = [
                Option(hc.Answer("run", point=goal), f"Run {name}")
                for goal, name in zip(goals, names, strict=True)
            ]
            answer = yield hc.Decision(side, "run", "T-1", "Which way?", row, offers=offers)
            inches = game.dice.d(6)
            game.log("T-1", f"The {side} runs {inches} inches.", row, dice=[inches])
            game.motion.walk(row, answer.point, inches)
        caught = runner in chaser.neighbours(1 + game.motion.contact) and chaser.on_table
        if caught or game.turn >= self.settings.turns:
            game.log("T-2", "Tag!" if caught else "The runner gets away.", moment="The end")
            game.end("chaser" if caught else "runner")


if __name__ == "__main__":
    print(hc.Game(hc.load("tag"), seed=1).run())
