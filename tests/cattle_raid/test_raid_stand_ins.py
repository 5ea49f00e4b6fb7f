"""Cards, movement and fighting (CR-B1 to CR-B8), and the odds of the text's rolls."""

import re
from math import dist, sqrt
from pathlib import Path

import icepool
import pytest
from cattle_raid.raids import ARCHERS, MUSKETEERS, NEIGHBOURS, WARRIORS, Raid

import hueandcry as hc
from hueandcry.model import pool_beats
from hueandcry.scenarios.cattle_raid import cattle, odds, watch
from hueandcry.scenarios.cattle_raid.rules import RULES

DAY = {"night_turns": 0}


def test_every_rule_has_a_test_named_after_it():
    source = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    names = " ".join(re.findall(r"def (test_\w+)", source))
    ids = {rule.id.lower().replace("-", "_") for rule in RULES}
    assert ids == set(re.findall(r"cr_b?\d+[a-f]?(?=_)", names))


@pytest.mark.parametrize(("theirs", "ours", "first"), [(5, 2, "herdsmen"), (2, 2, "rustlers")])
def test_cr_b1_the_higher_card_or_the_initiative_goes_first(theirs, ours, first):
    raid = Raid()
    for answer in [hc.Answer("hand", value=[2, 5, 7])] * 2:
        raid.submit(answer)
    for card in (theirs, ours):
        raid.submit(hc.Answer("card", value=card))
    assert (raid.game.pending.side, raid.game.pending.kind) == (first, "act")


def test_cr_b1_a_group_acts_once_and_the_card_runs_out():
    raid = Raid({"cards.moves": [2] * 7})
    raid.do(WARRIORS, "move", point=(4, 18))
    with pytest.raises(hc.IllegalAnswer, match=r"CR-B1: .*only one action"):
        raid.submit(hc.Answer("move", raid[WARRIORS].unique_id, point=(5, 18)))
    raid.do(ARCHERS, "move", point=(4, 10))
    with pytest.raises(hc.IllegalAnswer, match=r"CR-B1: .*no move action left"):
        raid.do(MUSKETEERS, "move", point=(4, 3))


def test_cr_b2_each_totem_card():
    raid = Raid({"cards.moves": [1] * 7}, {WARRIORS: (19, 18)})
    raid.totems("rustlers").extend(["action", "distance", "dice"])
    raid.totems("herdsmen").append("initiative")
    raid.until("rustlers")
    for totem in ("action", "distance", "dice"):
        raid.submit(hc.Answer("totem", value=totem))
    raid.do(MUSKETEERS, "move", point=(40, 3))
    assert raid[MUSKETEERS].xy == pytest.approx((3 + 8 + 4, 3), abs=0.01)
    raid.do(WARRIORS, "break-in")
    assert len(raid.cited("CR-18")[0].dice) == 5 + 2
    raid.until("herdsmen")
    raid.submit(hc.Answer("totem", value="initiative"))
    assert raid.rules.initiative == "herdsmen"


@pytest.mark.parametrize(("gap", "cows", "inches"), [(6.1, (), 8), (5.9, (), 4), (20, (0,), 4)])
def test_cr_b4_the_pace_doubles_a_move_unless_enemies_or_cattle_forbid(gap, cows, inches):
    raid = Raid(at={MUSKETEERS: (20, 3), "Sentry 1": (20 + 0.96 + 0.8 + gap, 3)})
    raid[MUSKETEERS].cows = cows
    raid.wake()
    raid.do(MUSKETEERS, "move", point=(1, 3))
    assert raid[MUSKETEERS].xy == pytest.approx((20 - inches, 3))


def test_cr_b4_a_move_that_ends_in_contact_is_a_melee():
    raid = Raid(DAY, {"Sentry 1": (6, 18)})
    raid.do(WARRIORS, "move", point=(6, 18))
    assert raid.cited("CR-B6")[0].target == raid["Sentry 1"].unique_id


@pytest.mark.parametrize(
    ("settings", "gap", "legal"), [(DAY, 11, True), (DAY, 13, False), ({}, 5, True), ({}, 7, False)]
)
def test_cr_b5_range_by_day_and_by_night(settings, gap, legal):
    raid = Raid(settings, {"Sentry 1": (3 + 1.76 + gap, 3)})
    assert bool(raid.may(MUSKETEERS, "shoot")) == legal


def test_cr_b5_muskets_kill_shake_and_must_be_reloaded():
    raid = Raid(DAY, {NEIGHBOURS: (12, 3)})
    raid.wake()
    raid.do(MUSKETEERS, "shoot", NEIGHBOURS, dice=[5, 6, 4, 1, 1, 1])
    assert (len(raid[NEIGHBOURS].men), raid[NEIGHBOURS].stress) == (4, ("move",))
    with pytest.raises(hc.IllegalAnswer, match="CR-B5"):
        raid.do(MUSKETEERS, "shoot", NEIGHBOURS)
    raid.do(MUSKETEERS, "reload")
    raid.do(MUSKETEERS, "shoot", NEIGHBOURS, dice=[1] * 5)


def test_cr_1_a_thicket_is_d8_cover():
    raid = Raid(DAY, {NEIGHBOURS: (37, 7), ARCHERS: (29, 7)})
    raid.do(ARCHERS, "shoot", NEIGHBOURS, dice=[6, 6, 1, 1, 1, 1, 8, 4])
    assert len(raid[NEIGHBOURS].men) == 5


def test_cr_b6_the_gap_sets_losses_stress_and_retreat():
    raid = Raid(DAY, {WARRIORS: (20, 3), NEIGHBOURS: (24, 3)})
    raid.do(WARRIORS, "charge", NEIGHBOURS, dice=[8, 7, 5, 1, 1] + [6] + [1] * 5 + [3])
    beaten = raid[NEIGHBOURS]
    assert (len(beaten.men), beaten.stress) == (4, ("fight",))
    assert dist(beaten.xy, (24, 3)) == pytest.approx(4, abs=0.01)


def test_cr_b7_tokens_hamper_and_rallying_removes_them():
    raid = Raid()
    group = raid[ARCHERS]
    group.stress = ("move", "shoot", "fight", "fight")
    assert (group.stride(), group.shooting_dice(), group.melee_dice()) == (3, 5, 4)
    raid.until("rustlers")
    raid.submit(hc.Answer("rally", target=group.unique_id), dice=[5, 4, 8, 1])
    assert group.stress == ("shoot", "fight")


def test_cr_b7_a_fifth_token_routs_a_group():
    raid = Raid()
    raid[ARCHERS].stress = ("move",) * 4
    raid.until("herdsmen")
    raid.submit(hc.Answer("frighten", target=raid[ARCHERS].unique_id), dice=[8, 1])
    assert raid[ARCHERS].state == "fled" and raid.game.result.scores["herdsmen"] == 23


@pytest.mark.parametrize(
    ("face", "after"), [(1, (4, 0, 0)), (3, (5, 1, 0)), (5, (5, 0, 0)), (6, (5, 0, 1))]
)
def test_cr_b8_entering_a_thicket(face, after):
    raid = Raid(at={WARRIORS: (30, 6)})
    group = raid[WARRIORS]
    raid.do(WARRIORS, "move", point=(36, 6), dice=[face])
    assert (len(group.men), len(group.stress), len(raid.totems("rustlers"))) == after
    raid.do(WARRIORS, "move", point=(36, 1))
    assert len([e for e in raid.cited("CR-B8") if "push" in e.text]) == 1


def test_cr_b8_scouts_are_at_home_in_a_thicket_and_nobody_sees_through_one():
    raid = Raid(DAY, {"Sentry 1": (42, 7), ARCHERS: (32, 7)})
    raid.wake()
    assert not raid.may(ARCHERS, "shoot")
    raid.do("Sentry 1", "move", point=(38, 7))
    assert not raid.cited("CR-B8") and raid.may(ARCHERS, "shoot")


def test_cr_b8_a_group_makes_out_an_enemy_within_medium_at_night():
    raid = Raid(at={NEIGHBOURS: (16, 3)})
    raid.wake()
    raid.do(NEIGHBOURS, "move", point=(12, 3))
    assert not raid[MUSKETEERS].detected
    raid.do(NEIGHBOURS, "move", point=(10, 3))
    assert raid[MUSKETEERS].detected


def exact(needed, dice, sides):
    return float((dice @ (icepool.d(sides) >= 5) >= needed).probability(True))


def agrees(trial, chance, trials=1500):
    """Within four standard errors."""
    frequency = sum(trial() for _ in range(trials)) / trials
    return abs(frequency - chance) < 4 * sqrt(chance * (1 - chance) / trials)


def band(men, **at):
    raid = Raid(at={WARRIORS: (20, 3)} | at)
    raid[WARRIORS].men = raid[WARRIORS].men[:men]
    return raid, raid[WARRIORS]


@pytest.mark.parametrize("men", [3, 5])
@pytest.mark.parametrize(("gap", "needed"), [(9, 3), (5, 2), (2.5, 1)])
def test_listening_agrees_with_the_exact_odds(men, gap, needed):
    raid, group = band(men, **{"Sentry 1": (21.5 + gap, 3)})
    chance = exact(needed, men, 6)

    def heard():
        group.detected = False
        watch.notice(raid.rules, group)
        return group.detected

    assert agrees(heard, chance)
    assert odds.odds_of_being_heard(men, gap, raid.game.settings) == pytest.approx(chance)


@pytest.mark.parametrize("men", [3, 5])
def test_the_gunfire_alarm_agrees_with_the_exact_odds(men):
    raid, group = band(men)

    def wakes():
        raid.rules.alarm = None
        watch.hear_gunfire(raid.rules, group, men)
        return bool(raid.rules.alarm)

    assert agrees(wakes, exact(1, men, 8))


@pytest.mark.parametrize("men", [3, 5])
@pytest.mark.parametrize(
    ("troop", "sides"), [("archers", 6), ("warriors", 8), ("married_warriors", 10)]
)
def test_breaking_in_agrees_with_the_exact_odds(men, troop, sides):
    raid, group = band(men)
    group.troop = troop

    def through():
        raid.rules.opened = None
        cattle.break_in(raid.rules, group)
        return bool(raid.rules.opened)

    assert agrees(through, exact(2, men, sides))
    report = raid.game.view("rustlers").facts.groups[group.unique_id]
    assert odds.break_in_odds(report, raid.game.settings) == pytest.approx(exact(2, men, sides))


def test_the_odds_shown_for_a_melee_are_exact():
    ours, theirs = 5 @ (icepool.d8 >= 5), 6 @ (icepool.d6 >= 5)
    assert pool_beats(5, 8, 6, 6, 5) == pytest.approx(float((ours > theirs).probability(True)))
