"""A hider who opens fire for the others' sake, and what the Pursuer does about him."""

from math import dist

import pytest
from mob_table import EXIT, Table

import hueandcry as hc
from hueandcry.scenarios.mob_rules import facts, policies
from hueandcry.scenarios.mob_rules.policies.diversion import gunman

DROP = (8, 8)


def fetching(people, pursuers, hiders=(0, 1), **settings):
    sites = {"mission": "dead-drop", "drop_sites_at": [DROP], "exits_open": 8}
    return Table(people, pursuers, hiders, **sites | settings)


def default_answer(t, kind, actor=None):
    while (decision := t.until(kind)).actor != actor:
        t.game.submit(hc.Answer("pass"))
    return t.game.policies[decision.side].decide(t.game.view(decision.side), decision)


def reasons_to_unmask(name, **settings):
    reasons = []

    class Telling(policies.Crafty):
        def why_unmask(self, *arguments):
            reasons.append(super().why_unmask(*arguments))
            return reasons[-1]

    for seed in range(12):
        hc.Game(hc.load(name, settings), seed, {"hider": Telling}).run()
    return [reason for reason in reasons if reason and "panic" in reason]


@pytest.mark.parametrize("name", ["dead-drop", "ambush"])
def test_a_hider_who_can_be_spared_starts_a_panic(name):
    assert reasons_to_unmask(name)
    assert not reasons_to_unmask(name, hiders=1)


def test_nobody_can_be_spared_from_an_escape():
    assert not reasons_to_unmask("mob-rules")


@pytest.mark.parametrize(("hiders", "action"), [((0, 1), "shoot"), ((0,), "pass")])
def test_a_hopeless_shot_is_fired_only_for_another_hiders_sake(hiders, action):
    t = fetching([(30, 10), (20, 25)], [(5, 10)], hiders, range_step=1)
    t.answer("reveal", "reveal", 6, 1, target=0)
    assert default_answer(t, "attack", 0).action == action


@pytest.mark.parametrize(("hiders", "action"), [((0, 1), "shoot"), ((0,), "pass")])
def test_a_pursuer_fires_one_only_to_drive_other_hiders_back(hiders, action):
    t = fetching([(30, 10), (20, 25)], [(5, 10)], hiders, range_step=1)
    t.answer("reveal", "reveal", 1, 6, target=0)
    assert default_answer(t, "attack", t.pursuers[0]).action == action


def test_the_gunman_opens_fire_when_nobody_is_left_to_answer():
    t = fetching([(30, 10), (20, 14)], [(5, 10)], exits_open=6)
    hider = t.game.policies["hider"]
    t.until("reveal", "Combat")
    hider.troupe.held = {0: 2, 1: 2}
    while not t.game.between_turns:
        t.game.submit()
    assert [event.actor for event in t.said("MR-B5") if "fires" in event.text] == [0]


@pytest.mark.parametrize(("setbacks", "who"), [(1, None), (2, 0)])
def test_nobody_is_given_up_for_a_panic_after_one_setback(setbacks, who):
    t = fetching([(30, 10), (20, 14)], [(5, 10)], exits_open=6)
    t.until("reveal", "Combat")
    assert gunman(facts.Table(t.game.view("hider")), {0: setbacks, 1: setbacks}, 1) == who


@pytest.mark.parametrize(("range_step", "hopeless"), [(1, True), (100, False)])
def test_the_log_says_when_a_shot_could_not_hit(range_step, hopeless):
    t = fetching([(30, 10), (20, 25)], [(5, 10)], range_step=range_step)
    t.answer("reveal", "reveal", 6, 1, target=0)
    t.answer("attack", "shoot", 1, 6, target=t.pursuers[0])
    assert ("could not have hit" in t.said("MR-B5")[0].text) == hopeless


def stalks_to(escort, exposed):
    sites = {"mission": "ambush", "exits_at": [], "target_exposed": exposed}
    t = Table([(28, 10)], [escort], range_step=3, moving_fire=0, **sites)
    t.game.figures.xy[t.hunt.layout.target] = (4, 10)
    t.answer("reveal", "reveal", 6, 1, target=0)
    return default_answer(t, "advance", 0).point or (28, 10)


def test_an_unmasked_hider_keeps_from_the_escort_until_the_target_is_exposed():
    assert dist(stalks_to((20, 10), exposed=6), (20, 10)) > 7.5


def test_he_closes_in_when_the_way_is_open():
    assert stalks_to((1, 35), exposed=2) == pytest.approx((22, 10))


@pytest.mark.parametrize(
    ("spot", "hiders", "chased"),
    [((30, 12), (0, 1), False), ((14, 12), (0, 1), True), ((30, 12), (0,), True)],
)
def test_a_pursuer_is_not_lured_from_the_drop_while_others_hide(spot, hiders, chased):
    t = fetching([spot, (8, 22)], [(9, 12)], hiders)
    t.answer("reveal", "reveal", 1, 6, target=0)
    default_answer(t, "advance", t.pursuers[0])
    table = policies.Table(t.game.view("pursuer"))
    assert (t.game.policies["pursuer"].runner(table, t.pursuers[0]) == 0) == chased


def test_he_does_chase_one_who_is_seen_to_have_the_drop():
    t = fetching([DROP, (8, 22)], [(20, 12)])
    t.answer("reveal", "reveal", 1, 6, target=0)
    t.answer("deed", "collect")
    t.finish_turn()
    t.game.figures.xy[0] = (30, 12)
    assert "Hider 0" in default_answer(t, "advance", t.pursuers[0]).reason


@pytest.mark.parametrize(
    ("man", "hiders", "action"),
    [((9.05, 8), (0, 1), "pass"), ((12, 8), (0, 1), "collect"), ((9.05, 8), (0,), "collect")],
)
def test_the_drop_is_left_by_one_who_is_about_to_be_seized(man, hiders, action):
    t = fetching([DROP, (8, 22)], [man], hiders)
    t.answer("reveal", "reveal", 1, 6, target=0)
    assert default_answer(t, "deed", 0).action == action


def test_after_gunfire_nobody_is_herded_towards_it():
    t = Table([(8, 5), (26, 5), (26, 9)], [(8, 14)], (0, 1), exits_open=9)
    t.answer("reveal", "reveal", 6, 1, target=0)
    t.answer("attack", "shoot", 1, 6, target=t.pursuers[0])
    moves = default_answer(t, "crowd").moves
    assert sorted(moves.rows) == [1, 2]
    for row, goal in zip(*moves, strict=True):
        assert dist(goal, (8, 5)) > dist(t[row].xy, (8, 5))
        assert dist(goal, EXIT) > dist(t[row].xy, EXIT)


def test_an_escort_stands_between_the_target_and_the_suspect():
    t = Table([(30, 12)], [(5, 5)], mission="ambush", exits_at=[], target_exposed=5)
    t.game.figures.xy[t.hunt.layout.target] = (5, 12)
    default_answer(t, "advance", t.pursuers[0])
    post = t.game.policies["pursuer"].post(policies.Table(t.game.view("pursuer")), t.pursuers[0])
    assert post == pytest.approx((15, 12))
