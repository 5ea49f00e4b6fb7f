"""Users' own agents under Cattle Raid."""

from cattle_raid.raids import WARRIORS, Raid
from pytest import approx

import hueandcry as hc


def test_speed_scales_a_groups_move_and_its_men_keep_up():
    raid = Raid(at={WARRIORS: (3, 22)})
    group = raid[WARRIORS]
    group.speed *= 1.5
    assert raid.may(WARRIORS, "move")[0].value == approx(12)
    raid.do(WARRIORS, "move", point=(40, 22))
    assert group.xy == approx((15, 22))
    assert max(group.distance_to(raid.game.figures[row]) for row in group.men) < 1.5


def test_a_goal_takes_a_move_unasked_and_replaces_those_that_are_ordered():
    raid = Raid(at={WARRIORS: (3, 22)})
    raid[WARRIORS].goal = (14, 22)
    assert raid.until("rustlers").limits["actions"]["move"] == 2
    assert raid[WARRIORS].xy == approx((11, 22))
    raid.do(WARRIORS, "move", point=(3, 22))
    assert raid[WARRIORS].xy == approx((14, 22))


def test_no_goal_moves_a_sentry_at_his_post_or_a_penned_cow():
    class Restless(hc.Cow):
        def step(self):
            self.goal = (self.herd.centre[0], 30)

    raid = Raid(agents={"cow": Restless})
    raid["Sentry 1"].goal, before = (30, 34), raid.game.figures.xy.copy()
    raid.pass_turns()
    assert (raid.game.figures.xy == before).all()


def test_a_cows_goal_lasts_one_turn():
    raid = Raid()
    cow = raid.game.spawn("cow", (24, 6))
    cow.goal = (24, 9)
    raid.pass_turns()
    assert (cow.xy, cow.goal, raid.rules.alarm) == (approx((24, 9)), None, None)


def test_a_hidden_group_keeps_its_recruits_and_its_losses_secret():
    raid = Raid()
    known, group = len(raid.game.view("herdsmen").events), raid[WARRIORS]
    recruit = raid.game.spawn("warrior", (5, 19), "rustlers")
    raid.game.figures[group.men[1]].remove()
    view = raid.game.view("herdsmen")
    assert recruit.unique_id in group.men and len(group.men) == 5
    assert len(view.events) == known and not view.seen[recruit.unique_id]
    group.remove()
    assert (group.place, recruit.state) == ("eliminated", "fled")
    assert raid.game.result.metrics["rustlers_fallen"] == 0
