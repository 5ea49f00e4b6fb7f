"""MR-1 to MR-8, MR-14 and MR-15: how the crowd is placed and moved."""

import numpy as np
import pytest
import shapely
from mob_table import EXIT, Table
from pytest import approx
from scipy.spatial.distance import pdist
from support import Frames

import hueandcry as hc

ROW = [(2 + 2 * (k % 10), 2 + 8 * (k // 10)) for k in range(30)]


def northwards(rows, inches=9):
    return {row: (ROW[row][0], ROW[row][1] + inches) for row in rows}


def test_mr1_a_thin_crowd_plays_with_a_warning():
    with pytest.warns(UserWarning, match="MR-1"):
        game = hc.Game(hc.load("mob-rules", {"civilians": 29}))
    assert game.events[0].rule == "MR-1"
    assert game.run().winner


def test_mr1_each_civilian_in_the_line_of_fire_is_cover():
    t = Table([(8, 5), (4, 5), (6, 5.3), (6, 7)], pursuers=[(2, 5)])
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("attack", "shoot", 2, 3, target=0)
    assert "through 2 cover at Hider 0: 7 against 7, a miss" in t.said("MR-B5")[0].text


def test_mr2_the_link_is_secret_and_one_to_one():
    game = hc.Game(hc.load("mob-rules"))
    game.submit(hc.Answer("link", target=7))
    with pytest.raises(hc.IllegalAnswer, match="MR-2"):
        game.submit(hc.Answer("link", target=7))
    assert game.view("hider").facts.secrets.disguised == (7,)
    assert game.view("pursuer").facts.secrets is None
    assert not game.view("pursuer").events
    assert type(game.figures[7]) is hc.Civilian


def test_mr3_boarding_unmasks_both_and_the_car_drives_12():
    t = Table([(10, 28)], cars=[10], exits_at=[(35, 27)])
    t.answer("deed", "board", 6, 1, target=30)
    assert (t[0].kind, t[0].state) == ("hider", "aboard")
    assert "flight car" in t.said("MR-3")[-1].text
    t.answer("advance", "move", point=(34, 29.2))
    assert t[30].xy == approx((22, 29.2))
    t.finish_turn()
    assert 30 not in t.until("crowd").batch.rows
    t.answer("move", "move", 6, 1)
    t.answer("advance", "move", point=(34, 29.2))
    t.answer("deed", "escape")
    assert t.game.winner == "hider"


def test_mr4_the_crowd_is_spread_evenly_whoever_the_hiders_are():
    places = []
    for hiders in ([0, 1, 2], [9, 20, 33]):
        game = hc.Game(hc.load("mob-rules"), 3)
        for row in hiders:
            game.submit(hc.Answer("link", target=row))
        game.set_up()
        places.append(game.figures.xy.copy())
    assert (places[0] == places[1]).all()
    assert pdist(places[0][:40]).min() > 2
    assert [event.rule for event in game.view("pursuer").events] == ["MR-4"]


def test_mr4_the_pursuer_may_choose_who_stands_where():
    game = hc.Game(hc.load("mob-rules"), 3)
    while game.pending.kind != "place":
        game.submit()
    first, second = game.figures[0].xy, game.figures[1].xy
    game.submit(hc.Answer("place", moves=hc.Moves([0], [second])))
    assert (game.figures[0].xy, game.figures[1].xy) == (second, first)


def test_mr5_the_pursuer_moves_anyone_4_inches_hiders_too():
    t = Table(ROW, cars=[5])
    t.answer("crowd", "move", moves=northwards(range(30)) | {30: (30, 29.2)})
    assert t.game.figures.xy[:30] == approx(np.add(ROW, (0, 4)))
    assert t[30].xy == approx((9, 29.2))
    assert t.said("MR-5")


@pytest.mark.parametrize(("hiders", "allowance"), [(1, 10), (2, 10), (3, 15), (4, 20)])
def test_mr6_five_moves_a_hider_and_at_least_ten(hiders, allowance):
    t = Table(ROW, hiders=range(hiders))
    with pytest.raises(hc.IllegalAnswer, match="MR-6"):
        t.answer("move", "move", moves=northwards(range(allowance + 1)))
    t.answer("move", "move", moves=northwards(range(allowance)))
    assert t[allowance - 1].xy[1] == approx(ROW[allowance - 1][1] + 4)
    assert t.game.view("pursuer").events[-1].data["rows"] == tuple(range(allowance))


def test_mr6_ten_moves_can_be_compulsory():
    t = Table(ROW, least_moves_compulsory=True)
    with pytest.raises(hc.IllegalAnswer, match="at least 10"):
        t.answer("move", "move", moves=northwards(range(9)))
    t.answer("move", "move", moves=northwards(range(10)))


def test_mr7_people_go_round_by_the_crossing_and_cars_with_the_traffic():
    t = Table([(28, 27)], cars=[10])
    t.answer("move", "move", moves={0: (28, 34), 30: (4, 29.2)})
    assert t[0].xy == approx((30, 29))
    assert t[30].xy[0] >= 10


@pytest.mark.parametrize("seed", range(3))
def test_mr7_errands_keep_to_foot_ground(seed):
    game = hc.Game(hc.load("mob-rules", {"turns": 25, "alert": False, "panic_figures": 0}), seed)
    game.policies["hider"].dawdle = 1.0
    frames = Frames(game)
    game.run()
    foot = shapely.union_all(
        [f.shape for f in game.terrain.of_kind("sidewalk", "crossing", "public")]
    )
    paths = [m.path for f in frames for m in f.moves if f.kind[m.row] == 0 and len(m.path) > 1]
    assert len(paths) > 100
    assert shapely.covers(foot.buffer(0.25), [shapely.LineString(path) for path in paths]).all()


def test_mr8_whatever_leaves_comes_back_there_heading_the_other_way():
    t = Table([(9, 9), (32, 5)], cars=[31])
    t.answer("crowd", "move", moves={1: (40, 5), 30: (40, 29.2)})
    assert (t[1].state, t[30].state) == ("away", "away")
    left_at = t[1].xy
    t.finish_turn()
    t.until("crowd")
    assert (t[1].state, t[1].xy, t[30].xy) == ("walking", left_at, (34, 31.8))
    assert np.cos(t.game.figures.heading[[1, 30]]) == approx([-1, -1])
    assert t.said("MR-8")


def test_mr8_a_hider_escapes_only_on_his_own_move_by_declaring_it():
    t = Table([(32, 5)])
    t.answer("crowd", "move", moves={0: EXIT})
    t.finish_turn()
    assert t.game.running
    t.answer("move", "move", moves={0: EXIT})
    t.answer("deed", "escape")
    assert (t[0].state, t.game.winner) == ("escaped", "hider")
    assert t.said("MR-17")[0].moment == "Escape"


def after_a_grab(hiders=1, **settings):
    t = Table(ROW, pursuers=[(21, 18)], hiders=range(hiders), **settings)
    t.answer("attack", "grab", 6, 1, target=29)
    t.finish_turn()
    return t


def test_mr14_fifteen_run_6_inches_for_one_turn():
    t = after_a_grab()
    with pytest.raises(hc.IllegalAnswer, match="MR-14"):
        t.answer("panic", "run", moves=northwards(range(16)))
    t.game.figures.xy[0] = (2, 25)
    t.answer("panic", "run", moves=northwards(range(1, 15)) | {0: (2, 40)})
    assert t.game.pending.batch.most == 0
    t.answer("move", "move")
    assert (t[0].xy, t[1].xy, t[1].state) == (approx((2, 31)), approx((4, 8)), "panicking")
    t.finish_turn()
    t.answer("crowd", "move")
    t.answer("reveal", "pass")
    assert (t.game.pending.kind, t[1].state) == ("move", "walking")


@pytest.mark.parametrize(("extra", "left"), [(False, 5), (True, 20)])
def test_mr14_the_runners_count_towards_the_allowance_or_are_extra(extra, left):
    t = after_a_grab(hiders=4, panic_moves_extra=extra)
    t.answer("panic", "run", moves=northwards(range(15)))
    assert t.game.pending.batch.most == left


def test_mr15_only_a_hider_heads_for_gunfire_and_it_is_a_tell():
    t = Table([(5, 20), (15, 5), (15, 7), (15, 9)], pursuers=[(5, 7)], hiders=(0, 1, 4))
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("attack", "shoot", 1, 6, target=0)
    t.finish_turn()
    t.answer("crowd", "move", moves={1: (5, 5)})
    assert t[1].xy[0] > 18
    t.game.figures.xy[1] = (15, 5)
    t.answer("panic", "run", moves={1: (5, 5), 2: (5, 7), 3: (30, 9)})
    t.answer("move", "move")
    assert [t[row].xy[0] for row in (1, 2, 3)] == approx([9, 21, 21], abs=0.5)
    assert [e.actor for e in t.said("MR-15") if e.data.get("tell")] == [1]
    assert t[1].kind == "civilian"


def test_mrc3_out_of_earshot_nobody_heeds_gunfire_and_nothing_is_a_tell():
    t = Table([(5, 20), (25, 5), (25, 7)], pursuers=[(5, 7)], hiders=(0, 1, 4), earshot=15)
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("attack", "shoot", 1, 6, target=0)
    t.answer("move", "move", moves={1: (5, 5), 2: (5, 7)})
    assert [t[row].xy[0] for row in (1, 2)] == approx([21, 21])
    assert t.game.result.metrics["tells"] == 0


def test_mrc3_a_fright_spreads_outwards_and_dies_down():
    crowd = [(2 + 1.1 * k, 12) for k in range(30)]
    t = Table(crowd, pursuers=[(2, 13)], hiders=[29], fright_turns=3, fright_reach=4, panic_move=0)
    t.answer("attack", "grab", 6, 1, target=0)
    furthest = []
    for _ in range(4):
        t.answer("crowd", "move")
        furthest.append(
            max((c.unique_id for c in t.game.agents if c.state == "panicking"), default=None)
        )
    assert furthest == [3, 6, 9, None]
    assert t.said("MR-C3")[-1].text == "The fright has worn off."


def test_mrc1_mrc2_the_city_is_the_same_rules_in_metres_within_a_cordon():
    game = hc.Game(hc.load("city", {"civilians": 300, "town_size": 200, "cordon": 40, "cars": 5}))
    game.set_up()
    layout, start = game.rulebook.layout, game.figures.xy.copy()
    assert layout.eligible < 200
    assert pdist(start[: layout.eligible]).max() < 2.1 * 40 * 1.4224
    game.step()
    assert game.clock == approx(4.0)
    assert np.median(np.hypot(*(game.figures.xy - start)[:300].T)) == approx(4 * 1.34, rel=0.25)


def test_a_subclass_steers_its_own_civilians():
    class Northerner(hc.Civilian):
        def step(self):
            self.goal = (self.xy[0], 27.0)

    t = Table(ROW, agents={"civilian": Northerner})
    t.answer("crowd", "errands")
    assert t.game.figures.xy[:30] == approx(np.add(ROW, (0, 4)))
