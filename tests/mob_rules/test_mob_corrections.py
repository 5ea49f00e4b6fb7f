"""Gunfire, returns, placing, prisoners, and a log that tells the truth."""

from math import dist

import numpy as np
import pytest
from mob_table import Table
from pytest import approx

import hueandcry as hc
from hueandcry.scenarios.mob_rules import policies


def after_a_shot(people, **settings):
    """The pursuer at (5, 7) has fired at hider 0."""
    t = Table([(5, 20), *people], pursuers=[(5, 7)], hiders=(0, 28, 29), **settings)
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("attack", "shoot", 1, 6, target=0)
    t.finish_turn()
    return t


CROWD = [(9 + 2 * (k % 5), 4 + 3 * (k // 5)) for k in range(15)]


def gains(t):
    return np.array([dist(t[k + 1].xy, (5, 7)) - dist(at, (5, 7)) for k, at in enumerate(CROWD)])


def test_mr15_gunfire_scatters_those_on_errands_and_those_who_linger():
    t = after_a_shot(CROWD)
    t.hunt.errands.stay[1:8] = 9
    t.answer("crowd", "errands")
    assert (gains(t) > 0).all() and gains(t).mean() > 2
    assert t.said("MR-15")[-1].text == "The gunfire scatters 15 of the crowd."


def test_mr15_runners_sent_at_the_shots_run_from_them_and_are_counted_once():
    t = after_a_shot(CROWD)
    t.answer("panic", "run", moves=dict.fromkeys(range(1, 16), (5, 7)))
    t.answer("move", "move")
    assert (gains(t) > 2).all()
    assert t.said("MR-15")[-1].text == "Panic at the gunfire sets 15 running."
    assert t.said("MR-6")[-1].text == "The Hider moves no more of the crowd."
    assert not t.said("MR-14")


def test_mr15_a_panic_that_was_announced_has_a_line_though_nobody_runs():
    t = after_a_shot(CROWD)
    t.answer("move", "move")
    assert t.said("MR-15")[-1].text == "The Hider makes no use of the panic at the gunfire."


@pytest.mark.parametrize(("reading", "y"), [("far-end", 0), ("spot", 36)])
def test_mr8_a_car_comes_back_by_the_one_way_street_that_it_left_by(reading, y):
    settings = {"civilians": 40, "cars": 1, "one_way_return": reading}
    game = hc.Game(hc.load("mob-rules", settings), 0)
    game.set_up()
    roads, figures = game.terrain.streets.by_car, game.figures
    node = max(roads.with_role("exit"), key=lambda node: roads.xy[node, 1])
    figures.xy[40], figures.node[40], figures[40].state = roads.xy[node], node, "away"
    assert game.pending
    assert figures[40].xy == approx((roads.xy[node, 0], y), abs=3)
    assert "one-way street" in game.events[-1].text


def test_mr8_someone_who_left_sidelong_still_heads_inwards():
    t = Table([(9, 9), (35, 5)])
    t[1].state, t.game.figures.heading[1] = "away", np.pi / 2
    t.until("crowd")
    assert np.cos(t.game.figures.heading[1]) == approx(-1)


def test_mr4_the_pursuer_may_choose_spots_that_are_evenly_spread():
    game = hc.Game(hc.load("mob-rules"), 3)
    while game.pending.kind != "place":
        game.submit()
    dealt, walks = game.figures.xy.copy(), game.terrain.streets.on_foot
    with pytest.raises(hc.IllegalAnswer, match="apart"):
        game.submit(hc.Answer("spread", moves=hc.Moves([0], [dealt[1] + 0.5])))
    assert (game.figures.xy == dealt).all()
    spot = walks.xy[np.hypot(*(walks.xy[:, None] - dealt[:46]).T).min(axis=0).argmax()]
    row = int(np.hypot(*(dealt[:40] - spot).T).argmin())
    game.submit(hc.Answer("spread", moves=hc.Moves([row], [spot])))
    assert game.figures[row].xy == approx(tuple(spot))


def test_mr5_a_house_rule_limits_how_many_are_steered():
    t = Table(CROWD, most_steered=2)
    with pytest.raises(hc.IllegalAnswer, match="at most 2"):
        t.answer("crowd", "move", moves=dict.fromkeys(range(3), (20, 20)))


def test_mr12_a_bystander_may_be_held():
    t = Table([(20, 9), (5, 5)], pursuers=[(6, 5)], bystanders="held")
    t.answer("attack", "grab", 6, 1, target=1)
    assert (t[1].state, t.game.result.metrics["captured"]) == ("held", 0)


def test_mrb6_friends_help_in_a_scuffle_and_nobody_fires_into_it():
    t = Table([(5, 5)], pursuers=[(6, 5), (4, 5), (5, 12)])
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("attack", "grab", 1, 6, target=0)
    assert [(it.label, it.odds) for it in t.until("attack").offers[:-1]] == [
        ("Grab Hider 0", approx(21 / 36))
    ]
    t.answer("attack", "grab", 1, 6, target=0)
    assert t.until("attack").actor == 0


def test_mrb5_a_shot_after_a_move_is_worse_and_the_move_is_logged():
    t = Table([(5, 5)], pursuers=[(5, 14)])
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("advance", "move", point=(5, 10))
    assert t.said("MR-B3")[0].text == "Pursuer 1 moves 4.0 inches."
    assert t.until("attack").offers[0].odds == approx(6 / 36)


def test_mrb3_a_sprint_into_contact_is_logged_though_it_holds_nobody():
    t = Table([(15, 5), (12.5, 5)], pursuers=[(6, 5)])
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("advance", "sprint", target=0)
    assert t.said("MR-B3")[-1].text.endswith("inches and comes up to Hider 0.")


def test_mr17_an_escape_names_its_exit():
    t = Table([(34, 5)], exits_at=[(1, 5), (35, 5)])
    t.answer("move", "move", moves={0: (35, 5)})
    t.answer("deed", "escape")
    assert t.said("MR-17")[0].text == "Hider 0 slips out at exit 2, in disguise to the last."


@pytest.mark.parametrize(
    ("name", "turns", "why"),
    [
        ("mob-rules", 2, "before the exits open, in turn 6."),
        ("ambush", 2, "before the target may be attacked, in turn 7."),
    ],
)
def test_mrb7_the_last_line_says_if_the_hider_never_had_a_chance(name, turns, why):
    game = hc.Game(hc.load(name, {"turns": turns}), 0)
    game.run()
    assert game.events[-1].text == f"Time is up {why} The Pursuer wins."


@pytest.mark.parametrize(("die", "close"), [(4, True), (5, False)])
def test_only_a_miss_by_one_is_a_close_call(die, close):
    t = Table([(12, 5)], pursuers=[(2, 5)])
    t.answer("scan", "scan", die, point=(12, 5))
    assert ("close call" in t.said("MR-B4")[0].text) == close


def test_the_hider_screens_his_figure_from_a_scan():
    t = Table([(15, 5), (7, 8), (8, 2)], pursuers=[(5, 5)])
    t.game.policies["hider"].feints = 0
    t.until("move")
    t.game.submit()
    table = policies.Table(t.game.view("pursuer"))
    assert table.between((5, 5), t[0].xy, 2).item() >= 1


def test_a_part_of_a_built_in_policy_can_be_replaced():
    class Blind(policies.Watchful):
        def scan(self, table, decision):
            return hc.Answer("pass")

    scenario = hc.load("mob-rules", {"turns": 2, "policy.pursuer.herding": 0})
    game = hc.Game(scenario, 0, {"pursuer": Blind})
    assert game.run().metrics["scans"] == 0
    assert not any("steers" in event.text for event in game.events)
