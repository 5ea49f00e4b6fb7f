"""What a witness, a searching team and a man who is hiding each do, in small scenes."""

import numpy as np
import pytest
from chase.floors_to_chase_on import Still, floor

import hueandcry as hc
from hueandcry.agents import live

pytestmark = pytest.mark.one_python

OUT_OF_SIGHT = {"agent.chaser.sight": 3, "agent.fugitive.sight": 3}


def play(game, seconds):
    until = game.clock + seconds
    while game.running and game.clock < until:
        game.step()
    return game.rulebook


def street(**settings):
    """The alarm is at the west end of a long street and the exit at the east. He is not there."""
    places = {"alarm_at": [30, 6], "exits_at": [[295, 6]], "fugitives_at": [[2, 38]]}
    scenario = floor(300, 40, buildings=[(6, 12, 300, 34)], **places, **settings)
    return hc.Game(scenario, agents={"fugitive": Still})


def test_the_belief_run_forward_moves_towards_the_exit_and_leaves_the_present_one_alone():
    belief = play(street(chasers=1, chasers_at=[[8, 6]]), 2).chasers[0].belief

    def mean_x(ahead):
        places, chances = belief.places(ahead)
        return np.average(belief.quarter.xy[places, 0], weights=chances)

    now = mean_x(0)
    assert 20 < mean_x(30) - now < 60
    assert mean_x(0) == now


@pytest.mark.parametrize("tactic", ["cut-off", "intercept"])
def test_only_a_team_sends_someone_ahead_of_a_lost_man(tactic):
    game = street(chasers=2, chasers_at=[[24, 6], [10, 6]], agent__chaser__tactic=tactic)
    chasers = play(game, 2).chasers
    assert any(it.look_ahead() for it in chasers) == (tactic == "cut-off")


def test_a_stroller_keeps_off_the_road_more_than_a_runner():
    quarter = hc.Game(hc.load("chase", {"civilians": 0})).rulebook.quarter
    ends = np.random.default_rng(0).choice(np.flatnonzero(quarter.on_foot), (60, 2))

    def share_in_the_road(ways):
        steps = []
        for place, end in ends:
            while (place := ways[end, place]) >= 0:
                steps.append(place)
        return 1 - quarter.on_foot[steps].mean()

    assert share_in_the_road(quarter.stroll) < 0.5 * share_in_the_road(quarter.onward)


@pytest.mark.parametrize("keep_eye", [0.0, 1.0])
def test_a_witness_cries_after_a_man_who_has_slowed_only_while_he_can_see_him(keep_eye):
    class Slows(live.Fugitive):
        def step(self):
            self.go((58, 10), "", np.inf if self.now < 3 else 1.0)

    eager = {f"agent.civilian.{name}": 1.0 for name in ("raise_cry", "notice")}
    starts = {"chasers": 1, "chasers_at": [[2, 2]], "fugitives_at": [[10, 10]]}
    changes = eager | OUT_OF_SIGHT | {"agent.civilian.keep_eye": keep_eye, "civilians": 30}
    scenario = floor(60, 20, **starts, agent__chaser__top_speed=0).changed(changes)
    game = hc.Game(scenario, agents={"fugitive": Slows})
    play(game, 10)
    words = [it.word for it in game.agents if it.kind == "civilian" and it.word]
    assert words
    assert any(word.walking and word.time > 8 for word in words) == bool(keep_eye)


def test_nobody_stands_idle_in_a_default_game():
    game, longest = hc.Game(hc.load("chase", {"seconds": 60}), 7), 0
    game.set_up()
    people, still = game.rulebook.people(), np.zeros(4)
    while game.running:
        game.step()
        idle = [np.hypot(*it.velocity) < 0.2 and it.state != "held" for it in people]
        still = np.where(idle, still + 0.4, 0)
        longest = max(longest, still.max())
    assert game.clock > 20
    assert longest <= game.rulebook.fugitives[0].patience + 2
