"""People who walk in twos and threes."""

import numpy as np
import pytest
from pytest import approx
from shapely import box

import hueandcry as hc
from benchmarks.bench_city import Bystander
from benchmarks.bench_streets import slowing
from benchmarks.strolling import stroll
from hueandcry.agents import Company
from hueandcry.model import PERSON_RADIUS, Terrain

pytestmark = pytest.mark.one_python


class Outing:
    """One group that makes for x = 90 over a floor."""

    def __init__(self, floor, starts, speed=1.3):
        self.game = stroll(Terrain(floor, unit="metre"), civilians=0)
        self.rows = self.game.figures.add("civilian", starts, "walking", PERSON_RADIUS, speed=speed)
        self.company = Company(self.game)
        self.company.form(self.rows, 1.0, np.random.default_rng(0))

    def walk(self, seconds):
        game, ground = self.game, self.game.terrain.ground(PERSON_RADIUS)
        for _ in range(seconds):
            leaders = self.company.leaders(self.rows)
            routes = ground.routes(game.figures.xy[leaders], [(90, 0)] * len(leaders))
            game.motion.order(self.company.along(leaders, routes, 1.0))
            game.motion.settle(1.0)
        return game.figures.xy[self.rows].T


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 5, 7, 100, 1001])
@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_the_share_asked_for_walk_in_twos_and_threes(count, share):
    game = stroll(Terrain(box(0, 0, 50, 50), unit="metre"), civilians=0)
    rng = np.random.default_rng(0)
    rows = game.figures.add("civilian", rng.random((count, 2)) * 50, "walking", PERSON_RADIUS)
    company = Company(game)
    company.form(rows, share, rng, by_place=True)
    sizes, wanted = np.bincount(company.group[company.group >= 0]), round(share * count)
    assert set(sizes) <= {2, 3}
    assert sizes.sum() == (wanted if wanted > 1 else 0)
    if count > 1000:
        company.leaders(rows)
        assert np.hypot(*(game.figures.xy - game.figures.xy[company.leader]).T).max() < 8


def test_abreast_in_the_open_in_file_in_a_passage_and_abreast_again():
    floor = box(-5, -5, 20, 5) | box(20, -0.45, 45, 0.45) | box(45, -5, 95, 5)
    outing = Outing(floor, [(0, 0), (-1, 0.1), (-2, -0.1)])
    for seconds, abreast in ((10, True), (17, False), (20, True)):
        x, y = outing.walk(seconds)
        assert (20 < x.mean() < 45) != abreast
        if abreast:
            assert np.ptp(x) < 0.3
            assert np.diff(np.sort(y)) == approx(0.65, abs=0.1)
        else:
            assert np.diff(np.sort(x)).min() > 0.6
            assert np.ptp(x) < 3


@pytest.mark.parametrize("starts", [[(15, 0), (0, 0)], [(0, 0), (15, 0)]])
def test_whoever_is_ahead_waits(starts):
    outing = Outing(box(-5, -5, 95, 5), starts)
    assert outing.walk(5)[0].max() == approx(15, abs=0.1)
    x, _ = outing.walk(15)
    assert np.ptp(x) < 0.3
    assert x.min() > 20


def test_a_quick_walker_keeps_to_a_pace_that_a_slow_one_can_hold():
    x, _ = Outing(box(-5, -5, 95, 5), [(0, 0), (0, 0.65)], speed=[1.8, 1.0]).walk(40)
    assert x == approx([42, 42], abs=1)


def test_nobody_waits_for_ever():
    outing = Outing(box(-5, -5, 95, 5), [(0, 0), (0, 0.65)], speed=[1.3, 0.0])
    assert outing.walk(30)[0].max() < 1
    assert outing.walk(30)[0].max() > 20
    assert outing.company.group.tolist() == [-1, -1]


def test_groups_slow_with_their_size_as_observed():
    assert slowing(1500, 400, 40).met


def test_groups_in_the_city_keep_together():
    scenario = hc.load("city", {"civilians": 400, "cars": 10, "groups": 0.6})
    game = hc.Game(scenario, 1, dict.fromkeys(("hider", "pursuer"), Bystander))
    for _ in range(12):
        game.step()
    company, xy = game.rulebook.errands.company, game.figures.xy
    followers = np.flatnonzero(company.leader != np.arange(len(xy)))
    assert len(followers) > 100
    assert np.median(np.hypot(*(xy[followers] - xy[company.leader[followers]]).T)) < 1


def test_groups_need_flowing_motion():
    with pytest.raises(hc.InputError, match="flowing"):
        hc.load("mob-rules", {"groups": 0.5})
