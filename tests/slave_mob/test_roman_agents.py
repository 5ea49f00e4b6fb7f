"""Users' own agents under Slave Mob."""

from pytest import approx
from slave_mob.roman_table import Table

import hueandcry as hc


def test_speed_scales_a_fighters_move_and_a_hunt():
    t = Table([(5, 5), (30, 30)], [(55, 55)])
    t.red[0].speed *= 2
    t.slavers.speed /= 2
    t.red[1].flesh = 1
    t.begin(t.red[0])
    assert t.game.pending.limits["move"] == approx(10)
    t.act("move", point=(50, 5))
    t.finish()
    assert (t.red[0].xy, t.slavers.xy) == (approx((15, 5)), approx((23.5, 30)))


def test_a_fighter_with_a_goal_walks_instead_of_waiting_and_then_waits():
    t = Table([(5, 5)], [(55, 55)])
    t.red[0].goal = (12, 5)
    t.begin(t.red[0])
    t.act("wait")
    t.act("move", point=(5, 50))
    assert t.red[0].xy == approx((12, 5))


def test_a_fighter_who_only_throws_still_spends_his_last_action_on_his_goal():
    t = Table([(5, 5)], [(5, 9)], mobs=())
    t.red[0].goal = (20, 5)
    t.begin(t.red[0])
    t.act("throw", t.blue[0])
    assert t.red[0].xy == approx((10, 5))


def test_a_mob_that_only_sets_a_goal_goes_there():
    class Homing(hc.SlaveMob):
        def step(self):
            self.goal = (20, 50)

    t = Table([(5, 5)], [(55, 55)], agents={"slave-mob": Homing}, wander_dice=1)
    t.game.begin_turn()
    t.finish(4)
    assert t.slavers.xy == approx((20, 34))


def test_removing_either_of_slavers_and_captive_frees_the_other():
    for removed in ("slavers", "captive"):
        t = Table([(25, 30), (5, 5)], [(55, 55)])
        t.seize(t.red[0])
        (t.slavers if removed == "slavers" else t.red[0]).remove()
        t.finish()
        states = ("removed", "free") if removed == "slavers" else ("wandering", "removed")
        assert (t.slavers.state, t.red[0].state) == states
        assert t.game.result.scores == {"red": 0, "blue": 0}


def test_a_spawned_fighter_is_found_by_id_and_plays_the_next_game_too():
    game = hc.Game(hc.load("slave-mob", {"games": 2, "turns": 1}))
    recruit = game.spawn("fighter", (18, 12), "blue")
    game.figures[0].remove()
    fighters = game.view("red").facts.fighters
    assert fighters[recruit.unique_id].name == "Blue 5" and len(fighters) == 9
    game.run()
    second = {row for e in game.events if e.turn == 2 for row in (e.actor, e.target)}
    assert recruit.unique_id in second and 0 not in second
