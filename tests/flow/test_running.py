"""Running under Flowing motion: through crowds, round corners, and after a quarry."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from floors import maze, rubble, walk
from scipy.spatial.distance import cdist, pdist
from shapely import box

import hueandcry as hc
from hueandcry.model import PERSON_RADIUS, Orders, each, spaced

pytestmark = pytest.mark.one_python

PLANE = box(-200, -200, 200, 200)


class Field:
    """People whom a test orders about. The first is put at the first of `starts`, and so on."""

    def __init__(self, starts, floor=PLANE, **limits):
        self.game = hc.Game(walk(floor, (starts, floor)))
        self.figures, self.motion = self.game.figures, self.game.motion
        for name, value in limits.items():
            getattr(self.figures, name)[0] = value
        self._places = []

    def send(self, rows, goals, speed, chase=None):
        rows = np.atleast_1d(rows)
        ground = self.game.terrain.ground(self.figures.radius[rows[0]])
        routes, far = ground.routes(self.figures.xy[rows], goals), each(np.inf, len(rows))
        self.motion.order(Orders(rows, routes, far, each(speed, len(rows)), chase))

    def wait(self, seconds=0.5):
        self._places += [self.figures.xy.copy() for _ in self.motion.ticks(seconds)]

    def race(self, goal, speed, most=60):
        """Send the first there, twice a second, and return the seconds taken."""
        while self.game.clock < most and np.hypot(*(self.figures.xy[0] - goal)) > 0.3:
            self.send(0, goal, speed)
            self.wait()
        return self.game.clock

    @property
    def places(self):
        return np.array([*self._places, self.figures.xy])

    def velocities(self, row=0):
        return np.diff(self.places[:, row], axis=0) * 5

    def speeds(self, row=0):
        return np.hypot(*self.velocities(row).T)

    def closest(self, rows=(0,)):
        """The least distance from one of `rows` to another person, between frames too."""
        between = (a + (b - a) * t for a, b in pairwise(self.places) for t in np.arange(16) / 16)
        return min(np.sort(cdist(xy[list(rows)], xy))[:, 1].min() for xy in between)


def crowd(density, area, seed=0):
    x0, y0, x1, y1 = area.bounds
    tries = np.random.default_rng(seed).uniform((x0, y0), (x1, y1), (20_000, 2))
    return tries[spaced(tries, tries[:0], each(0.36, 1), round(density * area.area))]


@pytest.mark.parametrize("limits", [{}, {"acceleration": 4, "turn_rate": 3}])
def test_on_an_empty_plane_a_runner_holds_his_speed_and_heading(limits):
    field = Field([(0, 0)], **limits)
    for _ in range(20):
        field.send(0, field.figures.xy[0] + (9, 12), 8)
        field.wait()
    assert field.game.clock == pytest.approx(10)
    assert field.speeds()[15:] == pytest.approx(8, abs=1e-5)
    assert field.figures.heading[0] == pytest.approx(np.arctan2(12, 9))


def test_acceleration_bounds_the_start_and_the_stop():
    field = Field([(0, 0)], acceleration=2)
    field.send(0, (150, 0), 8)
    field.wait(5)
    field.wait(3)
    assert field.speeds()[:20] == pytest.approx(0.4 * np.arange(1, 21), abs=1e-4)
    assert field.speeds()[25:32] == pytest.approx(8 - 0.8 * np.arange(1, 8), abs=1e-4)
    assert field.speeds()[-1] == 0


@pytest.mark.parametrize(("limits", "rate"), [({"turn_rate": 1}, 1), ({"acceleration": 4}, 0.5)])
def test_a_fast_turn_is_wide(limits, rate):
    field = Field([(0, 0)], **limits)
    field.send(0, (150, 0), 8)
    field.wait(3)
    field.send(0, (60, 190), 8)
    field.wait(1)
    angles = np.arctan2(*field.velocities()[-6:, ::-1].T)
    assert np.diff(angles) == pytest.approx(rate / 5, abs=1e-3)


@pytest.mark.parametrize("goal", [(0, 1), (-3, 0), (30, 2)])
def test_a_runner_who_turns_slowly_does_not_circle_his_goal(goal):
    field = Field([(-25, 0)], acceleration=3, turn_rate=1.5)
    field.send(0, (150, 0), 7)
    field.wait(4.6)
    assert field.race(goal, 7) < 13


def caught(field, speeds, goal, most=30):
    """The seconds until the first person touches the second, who runs to `goal(field)`."""
    while field.game.clock < most:
        field.send(0, field.figures.xy[1], speeds[0], [1])
        field.send(1, goal(field), speeds[1])
        field.wait(0.2)
        if pdist(field.figures.xy[:2])[0] <= 2 * PERSON_RADIUS + field.motion.contact:
            break
    return field.game.clock


@pytest.mark.parametrize("speeds", [(8, 6), (6, 3), (1.5, 1.0)])
def test_pure_pursuit_takes_the_known_time(speeds):
    field, (fast, slow) = Field([(0, 0), (0, 60 * speeds[0] / 8)]), speeds
    known = field.figures.xy[1, 1] * fast / (fast**2 - slow**2)
    taken = caught(field, speeds, lambda it: (199, it.figures.xy[1, 1]))
    assert taken == pytest.approx(known, rel=0.03 if fast > 2 else 0.08)
    assert field.closest() > 1.5 * PERSON_RADIUS


def test_a_dodge_works_on_a_chaser_who_cannot_turn_as_fast():
    def zigzag(field):
        me, chaser = field.figures.xy[1], field.figures.xy[0]
        if field.figures.heading[1] == 0 and np.hypot(*(me - chaser)) > 2.5:
            return 199, 0
        return me[0], 199

    straight, dodging = (
        caught(Field([(0, 0), (8, 0)], acceleration=4), (7.5, 5.5), goal)
        for goal in (lambda it: (199, 0), zigzag)
    )
    assert dodging > straight + 2


def test_a_runner_sent_to_where_another_stands_stops_on_touching_him():
    field = Field([(0, 0), (20, 3)])
    field.send(0, (20, 3), 8)
    field.motion.settle()
    assert pdist(field.figures.xy)[0] == pytest.approx(2 * PERSON_RADIUS, abs=0.05)


@pytest.mark.parametrize("limits", [{}, {"acceleration": 4, "turn_rate": 4}])
def test_a_runner_threads_a_thin_crowd_and_is_held_up_by_a_dense_one(limits):
    def speed(density):
        people = crowd(density, box(12, 0, 52, 8))
        field = Field([(1, 4), *people], box(-60, 0, 130, 8), **limits)
        goals = people + np.outer((-1) ** np.arange(len(people)), (70, 0))
        while field.figures.xy[0, 0] < 42 and field.game.clock < 90:
            field.send(np.arange(len(people)) + 1, goals, 1.3)
            field.send(0, (129, 4), 7)
            field.wait()
        assert field.closest() > PERSON_RADIUS
        return 30 / (np.count_nonzero(field.places[:, 0, 0] > 12) / 5)

    thin, busy, dense = map(speed, (0.1, 0.5, 2))
    assert thin > 5.5 and thin > busy > dense and 0.3 < dense < 1.5


def test_runners_who_all_cross_one_spot_do_not_pass_through_each_other():
    ring = 12 * np.array([(np.cos(a), np.sin(a)) for a in np.arange(16) * np.pi / 8])
    field = Field(ring)
    field.send(np.arange(16), -ring, 8)
    field.wait(15)
    assert field.figures.xy == pytest.approx(-ring, abs=0.01)
    assert field.closest(range(16)) > PERSON_RADIUS


@pytest.mark.parametrize("limits", [{}, {"acceleration": 4, "turn_rate": 3}])
@pytest.mark.parametrize("layout", [maze, rubble])
@pytest.mark.parametrize("seed", range(3))
def test_a_runner_gets_round_corners_and_enters_no_wall(layout, seed, limits):
    game = hc.Game(layout(seed))
    floor, goal = game.terrain.walkable, shapely.from_wkt(game.settings.crowd[0].goal).centroid
    start = game.figures.xy[np.hypot(*(game.figures.xy - goal.coords[0]).T).argmax()]
    field = Field([start], floor, **limits)
    way = field.game.terrain.ground(PERSON_RADIUS).routes(start, goal.coords[0])
    taken = field.race(way.ends()[0], 8)
    assert taken < 1 + way.lengths()[0] / 1.5
    assert floor.buffer(-0.98 * PERSON_RADIUS).covers(shapely.LineString(field.places[:, 0]))


@pytest.mark.parametrize("limits", [{}, {"acceleration": 4, "turn_rate": 3}])
def test_a_street_corner_costs_a_runner_little(limits):
    field = Field([(-50, 4)], box(-60, 0, 8, 8) | box(0, -60, 8, 8), **limits)
    taken = field.race((4, -50), 7)
    assert taken < 101 / 7 + (3.5 if limits else 0.8)


def test_one_whose_speed_is_zero_is_never_shoved():
    field = Field([(10, 0.6), *crowd(2, box(1, 0.2, 9, 1))], box(0, 0, 40, 1.2), speed=0)
    others = np.arange(1, len(field.figures))
    field.send(others, field.figures.xy[others] + (30, 0), 1.3)
    field.wait(30)
    assert (field.places[:, 0] == (10, 0.6)).all()
    assert (field.figures.xy[others, 0] > 11).all()


@pytest.mark.parametrize("speed", [1.2, 5])
def test_a_herd_and_people_cross_each_other_through_a_gate(speed):
    floor = box(-30, -10, 30, 10) - box(0, 1.5, 0.1, 10) - box(0, -10, 0.1, -1.5)
    cows = np.array([(x, y) for x in (-12, -10, -8) for y in (-3, -1, 1, 3)], float)
    field = Field([*cows, *-cows], floor)
    field.figures.radius[:12] = 0.45
    field.send(np.arange(12), cows * (1, 2) + (35, 0), speed)
    field.send(np.arange(12, 24), -cows * (1, 2) - (35, 0), 1.3)
    field.wait(60)
    assert (field.figures.xy[:12, 0] > 15).all() and (field.figures.xy[12:, 0] < -15).all()
    assert min(pdist(xy[:12]).min() for xy in field.places) > 0.6
    assert shapely.contains_xy(floor.buffer(-0.44), field.places[:, :12].reshape(-1, 2)).all()


def test_figures_come_and_go_in_the_middle_of_a_turn():
    field = Field([(0, 0), (4, 0)], box(-1, -0.2, 30, 0.2), speed=1.3)
    field.figures.speed[1] = 0
    field.send(0, (29, 0), 6)
    for now in field.motion.ticks(8):
        if now == 2:
            field.figures[1].state = "arrived"
            field.figures.add("civilian", (20, 0), "walking", PERSON_RADIUS, speed=0)
    assert field.figures.xy[0, 0] == pytest.approx(20 - 2 * PERSON_RADIUS, abs=0.15)
