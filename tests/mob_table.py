"""A small, plain table for scripting Mob Rules.

A square fills the south, with a kiosk in it. A two-way road runs east and west along y = 28 to 33,
with a crossing at x = 30 to the sidewalk on the north side.
"""

from functools import cache

import networkx as nx
import numpy as np
from shapely import Point, box

import hueandcry as hc
from hueandcry.model import Feature, Moves, Scenario, Streets, Terrain

KIOSK = box(22.6, 18.6, 25.4, 23.4)
EXIT = (35, 5)
QUIET = {"crowd": "move", "panic": "run", "move": "move", "place": "place"}


@cache
def terrain():
    spots = [(x, y) for x in range(1, 36) for y in (*range(1, 28), 34, 35)]
    spots = [spot for spot in spots if KIOSK.distance(Point(spot)) > 1]
    spots += [(30, y) for y in range(28, 34)]
    number, walks = {spot: k for k, spot in enumerate(spots)}, nx.Graph()
    for (x, y), k in number.items():
        role = "edge" if (x, y) in (EXIT, (1, 5)) else "errand" if x % 9 == y % 9 == 4 else ""
        kind = "crossing" if 28 <= y <= 33 else "sidewalk"
        walks.add_node(k, x=x, y=y, kind=kind, role=role, room=0.45)
    for (x, y), k in number.items():
        steps = [(x + 1, y), (x, y + 1)] + [(x + 1, y + 1), (x - 1, y + 1)] * (y < 27)
        walks.add_edges_from((k, number[step]) for step in steps if step in number)
    roads = nx.DiGraph()
    for y, xs in ((29.2, range(2, 35)), (31.8, range(34, 1, -1))):
        lane = range(len(roads), len(roads) + len(xs))
        for k, x in zip(lane, xs, strict=True):
            role = {lane[0]: "entry", lane[-1]: "exit"}.get(k, "")
            roads.add_node(k, x=x, y=y, kind="lane", role=role)
        nx.add_path(roads, lane)
    features = (
        Feature("public", box(0, 0, 36, 28)),
        Feature("sidewalk", box(0, 33, 36, 36)),
        Feature("road", box(0, 28, 36, 33)),
        Feature("crossing", box(29, 28, 31, 33)),
        Feature("building", KIOSK, solid=True, opaque=True),
    )
    return Terrain(box(0, 0, 36, 36), features, streets=Streets(walks, roads))


class Table:
    """A game with the given figures only, in which both sides do nothing unless told."""

    def __init__(self, people, pursuers=((1, 35),), hiders=(0,), cars=(), agents=None, **settings):
        grades = {"hider_grade": "professional", "pursuer_grade": "professional"}
        counts = {"civilians": 30, "cars": len(cars), "hiders": len(hiders)}
        plain = {"scan_circle": 4, "range_step": 8, "moving_fire": 5, "site_radius": 2}
        plain |= {"scan_sweeps": False, "turns": 12}
        chosen = (
            grades
            | plain
            | counts
            | {"pursuers": len(pursuers), "exits_at": [EXIT], "exits_open": 1}
            | settings
        )
        base = hc.load("mob-rules", chosen)
        scenario = Scenario("test", base.rules, base.settings, terrain())
        self.game = game = hc.Game(scenario, 1, agents=agents)
        self.hunt, links = game.rulebook, list(hiders)
        self.cars, self.pursuers = list(range(30, 30 + len(cars))), self.hunt.layout.pursuers
        while not game.digest:
            decision = game.pending
            if decision.kind == "link":
                game.submit(hc.Answer("link", target=links.pop(0)))
            else:
                game.submit(decision.offers[0].answer if decision.offers else None)
        for civilian in game.figures.agents[len(people) : 30]:
            civilian.state = "unplaced"
        game.figures.xy[: len(people)] = people
        game.figures.xy[list(self.pursuers)] = pursuers
        for car, x in zip(self.cars, cars, strict=True):
            game.figures.xy[car], game.figures.node[car] = (x, 29.2), x - 2
            game.figures.heading[car] = 0

    def until(self, kind, phase=None):
        """Pass until that kind of decision is pending, and return it."""
        while (decision := self.game.pending).kind != kind or phase not in (None, self.hunt.phase):
            self.game.submit(hc.Answer(QUIET.get(decision.kind, "pass")))
        return decision

    def answer(self, kind, action, *dice, phase=None, moves=None, **fields):
        """Give the next decision of that kind this answer, with these dice to follow."""
        self.until(kind, phase or ("Command" if action == "reveal" else None))
        self.game.dice.script(*dice)
        moves = moves and Moves(np.array(list(moves)), np.array(list(moves.values()), float))
        self.game.submit(hc.Answer(action, moves=moves, **fields))

    def finish_turn(self):
        while not self.game.between_turns:
            self.game.submit(hc.Answer(QUIET.get(self.game.pending.kind, "pass")))

    def said(self, rule):
        return [event for event in self.game.events if event.rule == rule]

    def __getitem__(self, row):
        return self.game.figures[row]
