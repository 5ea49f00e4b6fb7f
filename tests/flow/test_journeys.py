"""A crowd's start, the places that it passes and waits at, its size of body, and its company."""

import numpy as np
import pytest
import shapely
from floors import Steps, walk
from scipy.spatial.distance import cdist, pdist
from shapely import affinity, box

import hueandcry as hc

pytestmark = pytest.mark.one_python

HALL, EAST = box(0, 0, 20, 10), box(19, 0, 20, 10)
NORTH, SOUTH = box(12, 7, 16, 10), box(4, 0, 8, 3)


def within(steps, shape):
    return shapely.contains_xy(shape, steps.places[..., 0], steps.places[..., 1]) & steps.present


@pytest.mark.parametrize("more", [{}, {"per_second": 2}])
@pytest.mark.parametrize("where", [(12, box(0, 0, 2, 2)), ([(1, y) for y in range(1, 10)],)])
def test_w1_a_crowd_enters_at_its_start(where, more):
    steps = Steps(walk(HALL, (*where, EAST, {"start": 7.4} | more)))
    steps.assert_sound()
    entry = steps.game.rulebook.entry
    assert entry == pytest.approx(7.4 + np.arange(len(entry)) / 2 * bool(more), abs=0.21)


def test_w7_places_are_passed_in_order_and_the_goal_counts_only_after_them():
    steps = Steps(walk(HALL, (25, box(17, 0, 20, 10), EAST, {"via": [SOUTH.wkt, NORTH.wkt]})))
    steps.assert_sound()
    south, north = within(steps, SOUTH), within(steps, NORTH)
    assert south.any(axis=0).all()
    assert all(north[first:, row].any() for row, first in enumerate(south.argmax(axis=0)))


@pytest.mark.parametrize(("wait", "total"), [(5, 10), ([0, 3.4], 3.4)])
def test_w7_waiting_takes_as_long_as_it_says(wait, total):
    crowd = {"via": [SOUTH.wkt, NORTH.wkt], "speed": 1.3}
    without, waiting = (
        Steps(walk(HALL, ([(1, 5)], EAST, crowd | more))).metrics["last_arrival"]
        for more in ({}, {"wait": wait})
    )
    assert waiting - without == pytest.approx(total, abs=0.61)


def test_w7_those_who_wait_make_room_for_the_rest():
    steps = Steps(walk(HALL, (25, box(0, 5, 5, 10), EAST, {"via": NORTH.wkt, "wait": 30})))
    steps.assert_sound()
    assert within(steps, NORTH.buffer(0.2)).sum(axis=1).max() == 25


def test_a_wide_body_takes_the_door_that_it_fits_and_starts_clear_of_the_others():
    floor, area = HALL - box(9, 0, 10, 2) - box(9, 2.6, 10, 8), box(0, 0, 6, 4)
    steps = Steps(walk(floor, (4, area, EAST, {"radius": 0.45}), (10, area, EAST)))
    steps.assert_sound()
    start = steps.places[0]
    assert pdist(start[:4]).min() > 0.9 and cdist(start[:4], start[4:]).min() > 0.61
    furthest = steps.places[..., 1].max(axis=0)
    assert (furthest[:4] > 8.4).all() and (furthest[4:] < 8).sum() > 5


@pytest.mark.parametrize("more", [{}, {"per_second": 1}, {"via": SOUTH.wkt, "wait": 4}])
def test_w8_companions_arrive_together(more):
    steps = Steps(walk(HALL, (20, box(0, 4, 5, 10), EAST, more), groups=0.7))
    steps.assert_sound()
    group, arrival = steps.game.rulebook.journeys.company.group, steps.game.rulebook.arrival
    assert np.count_nonzero(group >= 0) == 14
    assert max(np.ptp(arrival[group == it]) for it in set(group) - {-1}) < 2.5


@pytest.mark.parametrize("angle", [0, 20])
@pytest.mark.parametrize("goal", [box(6, 2, 7, 4), box(5.9, 2, 6, 4), box(5.83, 5.83, 6, 6)])
@pytest.mark.parametrize("seed", range(2))
def test_a_goal_beside_a_wall_is_reached(goal, angle, seed):
    shapes = (box(0, 0, 6, 6), box(0, 0, 3, 6), goal)
    floor, area, goal = (affinity.rotate(it, angle, (0, 0)) for it in shapes)
    steps = Steps(walk(floor, (10, area, goal), seconds=25), seed)
    steps.assert_sound()


def test_a_goal_beside_a_wall_is_not_reached_through_it():
    floor = HALL - box(10, 0, 10.01, 8)
    assert Steps(walk(floor, ([(9, 1)], box(10.01, 0, 10.1, 2)))).metrics["last_arrival"] > 8


def test_a_hole_that_touches_the_edge_is_cut_out_of_the_floor():
    text = "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (8 0, 10 0, 10 4, 8 4, 8 0))"
    game = hc.Game(walk(HALL, ([(1, 1)], EAST), walkable=text))
    assert game.terrain.walkable.equals(HALL - box(8, 0, 10, 4))


def test_one_who_is_spawned_takes_the_goal_of_the_nearest_and_one_removed_is_not_waited_for():
    game = hc.Game(walk(HALL, ([(2, 2), (3, 8)], EAST), ([(18, 5)], box(0, 0, 1, 10))))
    game.step()
    new = game.spawn("civilian", (15, 3))
    game.figures[1].remove()
    assert game.run().metrics["arrived"] == 3 and game.clock < 30
    assert new.state == "arrived" and new.xy[0] < 1


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"via": [SOUTH.wkt, box(30, 0, 31, 1).wkt]}, "crowd.0.via.1: cannot be reached"),
        ({"via": ["POINT (1 1)"]}, "via: place 0: must be a POLYGON"),
        ({"wait": 5}, "to set out later, use `start`"),
        ({"via": SOUTH.wkt, "wait": [1, 2]}, "`wait` lists 2, but `via` lists 1"),
        ({"via": SOUTH.wkt, "wait": -1}, "`wait` must be from 0"),
        ({"radius": 1.1}, r"goal: cannot be reached.*more than 2.23 m"),
    ],
)
def test_a_journey_that_cannot_work_is_refused(more, message):
    with pytest.raises(hc.InputError, match=message):
        hc.Game(walk(HALL - box(9, 0, 10, 8), ([(2, 5)], EAST, more)))
