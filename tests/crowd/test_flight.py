"""The frightened run away along the ways that lead away."""

import numpy as np
import pytest
import shapely
from shapely import box

import hueandcry as hc
from benchmarks.strolling import stroll
from hueandcry.model import PERSON_RADIUS, Terrain

pytestmark = pytest.mark.one_python


def run_from(danger, floor, starts, seconds):
    game = stroll(Terrain(floor, unit="metre"), civilians=0, turn_seconds=1)
    rows = game.figures.add("civilian", starts, "walking", PERSON_RADIUS)
    game.rulebook.life.frighten(rows, danger, seconds)
    for _ in range(seconds):
        game.step()
    assert not len(game.rulebook.life.frightened())
    return game.figures.xy


def test_a_runner_with_a_wall_behind_him_runs_along_it():
    [(x, _)] = run_from((0, 0), box(-90, -3, 90, 3), [(0.2, 2)], 10)
    assert abs(x) > 22


def test_a_runner_passes_a_dead_end_by():
    floor = box(-2, -2, 25, 2) | box(6, 0, 10, 90)
    [(_, y)] = run_from((0, 0), floor, [(3, 0)], 12)
    assert y > 22


def test_the_cornered_do_not_run_past_the_danger_or_pile_up():
    xy = run_from((0, 0), box(-90, -3, 20, 3), [(12, y) for y in np.linspace(-2, 2, 6)], 12)
    assert xy[:, 0].min() > 14
    assert np.ptp(xy[:, 1]) > 1.5


def test_in_the_city_the_frightened_get_away_and_keep_off_the_walls():
    game = hc.Game(hc.load("city", {"civilians": 600, "cars": 0}), seed=2)
    game.step()
    xy, walls = game.figures.xy, game.terrain.walkable.boundary
    danger = xy[np.hypot(*(xy - np.mean(xy, axis=0)).T).argmin()].copy()
    game.rulebook.scares.append(tuple(danger))
    game.step()
    first = np.flatnonzero(game.rulebook.fright.turns_left)
    for _ in range(3):
        before = xy[first]
        game.step()
    assert len(first) > 5
    assert np.hypot(*(xy[first] - danger).T).min() > 20
    assert np.median(np.hypot(*(xy[first] - before).T)) > 8
    assert (shapely.distance(shapely.points(xy[first]), walls) < 0.2).mean() < 0.1
