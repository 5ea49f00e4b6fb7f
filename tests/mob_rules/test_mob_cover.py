"""The crowd as cover: from a Scan, from a sprinting pursuer, and in the defaults' play."""

from math import dist

import pytest
from mob_table import EXIT, Table
from scipy.spatial.distance import cdist

import hueandcry as hc
from hueandcry.model import IllegalAnswer
from hueandcry.scenarios.mob_rules.policies import Crafty


@pytest.mark.parametrize(("reading", "needs"), [("wedge", 2), ("line", 3)])
def test_mr11_a_civilian_who_hides_only_the_rim_of_the_circle(reading, needs):
    t = Table([(15, 5), (12, 6.2), (12, 8)], pursuers=[(5, 5)], scan_sight=reading)
    t.answer("scan", "scan", 6, point=(15, 5))
    assert t.said("MR-11")[-1].data["needs"] == needs


@pytest.mark.parametrize(
    ("action", "start", "bystander", "settings", "held"),
    [
        ("move", 10, (20, 20), {}, True),
        ("move", 10, (12.5, 5), {}, True),
        ("sprint", 6, (20, 20), {}, True),
        ("sprint", 6, (12.5, 5), {}, False),
        ("move", 6, (20, 20), {}, False),
        ("move", 10, (20, 20), {"contact_holds": False}, False),
    ],
)
def test_mrb3_whom_a_pursuer_reaches_cannot_move_off(action, start, bystander, settings, held):
    t = Table([(15, 5), bystander], pursuers=[(start, 5)], **settings)
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("advance", action, target=0)
    assert (t.game.pending.kind != "advance") == held
    assert t.said("MR-B3")[-1].text.endswith("and stops Hider 0.") == held


@pytest.mark.parametrize(("dice", "leaves"), [((1, 6), False), ((6, 1), True)])
def test_mrb3_one_who_is_held_in_an_exit_leaves_only_if_he_moved_first(dice, leaves):
    t = Table([(34, 5)], pursuers=[(30, 5)])
    t.answer("reveal", "reveal", *dice, target=0)
    while (decision := t.game.pending).kind in ("scan", "advance"):
        seizes = decision.kind == "advance" and decision.actor != 0
        t.game.submit(hc.Answer("move", target=0) if seizes else hc.Answer("pass"))
    assert (decision.kind == "deed") == leaves


@pytest.mark.parametrize("slow", [True, False])
def test_mrb5_the_wounded_cannot_sprint(slow):
    t = Table([(5, 12)], pursuers=[(5, 5)], wounds_slow=slow)
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("attack", "shoot", 6, 1, 1, target=0)
    while (decision := t.until("advance")).actor != 0:
        t.game.submit(hc.Answer("pass"))
    assert (decision.limits["sprint"] is None) == slow


def back_from_the_edge(**settings):
    t = Table([(5, 20), (33, 5)], **settings)
    t.answer("crowd", "move", moves={1: (40, 5)})
    assert t[1].state == "away"
    t.finish_turn()
    return t


def test_mr8_whoever_has_just_come_back_cannot_be_sent_straight_off_again():
    t = back_from_the_edge()
    with pytest.raises(IllegalAnswer, match="cannot be moved"):
        t.answer("crowd", "move", moves={1: (40, 5)})
    t.answer("crowd", "move")
    assert dist(t[1].xy, EXIT) > 2


def test_mr8_by_the_other_reading_he_can():
    t = back_from_the_edge(returning="steered")
    t.answer("crowd", "move", moves={1: (40, 5)})
    assert t[1].state == "away"


def test_mrb8_the_target_cannot_be_attacked_before_his_turn():
    t = Table([(5, 12)], pursuers=[(5, 5)], mission="ambush", exits_at=[], target_exposed=2)
    target = t.hunt.layout.target
    t.game.figures.xy[target] = (10, 12)
    t.answer("reveal", "reveal", 6, 1, target=0)
    for offered in (False, True):
        while (decision := t.until("attack")).actor != 0:
            t.game.submit(hc.Answer("pass"))
        assert any(it.answer.target == target for it in decision.offers) == offered
        t.finish_turn()


@pytest.mark.parametrize(("reading", "state"), [("heads-in", "walking"), ("steered", "away")])
def test_mr8_nor_can_the_hider_keep_a_figure_off_the_table_for_good(reading, state):
    t = Table([(3, 5)], returning=reading)
    for after in ("away", state):
        t.answer("move", "move", moves={0: (-4, 5)})
        assert t[0].state == after
        t.finish_turn()


def test_the_default_hider_clears_a_plugged_exit_and_walks_out():
    t = Table([(32, 5), EXIT], pursuers=[(5, 20)])
    for kind in ("move", "deed"):
        t.until(kind)
        t.game.submit()
    assert t[0].state == "escaped"
    assert t.game.result.metrics["revealed_by_choice"] == 0
    assert t.said("MR-17")[0].text.endswith("exit 1, in disguise to the last.")


def test_the_default_pursuer_suspects_whoever_the_hider_takes_off_the_table():
    t = Table([(3, 5), (20, 5), (12, 5)], pursuers=[(5, 20)])
    t.answer("move", "move", moves={0: (-4, 5), 1: (16, 5)})
    t.until("scan")
    t.game.submit()
    ducker, stroller, idler = t.game.policies["pursuer"].beliefs()[:3]
    assert ducker > 2 * max(stroller, idler)


def test_a_scenario_file_may_give_part_of_a_profile(tmp_path):
    (file := tmp_path / "slow.toml").write_text('rules = "mob-rules"\nprofiles.Elite.Agility = 1\n')
    elite = hc.load(file).settings.profiles.elite
    assert (elite.command, elite.agility, elite.melee) == (5, 1, 6)


@pytest.mark.parametrize(("start", "stands"), [(5, True), (11, False)])
def test_the_default_pursuer_stands_to_fire_only_at_a_runner_out_of_reach(start, stands):
    t = Table([(15, 5)], pursuers=[(start, 5)], range_step=20)
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.until("advance")
    t.game.submit()
    assert (t[t.hunt.layout.pursuers[0]].xy == (start, 5)) == stands


@pytest.mark.parametrize("seed", range(4))
def test_the_default_pursuer_spreads_the_crowd_away_from_the_exits(seed):
    game = hc.Game(hc.load("mob-rules"), seed)
    while game.pending.kind != "place":
        game.submit()
    exits, dealt = [site.at for site in game.rulebook.layout.exits], game.figures.xy[:45].copy()
    game.submit()
    assert cdist(exits, game.figures.xy[:45]).min(axis=0).sum() > cdist(exits, dealt).min(0).sum()


def test_mrb3_a_runner_who_has_moved_is_not_said_to_be_stopped():
    t = Table([(15, 5)], pursuers=[(10, 5)])
    t.answer("reveal", "reveal", 6, 1, target=0)
    t.answer("advance", "move", point=(14, 5))
    t.answer("advance", "move", target=0)
    assert t.said("MR-B3")[-1].text.endswith("and catches up with Hider 0.")


@pytest.mark.parametrize("seed", range(20))
def test_mrb8_no_drop_site_overlaps_an_exit(seed):
    game = hc.Game(hc.load("dead-drop"), seed)
    layout = game.rulebook.layout
    gaps = cdist(*([site.at for site in sites] for sites in (layout.exits, layout.drop_sites)))
    assert gaps.min() >= 2 * game.settings.site_radius


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_runners_who_cannot_move_and_a_risk_given_as_a_list_play_out():
    class Fearless(Crafty):
        def risk(self, table, spots, crowd):
            return [0] * len(spots)

    assert hc.Game(hc.load("mob-rules", {"move": 0}), 1, {"hider": Fearless}).run().winner
