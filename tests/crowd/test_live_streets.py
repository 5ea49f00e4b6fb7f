"""`StreetLife`, as a live rulebook uses it."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist, pdist
from shapely import box

import hueandcry as hc
from benchmarks.strolling import stroll
from hueandcry.agents import StreetLife
from hueandcry.model import PERSON_RADIUS, Feature, Terrain, district

pytestmark = pytest.mark.one_python


@pytest.fixture(scope="module")
def town():
    return district(160, 0)


def play(game, seconds):
    """The distance that each figure covers."""
    gone, until = np.zeros(len(game.figures)), game.clock + seconds
    while game.clock < until - 1e-6:
        before = game.figures.xy.copy()
        game.step()
        gone += np.hypot(*(game.figures.xy - before).T)
    return gone


def test_people_start_together_apart_from_each_other_and_clear_of_the_spots_given(town):
    spots = town.streets.on_foot.xy[::20]
    game = stroll(town, civilians=1500, cars=10, groups=0.6, keep_clear=spots.tolist())
    people, company = game.figures.xy[10:], game.rulebook.life.errands.company
    assert len(people) == 1500
    assert cdist(people, spots).min() >= 0.8
    assert pdist(people).min() >= 2 * PERSON_RADIUS
    assert town.ground(PERSON_RADIUS).contains(people).all()
    gaps = np.hypot(*(game.figures.xy - game.figures.xy[company.leader]).T)
    assert (gaps[company.group >= 0] < 1.4).mean() > 0.98


def test_the_cars_do_not_change_with_the_size_of_the_crowd(town):
    few, many = (stroll(town, civilians=count, cars=8).figures.xy[:8] for count in (0, 300))
    assert (few == many).all()


def test_there_may_be_nobody_until_somebody_is_spawned(town):
    game = stroll(town, civilians=0)
    play(game, 4)
    assert len(game.figures) == 0
    for kind in ("civilian", "car"):
        game.spawn(kind, (80, 80))
    assert play(game, 30).min() > 5


def test_a_figure_added_among_the_civilians_has_any_id_of_theirs(town):
    def id_dealt(seed):
        game, ids = stroll(town, seed, civilians=0), []

        def add():
            ids.extend(game.figures.add("civilian", (80, 80), "walking", PERSON_RADIUS))

        StreetLife(game, 50, groups=0.5, keep_clear=[(80, 80)], among=add)
        assert len(game.figures) == 51
        return ids[0]

    assert len({id_dealt(seed) for seed in range(8)}) > 5


def test_people_turn_round_at_the_edge_and_cars_come_back(town):
    game = stroll(town, civilians=150, cars=12, groups=0.5, turn_seconds=1)
    left, back = set(), set()
    for _ in range(120):
        game.step()
        back |= left & set(np.flatnonzero(game.figures.present))
        left |= set(np.flatnonzero(~game.figures.present))
    assert len(back) >= 3
    assert max(left) < 12
    assert play(game, 60)[12:].min() > 10


def test_people_keep_to_their_quarter(town):
    west = np.flatnonzero(town.streets.on_foot.xy[:, 0] < 70)
    game = stroll(town, civilians=150, within=west.tolist(), turn_seconds=1)
    assert np.median(play(game, 90)) > 60
    assert (game.figures.xy[:, 0] < 75).mean() > 0.95


def test_halving_the_turn_changes_next_to_nothing(town):
    games = [stroll(town, civilians=100, groups=0.5, turn_seconds=s) for s in (0.4, 0.2)]
    for game in games:
        play(game, 8)
    assert np.median(np.hypot(*(games[0].figures.xy - games[1].figures.xy).T)) < 0.05


@pytest.mark.parametrize("unit", ["metre", "inch"])
@pytest.mark.parametrize("seed", [0, 9])
def test_without_streets_people_stroll_over_all_the_ground_that_they_can_reach(unit, seed):
    walls = [box(20, 0, 20.3, 14), box(20, 15, 20.3, 30), box(34, 0, 34.3, 30)]
    terrain = Terrain(box(0, 0, 40, 30), tuple(Feature("wall", it, True) for it in walls), unit)
    game = stroll(terrain, seed, civilians=40, cars=5, groups=0.5, turn_seconds=1)
    side = game.figures.xy[:, 0] < 20
    assert len(side) == 40
    assert play(game, 90).min() * terrain.metres > 15
    assert (side != (game.figures.xy[:, 0] < 20)).any()
    assert game.figures.xy[:, 0].max() < 34


def test_too_many_people_are_refused():
    with pytest.raises(hc.InputError, match="do not fit"):
        stroll(Terrain(box(0, 0, 3, 3), unit="metre"), civilians=500)


def test_a_goal_and_a_speed_of_ones_own_are_heeded_at_once(town):
    game = stroll(town, civilians=30, turn_seconds=0.4)
    play(game, 1.2)
    walker, stander, follower = (game.figures[row] for row in range(3))
    goal = town.streets.by_car.xy[np.hypot(*(town.streets.by_car.xy - 80).T).argmin()]
    walker.goal, walker.speed, stander.speed = tuple(goal), 2.0, 0.0
    follower.goal, follower.speed = stander, 2.0
    assert play(game, 120)[1] == 0
    assert walker.xy == approx(goal, abs=0.1)
    assert follower.gap_to(stander) < 0.3
    walker.goal = None
    assert play(game, 20)[0] > 3


def test_figures_may_be_spawned_and_removed_and_a_fork_goes_on_alike(town):
    game = stroll(town, civilians=60, cars=3, groups=1.0)
    play(game, 3)
    for row in range(0, 63, 3):
        game.figures[row].remove()
    person = game.spawn("civilian", tuple(town.streets.on_foot.xy[100]))
    car = game.spawn("car", game.figures[0].xy)
    fork = game.fork()
    gone = play(game, 40)
    assert not gone[:63:3].any()
    assert gone[[person.unique_id, car.unique_id]].min() > 5
    assert np.median(gone[game.figures.present]) > 25
    assert (play(fork, 40) == gone).all()
