"""Which way people take: round corners, between doors, and along streets."""

import numpy as np
import pytest
import shapely
from floors import Steps, walk
from shapely import affinity, box

from benchmarks import layouts
from hueandcry.model import PERSON_RADIUS

pytestmark = pytest.mark.one_python


def crossing(steps, over):
    """The frame in which each person is first `over` a line, and his place then."""
    frames = over.argmax(axis=0)
    return frames, steps.places[frames, np.arange(len(frames))]


def about_turns(x, least=3.0):
    """How often someone who has gone `least` metres one way goes as far the other."""
    turns, way, furthest = -1, 0, x[0]
    for at in x:
        if (at - furthest) * way > 0:
            furthest = at
        elif abs(at - furthest) > least:
            turns, way, furthest = turns + 1, np.sign(at - furthest), at
    return turns


@pytest.mark.parametrize("seed", range(2))
def test_two_doors_share_a_crowd_and_nobody_dithers(seed):
    one, two = Steps(layouts.doors(6), seed), Steps(layouts.doors(6, 16), seed)
    two.assert_sound()
    assert two.metrics["last_arrival"] < 0.7 * one.metrics["last_arrival"]
    assert 70 <= (two.places[-1, :, 0] > 11).sum() <= 110
    assert max(map(about_turns, two.places[..., 0].T)) <= 2


def test_a_goal_of_two_parts_is_a_choice_of_exits():
    hall, west, east = box(0, 0, 20, 10), box(-2, 4.5, 0, 5.5), box(20, 4.5, 22, 5.5)
    floor, exits = hall | west | east, box(-2, 4, -1.5, 6) | box(21.5, 4, 22, 6)
    lone = Steps(walk(floor, ([(9.5, 2), (10.5, 8)], exits)))
    assert lone.places[-1, 0, 0] < 0 and lone.places[-1, 1, 0] > 20
    patient, usual = (
        Steps(walk(floor, (200, box(0, 0, 9, 10), exits), **it)) for it in ({"impatience": 0}, {})
    )
    assert (patient.places[-1, :, 0] < 0).all()
    assert usual.metrics["last_arrival"] < 0.7 * patient.metrics["last_arrival"]


def test_people_take_a_longer_street_when_they_see_the_short_one_jammed():
    floor = box(0, 0, 30, 16) - box(10, 0, 20, 2) - box(10, 2.8, 20, 13)
    steps = Steps(walk(floor, (200, box(0, 0, 9, 7), box(29, 0, 30, 3))))
    steps.assert_sound()
    assert (crossing(steps, steps.places[..., 0] > 15)[1][:, 1] > 13).sum() > 50


def test_a_queue_that_cannot_be_seen_turns_nobody_aside():
    floor = box(0, 0, 40, 8) - box(12, 0, 12.2, 6) - box(30, 0, 30.2, 3.6) - box(30, 4.4, 30.2, 8)
    floor |= box(-30, 0, 0, 2)
    exits = box(39, 0, 40, 8) | box(-30, 0, -29, 2)
    lone, crowd = ([(9, 1)], exits, {"speed": 0.5}), (120, box(22, 0, 29, 8), box(39, 0, 40, 8))
    alone, behind = Steps(walk(floor, lone, seconds=8)), Steps(walk(floor, lone, crowd, seconds=8))
    assert behind.places[:, 0] == pytest.approx(alone.places[:, 0])
    assert alone.places[-1, 0, 0] > 9


@pytest.mark.parametrize(("angle", "mirror"), [(45, 1), (90, -1), (135, 1), (180, -1)])
def test_a_stream_uses_the_width_of_any_bend_and_one_alone_cuts_it(angle, mirror):
    arm = affinity.rotate(box(-10, -3, 0, 0), -angle, (0, 0))
    end = affinity.rotate(box(-10, -3, -9, 0), -angle, (0, 0))
    floor = shapely.union_all([box(0, -3, 14, 0), shapely.Point(0, 0).buffer(3, 4), arm])
    inner = [(20 * np.cos(a), 20 * np.sin(a)) for a in np.radians([0, 0.5, 1]) * (180 - angle)]
    floor -= shapely.MultiPoint([(0, 0), *inner]).convex_hull.buffer(0.01, join_style="mitre")
    floor, area, end = (
        affinity.scale(it, mirror, 1, origin=(0, 0)) for it in (floor, box(7, -3, 14, 0), end)
    )

    def berth(steps):
        steps.assert_sound()
        return np.median(np.hypot(*steps.places.T).min(axis=1))

    stream = Steps(walk(floor, (90, area, end, {"per_second": 3})))
    assert 0.6 < berth(stream) < 1.5
    assert stream.metrics["mean_travel_time"] < 20 / 0.88  # the least speed in the corner's band
    assert berth(Steps(walk(floor, (1, area, end)))) < 2 * PERSON_RADIUS


def test_rimea_6_twenty_people_go_round_a_corner_and_through_no_wall():
    Steps(layouts.rimea_6()).assert_sound()


def test_rimea_12_a_jam_forms_at_the_first_bottleneck_and_not_at_the_second():
    steps = Steps(layouts.rimea_12())
    steps.assert_sound()
    first, second = (
        (np.hypot(*(steps.places - (x, 5)).T).T < 3) & (steps.places[..., 0] < x) for x in (10, 25)
    )
    assert first.sum(axis=1).max() > 30 and second.sum(axis=1).max() < 15


def test_rimea_15_a_corner_takes_longer_than_the_short_way_and_less_than_the_long():
    ways = ("short", "corner", "long")
    short, corner, long = (Steps(layouts.rimea_15(it)).metrics["last_arrival"] for it in ways)
    assert short < corner < long
