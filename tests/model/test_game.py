import gc
import weakref

import mesa
import numpy as np
import pytest
from pytest import approx
from support import Frames

import hueandcry as hc
from hueandcry.model import Dice, Figure, stream


def test_the_position_column_is_the_mesa_space():
    game = hc.Game(hc.load("mob-rules"), 1)
    game.step()
    fork = game.fork()
    for each in (game, fork):
        assert isinstance(each, mesa.Model)
        assert np.shares_memory(each.figures.xy, each.space.agent_positions)
        assert [agent.unique_id for agent in each.agents] == list(range(49))
        assert (each.figures[7].position == each.figures.xy[7]).all()
    fork.figures[7].position = (1.0, 1.0)
    assert game.figures[7].xy != fork.figures[7].xy


def test_mesas_data_collector_sees_each_turn():
    game = hc.Game(hc.load("tag"), 2)
    collector = mesa.DataCollector(agent_reporters={"xy": "xy"})
    for _ in range(2):
        game.step()
        collector.collect(game)
    assert list(collector.get_agent_vars_dataframe().index) == [(1, 0), (1, 1), (2, 0), (2, 1)]


def test_a_fork_carries_agents_own_attributes_and_links():
    class Friendly(Figure):
        pass

    game = hc.Game(hc.load("tag"), agents={"child": Friendly})
    game.figures[0].friend, game.figures[0].seen = game.figures[1], [1]
    fork = game.fork()
    fork.figures[0].seen.append(2)
    assert fork.figures[0].friend is fork.figures[1]
    assert game.figures[0].seen == [1]


def test_a_finished_game_is_freed():
    game = hc.Game(hc.load("mob-rules"))
    game.run()
    alive = weakref.ref(game)
    del game
    gc.collect()
    assert alive() is None


def test_a_view_is_a_copy():
    game = hc.Game(hc.load("tag"))
    game.view("runner").xy[:] = 0
    assert game.figures[0].xy == (3, 8)


def test_a_change_takes_effect_from_the_next_turn():
    game = hc.Game(hc.load("mob-rules"), 4)
    game.step()
    forks = [game.fork() for _ in range(3)]
    forks[0].change({"turns": 2})
    forks[1].change(dice_seed=9)
    forks[2].change(policies={"Pursuer": "random"})
    assert forks[0].run().turns == 2
    assert len({each.run().digest for each in (game, *forks)}) == 4
    with pytest.raises(hc.InputError, match="civilians: the table is already set"):
        game.change({"civilians": 50})


@pytest.mark.parametrize(
    "answer",
    [
        "errands",
        hc.Answer("errands", target=999),
        hc.Answer("errands", point=(float("nan"), 1)),
        hc.Answer("errands", point="here"),
        hc.Answer("errands", moves=hc.Moves([1, 1], [(2, 2), (3, 3)])),
        hc.Answer("errands", moves=hc.Moves([1], [(float("inf"), 2)])),
        hc.Answer("errands", moves=hc.Moves([1, 2], [(2, 2)])),
        hc.Answer("errands", moves=hc.Moves([48], [(2, 2)])),
    ],
)
def test_a_malformed_answer_is_refused_with_the_rule(answer):
    game = hc.Game(hc.load("mob-rules"))
    game.set_up()
    while game.pending.kind != "crowd":
        game.submit()
    twin, decision = game.fork(), game.pending
    with pytest.raises(hc.IllegalAnswer, match="MR-5"):
        game.submit(answer)
    assert game.pending is decision
    assert game.run() == twin.run()


def test_a_measured_move_goes_round_a_wall_and_stops_at_contact():
    game = hc.Game(hc.load("tag"))
    frames = Frames(game)
    game.motion.walk(0, game.figures[1].xy, 3.0)
    assert np.hypot(*np.diff(frames[-1].moves[0].path, axis=0).T).sum() == approx(3.0)
    game.motion.walk(0, game.figures[1].xy, 99.0)
    assert 0 < game.figures[0].gap_to(game.figures[1]) < 0.002


def test_dice_are_fair_and_can_be_scripted():
    dice = Dice(stream(1, "dice"))
    dice.script(8, 1)
    assert dice.roll(2, 8) == (8, 1)
    assert np.bincount(dice.roll(6000))[1:] == approx([1000] * 6, abs=100)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"civilans": 50}, "Did you mean 'civilians'"),
        ({"mission": "ambsh"}, "Did you mean 'ambush'"),
        ({"profiles.elit.melee": 1}, "Did you mean 'elite'"),
        ({"civilians": -1}, "civilians: must be at least 1, not -1"),
        ({"cars": True}, "cars: "),
        ({"move": float("nan")}, "move: .* finite"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(hc.InputError, match=message):
        hc.load("mob-rules", settings)


def test_settings_may_be_typed_in_any_case():
    typed = hc.load("Mob_Rules", {"Mission": "Dead Drop", "Scan-Circle": "5"}).settings
    assert (typed.mission, typed.scan_circle) == ("dead-drop", 5)
