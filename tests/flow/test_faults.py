"""The faults that crowd simulators are known for, each on generated floors."""

import threading
import time

import floors
import numba
import numpy as np
import pytest
import shapely
from floors import Steps, walk
from scipy.spatial.distance import pdist
from shapely import affinity, box

import hueandcry as hc
from hueandcry.model import PERSON_RADIUS
from hueandcry.model.motion.walking.threads import share

pytestmark = pytest.mark.one_python

HALL = box(0, 0, 20, 10)
EAST, WEST = box(19, 0, 20, 10), box(0, 0, 1, 10)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("floor", ["maze", "rubble", "doorway", "passage", "crossroads"])
def test_nobody_enters_a_wall_sticks_or_freezes(floor, seed):
    Steps(getattr(floors, floor)(seed), seed).assert_sound()


@pytest.mark.parametrize("thickness", [1e-4, 0.05])
@pytest.mark.parametrize("speed", [1.3, 12])
def test_a_crush_pushes_nobody_through_a_thin_wall(thickness, speed):
    floor = HALL - box(6, 0, 6 + thickness, 9.4)
    crowd = (150, box(1, 0, 6, 5), box(6.5, 0, 8, 1), {"speed": speed})
    Steps(walk(floor, crowd)).assert_sound()


def test_a_crowd_gets_through_a_pinch_hardly_wider_than_a_body():
    spike = shapely.Polygon([(8, 10), (10, 2 * PERSON_RADIUS + 0.02), (12, 10)])
    Steps(walk(HALL - spike, (25, box(4, 0, 8, 4), EAST))).assert_sound()


@pytest.mark.parametrize("wide", [0.6, 0.7, 4])
def test_two_who_meet_exactly_head_on_pass(wide):
    pair = ([(2, wide / 2)], EAST, {"speed": 1.3}), ([(18, wide / 2)], WEST, {"speed": 1.3})
    steps = Steps(walk(box(0, 0, 20, wide), *pair))
    steps.assert_sound()
    assert steps.metrics["seconds"] < 25


def test_a_ring_of_people_who_all_cross_the_middle_untangles():
    ring = [5 * np.array([np.cos(a), np.sin(a)]) for a in np.linspace(0, 2 * np.pi, 33)[:-1]]
    crowds = [([at], shapely.Point(-at).buffer(0.3), {"speed": 1.3}) for at in ring]
    steps = Steps(walk(box(-7, -7, 7, 7), *crowds))
    steps.assert_sound()
    assert steps.metrics["seconds"] < 40


@pytest.mark.parametrize("spot", [(5, 5), (0.2, 0.2)])
def test_people_who_start_on_one_spot_ease_apart(spot):
    steps = Steps(walk(HALL, ([spot] * 30, EAST)))
    steps.assert_sound()
    assert pdist(steps.places[40][steps.present[40]]).min() > 1.5 * PERSON_RADIUS
    assert np.hypot(*(steps.after - steps.before).T).max() < 0.4


def test_far_from_the_origin_people_walk_as_they_do_near_it():
    def tracks(shift):
        floor, goal = (affinity.translate(it, *shift) for it in (HALL - box(9, 2, 11, 8), EAST))
        steps = Steps(walk(floor, (np.add([(2, 3), (2.5, 3.2), (3, 6.5), (2, 6)], shift), goal)))
        steps.assert_sound()
        return steps.places - shift

    assert tracks((500_000, 6_700_000)) == pytest.approx(tracks((0, 0)), abs=1e-3)


def test_crowds_far_apart_walk_alike():
    far = affinity.translate(HALL, 60_000, 60_000)
    starts = np.array([(2, 5), (2.5, 5.1), (3, 4.9)])
    here = (starts, EAST, {"speed": 1.3})
    there = (starts + 60_000, affinity.translate(EAST, 60_000, 60_000), {"speed": 1.3})
    places = Steps(walk(HALL | far, here, there)).places
    assert places[:, 3:] - 60_000 == pytest.approx(places[:, :3], abs=1e-3)


def test_a_failure_in_shared_work_is_raised_only_when_no_thread_is_still_at_it(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 2)
    begun, running = threading.Event(), set()

    def work(start, stop):
        running.add(start)
        begun.set()
        time.sleep(0.05)
        running.remove(start)

    def fail():
        begun.wait(30)
        raise KeyError

    with pytest.raises(KeyError):
        share(work, 100, least=10, meanwhile=fail)
    assert begun.is_set() and not running
    assert sum(share(lambda start, stop: stop - start, 100, least=10)) == 100


def test_threads_do_not_change_the_result(monkeypatch):
    def digest(threads):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        return hc.Game(hc.load("plaza", {"people": 7500, "seconds": 6})).run().digest

    assert digest(1) == digest(2) == digest(3)


@pytest.mark.parametrize("layout", ["open", "blocks"])
def test_the_jam_in_the_middle_of_a_plaza_clears(layout):
    Steps(hc.load("plaza", {"people": 600, "layout": layout, "seconds": 400})).assert_sound()
