"""The pen, the cows and the score: CR-17 to CR-21, CR-28 to CR-30."""

import numpy as np
import pytest
import shapely
from cattle_raid.raids import ARCHERS, MUSKETEERS, NEIGHBOURS, PIECES, WARRIORS, Raid
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import hueandcry as hc
from hueandcry.agents import Cow
from hueandcry.scenarios.cattle_raid import cattle

AT_THE_PEN = {WARRIORS: (19, 18)}


def herd(raid):
    return raid.game.figures.xy[: len(raid.rules.cows)].copy()


def states(raid):
    return sorted(cow.state for cow in raid.rules.cows)


def in_contact(cows, slack=0.05):
    return connected_components(cdist(cows, cows) <= 0.8 + slack)[0] == 1


def turn_loose(raid, centre):
    """The herd on open ground, long after the alarm, with nobody about but the Rustler warriors."""
    raid.wake()
    raid.open_pen()
    raid.game.figures.xy[: len(raid.rules.cows)] += np.subtract(centre, (24, 18))
    for name in ("Sentry 1", "Sentry 2", MUSKETEERS, ARCHERS):
        raid[name].put("eliminated", "fled")


def with_cows(count, settings=None):
    raid = Raid(settings, AT_THE_PEN)
    raid.open_pen()
    raid.do(WARRIORS, "catch", value=count, dice=[8] * 5 + [1] * 3 * count)
    return raid


def test_cr_17_two_cards_take_the_hedge_down_in_silence():
    raid = Raid(at=AT_THE_PEN)
    raid.totems("rustlers").append("dice")
    assert not raid.may(WARRIORS, "dismantle")
    raid.totems("rustlers").extend(["dice", "action"])
    raid.do(ARCHERS, "move", point=(3, 11))
    raid.game.policies["rustlers"].optional_decisions = ()  # so the oldest cards go
    raid.do(WARRIORS, "dismantle")
    assert raid.totems("rustlers") == ["action"] and raid.rules.alarm is None
    assert not raid.game.terrain.of_kind("pen")
    assert raid.game.terrain.of_kind("pen-footprint")[0].shape == PIECES["the pen"][1]
    assert states(raid) == ["loose"] * 4 and raid.cited("CR-17")


@pytest.mark.parametrize(("dice", "opened"), [([5, 8, 1, 1, 1], "broken"), ([8, 4, 4, 4, 4], None)])
def test_cr_18_two_successes_break_in_and_cr_26e_any_attempt_is_heard(dice, opened):
    raid = Raid(at=AT_THE_PEN)
    raid.do(WARRIORS, "break-in", dice=dice)
    assert raid.game.result.metrics["pen_opened"] == opened
    assert raid.rules.alarm == (1, "CR-26e")


@pytest.mark.parametrize(("theirs", "led"), [([5, 1, 1, 1, 1, 1], 2), ([5, 6, 1, 1, 1, 1], 0)])
def test_cr_19_more_successes_than_3d6_a_cow_or_nothing(theirs, led):
    raid = Raid(at=AT_THE_PEN)
    raid.open_pen()
    with pytest.raises(hc.IllegalAnswer, match="CR-19: name a number of cows from 1 to 4"):
        raid.do(WARRIORS, "catch", value=5)
    raid.do(WARRIORS, "catch", value=2, dice=[5, 5, 1, 1, 1, *theirs])
    assert states(raid).count("led") == len(raid[WARRIORS].cows) == led
    assert len(raid.cited("CR-19")[0].dice) == 5 + 6 and raid.rules.alarm is None


def test_cr_19_a_beaten_group_lets_go_and_herdsmen_catch_cows_too():
    raid = with_cows(4)
    raid.wake()
    raid.put(NEIGHBOURS, (20, 21))
    raid.do(NEIGHBOURS, "charge", WARRIORS, dice=[6, 1, 1, 1, 1, 1] + [1] * 5)
    assert states(raid) == ["loose"] * 4
    raid.do(NEIGHBOURS, "catch", value=1, dice=[6] * 6 + [1] * 3)
    assert raid.game.result.metrics["cows_with_herdsmen"] == 1


def test_cr_20_and_cr_26f_loose_cows_walk_out_together_away_from_people():
    raid = Raid(at=AT_THE_PEN)
    raid.open_pen()
    before = herd(raid)
    raid.pass_turns()
    gone = herd(raid) - before
    assert np.allclose(np.hypot(*gone.T), 4) and (gone[:, 0] > 3.9).all()
    assert in_contact(herd(raid))
    assert raid.rules.alarm == (1, "CR-26f") and raid.cited("CR-20")


def test_cr_26f_led_cows_low_too():
    raid = with_cows(4)
    assert raid.rules.alarm is None
    raid.do(WARRIORS, "move", point=(24, 10))
    raid.do(WARRIORS, "move", point=(24, 10))
    assert raid.rules.alarm == (1, "CR-26f")


def test_cr_20_cows_ignore_people_they_cannot_see():
    raid = Raid(at={WARRIORS: (5, 30)})
    turn_loose(raid, (13, 30))
    before = herd(raid)
    raid.pass_turns()
    assert np.abs(herd(raid) - before).max() < 0.8 and not raid.cited("CR-20")


def test_cr_20_calm_cows_leave_the_pen_all_the_same():
    class Placid(Cow):
        def fears(self, group):
            return False

    raid = Raid(agents={"cow": Placid})
    raid.open_pen()
    raid.pass_turns()
    assert not shapely.contains_xy(PIECES["the pen"][1], herd(raid)).any()


def test_cr_20_a_stray_rejoins_the_others():
    raid = Raid(at={WARRIORS: (5, 30)})
    turn_loose(raid, (13, 30))
    raid.game.figures.xy[0] = (19, 30)
    raid.pass_turns(2)
    assert in_contact(herd(raid))


def test_cr_20_a_herd_goes_round_a_hut_in_one_piece():
    raid = Raid(at={WARRIORS: (10, 10)})
    turn_loose(raid, (15, 10))
    raid.pass_turns(3)
    assert herd(raid)[:, 0].min() > 21 and in_contact(herd(raid), 0.3)


def test_a_subclass_of_cow_is_obeyed():
    class Homing(Cow):
        def step(self):
            self.goal = (24, 30)

    raid = Raid(at=AT_THE_PEN, agents={"cow": Homing})
    raid.open_pen()
    raid.pass_turns()
    assert herd(raid).mean(axis=0) == pytest.approx((24, 22), abs=1)


def test_two_hundred_head_flow_away_as_one_body():
    game = hc.Game(hc.load("cattle-raid", {"cows": 200, "motion": "flowing"}), seed=1)
    while not game.rulebook.opened:
        game.step()
    before, rules = game.figures.xy[:200].copy(), game.rulebook
    rules.turn_over = False  # the alarm may have cut that turn short
    cattle.roam(rules)
    loose = list(rules.loose_cows())
    steps = game.figures.xy[loose] - before[loose]
    assert np.hypot(*steps.sum(axis=0)) > 0.8 * np.hypot(*steps.T).sum() > 200
    assert len(cattle.bunches(rules)[0]) > 0.95 * len(loose)


def test_cr_21_cows_that_flee_over_the_edge_go_to_the_lions():
    raid = Raid(at={WARRIORS: (24, 11)})
    turn_loose(raid, (24, 6))
    raid.pass_turns()
    assert states(raid) == ["loose"] * 4
    raid.pass_turns()
    assert states(raid) == ["lost to lions"] * 4 and raid.cited("CR-21")


def last_turn(*dice):
    raid = Raid({"turns": 1})
    raid.until("herdsmen")
    raid.submit(hc.Answer("done"), dice)
    return raid


def test_cr_28_a_success_may_end_the_game():
    raid = last_turn(5)
    assert (raid.game.pending.side, raid.game.pending.rule) == ("rustlers", "CR-28")
    raid.submit(hc.Answer("end"))
    assert not raid.game.running and raid.game.winner == "herdsmen"


def test_cr_28_playing_on_gives_the_opponent_a_card():
    raid = last_turn(6)
    raid.submit(hc.Answer("play-on"))
    assert len(raid.totems("herdsmen")) == 1 and raid.rules.initiative == "rustlers"


def test_cr_28_a_failure_passes_the_initiative_and_there_are_two_rolls():
    raid = last_turn(4)
    assert raid.rules.initiative == "herdsmen"
    raid.finish_turn()
    assert len([e for e in raid.cited("CR-28") if "help from afar" in e.text]) == 2


@pytest.mark.parametrize(("dice", "action"), [((5,), "play-on"), ((4,), "end")])
def test_only_the_side_that_leads_ends_the_game(dice, action):
    raid = last_turn(*dice)
    if action == "end":
        raid.until("rustlers")
        raid.submit(hc.Answer("done"), [5])
    decision = raid.game.pending
    policy = raid.game.policies[decision.side]
    assert policy.decide(raid.game.view(decision.side), decision).action == action


@pytest.mark.parametrize(("loose_cows", "herdsmen"), [("nobody", 3), ("herdsmen", 3 + 5)])
def test_cr_29_each_item_scores(loose_cows, herdsmen):
    assert Raid().game.result.scores == {"herdsmen": 20, "rustlers": 0}
    raid = with_cows(3, {"loose_cows": loose_cows})
    raid[WARRIORS].plunder = 2
    raid[ARCHERS].put("eliminated", "fled")
    assert raid.game.result.scores == {"herdsmen": herdsmen, "rustlers": 3 * 5 + 2 * 3}
    raid.wake()
    raid.put(WARRIORS, (3, 24))
    raid.do(WARRIORS, "leave")
    assert raid.game.result.scores == {"herdsmen": herdsmen, "rustlers": 3 * 10 + 2 * 3}
    assert states(raid) == ["loose", "stolen", "stolen", "stolen"]


def test_cr_29_level_scores_are_a_draw():
    raid = Raid({"turns": 1, "victory.cow_kept": 0})
    raid.pass_turns()
    assert not raid.game.running and raid.game.winner is None


def test_cr_30_seven_turns_three_dark_and_the_village_sleeps_on():
    raid, dark = Raid(), []
    while raid.game.running:
        raid.pass_turns()
        dark.append(raid.rules.scene("herdsmen").darkness > 0.5)
    assert dark == [True] * 3 + [False] * 4
    assert [e.turn for e in raid.cited("CR-30")] == [4] and raid.rules.alarm is None


@pytest.mark.parametrize("radius", [0.4, 1.0])
@pytest.mark.parametrize("seed", range(8))
def test_the_ground_with_the_pen_open_is_as_if_worked_out_afresh(seed, radius):
    terrain = hc.Game(hc.load("cattle-raid"), seed).terrain
    terrain.ground(radius)
    opened = terrain.with_opened(terrain.of_kind("pen")[0], "pen-footprint")
    kept, fresh = opened.ground(radius), opened.with_features(opened.features).ground(radius)
    assert kept.area == fresh.area and np.array_equal(kept.corners, fresh.corners)
    assert np.array_equal(kept.walls.segments, fresh.walls.segments)
