"""The forum: seizing, freeing and selling, what the crowd does, and what nobody may know."""

from itertools import pairwise
from math import dist

import numpy as np
import pytest
from support import Frames

import hueandcry as hc
from hueandcry.agents import live
from hueandcry.model import EVERYONE, count_within
from hueandcry.scenarios import load_text

pytestmark = pytest.mark.one_python

MARKET = 'market = "POLYGON ((34 8, 39 8, 39 12, 34 12, 34 8))"'
ROOM = 'wall = { shape = "LINESTRING (1 14, 9 14, 9 19, 1 19, 1 14)", width = 0.4 }'
STILL = {"agent.fighter.hide": False}


def yard(*terrain, **settings):
    """A yard of 40 by 20 m, in which one slaver faces one wounded man."""
    outline = 'outline = "POLYGON ((0 0, 40 0, 40 20, 0 20, 0 0))"'
    text = "\n".join(['rules = "forum"', "[terrain]", outline, *(terrain or [MARKET])])
    usual = {"civilians": 0, "slavers": 1, "fighters": 1, "seconds": 60}
    places = {"slavers_at": [[5, 10]], "fighters_at": [[12, 10]]}
    return load_text(text, "yard.toml").changed(usual | places | settings)


def counts(game):
    return tuple(game.rulebook.metrics()[key] for key in ("captured", "rescued", "sold"))


def play_until(game, done):
    while game.running and not done():
        game.step()
    assert done()


@pytest.mark.parametrize("solid", ["false", "true"])
def test_a_wounded_man_is_seized_hauled_round_a_wall_and_sold(solid):
    market = MARKET.replace("= ", "= { shape = ") + f", solid = {solid} }}"
    game = hc.Game(yard(market, 'wall = "LINESTRING (25 0, 25 15)"', **STILL))
    frames = Frames(game)
    game.run()
    assert counts(game) == (1, 0, 1) and game.winner == "slavers" and game.clock < 60
    held = [it for it in frames if it.state[1] == game.figures.state_code["captive"]]
    assert max(dist(*it.xy) for it in held) < 2.5
    assert max(dist(a.xy[1], b.xy[1]) for a, b in pairwise(held)) < 0.2 * 2  # at a walk
    assert game.figures[1].state == "sold" and game.figures[1].xy[0] > 32


@pytest.mark.parametrize("members", [{"speed": 0}, {"top_speed": 0.0}, {"limp": 0.0}])
def test_a_man_who_cannot_walk_is_dragged_all_the_same(members):
    game = hc.Game(yard(), agents={"fighter": type("Lame", (live.Fighter,), members)})
    game.run()
    assert counts(game) == (1, 0, 1)


def test_the_unwounded_are_left_alone_and_nobody_is_seized_through_a_fence():
    fence = 'fence = "LINESTRING (11.5 0, 11.5 20)"'
    for scenario in (yard(wounded_share=0), yard(MARKET, fence, **{"agent.slaver.reach": 3})):
        game = hc.Game(scenario.changed({"seconds": 15} | STILL))
        game.run()
        assert counts(game) == (0, 0, 0) and game.winner == "gang"


@pytest.mark.parametrize(("strength", "voice", "freed"), [(100, 40, 1), (0.01, 40, 0), (100, 0, 0)])
def test_a_friend_out_of_sight_comes_at_a_call_and_the_stronger_side_wins(strength, voice, freed):
    his = {"strength": strength, "voice": voice, "sight": 4, "walking_speed": 0.1}
    settings = {f"agent.fighter.{key}": value for key, value in his.items()} | STILL
    game = hc.Game(yard(fighters=2, fighters_at=[[12, 10], [2, 2]], seconds=20, **settings))
    game.run()
    slaver, man, friend = game.figures.agents
    assert counts(game) == (1, freed, 0)
    assert (slaver.captive, man.state) == ((None, "active") if freed else (man, "captive"))
    assert (friend.state == "down") == (strength < 1)


def test_a_band_guards_its_captive():
    game = hc.Game(yard(slavers=3, **STILL))
    play_until(game, game.rulebook.haulers)
    man = game.figures[3]
    play_until(game, lambda: man.xy[0] > 28)
    assert all(slaver.distance_to(man) < 4 for slaver in game.rulebook.slavers)


@pytest.mark.parametrize("row", [0, 1])
def test_removing_either_man_ends_the_hold(row):
    game = hc.Game(yard(seconds=10, **STILL))
    play_until(game, game.rulebook.haulers)
    game.figures[row].remove()
    game.run()
    assert not game.rulebook.haulers() and game.figures[1 - row].state == "active"


def test_the_wounded_limp_to_where_people_are():
    class Standing(hc.Civilian):
        speed = 0

        def set_up(self):
            self.position = 20 + self.unique_id % 4, 8 + self.unique_id // 4

    blind = {"agent.slaver.sight": 0, "agent.slaver.nearby": 0, "agent.slaver.top_speed": 0}
    game = hc.Game(yard(civilians=16, seconds=20, **blind), agents={"civilian": Standing})
    frames, (man,) = Frames(game), game.rulebook.fighters
    game.run()
    steps = [dist(a.xy[man.unique_id], b.xy[man.unique_id]) for a, b in pairwise(frames)]
    assert man.distance_to((21.5, 10)) < 3 and max(steps) <= 0.2 * man.limp * 1.05


def test_bystanders_shrink_from_slavers_and_plain_civilians_do_not():
    def near_the_slavers(cls):
        scenario = yard(civilians=150, slavers=3, wounded_share=0, seconds=20, slavers_at=[[20, 9]])
        game, total = hc.Game(scenario, agents={"civilian": cls}), 0
        while game.running:
            game.step()
            crowd = game.figures.xy[game.figures.side < 0]
            total += count_within(game.figures.xy[:3], crowd, 2.0).sum()
        return total

    usual = near_the_slavers(live.Bystander)
    assert near_the_slavers(type("Mine", (live.Bystander,), {})) == usual
    assert usual < 0.5 * near_the_slavers(hc.Civilian)


def test_a_larger_crowd_means_fewer_men_taken():
    def taken(civilians):
        scenario = hc.load("forum", {"civilians": civilians, "seconds": 40})
        return sum(hc.Game(scenario, seed).run().metrics["taken"] for seed in range(5))

    assert taken(900) < 0.7 * taken(20)


@pytest.mark.parametrize(("kind", "other"), [("fighter", "slavers"), ("slaver", "gang")])
def test_moving_a_figure_that_nobody_has_sensed_changes_nothing_for_the_other_side(kind, other):
    def story(hidden_at):
        places = {"slavers_at": [[15, 5], [16, 5]], "fighters_at": [[25, 5], [25, 15]]}
        scenario = yard(MARKET, ROOM, civilians=40, slavers=2, fighters=2, seconds=25, **places)
        game = hc.Game(scenario.changed({"wounded_share": 1, "band_size": 1}), 3)
        game.set_up()
        hidden = getattr(game.rulebook, f"{kind}s")[-1]
        hidden.position, hidden.voice, told = hidden_at, 0, []
        while game.running:
            game.step()
            assert not game.rulebook.visible(other)[hidden.unique_id]
            told += [(it.xy, it.reason) for it in game.rulebook.people(other)]
        return told

    assert story((3, 16)) == story((7, 17))


def test_a_fighter_whom_the_slavers_have_not_picked_out_is_shown_to_them_as_a_civilian():
    game = hc.Game(hc.load("forum", {"seconds": 8}))
    game.run()
    rules, code = game.rulebook, game.figures.kind_code
    picked = {it.who for slaver in rules.slavers for it in slaver.sightings}
    in_view = np.flatnonzero(rules.visible("slavers") & (game.figures.kind == code["fighter"]))
    unknown = set(in_view.tolist()) - picked
    assert unknown and all(game.view("slavers").kind[row] == code["civilian"] for row in unknown)
    scene = rules.scene("slavers")
    assert not unknown & {end for mark in scene.marks for end in (mark.at, mark.to)}
    assert set(scene.details) == {it.unique_id for it in rules.slavers}
    assert all(rules.scene(EVERYONE).details[it.unique_id]["Why"] for it in rules.people())


def test_the_starts_do_not_change_with_the_crowd():
    def starts(civilians):
        rules = hc.Game(hc.load("forum", {"civilians": civilians}), 4).rulebook
        return [it.xy for it in rules.people()]

    assert starts(0) == starts(700)


@pytest.mark.parametrize(
    ("terrain", "settings", "why"),
    [
        ([ROOM], {}, 'kind "market"'),
        ([ROOM, 'market = "POLYGON ((3 16, 5 16, 5 17, 3 16))"'], {}, "no market can be reached"),
        ([MARKET], {"fighters_at": [[50, 5]]}, "off the terrain"),
        ([MARKET], {"slavers_at": [[1, 1], [2, 2]]}, "2 places for 1"),
    ],
)
def test_a_forum_that_cannot_be_played_is_refused(terrain, settings, why):
    with pytest.raises(hc.InputError, match=why):
        hc.Game(yard(*terrain, **settings))
