"""Cars and people on small layouts, moved by Flowing."""

from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest
import shapely

from hueandcry.model import (
    INCH,
    Figure,
    Flowing,
    Game,
    Kind,
    Orders,
    Rulebook,
    Scenario,
    Settings,
    State,
    Streets,
    Terrain,
    Watcher,
    spine_gap,
)
from hueandcry.model.motion.traffic.driving import ACCELERATION, HEADWAY
from hueandcry.model.motion.traffic.lanes import STANDSTILL_GAP
from hueandcry.model.motion.traffic.traffic import LONGEST_HOLD

pytestmark = pytest.mark.one_python

CAR_LENGTH = 4.4


class Street(Rulebook):
    """Everyone who has a goal heads for it, with a fresh route every four seconds."""

    name = title = "street"
    settings_type = Settings
    kinds = (Kind("car", Figure, "Car"), Kind("civilian", Figure, "Civilian"))
    states = (State("here"), State("gone", present=False))

    @classmethod
    def terrain(cls, settings, given, rng):
        return given

    @classmethod
    def motion(cls, game):
        return Flowing(game)

    def __init__(self, game):
        super().__init__(game)
        self.goals, self.arrived = {}, {}

    def turn(self):
        game, figures = self.game, self.game.figures
        streets, walls = game.terrain.streets, game.terrain.sight.walls
        for network, cars in ((streets.by_car, True), (streets.on_foot, False)):
            rows = np.array([r for r in self.goals if (figures.half_length[r] > 0) == cars], int)
            if len(rows):
                starts, goals = figures.xy[rows], np.array([self.goals[r] for r in rows])
                nodes = figures.node[rows] if cars else network.nearest(starts, walls)
                routes = network.routes(starts, nodes, goals, network.nearest(goals, walls))
                game.motion.order(Orders(rows, routes, np.full(len(rows), np.inf)))
        game.motion.settle(4.0)
        for row, goal in list(self.goals.items()):
            if np.hypot(*(figures.xy[row] - goal)) < (0.01 if figures.half_length[row] else 1.5):
                self.arrived[row] = game.clock
                del self.goals[row]
                if figures[row].leaves:
                    figures[row].state = "gone"
        yield from ()


class Town(Watcher):
    """A layout in metres, which fails the test as soon as a car overlaps anyone.

    Roads and walks are (kind, points); lines join where they share a point.
    """

    def __init__(self, roads, walks=(), bays=(), unit="metre", origin=0.0):
        self.scale, self.origin = (INCH if unit == "inch" else 1.0), origin
        graphs = []
        for graph, lines in ((nx.Graph(), walks), (nx.DiGraph(), roads)):
            for kind, points in lines:
                line = shapely.get_coordinates(shapely.LineString(points).segmentize(2.5))
                stops = list(map(tuple, line.round(6).tolist()))
                for stop in stops:
                    x, y = self.point(stop)
                    role = "bay" if stop in bays else ""
                    if stop not in graph:
                        room = 0.0 if graph.is_directed() else 1.0 / self.scale
                        graph.add_node(stop, x=x, y=y, kind=kind, role=role, room=room)
                graph.add_edges_from(pairwise(stops))
            graphs.append(nx.convert_node_labels_to_integers(graph))
        outline = shapely.box(*self.point((-500, -500)), *self.point((2000, 500)))
        terrain = Terrain(outline, unit=unit, streets=Streets(*graphs))
        self.game = Game(Scenario("street", Street, Settings(), terrain))
        self.game.set_up()
        self.game.watch(self)
        self.arrived, self.frames = self.game.rulebook.arrived, []

    def point(self, metres):
        return (np.array(metres, float) + self.origin) / self.scale

    def car(self, at, goal=None, speed=10.0, leaves=True):
        roads, figures = self.game.terrain.streets.by_car, self.game.figures
        node = int(np.hypot(*(roads.xy - self.point(at)).T).argmin())
        dx, dy = roads.xy[roads.graph.to[roads.graph.first[node]]] - roads.xy[node]
        size = {"radius": 0.9 / self.scale, "half_length": 1.3 / self.scale}
        facing = np.arctan2(dy, dx)
        (row,) = figures.add("car", roads.xy[node], "here", **size, heading=facing, speed=speed)
        figures.node[row] = node
        return self.send(row, goal, leaves)

    def person(self, at, goal=None):
        (row,) = self.game.figures.add("civilian", self.point(at), "here", 0.17 / self.scale)
        return self.send(row, goal)

    def send(self, row, goal, leaves=True):
        self.game.figures[row].leaves = leaves
        self.game.rulebook.goals.pop(row, None)
        if goal is not None:
            self.game.rulebook.goals[row] = self.point(goal)
        return row

    def play(self, seconds):
        for _ in range(seconds // 4):
            self.game.step()

    def finish(self, seconds):
        """Play until everyone has arrived, which must be within `seconds`."""
        deadline = self.game.clock + seconds
        while self.game.rulebook.goals:
            assert self.game.clock < deadline, f"{list(self.game.rulebook.goals)} never arrived"
            self.game.step()

    def track(self, row):
        """A position for every 0.2 s since the figure was added."""
        return np.array([xy[row] for xy in self.frames if row < len(xy)])

    def speeds(self, row):
        return np.hypot(*np.diff(self.track(row), axis=0).T) / 0.2

    def on_frame(self, frame):
        f = self.game.figures
        if frame.time > 0.2 * len(self.frames) + 0.1:
            self.frames.append(f.xy * self.scale - self.origin)
        cars = np.flatnonzero(f.solid & (f.half_length > 0))
        near = (np.linalg.norm(f.xy[cars, None] - f.xy, axis=2) < CAR_LENGTH / self.scale) & f.solid
        for c, b in np.argwhere(near):
            if (a := cars[c]) != b:
                shapes = f.heading[a], f.half_length[a], f.heading[b], f.half_length[b]
                gap = spine_gap(*(f.xy[b] - f.xy[a]), *shapes) - f.radius[a] - f.radius[b]
                assert gap > -1e-6, f"{a} and {b} overlap at {frame.time} s"


ROAD = [("lane", [(0, 0), (200, 0)])]
TWO_WAY = [*ROAD, ("lane", [(200, 3), (0, 3)])]
BAY = ("parking", [(90, 0), (95, -2.4), (97, -2.4), (99, -2.4), (104, 0), (105, 0)])
ZEBRA = [
    ("sidewalk", [(100, -30), (100, -3)]),
    ("sidewalk", [(100, 6), (100, 33)]),
    ("crossing", [(100, -3), (100, 6)]),
]


def grid(size, block, apart, rng=None):
    """Two-way streets with lanes `apart`, between size x size junctions that `rng` shifts about.

    Returns the roads, the two ends of each lane into a junction, and the dead ends outside.
    """
    centres = {}
    for i, j in product(range(-1, size + 1), repeat=2):
        shift = rng.uniform(-block / 6, block / 6, 2) if rng else 0
        centres[i, j] = np.array([i * block, j * block]) + shift
    inner = set(product(range(size), repeat=2))
    ends = {}
    for a, b in product(centres, repeat=2):
        if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 and inner & {a, b}:
            ahead = (centres[b] - centres[a]) / np.hypot(*(centres[b] - centres[a]))
            right = np.array([ahead[1], -ahead[0]]) * apart / 2
            ends[a, b] = centres[a] + 7 * ahead + right, centres[b] - 7 * ahead + right, ahead
    roads = [("lane", [start, stop]) for start, stop, _ in ends.values()]
    t = np.linspace(0, 1, 7)[:, None]
    for (a, b), (c, d) in product(ends, repeat=2):
        if b == c and (a != d or b not in inner):
            (_, p, u), (q, _, v) = ends[a, b], ends[c, d]
            curve = (1 - t) ** 3 * p + 3 * t * (1 - t) ** 2 * (p + 4 * u)
            roads.append(("junction", curve + 3 * t**2 * (1 - t) * (q - 4 * v) + t**3 * q))
    lanes = [(start, stop) for (a, b), (start, stop, _) in ends.items() if b in inner]
    return roads, lanes, [stop for (a, b), (_, stop, _) in ends.items() if b not in inner]


@pytest.mark.parametrize(("unit", "origin"), [("metre", 0.0), ("inch", 0.0), ("metre", 6e6)])
def test_a_lone_car_gathers_speed_and_stops_at_the_end_of_its_route(unit, origin):
    town = Town(ROAD, unit=unit, origin=origin)
    car = town.car((0, 0), (200, 0))
    town.finish(32)
    speeds = town.speeds(car)
    assert 9.9 < speeds.max() <= 10 + 1e-6
    assert -3 < np.diff(speeds).min() / 0.2 < np.diff(speeds).max() / 0.2 <= ACCELERATION + 1e-6


def test_a_follower_settles_at_the_gap_that_the_model_predicts():
    town = Town([("lane", [(0, 0), (700, 0)])])
    slow, fast = town.car((40, 0), (700, 0), speed=6), town.car((0, 0), (700, 0), speed=12)
    town.play(60)
    gap = town.track(slow)[-1, 0] - town.track(fast)[-1, 0] - CAR_LENGTH
    assert gap == pytest.approx((STANDSTILL_GAP + 6 * HEADWAY) / np.sqrt(1 - 0.5**4), rel=0.02)


def test_a_car_without_an_order_brakes_and_a_queue_forms_behind_it():
    town = Town(ROAD)
    cars = [town.car((x, 0), (200, 0)) for x in (40, 30, 20, 10, 0)]
    town.play(8)
    town.send(cars[0], None)
    town.play(28)
    gaps = -np.diff(town.frames[-1][:, 0]) - CAR_LENGTH
    assert np.diff(town.speeds(cars[0])).min() / 0.2 == pytest.approx(-2.5)
    assert ((gaps > 1.3) & (gaps < 2.7)).all()
    town.send(cars[0], (200, 0))
    town.finish(80)


def test_an_order_gives_the_speed_and_the_most_distance():
    town = Town(ROAD)
    rows, roads = np.array([town.car((0, 0))]), town.game.terrain.streets.by_car
    routes = roads.routes(roads.xy[:1], np.array([0]), roads.xy[-1:], np.array([80]))
    town.game.motion.move(Orders(rows, routes, np.array([31.0]), np.array([4.0])))
    assert town.track(0)[-1] == pytest.approx((31, 0))
    assert town.speeds(0).max() == pytest.approx(4, abs=0.05)


def test_a_car_slows_for_a_bend():
    bend = [(100 + 8 * np.sin(a), 8 - 8 * np.cos(a)) for a in np.linspace(0, np.pi / 2, 7)]
    town = Town([("lane", [(0, 0), *bend, (108, 100)])])
    car = town.car((0, 0), (108, 100))
    town.finish(40)
    (x, y), speeds = town.track(car)[1:].T, town.speeds(car)
    assert speeds[x < 80].max() > 9.5
    assert speeds[(x > 102) & (y < 6)] == pytest.approx(np.sqrt(2.5 * 8), abs=0.3)


def test_a_car_never_follows_a_route_against_a_one_way_street():
    town = Town(ROAD)
    rows, roads = np.array([town.car((100, 0))]), town.game.terrain.streets.by_car
    nodes = np.arange(40, 20, -1)
    routes = roads.routes(roads.xy[:1], nodes[:1], roads.xy[:1], nodes[:1])
    routes = routes._replace(points=roads.xy[nodes], nodes=nodes, first=np.array([0, 20]))
    town.game.motion.order(Orders(rows, routes, np.array([50.0])))
    town.game.motion.settle(4.0)
    assert town.track(0)[-1] == pytest.approx((100, 0))


def test_a_side_street_gets_its_turn_against_a_stream():
    town = Town([("lane", [(-400, 0), (100, 0)]), ("lane", [(0, -90), (0, 40)])])
    for x in range(-20, -400, -10):
        town.car((x, 0), (100, 0))
    car = town.car((0, -90), (0, 40))
    town.play(48)
    assert car in town.arrived
    assert (town.frames[-1][:, 0] < -10).sum() > 10


@pytest.mark.parametrize(("seed", "block", "apart"), [(0, 45, 3), (1, 36, 2.6), (2, 45, 3.5)])
def test_a_town_packed_with_cars_empties(seed, block, apart):
    rng = np.random.default_rng(seed)
    roads, lanes, exits = grid(3, block, apart, rng)
    town = Town(roads)
    for (start, stop), share in product(lanes, (0.3, 0.7)):
        town.car(start + (stop - start) * share, exits[rng.integers(len(exits))])
    town.finish(400)


def test_four_full_streets_round_a_block_do_not_lock():
    roads, lanes, _ = grid(2, 40, 3)
    ring = [(7, -1.5), (41.5, 7), (33, 41.5), (-1.5, 33)]
    ring = [lane for corner in ring for lane in lanes if np.allclose(lane[0], corner)]
    town = Town(roads)
    for k, share in product(range(4), (0.17, 0.37, 0.6, 0.8)):
        start, stop = ring[k]
        town.car(start + (stop - start) * share, np.mean([ring[k - 2][0]], axis=0))
    town.play(16)
    assert not town.arrived
    town.play(120)
    assert len(town.arrived) > 4


def test_cars_take_turns_through_a_street_too_narrow_for_two():
    east = [(0, 0), (60, 0), (70, 1.2), (130, 1.2), (140, 0), (200, 0)]
    town = Town([("lane", east), ("lane", [(x, 3 - y) for x, y in reversed(east)])])
    for k in range(4):
        town.car((10 * k, 0), (200, 0))
        town.car((200 - 10 * k, 3), (0, 3))
    town.finish(140)


def test_a_crawling_queue_lets_a_car_out_of_its_bay():
    town = Town([("lane", [(-200, 0), (400, 0)]), BAY], bays=[(97, -2.4)])
    town.car((120, 0), (400, 0), speed=1)
    for x in np.arange(112.5, -50, -7.5):
        town.car((x, 0), (400, 0))
    parker = town.car((97, -2.4), (400, 0))
    town.play(64)
    assert town.track(parker)[-1, 0] > 104
    assert (town.frames[-1][:, 0] < 90).sum() > 5


def test_a_car_parks_lets_others_by_and_pulls_out_again():
    town = Town([*ROAD, BAY], bays=[(97, -2.4)])
    parker = town.car((60, 0), (97, -2.4), leaves=False)
    others = [town.car((x, 0), (200, 0)) for x in (50, 40, 30)]
    town.finish(56)
    assert town.track(parker)[-1] == pytest.approx((97, -2.4))
    assert town.speeds(others[0]).max() > 9
    for x in range(0, 80, 10):
        town.car((x, 0), (200, 0))
    town.play(4)
    town.send(parker, (200, 0))
    town.finish(100)


def test_a_car_that_is_put_down_elsewhere_starts_from_rest():
    town = Town(TWO_WAY)
    car = town.car((0, 0), (200, 0))
    town.play(12)
    town.game.motion.place(car, (200, 3))
    town.game.figures.node[car], town.game.figures.heading[car] = 81, np.pi
    town.send(car, (0, 3))
    town.play(4)
    assert town.track(car)[-1] == pytest.approx((200 - ACCELERATION * 4**2 / 2, 3), abs=0.7)


def test_a_car_gives_way_to_someone_at_a_crossing():
    town = Town(TWO_WAY, ZEBRA)
    car, person = town.car((0, 0), (200, 0)), town.person((100, -15), (100, 30))
    town.finish(48)
    over = np.argmax(town.track(car)[:, 0] > 100)
    assert town.track(person)[over, 1] > 3
    assert town.speeds(person)[5:over].min() > 1


def test_a_person_waits_for_a_car_that_is_too_near_to_stop():
    town = Town(TWO_WAY, ZEBRA)
    car, person = town.car((0, 0), (200, 0)), town.person((100, -19.5), (100, 30))
    town.finish(48)
    over = np.argmax(town.track(car)[:, 0] > 100)
    assert town.track(person)[over, 1] == pytest.approx(-3, abs=0.6)
    assert town.speeds(car)[over] > 9.5


@pytest.mark.parametrize("kind", ["crossing", "sidewalk"])
def test_cars_and_a_dense_stream_of_people_both_get_across(kind):
    town, rng = Town(TWO_WAY, [*ZEBRA[:2], (kind, ZEBRA[2][1])]), np.random.default_rng(0)
    cars = [town.car((x, 0), (200, 0)) for x in (70, 60, 50)]
    cars += [town.car((x, 3), (0, 3)) for x in (130, 140, 150)]
    for _ in range(30):
        for start, goal in [(-9, 12), (12, -9)] * 3:
            town.person(rng.uniform(-1.5, 1.5, 2) + np.array([100, start]), (100, goal))
        town.play(4)
    assert set(cars) <= set(town.arrived)
    town.finish(40)


def test_a_car_stops_for_someone_who_stands_in_the_road_then_edges_past():
    town = Town(TWO_WAY, ZEBRA)
    car, person = town.car((0, 0), (200, 0)), town.person((99.5, 0.3))
    town.finish(80)
    x, speeds = town.track(car)[1:, 0], town.speeds(car)
    assert np.count_nonzero((x > 95) & (x < 97.2) & (speeds < 0.1)) * 0.2 > 3
    assert np.diff(speeds).min() / 0.2 > -4
    assert abs(town.track(person)[-1, 1]) > 1


def test_people_walk_round_a_car_that_has_stopped_on_their_crossing():
    town = Town(TWO_WAY, ZEBRA)
    town.car((100, 0))
    for k in range(6):
        town.person((100, -5 - k), (100, 12))
        town.person((100, 8 + k), (100, -9))
    town.finish(32)


def test_people_are_not_held_for_ever_by_a_car_that_cannot_get_across():
    town = Town(TWO_WAY, ZEBRA)
    town.car((70, 0), (200, 0))
    town.person((104, 0))
    town.play(12)
    person = town.person((100, -6), (100, 12))
    town.play(int(LONGEST_HOLD) + 26)
    assert person in town.arrived


def test_a_fork_drives_on_exactly_as_the_game_does():
    roads, lanes, exits = grid(1, 60, 3)
    town = Town(roads)
    for (start, stop), goal in zip(lanes, exits[::-1], strict=True):
        town.car((start + stop) / 2, goal)
    town.play(4)
    twin = town.game.fork()
    for _ in range(4):
        town.game.step()
        twin.step()
    assert twin.digest == town.game.digest
