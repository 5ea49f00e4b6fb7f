"""Generated floors for the walk rulebook, and a watcher of what happens on them."""

import networkx as nx
import numpy as np
import shapely
from shapely import affinity, box

import hueandcry as hc
from hueandcry.model import PERSON_RADIUS, Watcher


def walk(floor, *crowds, seconds=400, **settings):
    """A scenario. A crowd is (count, area, goal) or (starts, goal), then perhaps other keys."""
    tables = []
    for crowd in crowds:
        *places, goal, more = crowd if isinstance(crowd[-1], dict) else (*crowd, {})
        start = {"starts": np.array(places[0], float).tolist()} if len(places) == 1 else {}
        start = start or {"count": places[0], "area": places[1].wkt}
        tables.append(start | {"goal": goal.wkt} | more)
    drawn = {"walkable": floor.wkt, "crowd": tables, "seconds": seconds}
    return hc.load("bottleneck", drawn | settings)


def turned(rng, floor, *crowds, **settings):
    """Like `walk`, with everything at an odd angle."""
    angle = rng.uniform(0, 360)

    def turn(it):
        return affinity.rotate(it, angle, (0, 0)) if isinstance(it, shapely.Geometry) else it

    return walk(turn(floor), *(tuple(map(turn, crowd)) for crowd in crowds), **settings)


def maze(seed, **settings):
    """Dead ends and hairpin bends between walls as thin as paper."""
    rng = np.random.default_rng(seed)
    cell, half = rng.uniform(0.9, 2.0), rng.choice([0.0005, 0.01, 0.1])
    grid = nx.grid_2d_graph(5, 5)
    nx.set_edge_attributes(grid, {edge: rng.random() for edge in grid.edges}, "weight")
    walls = []
    for a, b in nx.difference(grid, nx.minimum_spanning_tree(grid)).edges:
        middle, across = (np.add(a, b) + 1) / 2, np.abs(np.subtract(a, b))[::-1] / 2
        line = shapely.LineString([(middle - across) * cell, (middle + across) * cell])
        walls.append(line.buffer(half, cap_style="square"))
    whole = box(0, 0, 5 * cell, 5 * cell)
    goal = box(4.2 * cell, 4.2 * cell, 5 * cell, 5 * cell)
    return turned(rng, whole - shapely.union_all(walls), (30, whole, goal), **settings)


def rubble(seed, **settings):
    """Two crowds that cross a yard of spiky and cup-shaped obstacles."""
    rng, obstacles = np.random.default_rng(seed), []
    for x in (6, 11, 16):
        for y in (2.5, 7.5):
            angles = np.linspace(0, 2 * np.pi, 9)[:-1]
            spikes = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.3, 2, (8, 1))
            cup = box(-1.4, -1.4, 1.4, 1.4) - box(-1.35, -1.35, 2, 1.35)
            shape = cup if rng.random() < 0.4 else shapely.Polygon(spikes)
            obstacles.append(affinity.translate(affinity.rotate(shape, rng.uniform(0, 360)), x, y))
    floor = box(0, 0, 22, 10) - shapely.union_all(obstacles)
    east, west = (
        (40, box(0, 0, 10, 10), box(21, 0, 22, 2)),
        (40, box(12, 0, 22, 10), box(0, 8, 1, 10)),
    )
    return turned(rng, floor, east, west, **settings)


def doorway(seed, **settings):
    """Two crowds that want one narrow door or passage, from opposite sides."""
    rng = np.random.default_rng(seed)
    half, deep = rng.uniform(0.25, 0.6), rng.choice([0.005, 0.2, 1.5])
    left, right = box(-6, -3, -deep, 3), box(deep, -3, 6, 3)
    floor = shapely.union_all([left, right, box(-2, -half, 2, half)])
    crowds = (20, left, box(5.5, -3, 6, 3)), (20, right, box(-6, -3, -5.5, 3))
    return turned(rng, floor, *crowds, **settings)


def passage(seed, **settings):
    """Two files that meet head-on where hardly two can pass."""
    rng = np.random.default_rng(seed)
    wide = rng.uniform(0.7, 1.6)
    count = round(10 * wide)
    east = (count, box(1, 0, 9, wide), box(19.5, 0, 20, wide))
    west = (count, box(11, 0, 19, wide), box(0, 0, 0.5, wide))
    return turned(rng, box(0, 0, 20, wide), east, west, **settings)


def crossroads(seed, **settings):
    """Four dense crowds that cross at one junction."""
    rng = np.random.default_rng(seed)
    half = rng.uniform(1, 2)
    floor = box(-14, -half, 14, half) | box(-half, -14, half, 14)
    arm, end = box(-12, -half, -2, half), box(13, -half, 14, half)
    crowds = [
        (round(30 * half), *(affinity.rotate(it, angle, (0, 0)) for it in (arm, end)))
        for angle in (0, 90, 180, 270)
    ]
    return turned(rng, floor, *crowds, **settings)


class Steps(Watcher):
    """Plays a walk, and keeps every move between frames as `before` and `after`."""

    def __init__(self, scenario, seed=0):
        self.game = game = hc.Game(scenario, seed)
        self._frames = {0.0: (game.figures.xy.copy(), game.figures.present)}
        game.watch(self)
        self.metrics = game.run().metrics
        self.places, self.present = map(np.array, zip(*self._frames.values(), strict=True))
        both = self.present[:-1] & self.present[1:]
        self.before, self.after = self.places[:-1][both], self.places[1:][both]

    def on_frame(self, frame):
        self._frames[frame.time] = frame.xy, self.game.figures.present

    def assert_sound(self):
        """Everybody arrived, and no step crossed a wall or ended with a body in one."""
        floor = self.game.terrain.walkable
        shapely.prepare(floor)
        assert np.isfinite(self.after).all()
        assert shapely.covers(
            floor, shapely.linestrings(np.stack([self.before, self.after], 1))
        ).all()
        assert shapely.contains_xy(floor.buffer(-0.98 * PERSON_RADIUS), self.after).all()
        assert self.metrics["arrived"] == self.metrics["people"]
