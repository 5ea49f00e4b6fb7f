"""Sentries and the alarm: CR-10 to CR-16, CR-22 to CR-27."""

import pytest
from cattle_raid.raids import ARCHERS, MUSKETEERS, NEIGHBOURS, SLEEPERS, WARRIORS, Raid

import hueandcry as hc

FIRST, SECOND = "Sentry 1", "Sentry 2"


def test_cr_10_a_sleeping_side_may_use_influence_on_an_unseen_enemy():
    raid = Raid()
    deeds = raid.until("herdsmen").limits["deeds"]
    assert {deed.action for deed in deeds} == {"frighten"}
    raid.submit(hc.Answer("frighten", target=raid[WARRIORS].unique_id), dice=[5, 3])
    assert raid[WARRIORS].stress == ("fight",)
    assert raid.cited("CR-10")[0].at is None


def test_cr_11_by_day_a_sentry_sees_any_distance_but_not_through_rocks():
    at = {WARRIORS: (5, 30), MUSKETEERS: (3, 30), ARCHERS: (1.5, 28), FIRST: (46, 30)}
    raid = Raid({"night_turns": 0, "sentries": 1, "herdsmen.posts": []}, at)
    raid.until("rustlers")
    assert not raid[FIRST].released
    raid.do(WARRIORS, "move", point=(5, 35))
    assert raid[FIRST].released
    assert raid.cited("CR-11")[0].target == raid[WARRIORS].unique_id


def test_cr_11_sentries_look_round_at_dawn():
    raid = Raid()
    raid.pass_turns(3)
    assert not raid.cited("CR-11")
    raid.game.begin_turn()
    assert raid.cited("CR-11")[0].turn == 4


@pytest.mark.parametrize(
    ("gap", "successes", "heard"),
    [
        (3.9, 1, True),
        (3.9, 0, False),
        (4.1, 1, False),
        (5.9, 2, True),
        (6.1, 2, False),
        (11.9, 3, True),
    ],
)
def test_cr_12_the_nearer_the_fewer_successes_are_needed(gap, successes, heard):
    raid = Raid(at={FIRST: (20 + 0.96 + 0.8 + gap, 3), WARRIORS: (16, 3)})
    raid.do(WARRIORS, "move", point=(20, 3), dice=[5] * successes + [4] * (5 - successes))
    (roll,) = raid.cited("CR-12")
    assert roll.data["heard"] == raid[FIRST].released == raid[WARRIORS].detected == heard
    assert raid.rules.alarm is None


def test_cr_12_needs_no_sight_and_reaches_no_further_than_long():
    raid = Raid(at={FIRST: (11, 30), WARRIORS: (3, 30), SECOND: (20, 30)})
    raid.do(WARRIORS, "move", point=(6, 30), dice=[6, 5, 3, 2, 1])
    assert [event.text for event in raid.cited("CR-12")] == [
        "Sentry 1 hears the Rustler warriors within S: 6 5 3 2 1, 2 successes, 1 needed."
    ]


def test_cr_13_every_sentry_hears_a_musket_but_not_a_bow():
    raid = Raid(at={FIRST: (8, 6.5)})
    raid.do(ARCHERS, "shoot", FIRST, dice=[1] * 6)
    assert not raid[FIRST].released and not raid[ARCHERS].detected
    raid.do(MUSKETEERS, "shoot", FIRST, dice=[1] * 5 + [4] * 5)
    assert raid[FIRST].released and raid[SECOND].released
    assert raid.rules.alarm is None


def test_cr_13_a_sentry_who_survives_a_melee_has_detected_his_attackers():
    raid = Raid(at={FIRST: (7, 20)})
    raid.do(WARRIORS, "charge", FIRST, dice=[1] * 5 + [1] * 5 + [1])
    assert raid[FIRST].released and raid[WARRIORS].detected and not raid[SECOND].released
    assert raid.cited("CR-13")


def test_cr_14_a_sentry_is_released_by_hearing_a_friend():
    raid = Raid(at={FIRST: (46, 30)})
    raid[FIRST].release()
    assert not raid.may(SECOND, "move")
    raid.do(FIRST, "move", point=(46, 23), dice=[5])
    assert raid[SECOND].released and raid.cited("CR-14")
    assert raid.rules.alarm is None


@pytest.mark.parametrize(("saves", "left"), [([5, 8], 6), ([4, 8], 5), ([4, 1], 4)])
def test_cr_15_the_night_is_d8_cover_once(saves, left):
    raid = Raid(at={NEIGHBOURS: (37, 7), ARCHERS: (31, 7)})
    raid.do(ARCHERS, "shoot", NEIGHBOURS, dice=[6, 5, 1, 1, 1, 1, *saves])
    assert len(raid[NEIGHBOURS].men) == left
    assert len(raid.cited("CR-15")) == 1


@pytest.mark.parametrize(("awake", "cards"), [(False, 1), (True, 0)])
def test_cr_16_a_sentry_killed_before_the_alarm_is_worth_a_card(awake, cards):
    raid = Raid(at={FIRST: (7, 20)})
    if awake:
        raid.wake()
    raid.do(WARRIORS, "charge", FIRST, dice=[1] * 5 + [8] * 5 + [1])
    assert raid[FIRST].state == "fallen" and not raid[WARRIORS].detected
    assert len(raid.totems("rustlers")) == len(raid.cited("CR-16")) == cards


@pytest.mark.parametrize(("face", "tokens"), [(2, 0), (3, 0), (4, 1), (6, 1)])
def test_cr_22_an_empty_hut_is_rolled_for_once(face, tokens):
    raid = Raid(at={WARRIORS: (13, 10)})
    raid.do(WARRIORS, "plunder", value="Hut 3", dice=[face])
    assert raid[WARRIORS].plunder == tokens and raid.rules.alarm is None
    with pytest.raises(hc.IllegalAnswer, match="CR-22"):
        raid.do(WARRIORS, "plunder", value="Hut 3")


def test_cr_23_sleepers_take_stress_and_roll_half_their_dice_and_cr_26d_follows():
    raid = Raid(at={WARRIORS: (25, 27)})
    raid.do(WARRIORS, "plunder", value="Hut 1", dice=[2, *[5, 1, 1, 1, 1], *[1, 1, 1]])
    assert len(raid.cited("CR-B6")[0].dice) == 5 + 3
    assert raid[SLEEPERS].stress[0] == "shoot" and not raid[WARRIORS].stress
    assert raid.cited("CR-23") and not raid.cited("CR-22")
    assert raid.rules.alarm == (1, "CR-26d")


def test_cr_26d_needs_a_survivor():
    raid = Raid(at={WARRIORS: (25, 27)})
    raid.do(WARRIORS, "plunder", value="Hut 1", dice=[2] + [8] * 5 + [1] * 3)
    assert raid[SLEEPERS].place == "eliminated"
    assert raid.rules.alarm is None and not raid[WARRIORS].detected


def test_cr_24_after_the_alarm_the_plunderers_are_surprised():
    raid = Raid(at={WARRIORS: (25, 27)})
    raid.wake()
    raid.do(WARRIORS, "plunder", value="Hut 1", dice=[2, *[5, 1, 1], *[5, 1, 1, 1, 1]])
    assert len(raid.cited("CR-B6")[0].dice) == 3 + 5
    assert raid[WARRIORS].stress == ("shoot",) and not raid[SLEEPERS].stress
    assert raid.cited("CR-24")


def test_cr_25_a_group_in_a_hut_is_ignored_and_does_not_shoot():
    huts = ["off table", "off table", "Hut 1"]
    raid = Raid({"night_turns": 0, "herdsmen.huts": huts}, {ARCHERS: (26, 26)})
    raid.wake()
    assert raid.may(ARCHERS, "move")[0].value == 8 and not raid.may(ARCHERS, "shoot")
    with pytest.raises(hc.IllegalAnswer, match="CR-25"):
        raid.do(NEIGHBOURS, "shoot", ARCHERS)


@pytest.mark.parametrize(("goal", "end"), [((45, 26), (39, 26)), ((30, 2), (30, 17))])
def test_cr_25_a_move_is_measured_from_any_face(goal, end):
    raid = Raid()
    raid.wake()
    raid.do(SLEEPERS, "move", point=goal)
    assert raid[SLEEPERS].xy == pytest.approx(end, abs=0.3)
    assert raid.cited("CR-25") and raid[SLEEPERS].hut is None


@pytest.mark.parametrize(("goal", "alarm"), [((29, 26), (1, "CR-26a")), ((19, 26), None)])
def test_cr_26a_only_an_occupied_hut_answers_a_sentry(goal, alarm):
    raid = Raid(at={FIRST: (24, 26)})
    raid[FIRST].release()
    raid.do(FIRST, "move", point=goal)
    assert raid.rules.alarm == alarm


def test_cr_26b_one_success_on_a_d8_a_shooter():
    raid = Raid(at={FIRST: (8, 3)})
    raid.do(MUSKETEERS, "shoot", FIRST, dice=[1] * 5 + [4, 4, 4, 4, 8])
    assert raid.rules.alarm == (1, "CR-26b")


def test_cr_26c_a_plunder_roll_of_one():
    raid = Raid(at={WARRIORS: (13, 10)})
    raid.do(WARRIORS, "plunder", value="Hut 3", dice=[1])
    assert raid.rules.alarm == (1, "CR-26c")


def test_cr_27_the_alarm_pays_for_sentries_ends_the_turn_and_confuses_the_next():
    raid = Raid(at={WARRIORS: (13, 10)})
    raid.do(WARRIORS, "plunder", value="Hut 3", dice=[1])
    assert raid.game.between_turns and len(raid.totems("herdsmen")) == 2
    assert all(sentry.released for sentry in raid.rules.sentries)
    raid.game.dice.script(7, 6, 5, 1, 1, 1)
    assert raid.game.pending.kind == "card"
    assert [raid.game.view(side).facts.hand for side in raid.game.sides] == [(5, 6, 7), (1, 2, 3)]
    raid.finish_turn()
    assert raid.game.pending.kind == "hand"


def test_cr_27_there_is_only_one_alarm():
    raid = Raid(at={WARRIORS: (13, 10)})
    raid.wake()
    raid.do(WARRIORS, "plunder", value="Hut 3", dice=[1])
    assert not raid.cited("CR-27") and not raid.game.between_turns
