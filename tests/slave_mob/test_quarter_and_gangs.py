"""Whole games: the table, users' own set-ups and agents, the policies and the scene."""

import re
from dataclasses import replace

import pytest
import shapely
from shapely import box
from slave_mob.roman_table import MARKET, TOUCH, Table, building
from support import Frames

import hueandcry as hc
from hueandcry.agents import SlaveMob
from hueandcry.model import EVERYONE, Feature, Terrain
from hueandcry.scenarios.slave_mob.policies import Streetwise

FAR = (55, 55)

OWN_TABLE = """
rules = "slave-mob"
mobs = 2
mobs_at = [[12, 16]]
points = {down = 5, held = 0}

[terrain]
outline = "POLYGON ((0 0, 24 0, 24 20, 0 20, 0 0))"
building = "POLYGON ((9 8, 15 8, 15 11, 9 11, 9 8))"
market = "POLYGON ((10 0, 14 0, 14 3, 10 3, 10 0))"

[red]
area = "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))"
fighters = [{name = "Lívia", flesh = 10}, {}, {at = [5, 18]}]
"""


def test_a_file_gives_terrain_rosters_deployment_and_objectives(tmp_path):
    (tmp_path / "own.toml").write_text(OWN_TABLE, "utf-8")
    game = hc.Game(hc.load(tmp_path / "own.toml"), 1)
    red, slavers = game.rulebook.fighters[:3], game.rulebook.mobs[0]
    assert [(f.name, f.flesh) for f in red] == [("Lívia", 10), ("Red 2", 8), ("Red 3", 8)]
    assert all(max(f.xy) < 4 for f in red[:2])
    assert (red[2].xy, slavers.xy) == ((5, 18), (12, 16))
    assert all(f.xy[0] > 15 for f in game.rulebook.fighters[3:])
    result = game.run()
    down = result.metrics["red_down"] + result.metrics["blue_down"]
    assert sum(result.scores.values()) == 5 * down > 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"red.area": "POLYGON ((5 12, 6 12, 6 13, 5 13, 5 12))"}, "red.fighters: 4 do not fit"),
        ({"blue.area": "temple"}, "blue.fighters: 4 do not fit"),
        ({"blue.area": "forun"}, "blue.area: unknown piece of terrain 'forun'. Did you mean"),
        ({"red.area": "POLYGON ((1 2"}, "red.area: cannot read the WKT"),
        ({"mob_area": "POINT (18 13)"}, "mob_area: must be a polygon"),
        ({"mobs": 24, "mob_area": "red"}, "mobs: 24 do not fit"),
        ({"red.fighters.1.at": [18, 25]}, "red.fighters.1.at: a base at (18.0, 25.0) is off"),
        ({"mobs_at": [[18, 13], [19, 13]]}, "mobs_at.1: a base at (19.0, 13.0) overlaps"),
        ({"mobs": 1, "mobs_at": [[18, 13], [12, 13]]}, "mobs_at: 2 starts"),
        ({"slave_mobs": 6}, "slave_mobs: 6 is more than"),
        ({"red.fighters": []}, "red.fighters: "),
        ({"blue.fighters.0.flesh": 0}, "blue.fighters.0.flesh: "),
    ],
)
def test_a_set_up_that_cannot_be_played_is_refused_by_key(settings, message):
    with pytest.raises(hc.InputError, match="^" + re.escape(message)):
        hc.Game(hc.load("slave-mob", settings))


RAMPART = Feature("wall", box(0, 0, 60, 60).difference(box(1, 1, 59, 59)), solid=True)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([MARKET, building(36, 0, 38, 60)], "no mob can reach the market at (42, 30)"),
        ([RAMPART], "must lead to the table's edge"),
        ([building(1, 1, 59, 59)], "no room for a mob"),
        ([Feature("market", MARKET.shape)], "must be solid"),
        ([Feature("hut", MARKET.shape)], "unknown kind 'hut'"),
    ],
)
def test_terrain_on_which_the_slavers_cannot_deliver_is_refused(features, message):
    scenario = replace(hc.load("slave-mob"), terrain=Terrain(box(0, 0, 60, 60), tuple(features)))
    with pytest.raises(hc.InputError, match="^terrain: .*" + re.escape(message)):
        hc.Game(scenario)


def test_the_quarter_is_even_handed_and_has_alleys_too_narrow_for_a_mob():
    terrain = hc.Game(hc.load("slave-mob")).terrain
    mirrored = shapely.affinity.scale(terrain.walkable, -1, 1, origin=(18, 0))
    assert terrain.walkable.symmetric_difference(mirrored).area < 1e-6
    assert terrain.bounds == (0, 0, 36, 36)
    alley = (5.05, 18)
    assert terrain.ground(0.5).contains(alley)[0]
    assert not terrain.ground(1.25).contains(alley)[0]
    without = hc.Game(hc.load("slave-mob-no-market")).terrain
    assert {f.kind for f in set(terrain.features) - set(without.features)} == {"market"}


def test_a_subclass_of_the_slavers_is_obeyed():
    class Greedy(SlaveMob):
        def wants(self, fighter):
            return True

    class Idle(SlaveMob):
        def step(self):
            self.steps_taken = getattr(self, "steps_taken", 0) + 1

    table = Table([(25, 30)], [FAR], agents={"slave-mob": Greedy})
    table.finish()
    assert (table.red[0].flesh, table.red[0].state) == (8, "carried")
    table = Table([(25, 30)], [FAR], agents={"slave-mob": Idle})
    table.red[0].flesh = 1
    table.finish()
    assert (table.red[0].state, table.game.fork().figures[2].steps_taken) == ("free", 1)


def policy_answer(table, fighter):
    table.begin(fighter)
    game = table.game
    return game.policies[fighter.gang].decide(game.view(fighter.gang), game.pending)


def test_the_policy_pulls_its_wounded_back_from_the_slavers():
    table = Table([(30, 30)], [(30, 40)])
    table.red[0].flesh = 3
    answer = policy_answer(table, table.red[0])
    assert answer.action == "move"
    assert answer.point[0] > 35


def test_the_policy_hides_its_wounded_in_a_mob():
    table = Table([(30, 30)], [(30, 40)], [(20, 30), (30 + TOUCH, 30), (50, 10)])
    table.red[0].flesh = 3
    answer = policy_answer(table, table.red[0])
    assert (answer.action, answer.target, answer.value) == ("blend", 3, 4)


def test_the_policy_wounds_the_rival_who_is_near_the_slavers_and_then_leaves_him_to_them():
    for flesh, target in ((5, 1), (3, 2)):
        table = Table([{"at": (29, 30), "attack": 5}], [(28, 30), (30, 30)])
        table.blue[0].flesh, table.blue[1].flesh = flesh, 5
        table.begin(table.blue[0])
        table.pass_to(table.blue[1])
        table.pass_to(table.red[0])
        answer = table.game.policies["red"].decide(table.game.view("red"), table.game.pending)
        assert (answer.action, answer.target) == ("attack", target)


def test_a_part_of_the_policy_can_be_replaced_and_its_weights_set():
    class Gentle(Streetwise):
        def fights(self, street, me, limits, standing):
            return iter(())

    game = hc.Game(hc.load("slave-mob"), 1, {"red": Gentle}, parameters={"policy.red.caution": 2})
    game.run()
    attackers = {event.actor for event in game.events if event.rule == "SM-B3" and event.dice}
    assert game.policies["red"].caution == 2
    assert attackers
    assert not attackers & {0, 1, 2, 3}


def test_the_policy_attacks_slavers_who_carry_a_gang_mate():
    table = Table([(20, 30 + TOUCH), (20 + TOUCH, 30)], [(30, 30)])
    table.seize(table.red[0])
    answer = policy_answer(table, table.red[1])
    assert (answer.action, answer.target) == ("attack", table.slavers.unique_id)


@pytest.mark.parametrize("motion", ["measured", "flowing"])
def test_the_policy_opens_the_cage(motion):
    table = Table([(35 + TOUCH, 30), (50, 30)], [(3, 57)], [(35, 30)], motion=motion)
    table.seize(table.red[0])
    table.finish(6)
    table.put(table.slavers, 5, 5)
    table.game.step()
    table.game.step()
    assert table.metrics["rescues_from_cage"] == 1


def test_under_flowing_a_captive_is_hunted_carried_and_sold():
    table = Table([(20, 16), (5, 55)], [FAR], [(20, 9)], market=False, motion="flowing")
    table.seize(table.red[0])
    table.finish(6)
    assert table.red[0].xy == table.slavers.xy == pytest.approx((20, 8.25), abs=0.3)
    table.finish(6)
    table.finish(6)
    assert table.red[0].state == "sold"


@pytest.mark.parametrize(
    "settings",
    [
        {"motion": "flowing", "turns": 3},
        {"games": 3, "market": False, "dropped_on": "forced-panic", "edge_reactions": "none"},
        {"threshold": "at-most-rounded", "slave_mobs": 3},
        {"mobs": 0, "slave_mobs": 0},
    ],
)
def test_other_set_ups_play_out_and_report_the_same_metrics(settings):
    unplayed = hc.Game(hc.load("slave-mob")).result.metrics
    game = hc.Game(hc.load("slave-mob", settings), 2)
    Frames(game)
    game.step()
    fork = game.fork()
    result = game.run()
    assert result == fork.run()
    assert list(result.metrics) == list(unplayed)
    assert any(event.data.get("hits") for event in game.events)


def test_a_crowded_table_offers_at_most_64_options_and_all_are_legal():
    crowd = {"red.fighters": [{}] * 20, "blue.fighters": [{}] * 20, "mobs": 16, "turns": 2}
    game, most = hc.Game(hc.load("slave-mob", crowd), 1), 0
    while decision := game.pending:
        options = game.view(decision.side).options(decision)
        most = max(most, len(options))
        for option in options:
            game.rulebook.check(decision, option.answer)
        game.submit()
    assert most == 64


def test_the_scene_shows_flesh_reach_quarry_captive_cage_bag_and_banks():
    def shown():
        scene = table.game.rulebook.scene(EVERYONE)
        lines = {(p.title, line.label): line for p in scene.panels for line in p.lines}
        return {(mark.shape, mark.at): mark for mark in scene.marks}, lines

    table = Table([(34, 30), (5, 5)], [FAR])
    table.red[0].flesh = 2
    table.finish()
    marks, lines = shown()
    assert (marks["bar", 0].value, marks["ring", 3].radius, marks["arrow", 3].to) == (
        0.25,
        15.25,
        0,
    )
    assert lines["Slavers", "The slavers"].text.startswith("hunting Red 1")
    table.finish()
    table.begin(table.blue[0])
    marks, lines = shown()
    assert lines["Slavers", "The slavers"].text == "carrying Red 1 to the market"
    assert marks["arrow", 3].to == pytest.approx((40, 30))
    assert (lines["Pebble bag", "Red"].pips, lines["Coin banks", "Red"].pips) == (1, 2)
    table.finish(6)
    table.finish(6)
    assert shown()[1]["Slavers", "Cage"].text == "Red 1"
