"""The compiled step against the plain one."""

import numpy as np
import pytest
import scalar_step
from floors import walk
from shapely import box

import hueandcry as hc
from hueandcry.model import Orders, each


@pytest.mark.parametrize("corner", [0, 120, -6000])
def test_the_simd_step_is_the_scalar_one(corner):
    area = box(corner, corner, corner + 12, corner + 12)
    floor, nowhere = area.buffer(60), box(corner - 30, corner - 30, corner - 29, corner - 29)
    game = hc.Game(walk(floor, (170, area, nowhere), (13, area, nowhere, {"radius": 0.25})))
    figures, motion, rows = game.figures, game.motion, np.arange(183)
    goals = figures.xy + np.array([(30, 0), (30, 5), (-30, 0), (0, 30)])[rows % 4]
    motion.order(Orders(rows, game.terrain.ground(0.25).routes(figures.xy, goals), each(99, 183)))
    compared, expected = 0, {}
    for now in motion.ticks(4):
        for row, at in expected.items():
            assert figures.xy[row] == pytest.approx(at, abs=2e-4), (now, row)
        compared, expected = compared + len(expected), {}
        if round(now * 5) % 6 == 1:
            bodies = [scalar_step.Body(it) for it in motion._walkers]
            for row, me in enumerate(bodies):
                move = scalar_step.step(me, goals[row], bodies, motion.gait, 0.2)
                if move is not None:
                    expected[row] = me.at + move
    assert compared > 300
