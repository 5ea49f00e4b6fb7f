"""SM-B1 to SM-B8, the stand-ins, and the answers that they refuse."""

import icepool
import numpy as np
import pytest
from pytest import approx
from shapely import box
from slave_mob.roman_table import HIT, MISS, TOUCH, Table, building
from support import Frames

import hueandcry as hc
from hueandcry.model import EVERYONE, Feature

FAR = (55, 55)
AWAY = (5, 55)
WALL = Feature("wall", box(31, 20, 31.5, 40), solid=True)


def test_sm_b1_a_pebble_each_two_actions_and_then_the_mobs():
    table = Table([(30, 10), (30, 20)], [FAR])
    table.game.dice.script(2)
    decision = table.game.pending
    assert (decision.side, decision.limits["activate"]) == ("red", (0, 1))
    table.act("activate", table.red[1])
    table.act("move", point=(40, 20))
    table.act("move", dice=[2], point=(40, 20))
    assert (table.game.pending.side, table.bag) == ("blue", [table.red[0]])
    table.finish()
    assert [event.rule for event in table.game.events] == [
        *("SM-B1", "SM-B2", "SM-B2", "SM-B1", "SM-B1", "SM-1")
    ]


def test_sm_b2_the_default_gangs_are_equal_and_within_the_stated_ranges():
    game = hc.Game(hc.load("slave-mob"))
    lines = [(f.flesh, f.attack, f.defence, f.agility, f.denarii) for f in game.rulebook.fighters]
    assert len(lines) == 8
    assert lines[:4] == lines[4:]
    assert (np.array(lines) >= (6, 4, 4, 5, 1)).all()
    assert (np.array(lines) <= (9, 6, 6, 7, 5)).all()
    assert game.figures.radius.tolist() == [0.5] * 8 + [1.25] * 5


def test_sm_b2_a_move_is_5_and_a_denarius_buys_dice_once():
    table = Table([(30, 10)], [(36, 10)])
    table.begin(table.red[0])
    table.act("move", point=(34.999, 10))
    assert table.red[0].xy == approx((34.999, 10))
    table.act("attack", table.blue[0], [HIT] * 5 + [MISS] * 2, value="denarius")
    assert (table.blue[0].flesh, table.red[0].denarii, len(table.said("SM-B2"))) == (3, 1, 2)
    table.act("move", dice=[HIT, HIT], point=(59, 10))
    assert table.blue[0].xy == approx((41, 10))


def test_sm_b3_defence_cancels_attack_and_wounds_shrink_the_pools():
    table = Table([{"at": (30, 10), "attack": 5}], [{"at": (31, 10), "defence": 3}], flesh_a_die=3)
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (6, 5, 4, 4, 3, 4, 3, 1))
    assert table.said("SM-B3") == [
        "Red 1 attacks Blue 1: 6 5 4 4 3 (4 successes) against 4 3 1 (1 success), 3 Flesh lost."
    ]
    assert table.blue[0].pools == (1, 2, 1)
    table.act("attack", table.blue[0], [HIT] * 5 + [MISS] * 2)
    assert (table.blue[0].state, table.bag) == ("down", [])


def test_sm_b3_the_odds_shown_are_exact():
    table = Table([{"at": (30, 10), "attack": 6}], [{"at": (31, 10), "defence": 4}])
    table.begin(table.red[0])
    shown = {o.label: o.odds for o in table.game.view("red").options(table.game.pending)}
    success = icepool.Die([0, 0, 0, 1, 1, 1])
    for label, dice in (("Attack Blue 1", 6), ("Attack Blue 1, with a denarius", 9)):
        assert shown[label] == approx(float((dice @ success > 4 @ success).probability(True)))
    assert shown["Move west"] == approx(0.25)


@pytest.mark.parametrize(("dice", "x"), [((HIT, MISS), 30), ((HIT, HIT), 25)])
def test_sm_b4_leaving_a_fight(dice, x):
    table = Table([(30, 10)], [(31, 10)])
    table.begin(table.red[0])
    table.act("move", dice=dice, point=(10, 10))
    assert (table.red[0].xy, len(table.said("SM-B4"))) == (approx((x, 10)), 1)


@pytest.mark.parametrize(("dice", "x"), [((HIT, MISS), 30), ((HIT, HIT), 32)])
def test_sm_b4_climbing(dice, x):
    table = Table([(30, 30)], [FAR], features=[WALL])
    table.begin(table.red[0])
    table.act("climb", dice=dice)
    assert table.red[0].xy == approx((x, 30), abs=0.13)


def test_sm_b4_no_climb_leads_through_a_building():
    table = Table([(30, 30)], [FAR], features=[WALL, building(31.5, 20, 33, 40)])
    table.begin(table.red[0])
    assert "climb" not in table.game.pending.limits


def test_sm_b4_a_missile_needs_range_and_sight_and_is_dodged():
    blue = [{"at": (37, 10), "agility": 3}, (30, 17.01), (25, 10)]
    table = Table([(30, 10)], blue, features=[building(27, 8, 28, 12)])
    table.begin(table.red[0])
    assert table.game.pending.limits["throw"] == (1,)
    table.act("throw", table.blue[0], (HIT, MISS, MISS, MISS))
    assert table.blue[0].flesh == 7


@pytest.mark.parametrize(("agility", "flesh"), [((HIT, MISS), 7), ((HIT, HIT), 8)])
def test_sm_b4_and_b5_a_mob_flees_2d6_over_whoever_is_in_the_way(agility, flesh):
    table = Table([(35, 10), (26, 11), (26, 8)], [(36, 10)], [AWAY, (30, 10)])
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, 1, 4, 5, *agility))
    assert table.mobs[1].xy == approx((21, 10))
    assert [f.flesh for f in table.red] == [8, flesh, 8]


@pytest.mark.parametrize(("gap", "rolls"), [(7, 2), (7.01, 0)])
def test_sm_b5_a_mob_within_7_rolls_and_at_most_twice_a_turn(gap, rolls):
    table = Table([(35, 10)], [(36, 10)], [AWAY, (35 - TOUCH - gap, 10)], actions=4)
    table.begin(table.red[0])
    for attack in range(3):
        table.act("attack", table.blue[0], [MISS] * 4 + [4] * (attack < rolls))
    assert table.said("SM-B5") == ["The potters roll 4 and watch."] * rolls


def test_sm_b5_an_ordinary_mob_in_rage_wounds_the_nearest_and_captures_nobody():
    table = Table([(35, 10)], [(36, 10)], [AWAY, (30, 10)])
    table.begin(table.red[0])
    table.act("attack", table.blue[0], (*[MISS] * 4, 6, *[HIT] * 5, MISS, MISS))
    assert (table.red[0].flesh, table.red[0].state) == (3, "free")
    assert table.mobs[1].touches(table.red[0])


@pytest.mark.parametrize(
    ("dice", "state"),
    [((HIT, HIT, HIT, MISS, 2, 2), "panicking"), ((HIT, MISS, HIT, MISS, 3), "wandering")],
)
def test_sm_b6_a_net_hit_forces_panic_without_a_roll(dice, state):
    table = Table([(30 + TOUCH, 10)], [FAR], [AWAY, (30, 10)])
    table.begin(table.red[0])
    table.act("attack", table.mobs[1], dice)
    assert table.mobs[1].state == state
    assert ("Forced Panic" in table.said("SM-B6")[0]) == (state == "panicking")


def blended(exit):
    table = Table([(30 + TOUCH, 10)], [FAR], [AWAY, (30, 10), (10, 20), (50, 20)])
    table.frames = Frames(table.game)
    table.begin(table.red[0])
    table.act("blend", table.mobs[1], value=exit)
    return table


def test_sm_b7_he_steps_out_of_the_chosen_mob_in_a_later_turn():
    table = blended(exit=5)
    assert (table.red[0].state, table.game.pending.side) == ("blended", "blue")
    table.finish()
    table.begin(table.red[0])
    assert set(table.game.pending.limits) == {"wait", "step-out"}
    table.act("step-out")
    assert (table.red[0].state, table.red[0].touches(table.mobs[3])) == ("free", True)


def test_sm_b7_the_rival_cannot_tell_which_mob_was_chosen():
    def known_to(side, table):
        view = table.game.view(side)
        columns = [np.asarray(getattr(view, name)).tobytes() for name in ("xy", "seen", "state")]
        scenes = [frame.scenes[side] for frame in table.frames]
        return [columns, view.events, view.facts, view.settings, view.turn, scenes]

    one, other = blended(exit=4), blended(exit=5)
    assert one.game.pending == other.game.pending
    for _ in range(2):
        assert known_to("blue", one) == known_to("blue", other)
        assert one.game.view("red").facts != other.game.view("red").facts
        assert one.game.view("red").events != other.game.view("red").events
        assert one.frames[-1].scenes[EVERYONE] != other.frames[-1].scenes[EVERYONE]
        one.finish()
        other.finish()


def test_sm_b8_seven_turns_and_points_for_rivals_down_or_held():
    red = [(35 + TOUCH, 30), (5, 5), {"at": (5, 10), "worth": 1.5}]
    table = Table(red, [FAR, (50, 50)], [(35, 30)])
    table.seize(table.red[0])
    table.red[2].wound(8)
    table.blue[0].wound(8)
    while table.game.running:
        table.finish()
    result = table.game.result
    assert (result.turns, result.scores, result.winner) == (7, {"red": 1, "blue": 4.5}, "blue")
    assert table.said("SM-B8") == ["The game is over: red 1, blue 4.5, blue wins."]


def test_sm_b8_the_game_stops_when_a_gang_has_nobody_left():
    table = Table([(5, 5)], [FAR], mobs=())
    table.blue[0].wound(8)
    table.finish()
    assert (table.game.running, table.game.winner) == (False, "red")


@pytest.mark.parametrize(
    ("answer", "rule"),
    [
        (hc.Answer(["attack"]), "SM-B1"),
        (hc.Answer("activate", target=1), "SM-B1"),
        (hc.Answer("wait", actor=1), "SM-B1"),
        (hc.Answer("wait", value=np.zeros(2)), "SM-B1"),
        (hc.Answer("move"), "SM-B2"),
        (hc.Answer("move", point=(61, 10)), "SM-B2"),
        (hc.Answer("move", target=2, point=(30, 12)), "SM-B2"),
        (hc.Answer("approach", target=0), "SM-B2"),
        (hc.Answer("attack"), "SM-B3"),
        (hc.Answer("attack", target=1), "SM-B3"),
        (hc.Answer("attack", target=2), "SM-B3"),
        (hc.Answer("attack", target=4, value=True), "SM-B2"),
        (hc.Answer("attack", target=4, value="denarius"), "SM-B2"),
        (hc.Answer("throw", target=2), "SM-B4"),
        (hc.Answer("climb"), "SM-B4"),
        (hc.Answer("blend", target=4), "SM-B7"),
        (hc.Answer("blend", target=4, value=3), "SM-B7"),
        (hc.Answer("blend", target=4, value=4.0), "SM-B7"),
        (hc.Answer("blend", target=3, value=4), "SM-B7"),
        (hc.Answer("step-out"), "SM-B7"),
        (hc.Answer("market"), "SM-15"),
    ],
)
def test_an_illegal_answer_cites_its_rule_and_changes_nothing(answer, rule):
    red = [{"at": (30, 10), "denarii": 0}, (30, 11)]
    table = Table(red, [FAR], [(30 - TOUCH, 10), (30 + TOUCH, 9.99)], market=False)
    table.begin(table.red[0])
    decision, events = table.game.pending, len(table.game.events)
    with pytest.raises(hc.IllegalAnswer) as refusal:
        table.game.submit(answer)
    assert refusal.value.rule == rule
    assert (table.game.pending, len(table.game.events)) == (decision, events)


def test_a_pebble_activates_only_a_ready_fighter_of_its_gang():
    table = Table([(30, 10), (30, 20)], [FAR])
    table.game.dice.script(1)
    for answer in (hc.Answer("activate", target=2), hc.Answer("activate"), hc.Answer("wait")):
        with pytest.raises(hc.IllegalAnswer, match="SM-B1"):
            table.game.submit(answer)


def test_sm_b2_prey_limps():
    table = Table([(40, 10)], [(5, 55)], limp=0.6)
    table.red[0].flesh = 3
    table.begin(table.red[0])
    table.act("move", point=(50, 10))
    assert table.said("SM-B2") == ["Red 1 moves 3 G."]


def test_sm_b3_a_charge_adds_dice_to_one_blow_and_to_its_odds():
    table = Table([(40, 10)], [(44, 10)], charge_dice=2, actions=3)
    table.begin(table.red[0])
    table.act("approach", table.blue[0])
    blow = table.game.view("red").options(table.game.pending)[0]
    assert (blow.label, blow.odds) == ("Attack Blue 1", 42 / 64)
    table.act("attack", table.blue[0], [MISS] * 6)
    table.act("attack", table.blue[0], [MISS] * 4)


@pytest.mark.parametrize("state", ["raging", "panicking"])
def test_sm_b7_only_a_calm_mob_hides_a_fighter(state):
    table = Table([(40, 10)], [(5, 55)], [(20, 30), (41.76, 10)])
    table.mobs[1].state = state
    table.begin(table.red[0])
    assert "blend" not in table.game.pending.limits


def test_sm_b7_he_is_out_after_two_turns_and_cannot_blend_again_at_once():
    table = Table([(40, 10)], [(5, 55)], [(20, 30), (41.76, 10)])
    fighter, mob = table.red[0], table.mobs[1]
    table.begin(fighter)
    table.act("blend", mob, value=mob.unique_id)
    table.finish()
    table.finish()
    assert fighter.state == "blended"
    table.begin(fighter)
    assert (fighter.state, fighter.touches(mob)) == ("free", True)
    assert "blend" not in table.game.pending.limits
