"""MR-9 to MR-13, MR-16, MR-17 and the stand-ins: finding, fighting and winning."""

import icepool
import pytest
from mob_table import EXIT, Table
from pytest import approx

import hueandcry as hc
from hueandcry.model import die_beats


def order_of(t, kind):
    """Who is asked that kind of decision in the rest of the turn."""
    t.until(kind)
    actors = []
    while not t.game.between_turns:
        if t.game.pending.kind == kind:
            actors.append(t.game.pending.actor)
        t.game.submit(hc.Answer("pass"))
    return actors


@pytest.mark.parametrize("phase", ["Crowd", "Command", "Movement", "Combat"])
def test_mr9_a_hider_can_unmask_in_any_phase(phase):
    t = Table([(5, 5)])
    t.answer("reveal", "reveal", target=0, phase=phase)
    assert (t[0].kind, t.said("MR-9")[0].actor) == ("hider", 0)
    t.finish_turn()
    assert 0 not in t.until("crowd").batch.rows


def test_mr10_the_disguised_act_first_and_the_roll_comes_after():
    t = Table([(5, 5), (9, 9)], pursuers=[(5, 12)], hiders=(0, 1))
    t.answer("reveal", "reveal", target=0, phase="Combat")
    t.answer("reveal", "pass")
    assert (t.game.pending.actor, t.said("MR-10")) == (0, [])
    t.answer("attack", "shoot", 1, 6, 2, 5, target=30)
    assert [e.rule for e in t.game.events[-3:]] == ["MR-B5", "MR-15", "MR-10"]


@pytest.mark.parametrize(("dice", "order"), [((3, 3, 5, 2), [0, 30]), ((1, 2), [30, 0])])
def test_mrb1_initiative_orders_the_phases_and_ties_are_rolled_again(dice, order):
    t = Table([(5, 5)])
    t.answer("reveal", "reveal", *dice, target=0)
    assert t.said("MR-10")[0].dice == dice
    assert order_of(t, "advance") == order


LINE = [(12, 5), (4, 5), (6, 5), (11, 5), (8, 7)]


@pytest.mark.parametrize(
    ("applies", "die", "found"),
    [("each", 1, True), ("each", 2, False), ("once", 2, True), ("once", 3, False)],
)
def test_mr11_civilians_in_between_cost_command_but_not_those_inside(applies, die, found):
    t = Table(LINE, pursuers=[(2, 5)], hiders=(0, 1), scan_penalty_applies=applies)
    t.answer("scan", "scan", die, point=(12, 5))
    assert t.hunt.revealed == [0] * found
    assert t.said("MR-11")[0].data["needs"] == (1 if applies == "each" else 2)


def test_mr11_a_miss_looks_like_an_empty_area():
    seen = []
    for hider, die in ((0, 6), (4, 1)):
        t = Table(LINE, pursuers=[(2, 5)], hiders=[hider])
        t.answer("scan", "scan", die, point=(12, 5))
        seen.append(t.game.view("pursuer").events)
    assert seen[0] == seen[1]


def test_mrb4_a_scan_finds_every_hider_in_a_circle_in_sight():
    t = Table([(10, 22), (10, 18.1), (12.1, 20)], pursuers=[(2, 20)], hiders=(0, 1, 2))
    with pytest.raises(hc.IllegalAnswer, match="MR-B4"):
        t.answer("scan", "scan", point=(30, 21))
    t.answer("scan", "scan", 3, point=(10, 20))
    assert t.hunt.revealed == [0, 1]
    assert t.until("advance").actor in (0, 30)


def test_mr12_a_grab_shows_whom_it_caught():
    t = Table([(5, 5), (9, 5)], pursuers=[(6, 5), (10, 5)], hiders=(0, 2, 3))
    t.answer("attack", "grab", 3, 4, target=0)
    t.answer("attack", "grab", 3, 4, target=1)
    assert "7 against 6" in t.said("MR-12")[0].text
    assert (t[0].state, t[1].state) == ("captured", "cleared")
    assert t.game.result.metrics["false_arrests"] == 1


def test_mr13_a_failed_grab_is_a_scuffle_until_it_is_won_or_let_go():
    t = Table([(5, 5)], pursuers=[(6, 5)])
    t.answer("attack", "grab", 1, 3, target=0)
    assert (t[0].kind, t[0].state, t[30].state) == ("civilian", "scuffling", "scuffling")
    assert t.game.pending.limits["moment"] == "attacked"
    t.finish_turn()
    assert 0 not in t.until("crowd").batch.rows
    t.answer("attack", "grab", 1, 6, target=0)
    t.finish_turn()
    assert order_of(t, "attack") == [30]
    assert (t[0].state, t[30].state) == ("walking", "active")
    assert [e.turn for e in t.said("MR-13")] == [1, 2, 3]


def test_mrb6_an_unmasked_hider_defends_as_himself_and_can_strike_back():
    t = Table([(5, 5)], pursuers=[(6, 5)])
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("attack", "grab", 4, 4, target=0)
    assert "8 against 8" in t.said("MR-13")[0].text
    t.answer("attack", "grab", 5, 4, 2, target=30)
    assert (t[0].state, t[30].state, t.said("MR-B6")[0].dice) == ("active", "wounded", (5, 4))


@pytest.mark.parametrize(("x", "die", "seen"), [(11, 3, True), (11, 4, False), (11.1, 1, False)])
def test_mr16_a_deed_within_6_inches_gives_a_free_test(x, die, seen):
    t = Table([(5, 5)], pursuers=[(x, 5)], mission="dead-drop", drop_sites_at=[(5, 5)])
    t.answer("deed", "collect", die)
    assert (t[0].kind == "hider") == seen
    assert any(e.rule in ("MR-16", "MR-17") for e in t.game.view("pursuer").events) == seen


def test_mr16_unalert_pursuers_only_patrol_until_a_reveal():
    t = Table([(5, 5)], pursuers=[(6, 5)], alert=False)
    with pytest.raises(hc.IllegalAnswer, match="MR-16"):
        t.answer("advance", "sprint", point=(9, 9))
    assert order_of(t, "advance") == [30]
    assert not t.said("MR-11")
    t.answer("reveal", "reveal", target=0)
    assert t.until("scan").actor == 30


def test_mr17_an_escape_needs_most_of_the_hiders():
    t = Table([(34, 4), (33, 6), (5, 5)], hiders=(0, 1, 2))
    t.answer("move", "move", moves={0: EXIT, 1: (34, 5.4)})
    t.answer("deed", "escape")
    assert t.game.winner is None
    t.answer("deed", "escape")
    assert (t.game.winner, t.game.running) == ("hider", False)


def test_mrb8_nobody_escapes_before_the_exits_open():
    t = Table([(34, 5)], exits_open=2)
    t.answer("move", "move", moves={0: EXIT})
    assert t.game.pending.kind != "deed"
    t.answer("move", "move", moves={0: (34, 5)})
    assert t.game.pending.kind == "deed"


def test_mrb8_a_dead_drop_must_be_carried_out():
    t = Table([(31, 5)], mission="dead-drop", drop_sites_at=[(31, 5)])
    t.answer("deed", "collect")
    t.finish_turn()
    assert t.game.running
    t.answer("move", "move", moves={0: EXIT})
    t.answer("deed", "escape")
    assert t.game.winner == "hider"


def test_mr17_an_ambush_is_won_by_bringing_down_the_target():
    t = Table([(5, 5)], mission="ambush")
    t.game.figures.xy[31] = (5, 9)
    t.answer("reveal", "reveal", target=0, phase="Combat")
    t.answer("attack", "shoot", 4, 4, 5, target=31)
    assert (t[31].state, t.game.winner) == ("down", "hider")


def test_mrb2_profiles_are_settings():
    t = Table([(9, 5)], pursuers=[(2, 5)], pursuer_grade="elite", **{"profiles.elite.command": 6})
    assert dict(t.game.settings.profiles.militia) == dict(
        zip(("command", "agility", "shooting", "defence", "melee"), (2, 3, 3, 2, 3), strict=True)
    )
    t.answer("scan", "scan", 6, point=(9, 5))
    assert t[0].kind == "hider"


def test_mrb3_a_move_is_6_and_a_sprint_is_all_that_a_figure_does():
    t = Table([(13, 5)], pursuers=[(2, 5), (5, 26), (9, 15)])
    t.answer("scan", "pass")
    t.answer("scan", "pass")
    t.answer("scan", "scan", 6, point=(9, 9))
    t.answer("advance", "sprint", point=(30, 5))
    t.answer("advance", "move", point=(5, 35))
    with pytest.raises(hc.IllegalAnswer, match="MR-B3"):
        t.answer("advance", "sprint", point=(9, 9))
    assert (t[30].xy, t[31].xy) == (approx((12, 5), abs=0.01), approx((5, 32)))
    t.answer("advance", "pass")
    while not t.game.between_turns:
        assert t.game.pending.kind == "reveal"
        t.game.submit(hc.Answer("pass"))


@pytest.mark.parametrize(
    ("x", "dice", "state"),
    [(9.9, (1, 3, 4), "wounded"), (10, (1, 3), "active"), (10, (2, 3, 5), "down")],
)
def test_mrb5_range_costs_1_a_full_8_inches_and_a_hit_kills_on_5(x, dice, state):
    t = Table([(x, 5), (5, 9)], pursuers=[(2, 5)])
    t.answer("reveal", "reveal", 1, 6, target=0)
    with pytest.raises(hc.IllegalAnswer):
        t.answer("attack", "shoot", target=1)
    t.answer("attack", "shoot", *dice, target=0)
    assert t[0].state == state


def test_mrb5_a_second_wound_removes():
    t = Table([(5, 5)], pursuers=[(2, 5), (8, 5)])
    t.answer("reveal", "reveal", 1, 6, target=0)
    for _ in range(2):
        t.answer("attack", "shoot", 6, 1, 1, target=0)
    assert (t[0].state, t.game.winner) == ("down", "pursuer")


def test_mrb7_the_pursuer_wins_when_time_is_up():
    settings = hc.load("mob-rules").settings
    assert [
        getattr(settings, key) for key in ("turns", "hiders", "pursuers", "civilians", "cars")
    ] == [8, 3, 2, 45, 2]
    t = Table([(5, 5)], turns=2)
    while t.game.pending:
        t.finish_turn()
    assert (t.game.turn, t.game.winner, t.game.events[-1].rule) == (2, "pursuer", "MR-B7")


@pytest.mark.parametrize("edge", range(-7, 8))
def test_the_odds_shown_are_exact(edge):
    assert die_beats(edge) == approx(float((icepool.d6 + edge > icepool.d6).probability(True)))
