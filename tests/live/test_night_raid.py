"""Hearing, the alarm and what each side can know."""

import numpy as np
import pytest

import hueandcry as hc
from hueandcry.agents import live
from hueandcry.viz.viewer_filter import FilteredRecording

pytestmark = pytest.mark.one_python

STANDING = {"agent.sentry.halt": 1e6, "agent.sentry.walking_speed": 0.1}
BLIND = {f"agent.sentry.{sense}": 0 for sense in ("sight", "nearby")}


def raid(settings, seed=0, **more):
    return hc.Game(hc.load("night-raid", settings), seed, **more)


def play(game, until):
    game.set_up()
    while game.running and not until():
        game.step()
    return game


def of_kind(game, kind):
    return [it for it in game.figures.agents if it.kind == kind]


def heard_at(creep):
    """How far from a sentry a rustler who walks at him is first heard."""
    places = {"sentries_at": [[70, 55]], "rustlers_at": [[20, 55]], "sentries": 1, "rustlers": 1}
    pace = {"creep": creep, "creep_within": 100, "freeze_within": 0}
    game = raid(places | STANDING | BLIND | {f"agent.rustler.{k}": v for k, v in pace.items()})
    play(game, lambda: game.rulebook.times["heard_time"])
    return of_kind(game, "sentry")[0].distance_to(of_kind(game, "rustler")[0])


def test_running_is_heard_from_further_than_creeping():
    assert heard_at(3.0) > 20 > 7 > heard_at(0.7)


def test_unwatched_cattle_stay_in_until_the_gate_is_opened_and_are_then_stolen():
    game = raid(BLIND | {"agent.sentry.hearing": 0, "agent.rustler.freeze_within": 0}, 1)
    rules = game.rulebook
    play(game, lambda: rules.gate_open)
    assert rules.pen.holds(game.figures.xy[rules.cows()]).all()
    result = game.run()
    assert result.winner == "rustlers" and result.metrics["alarm_time"] is None


def test_the_alarm_passes_from_hut_to_hut():
    beds = [[100, 10], [128, 10], [156, 10], [10, 105]]
    places = {"herdsmen_at": beds, "sentries_at": [[72, 10]], "rustlers_at": [[69.5, 10]]}
    game = raid(places | {"sentries": 1, "rustlers": 1, "agent.herdsman.waking": 4})
    men, up = of_kind(game, "herdsman"), {}
    for _ in range(40):
        game.step()
        up = {it.unique_id: game.clock for it in men if it.state != "asleep"} | up
    assert game.result.metrics["alarm_time"] < 2
    assert 2 < up[0] < up[1] < up[2] and 3 not in up


def test_a_rustler_freezes_while_a_sentry_is_near():
    game = raid({"sentries_at": [[60, 55]], "rustlers_at": [[47, 55]], "rustlers": 1} | STANDING)
    rustler = of_kind(game, "rustler")[0]
    play(game, lambda: game.clock > 5)
    assert rustler.reason.startswith("Frozen") and rustler.distance_to((47, 55)) < 0.1
    assert not game.view("herdsmen").seen[rustler.unique_id]
    assert game.view("rustlers").seen[of_kind(game, "sentry")[0].unique_id]


def test_the_light_grows():
    game = raid({"dawn": 4})
    sentry = of_kind(game, "sentry")[0]
    at_night = sentry.seeing_distance
    assert play(game, lambda: game.clock >= 4) and at_night < sentry.seeing_distance == sentry.sight


@pytest.mark.parametrize(
    ("key", "places", "other"),
    [("rustlers_at", ([10, 20], [12, 80]), 0), ("sentries_at", ([150, 10], [140, 100]), 1)],
)
def test_moving_someone_unsensed_changes_nothing_that_the_other_side_does(key, places, other):
    games = [raid({key: [at], "seconds": 20}) for at in places]
    for game in games:
        game.run()
    one, two = (game.figures.xy for game in games)
    unmoved = games[0].figures.side != 1 - other
    assert np.allclose(one[unmoved], two[unmoved], 0, 1e-6) and not np.allclose(one, two)


def test_the_classes_are_those_of_the_live_agents():
    classes = {kind.agent for kind in hc.load("night-raid").rules.kinds}
    assert classes == {live.Cow, live.Herdsman, live.Sentry, live.Rustler}


def test_the_herdsmen_are_shown_the_gate_shut_until_one_of_them_sees_it_open(tmp_path):
    def gates(terrain):
        return sum(feature.name == "gate" for feature in terrain.features)

    game = raid(BLIND | {"agent.sentry.hearing": 0, "agent.rustler.freeze_within": 0}, 1)
    with hc.Recorder(game, tmp_path / "raid.hue"):
        play(game, lambda: game.rulebook.gate_open).step()
        assert [gates(game.view(side).terrain) for side in game.sides] == [1, 0]
        unseen = game.clock
        game.change(parameters={"agent.sentry.nearby": 20})
        play(game, lambda: not gates(game.view("herdsmen").terrain) or game.clock > 200).step()
    with hc.Recording(tmp_path / "raid.hue") as recording:
        moments = (recording.index_at(unseen), len(recording) - 1)
        views = [FilteredRecording(recording, viewer) for viewer in (*game.sides, "everyone")]
        shown = [[gates(view.frame(index).terrain) for view in views] for index in moments]
    assert shown == [[1, 0, 0], [0, 0, 0]]
