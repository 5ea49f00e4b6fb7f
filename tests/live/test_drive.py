"""Cows, herdsmen and pens."""

import numpy as np
import pytest

import hueandcry as hc
from benchmarks import bench_herding
from hueandcry.agents import live
from hueandcry.model import Crowd, Moves, as_points, as_rows

pytestmark = pytest.mark.one_python

YARD = """
rules = "drive"
cows = 10
herdsmen = 1
{}
[terrain]
outline = "POLYGON ((0 0, 80 0, 80 50, 0 50, 0 0))"
{}
"""
PEN = 'pen = "POLYGON ((58 15, 76 15, 76 35, 58 35, 58 15))"\n'
OPEN_TO_THE_NORTH = 'fence = "LINESTRING (64 35, 58 35, 58 15, 76 15, 76 35, 70 35)"'


def yard(tmp_path, settings="", terrain=PEN, **more):
    (file := tmp_path / "yard.toml").write_text(YARD.format(settings, terrain))
    return hc.Game(hc.load(file), 1, **more)


class Idler(live.Herdsman):
    def step(self):
        pass


def play(game, seconds):
    while game.running and game.clock < seconds:
        game.step()
    return game


def test_one_herdsman_pens_fourteen_cows_and_left_alone_they_stay():
    assert bench_herding.penning(14, 1, 3).met
    alone = hc.Game(hc.load("drive", {"cows": 14, "herdsmen": 0}))
    start = alone.figures.xy.mean(axis=0)
    assert np.hypot(*(play(alone, 150).figures.xy.mean(axis=0) - start)) < 10


def test_the_sheep_come_near_the_observed_figures():
    assert all(row.met for row in bench_herding.sheep(range(2)))


@pytest.mark.parametrize(
    ("settings", "fence", "gate"),
    [("", "", (58, 25)), ("gate_at = [67, 0]", "", (67, 15)), ("", OPEN_TO_THE_NORTH, (67, 35))],
)
def test_a_drawn_pen_is_fenced_unless_it_has_been_and_the_herd_goes_in(
    tmp_path, settings, fence, gate
):
    game = yard(tmp_path, settings, PEN + fence)
    assert game.rulebook.pen.gate == pytest.approx(gate, abs=0.5)
    assert game.run().metrics["penned"] == 10 and game.winner == "herdsmen"


@pytest.mark.parametrize(
    ("settings", "terrain", "why"),
    [
        ("", 'water = "POLYGON ((1 1, 5 1, 5 5, 1 1))"', 'needs one "pen"'),
        ("", PEN + 'fence = "LINESTRING (58 35, 58 15, 76 15, 76 35, 58 35)"', "no gate"),
        ("cows_at = [[5, 5]]", PEN + 'wall = "LINESTRING (20 0, 20 50)"', "no way between"),
        ("herdsmen_at = [[500, 5]]", PEN, "off the terrain"),
    ],
)
def test_what_cannot_be_played_is_refused(tmp_path, settings, terrain, why):
    with pytest.raises(hc.InputError, match=why):
        yard(tmp_path, settings, terrain)


@pytest.mark.parametrize(("start", "gives_way"), [(12, True), (2, False)])
def test_cows_give_way_only_within_their_flight_distance(tmp_path, start, gives_way):
    places = f"cows_at = [[20, 25]]\nherdsmen_at = [[{start}, 25]]"
    game = play(yard(tmp_path, places, agents={"herdsman": Idler}), 6)
    assert (game.figures.xy[1:, 0].mean() > 22) == gives_way


def test_a_steered_sprint_stampedes_the_herd_which_then_calms_down(tmp_path):
    places = "cows_at = [[30, 25]]\nherdsmen_at = [[5, 25]]"
    game = yard(tmp_path, places, agents={"herdsman": Idler})
    while game.pending and game.clock < 10:
        game.submit(hc.Answer("steer", moves=Moves(as_rows(0), as_points(game.figures[1].xy))))
    game.step()
    assert game.result.metrics["stampedes"] >= 1
    game.figures[0].remove()
    assert {cow.state for cow in play(game, 50).figures.agents[1:]} == {"grazing"}


def test_a_cow_whose_step_does_nothing_stands(tmp_path):
    stubborn = type("Stubborn", (live.Cow,), {"step": lambda self: None})
    places = "cows_at = [[20, 25]]\nherdsmen_at = [[12, 25]]"
    game = yard(tmp_path, places, agents={"cow": stubborn, "herdsman": Idler})
    before = game.figures.xy.copy()
    assert np.allclose(play(game, 4).figures.xy, before)


def test_a_herdsman_does_not_know_of_cows_behind_a_wall(tmp_path):
    wall, paths = PEN + 'wall = "LINESTRING (30 0, 30 44)"', []
    for y in (8, 20):
        game = yard(tmp_path, f"cows_at = [[20, {y}]]\nherdsmen_at = [[45, 5]]", wall)
        paths.append(play(game, 3).figures[0].xy)
        assert game.figures[0].reason == "Looking for cattle."
    assert paths[0] == paths[1]


@pytest.mark.parametrize("kind", [None, "cow", live.Person])
def test_the_nearest_few_over_columns_are_each_figures_own_nearest(kind):
    game = hc.Game(hc.load("drive", {"cows": 12}))
    game.figures[5].remove()
    cows = game.rulebook.cows()
    near = Crowd(game, cows).neighbours(30, kind, most=3)
    for k, row in enumerate(cows):
        own = [it.unique_id for it in game.figures[row].neighbours(30, kind)[:3]]
        assert near.ids[near.owners == k].tolist() == own
        assert near.sum(game.figures.xy)[k] == pytest.approx(game.figures.xy[own].sum(axis=0))
