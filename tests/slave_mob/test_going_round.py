"""Moves go round other figures."""

from math import dist

import numpy as np
import pytest
import shapely
from slave_mob.roman_table import TOUCH, Table, building
from support import Frames


def paths(frames, figure):
    moves = [move for frame in frames for move in frame.moves]
    return [shapely.LineString(m.path) for m in moves if m.row == figure.unique_id]


def test_a_hunt_goes_round_a_bystander():
    table = Table([(26, 30)], [(22.5, 30)])
    frames = Frames(table.game)
    table.seize(table.red[0])
    (path,) = paths(frames, table.slavers)
    assert path.distance(shapely.Point(22.5, 30)) > 0.95 * TOUCH
    assert path.length <= 7


def test_a_bystander_does_not_stop_a_slow_haul():
    table = Table([(22, 30)], [(5, 5)])
    table.seize(table.red[0])
    table.put(table.slavers, 30, 30)
    table.put(table.blue[0], 30 + TOUCH + 0.01, 30)
    for _ in range(3):
        start = table.slavers.xy
        table.finish(2)
        assert dist(start, table.slavers.xy) > 1.7
    assert table.slavers.xy[0] > 33


def test_where_the_street_is_barred_a_figure_shoulders_through():
    alley = (building(10, 0, 50, 29.3), building(10, 30.7, 50, 60))
    table = Table([(20, 30)], [(22, 30)], mobs=(), features=alley)
    table.red[0].walk_to((40, 30), 5)
    assert table.red[0].xy == pytest.approx((25, 30))


def test_one_whose_last_spot_is_taken_steps_round_it():
    table = Table([(20, 30)], [(21.01, 30)], mobs=())
    table.game.motion.walk(0, (40, 30), 1.8)
    assert table.red[0].xy[0] > 21.3
    assert 1 <= dist(table.red[0].xy, (21.01, 30)) < 1.01
    assert dist(table.red[0].xy, (20, 30)) <= 1.8


def test_a_file_of_figures_all_reach_their_quarry():
    table = Table([(20, 30), (18, 30), (16, 30)], [(22, 30)], mobs=())
    table.game.motion.walk([0, 1, 2], np.tile((22, 30), (3, 1)), 7, [3, 3, 3])
    assert all(fighter.touches(table.blue[0]) for fighter in table.red)
