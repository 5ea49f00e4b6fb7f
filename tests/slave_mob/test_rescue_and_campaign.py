"""SM-15 to SM-18: the cage, the pebbles of the freed, and a series of games."""

import pytest
from slave_mob.roman_table import HIT, MISS, TOUCH, Table

import hueandcry as hc

FAR = (55, 55)
AT_THE_CAGE = (44.5, 30)


def caged(rescuer=(48, 30), rival=(48, 34), **settings):
    """Red 1 has just been caged, and the slavers have gone far off."""
    table = Table([(35 + TOUCH, 30), rescuer], [rival], [(35, 30)], turns=20, **settings)
    table.seize(table.red[0])
    table.finish(6)
    table.put(table.slavers, 5, 5)
    assert table.red[0].state == "caged"
    return table


def test_sm_15_the_turn_of_arrival_does_not_count_and_the_next_frees_him():
    table = caged()
    captive, rescuer = table.red
    table.begin(rescuer)
    table.act("market")
    table.finish()
    assert captive.state == "caged"
    table.finish()
    assert (captive.state, captive.touches(rescuer)) == ("free", True)
    assert table.said("SM-15")[-1] == "Red 2 opens the cage and frees Red 1."
    assert table.metrics["rescues_from_cage"] == 1


def test_sm_15_any_action_forfeits_the_turn():
    table = caged(AT_THE_CAGE)
    table.begin(table.red[1])
    table.act("throw", table.blue[0], [MISS] * 3)
    table.finish()
    assert table.red[0].state == "caged"
    assert "takes an action" in table.said("SM-15")[-1]


def test_sm_15_a_rival_at_the_market_frees_nobody():
    table = caged(FAR, AT_THE_CAGE)
    table.finish()
    assert (table.red[0].state, table.said("SM-15")) == ("caged", [])


def test_sm_15_one_captive_a_turn_and_the_longest_held_first():
    table = Table([(33, 30), (36, 30), (50, 30)], [FAR], [(34, 32)])
    for captive in (table.red[1], table.red[0]):
        table.seize(captive)
        table.finish(6)
    table.put(table.slavers, 5, 5)
    table.put(table.red[2], *AT_THE_CAGE)
    table.finish()
    assert [f.state for f in table.red] == ["caged", "free", "free"]


def test_sm_15_can_be_made_to_take_longer():
    table = caged(AT_THE_CAGE, cage_turns=2)
    table.finish()
    assert table.red[0].state == "caged"
    table.finish()
    assert table.red[0].state == "free"


def test_sm_16_a_dodge_voids_the_turn_even_if_it_succeeds():
    table = caged(AT_THE_CAGE)
    table.begin(table.blue[0])
    table.act("throw", table.red[1], (MISS, HIT, HIT))
    table.finish()
    assert (table.red[0].state, len(table.said("SM-16"))) == ("caged", 1)
    table.finish()
    assert table.red[0].state == "free"


def test_sm_16_a_parry_does_not():
    table = caged(AT_THE_CAGE, (45.5, 30))
    table.begin(table.blue[0])
    table.act("attack", table.red[1], (HIT, HIT, MISS, MISS))
    table.finish()
    assert (table.red[0].state, table.said("SM-16")) == ("free", [])


def test_sm_17_he_acts_in_the_turn_of_his_rescue_without_his_denarii():
    table = Table([(20, 30 + TOUCH), (20 + TOUCH, 30)], [FAR])
    captive, rescuer = table.red
    table.seize(captive)
    table.begin(rescuer)
    table.act("attack", table.slavers, (HIT, MISS, MISS, MISS, 3, 3))
    assert table.said("SM-17") == ["Red 1's pebble goes back in the bag. His denarii stay lost."]
    table.pass_to(captive)
    assert (captive.denarii, captive.is_prey) == (0, True)


@pytest.mark.parametrize("has_acted", [False, True])
def test_sm_17_captured_and_freed_in_one_turn_he_activates_exactly_once(has_acted):
    table = Table([(25, 30), (23.25, 30 - TOUCH - 0.01)], [(26, 30)])
    (victim, rescuer), rival = table.red, table.blue[0]
    victim.flesh = 4
    table.put(rescuer, 23, 22)
    table.begin(victim if has_acted else rival)
    if has_acted:
        table.pass_to(rival)
    table.act("attack", victim, (*[MISS] * 4, 6, HIT, *[MISS] * 6))
    assert (victim.state, table.bag) == ("carried", [rescuer])
    table.put(rescuer, table.slavers.xy[0], 30 - TOUCH - 0.01)
    table.pass_to(rescuer)
    table.act("attack", table.slavers, (HIT, MISS, MISS, MISS, 3, 3))
    assert (victim.state, table.bag) == ("free", [] if has_acted else [victim])
    table.finish()
    assert sum("Red 1 activates" in text for text in table.said("SM-B1")) == 1
    table.begin(rival)
    assert table.bag == table.red


def test_sm_18_only_the_sold_miss_the_next_game():
    red, blue = [(20 + TOUCH, 4), (40, 40)], [FAR, (50, 50)]
    table = Table(red, blue, [(20, 4)], market=False, games=2, turns=2)
    table.seize(table.red[0])
    table.blue[0].wound(8)
    table.blue[0].denarii = 0
    table.finish(6)
    assert table.game.running
    assert table.game.result.scores == {"red": 1, "blue": 4}
    table.finish()
    assert table.said("SM-18") == ["Game 2 of the campaign begins, without Red 1."]
    assert [f.state for f in table.fighters] == ["sold", "free", "free", "free"]
    assert (table.blue[0].flesh, table.blue[0].denarii, table.slavers.xy) == (8, 2, (20, 4))
    table.finish()
    result = table.game.result
    assert (table.game.running, result.turns, result.winner) == (False, 4, "blue")
    assert result.scores == {"red": 1, "blue": 4}
    expected = {"games": 2, "red_sold": 1, "blue_down": 1, "blue_games_won": 1, "red_games_won": 0}
    assert (
        expected | {"red_lost": "Red 1", "blue_lost": "nobody"}
    ).items() <= table.metrics.items()


def test_sm_18_the_caged_and_the_carried_are_reported_apart_and_return():
    table = Table([(36, 30), (33, 30), (5, 5)], [FAR], [(34, 32)], games=2, turns=3)
    table.seize(table.red[0])
    table.finish(6)
    table.seize(table.red[1])
    table.finish()
    assert [table.metrics[f"red_{fate}"] for fate in ("caged", "carried", "sold")] == [1, 1, 0]
    assert {f.state for f in table.red} == {"free"}
    assert table.slavers.captive is None


def test_sm_18_a_campaign_ends_when_a_whole_roster_is_sold():
    table = Table([(20 + TOUCH, 4)], [FAR], [(20, 4)], market=False, games=5)
    table.seize(table.red[0])
    table.finish(6)
    assert (table.game.running, table.game.winner, table.metrics["games"]) == (False, "blue", 1)


@pytest.mark.parametrize(("asked", "freed"), [(False, 0), (True, 1)])
def test_sm_15_a_gang_that_asks_chooses_whom_to_free(asked, freed):
    class Chooser(hc.Policy):
        optional_decisions = ("free",) if asked else ()

        def decide(self, view, decision):
            if decision.kind == "free":
                return decision.offers[1].answer
            return view.options(decision)[0].answer if decision.actor is None else hc.Answer("wait")

    table = Table([(36, 30), (33, 30), (50, 30)], [(5, 55)], [(34, 32)])
    for captive in table.red[:2]:
        table.seize(captive)
        table.finish(6)
    table.put(table.red[2], 44.51, 30)
    table.game.change(policies={"red": Chooser, "blue": Chooser})
    table.game.step()
    assert [f for f in table.red[:2] if f.state == "free"] == [table.red[freed]]
