"""The walk rulebook, rule by rule, and what it refuses."""

import numpy as np
import pytest
from floors import Steps, walk
from shapely import box

import hueandcry as hc

pytestmark = pytest.mark.one_python

HALL, EAST = box(0, 0, 20, 10), box(19, 0, 20, 10)


def speeds(steps, row=0):
    return np.hypot(*np.diff(steps.places[:, row], axis=0).T) * 5


def test_w1_people_start_apart_in_their_area_with_speeds_of_their_own():
    figures = hc.Game(walk(HALL, (150, box(0, 0, 9, 10), EAST))).figures
    assert (figures.xy[:, 0] <= 9).all() and len(np.unique(figures.xy, axis=0)) == 150
    assert (figures.speed.mean(), figures.speed.std()) == pytest.approx((1.34, 0.2), abs=0.05)


def test_w1_a_crowd_can_enter_at_a_steady_rate():
    steps = Steps(walk(HALL, (20, box(0, 0, 3, 10), EAST, {"per_second": 2})))
    assert steps.game.rulebook.entry == pytest.approx(np.arange(20) / 2, abs=0.21)


def test_w2_the_way_round_an_obstacle_is_the_short_one_that_a_body_fits():
    floor = HALL - box(9, 0.2, 10, 4.9) - box(9, 5.1, 10, 8)
    steps = Steps(walk(floor, ([(2, 5)], EAST)))
    assert steps.places[:, 0, 1].max() > 8
    assert speeds(steps).sum() / 5 == pytest.approx(np.hypot(7, 3.2) + 10, rel=0.03)


def test_w3_people_who_meet_keep_to_the_right_without_touching():
    places = Steps(walk(HALL, ([(4, 5)], EAST), ([(16, 5)], box(0, 0, 1, 10)))).places
    assert places[-1, 0, 1] < 5 < places[-1, 1, 1]
    assert np.hypot(*(places[:, 0] - places[:, 1]).T).min() > 0.32


def test_w4_a_follower_keeps_the_time_gap():
    crowds = ([(1, 0.2)], EAST, {"speed": 1.6}), ([(3, 0.2)], EAST, {"speed": 0.8})
    steps = Steps(walk(box(0, 0, 20, 0.4), *crowds, gait={"time_gap": 1.0}))
    assert speeds(steps)[:2] == pytest.approx([0.8, 1.6], abs=0.001)
    assert np.diff(steps.places[60, :, 0])[0] == pytest.approx(0.32 + 0.8, abs=0.02)


def test_w5_one_who_is_held_up_is_given_way_to():
    class Loiterer(hc.Civilian):
        def step(self):
            self.goal = self.xy if self.unique_id else None

    floor = HALL - box(9, 0, 10, 4.8) - box(9, 5.2, 10, 10)
    scenario = walk(floor, ([(5, 5), (9.5, 5)], EAST), seconds=40)
    game = hc.Game(scenario, agents={"civilian": Loiterer})
    game.run()
    assert [agent.state for agent in game.figures.agents] == ["arrived", "walking"]


def test_w6_the_run_ends_with_the_last_arrival_or_when_time_is_up():
    crowd = ([(9, 5)], EAST, {"speed": 1.0})
    done, cut = hc.Game(walk(HALL, crowd)), hc.Game(walk(HALL, crowd, seconds=4.4))
    assert done.run().metrics["last_arrival"] == pytest.approx(10.4, abs=0.21)
    assert (cut.run().metrics["arrived"], cut.clock) == (0, 4.4)
    assert [(game.events[-1].rule, game.events[-1].text) for game in (done, cut)] == [
        ("W-6", "Everyone has arrived."),
        ("W-6", "Time is up, with 1 yet to arrive."),
    ]


@pytest.mark.parametrize(
    ("floor", "crowd", "message"),
    [
        (
            HALL - box(9, 0.2, 10, 10),
            ([(2, 2)], EAST),
            r"crowd.0.goal: cannot be reached from \(2, 2\)",
        ),
        (HALL - box(9, 0, 10, 10), (5, box(0, 0, 5, 5), EAST), "crowd.0.goal: cannot be reached"),
        (HALL, ([(2, 2)], box(30, 0, 31, 1)), "crowd.0.goal: cannot be reached"),
        (HALL, ([(2, 2), (-3, 2)], EAST), r"crowd.0.starts.1: \(-3, 2\) is not on the floor"),
        (HALL, (500, box(0, 0, 5, 5), EAST), "crowd.0.count: 500 people do not fit"),
        (HALL, (5, box(30, 0, 35, 5), EAST), "crowd.0.area: no part of it is on the floor"),
    ],
)
def test_what_cannot_work_is_refused_before_the_run(floor, crowd, message):
    with pytest.raises(hc.InputError, match=message):
        hc.Game(walk(floor, crowd))


@pytest.mark.parametrize("rate", [1, 8, 25])
def test_any_frame_rate_shows_the_same_walk(rate):
    steps = Steps(walk(HALL, ([(2, 5)], EAST, {"speed": 1.0}), seconds=4, frames_per_second=rate))
    assert len(steps.places) == 4 * rate + 1
    assert steps.places[-1, 0] == pytest.approx((5.85, 5), abs=0.06)


@pytest.mark.parametrize("seed", range(4))
def test_a_small_town_has_room_for_its_cars(seed):
    figures = hc.Game(hc.load("city", {"civilians": 100}), seed).figures
    assert np.count_nonzero(figures.half_length) == 60
