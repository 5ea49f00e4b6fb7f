"""What the players choose, what an option promises, and what the log says."""

import numpy as np
import pytest
from cattle_raid.raids import ARCHERS, MUSKETEERS, WARRIORS, Raid

import hueandcry as hc
from hueandcry.scenarios.cattle_raid.choices import Deed
from hueandcry.scenarios.cattle_raid.policies import Outlook, Stealth


def asked(kind, settings=None):
    game = hc.Game(hc.load("cattle-raid", settings), 1, {"herdsmen": "random", "rustlers": "rush"})
    game.ask_everything.update(game.sides)
    while not game.turn and game.pending.kind != kind:
        game.submit()
    return None if game.turn else game


def option(raid, words):
    decision = raid.until("rustlers")
    return next(it for it in raid.game.view("rustlers").options(decision) if words in it.label)


def said(raid):
    return " ".join(event.text for event in raid.game.events)


def test_cr_5_and_cr_9_the_players_choose_points_columns_and_sentries():
    game = asked("points")
    game.submit(hc.Answer("points", value=40))
    for troops, why in [(["warriors"] * 3, "48 points"), ([], "one or more"), ("scouts", "list")]:
        with pytest.raises(hc.IllegalAnswer, match=f"CR-5: .*{why}"):
            game.submit(hc.Answer("column", value=troops))
    game.submit(hc.Answer("column", value=["scouts", "warriors", "archers"]))
    with pytest.raises(hc.IllegalAnswer, match="scouts"):
        game.submit(hc.Answer("column", value=["warriors"]))
    game.submit(hc.Answer("column", value=["scouts", *["archers"] * 5]))
    game.submit(hc.Answer("sentries", value=1))
    game.set_up()
    rules = game.rulebook
    assert [len(group.men) for group in rules.rustlers] == [3, 5, 6]
    assert [len(group.men) for group in rules.herdsmen] == [1, 2, 6, 6, 6, 6, 6]
    assert sum(agent.state != "removed" for agent in game.agents) == 4 + 14 + 33
    assert any("spend 38 of their 40 points" in event.text for event in game.events)
    assert game.run().turns == 7


@pytest.mark.parametrize(("key", "value"), [("points", 35), ("sentries", 2)])
def test_a_number_that_is_given_takes_the_place_of_the_decision(key, value):
    assert asked(key) and not asked(key, {key: value})
    assert asked(key, {key: value, f"choose_{key}": True})
    from_file = hc.scenarios.load_text(f'rules = "cattle-raid"\n{key.title()} = {value}', "mine")
    assert not getattr(from_file.settings, f"choose_{key}")


def test_cr_1_the_herdsmen_may_move_any_piece_and_the_cows_go_with_the_pen():
    game = asked("lay-out")
    with pytest.raises(hc.IllegalAnswer, match="CR-1"):
        game.submit(hc.Answer("remove", value="Rocks 1"))
    with pytest.raises(hc.IllegalAnswer, match="from the middle"):
        game.submit(hc.Answer("shift", point=(5, 5), value="the pen"))
    x, y = np.add(game.rulebook.land.pen.centre, 0) * 0.99 + np.array([24, 18]) * 0.01
    game.submit(hc.Answer("shift", point=(x, y), value="the pen"))
    assert game.rulebook.land.pen.centre == pytest.approx((x, y)) == game.figures[0].xy


def test_cr_17_the_rustlers_choose_the_cards():
    raid = Raid(at={WARRIORS: (19, 18)})
    raid.game.ask_everything.add("rustlers")
    raid.totems("rustlers").extend(["dice", "action", "distance"])
    raid.do(WARRIORS, "dismantle")
    with pytest.raises(hc.IllegalAnswer, match="CR-17"):
        raid.submit(hc.Answer("discard", value=["dice", "dice"]))
    raid.submit(hc.Answer("discard", value=["distance", "action"]))
    assert raid.totems("rustlers") == ["dice"] and raid.rules.opened


def test_cr_12_hidden_movement_can_be_turned_off():
    for hidden in (True, False):
        raid = Raid({"hidden_movement": hidden})
        assert raid.game.view("herdsmen").seen[raid[WARRIORS].unique_id] != hidden


def test_cr_27_loose_cows_stay_put_when_the_alarm_ends_the_turn():
    raid = Raid(at={WARRIORS: (19, 18)})
    before = raid.game.figures.xy[:4].copy()
    raid.do(WARRIORS, "break-in", dice=[8] * 5)
    assert raid.game.between_turns and (raid.game.figures.xy[:4] == before).all()


def test_a_deed_is_offered_by_the_way_round_and_not_as_the_crow_flies():
    raid = Raid({"night_turns": 0}, {WARRIORS: (6.6, 30), "Sentry 1": (10.6, 30)})
    assert raid[WARRIORS].nearest(raid["Sentry 1"].men)[0] < 4 and not raid.may(WARRIORS, "charge")


@pytest.mark.parametrize("bearing", range(6))
def test_a_catch_in_a_crush_gets_there_and_is_no_melee(bearing):
    way = np.array([np.cos(bearing), np.sin(bearing)])
    raid = Raid(at={WARRIORS: (24, 18) + 4 * way, MUSKETEERS: (24, 18) - 3 * way})
    raid.open_pen()
    raid.put("Sentry 1", raid.game.figures.xy[:4].mean(axis=0) + 1.8 * way)
    raid.do(WARRIORS, "catch", value=1)
    assert raid.cited("CR-19") and not raid.cited("CR-B6")


def test_the_odds_of_a_shot_and_of_a_charge_through_a_thicket():
    raid = Raid(at={ARCHERS: (42, 20)})
    assert option(raid, "archers: shoot").odds == pytest.approx(1 - (5 / 6) ** 6)
    raid = Raid(at={WARRIORS: (32.5, 7), "Sentry 1": (36, 7)})

    def wins(dice):  # d8s against one d6
        return (1 - 0.5**dice) * 2 / 3 + (1 - (1 + dice) * 0.5**dice) / 3

    hampered = 1 / 6 + 2 / 6 / 3
    charge = option(raid, "warriors: charge Sentry 1, through dangerous ground")
    assert charge.odds == pytest.approx(hampered * wins(4) + (1 - hampered) * wins(5))
    raid.submit(charge.answer, [1] * 10)
    assert "a beast kills a man" in said(raid)
    assert "beaten off" in said(raid) and "warriors fall back" in said(raid)


def test_the_log_tells_of_moves_and_of_idle_turns_and_a_side_with_nobody_left_has_no_say():
    raid = Raid()
    raid.open_pen()
    raid.do(WARRIORS, "move", point=(3, 22))
    assert "The Rustler warriors move 4.0 inches north." in said(raid)
    for group in raid.rules.rustlers:
        group.put("escaped")
        group.detected = True
    raid.game.submit(hc.Answer("done"))
    while not raid.game.between_turns:
        assert (raid.game.pending.side, raid.game.pending.kind) != ("rustlers", "act")
        raid.idle()
    for cow in raid.rules.cows:
        cow.remove()
    raid.game.run()
    assert said(raid).count("turns pass quietly") == 1


def test_the_inspector_calls_a_leader_what_the_log_does():
    raid = Raid()
    assert raid.rules.scene("herdsmen").details[raid["Sentry 1"].unique_id]["Name"] == "Sentry 1"


def test_a_part_of_a_policy_can_be_replaced_and_a_weight_set():
    class Never(Stealth):
        def strike_turn(self, look):
            return 99

    scenario = hc.load("cattle-raid", {"policy.rustlers.points": 41})
    game = hc.Game(scenario, 0, {"rustlers": Never})
    for _ in range(3):
        game.step()
    assert not game.rulebook.alarm and "of their 41 points" in " ".join(e.text for e in game.events)


def test_stealth_fells_a_lone_sentry_and_has_the_cows_before_anyone_wakes():
    game = hc.Game(hc.load("cattle-raid", {"sentries": 1}), 0)
    result = game.run()
    assert result.metrics["sentries_lost"] == 1 and result.metrics["pen_opened"] == "dismantled"
    assert result.metrics["alarm_cause"] in (None, "cows left the pen")
    assert result.winner == "rustlers" and result.metrics["cows_with_rustlers"]


def test_the_default_sentries_cannot_be_charged_in_the_first_move():
    for seed in range(3):
        game = hc.Game(hc.load("cattle-raid"), seed, {"rustlers": "stalker"})
        game.set_up()
        game.begin_turn()
        while (game.pending.side, game.pending.kind) != ("rustlers", "act"):
            game.submit()
        assert {deed.action for deed in game.pending.limits["deeds"]} & {"move", "charge"} == {
            "move"
        }


def test_drovers_steer_round_a_foe_and_do_not_attack_him_by_accident():
    raid = Raid({"night_turns": 0}, {WARRIORS: (20, 14), "Sentry 1": (16, 14)})
    look, row = Outlook(raid.game.view("rustlers")), raid[WARRIORS].unique_id
    point = Stealth("rustlers", None).steer(look, Deed("move", row, None, 4.0), (0, 14))
    raid.do(WARRIORS, "move", point=point)
    assert raid[WARRIORS].xy[0] < 18 and not raid.cited("CR-B6")


def test_what_is_offered_follows_a_figure_that_is_moved_between_decisions():
    raid = Raid(at={"Sentry 1": (3, 26)})
    assert raid.may(WARRIORS, "charge")
    raid.put("Sentry 1", (46, 34))
    raid.idle()
    assert not raid.may(WARRIORS, "charge")
