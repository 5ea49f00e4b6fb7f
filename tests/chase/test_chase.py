"""Known answers, what each side can know, grabs, steering, and bad starts."""

from math import sqrt

import numpy as np
import pytest
from chase.floors_to_chase_on import TIRELESS, Eastward, Still, floor

import hueandcry as hc
from hueandcry.agents import live
from hueandcry.scenarios.chase.set_up import choose_places

pytestmark = pytest.mark.one_python

FAR_SIGHTED = {"agent.chaser.sight": 500, "agent.fugitive.sight": 500}
SMALL = {"civilians": 300, "seconds": 12}


def speeds(chaser, fugitive):
    given = {"agent.chaser.top_speed": chaser, "agent.fugitive.top_speed": fugitive}
    return TIRELESS | FAR_SIGHTED | given


def tracks(game, kind, turns):
    rows = [it.unique_id for it in game.agents if it.kind == kind]
    places = []
    for _ in range(turns):
        game.step()
        places.append(game.figures.xy[rows])
    return np.array(places)


@pytest.mark.parametrize("tactic", ["pursue", "intercept"])
@pytest.mark.parametrize(("d", "vp", "ve"), [(30, 6, 4), (50, 5, 3), (40, 8, 4)])
def test_the_time_to_catch_a_crossing_target_is_the_known_one(tactic, d, vp, ve):
    starts = {"chasers": 1, "chasers_at": [[10, 10]], "fugitives_at": [[10, 10 + d]]}
    scenario = floor(200, 80, **starts, agent__chaser__tactic=tactic).changed(speeds(vp, ve))
    result = hc.Game(scenario, agents={"fugitive": Eastward}).run()
    known = d * vp / (vp**2 - ve**2) if tactic == "pursue" else d / sqrt(vp**2 - ve**2)
    assert result.metrics["capture_time"] == pytest.approx(known, rel=0.05)


def test_slower_chasers_who_keep_apart_catch_a_man_whom_one_cannot():
    def caught(chasers):
        arena = floor(80, 80, chasers=chasers, seconds=90).changed(speeds(5, 6))
        return sum(hc.Game(arena, seed).run().metrics["captured"] for seed in range(4))

    assert caught(1) == 0
    assert caught(5) >= 3


WALLED = {"buildings": [(0, 40, 90, 44)], "exits_at": [[95, 5]], "alarm_at": [50, 20]}


@pytest.mark.parametrize("tactic", ["pursue", "cut-off"])
def test_where_an_unseen_fugitive_stands_changes_nothing_that_the_chasers_do(tactic):
    def run(at):
        scenario = floor(
            100, 80, **WALLED, chasers_at=[[5, 5], [10, 30], [40, 5]], fugitives_at=[at]
        )
        game = hc.Game(
            scenario.changed({"agent.chaser.tactic": tactic}), agents={"fugitive": Still}
        )
        return tracks(game, "chaser", 25), game.result.metrics["seen_share"]

    (one, seen), (other, _) = run([5, 46]), run([30, 75])
    assert seen == 0
    assert np.ptp(one[:, 0], axis=0).max() > 20
    assert one == pytest.approx(other, abs=1e-6)


def test_where_an_unseen_chaser_stands_changes_nothing_that_the_fugitive_does():
    class Rooted(live.Chaser):
        speed = 0

    def run(at):
        scenario = floor(100, 80, **WALLED, chasers=1, chasers_at=[at], fugitives_at=[[5, 20]])
        return tracks(hc.Game(scenario, agents={"chaser": Rooted}), "fugitive", 25)

    one, other = run([5, 46]), run([30, 75])
    assert np.ptp(one[:, 0], axis=0).max() > 20
    assert one == pytest.approx(other, abs=1e-6)


@pytest.mark.parametrize("radio", [False, True])
def test_a_sighting_reaches_a_chaser_out_of_earshot_only_by_radio(radio):
    starts = {"chasers_at": [[10, 10], [190, 70]], "fugitives_at": [[30, 10]], "chasers": 2}
    game = hc.Game(floor(200, 80, **starts, agent__chaser__radio=radio))
    tracks(game, "chaser", 6)
    assert (game.rulebook.chasers[1].clue.time > 0) == radio


def test_a_chaser_finds_a_hidden_man_by_belief_and_it_is_struck_out_where_he_has_looked():
    scenario = floor(100, 80, **WALLED, chasers=1, chasers_at=[[45, 20]], fugitives_at=[[20, 60]])
    game = hc.Game(scenario, agents={"fugitive": Still})
    tracks(game, "chaser", 8)
    chaser = game.rulebook.chasers[0]
    assert chaser.belief.near(chaser.quarter.place_of(chaser.xy), 2) == 0
    assert game.run().winner == "chaser"


def test_a_grab_comes_within_a_turn_but_never_through_a_fence():
    class Past(live.Chaser):
        def step(self):
            self.goal = (59, 10.6)

    def game_with(fences):
        starts = {"chasers": 1, "chasers_at": [[5, 10.6]], "fugitives_at": [[30.9, 10]]}
        scenario = floor(60, 20, fences=fences, **starts, seconds=10, turn_seconds=1)
        return hc.Game(scenario, agents={"chaser": Past, "fugitive": Still}).run().metrics

    assert 0.05 < game_with([])["capture_time"] % 1 < 0.95
    assert game_with([(2, 10.25, 58, 10.3)])["captured"] == 0


def test_a_sprint_lasts_as_long_as_his_stamina_and_breath_comes_back_slowly():
    starts = {"chasers": 1, "chasers_at": [[2, 70]], "fugitives_at": [[100, 5]]}
    scenario = floor(200, 80, **starts, agent__fugitive__stamina=5, agent__chaser__top_speed=0)
    game = hc.Game(scenario, agents={"fugitive": Eastward})
    pace = np.diff(tracks(game, "fugitive", 25)[:, 0, 0]) / 0.4
    fugitive = game.rulebook.fugitives[0]
    assert pace[3:11] == pytest.approx(fugitive.top_speed, rel=0.02)
    assert pace[18:] == pytest.approx(fugitive.jogging_speed, rel=0.02)
    tracks(game, "fugitive", 75)
    assert 0.05 < fugitive.breath < 0.5


def test_a_runner_stands_out_among_walkers_and_a_walker_less_with_distance():
    from hueandcry.agents.live.eyes import time_to_pick_out

    game = hc.Game(hc.load("chase"))
    game.step()
    view = max((it.outlook for it in game.rulebook.chasers), key=lambda it: len(it.rows))
    far = np.hypot(*(view.xy - view.eyes[:2]).T)
    walking, running = (
        np.array([time_to_pick_out(view, x, y, runs, False) for x, y in view.xy])
        for runs in (False, True)
    )
    assert np.median(walking[far > 30]) > 5 * np.median(walking[far < 15])
    assert np.median(walking) > 20 * np.median(running)
    among_runners = view._replace(running=np.ones_like(view.running))
    assert (
        time_to_pick_out(among_runners, *view.xy[far.argmax()], True, False)
        > 20 * running[far.argmax()]
    )


def test_a_view_holds_what_the_side_has_sensed_and_an_unrecognised_man_is_a_civilian():
    game, disguised = hc.Game(hc.load("chase", {"seconds": 16}), 1), 0
    game.set_up()
    (fugitive,), chasers = game.rulebook.fugitives, game.rulebook.chasers
    while game.running:
        view = game.view("chaser")
        for row in np.flatnonzero(view.seen & (view.owner != 1)):
            other = game.figures[row]
            assert any(
                it.line_of_sight(other) and it.distance_to(other) <= it.sight for it in chasers
            )
        known = any(
            seen.who == fugitive.unique_id for it in chasers for seen in it.in_sight("fugitive")
        )
        assert (
            view.rules.kinds[view.kind[fugitive.unique_id]].name == ("civilian", "fugitive")[known]
        )
        disguised += view.seen[fugitive.unique_id] and not known
        game.step()
    assert disguised


def test_the_cry_is_raised_only_with_cry_and_only_by_bystanders():
    def shouting(agents=None, **settings):
        game, most = hc.Game(hc.load("chase", {"seconds": 8} | settings), 2, agents=agents), 0
        while game.running:
            game.step()
            most = max(most, game.gauges()["Shouting"])
        return most

    assert shouting() > 0
    assert shouting(cry=False) == shouting({"civilian": hc.Civilian}) == 0


def test_stopping_the_wrong_man_costs_time():
    game = hc.Game(hc.load("chase", {"lookalikes": 0.5, "seconds": 40, "civilians": 600}), 3)
    while game.running and not game.result.metrics["false_stops"]:
        game.step()
    stop = next(event for event in game.events if event.moment == "Wrong man")
    places = tracks(game, "chaser", 12)[:, stop.actor]
    assert np.ptp(places[3:], axis=0).max() < 0.5
    assert stop.target in game.figures[stop.actor].cleared


def test_a_steered_run_records_replays_and_forks(tmp_path):
    game = hc.Game(hc.load("chase", SMALL | {"seconds": 4}))
    with hc.Recorder(game, tmp_path / "run.hue"):
        game.set_up()
        chaser = game.rulebook.chasers[1]
        goal = game.rulebook.quarter.towards(chaser.xy, game.rulebook.exits[0], 12)
        while game.turn < 8 and (decision := game.pending):
            steered = hc.Answer("steer", moves=hc.Moves([chaser.unique_id], [goal]))
            game.submit(steered if decision.side == "chaser" else None)
        assert chaser.distance_to(goal) < 3
        twin, result = game.fork(), game.run()
    with hc.Recording(tmp_path / "run.hue") as recording:
        assert hc.replay(recording).result == twin.run() == result


def test_the_places_do_not_change_with_the_crowd():
    def places(civilians):
        chase = hc.Game(hc.load("chase", {"civilians": civilians}), 4).rulebook
        return [it.xy for it in (*chase.chasers, *chase.fugitives)], chase.exits, chase.alarm

    assert places(0) == places(300) == places(3000)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"chasers_at": [[5, 5], [20, 42]]}, r"chasers_at\.1: \[20, 42\] is inside a building"),
        ({"fugitives_at": [[500, 5]]}, r"fugitives_at\.0: .* off the terrain"),
        ({"alarm_at": [20, 42]}, "alarm_at: .* inside a building"),
        ({"exits_at": [[5, 70]], "fugitives_at": [[5, 5]]}, r"exits_at\.0: there is no way"),
        ({"chasers_at": [[5, 70]], "fugitives_at": [[5, 5]]}, r"chasers_at\.0: there is no way"),
        ({"chasers": 1, "chasers_at": [[5, 5], [6, 6]]}, "chasers_at: there are 2 places for 1"),
    ],
)
def test_a_bad_place_is_refused_before_the_run(settings, message):
    with pytest.raises(hc.InputError, match=message):
        hc.Game(floor(100, 80, buildings=[(0, 40, 100, 60)], **settings))


def test_a_captured_fugitive_is_left_with_what_he_last_saw():
    scenario = floor(60, 20, chasers=1, chasers_at=[[5, 10]], fugitives_at=[[30, 10]])
    game = hc.Game(scenario, agents={"fugitive": Still})
    assert game.run().winner == "chaser"
    view = game.view("fugitive")
    assert view.seen[0] and view.rules.kinds[view.kind[0]].name == "chaser"


def test_he_seldom_starts_in_a_dead_end_with_a_chaser_at_its_mouth():
    def is_cornered(seed):
        places = choose_places(hc.Game(hc.load("chase", {"civilians": 0}), seed))
        quarter, his = places.quarter, places.quarter.place_of(places.alarm)
        mine, theirs = quarter.walk[[his, quarter.place_of(places.chasers[0])]]
        return (theirs - mine > 0.6 * theirs[his]).mean() < 0.05

    assert sum(map(is_cornered, range(30))) <= 3
