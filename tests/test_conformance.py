"""What must hold for every registered rulebook, checked on seeded games."""

import json
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
import pytest
import shapely
from support import Frames

import hueandcry as hc
from hueandcry.model import EVERYONE, Measured, plain
from hueandcry.scenarios import scenario_titles

SMALL = {
    "chase": {"civilians": 200, "seconds": 8},
    "city": {"civilians": 400, "turns": 6},
    "drive": {"cows": 14, "seconds": 8},
    "forum": {"civilians": 60, "seconds": 12},
    "night-raid": {"cows": 8, "seconds": 8},
    "plaza": {"people": 200, "seconds": 10},
}
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.one_python) for seed in (1, 2, 3))]
PROMISING = {
    name: module
    for name in scenario_titles()
    if name not in SMALL
    and find_spec(module := f"promises.{hc.load(name).rules.name}".replace("-", "_"))
}
"""Scenarios whose rulebook has a file in tests/promises/, which says what its labels mean."""


@pytest.fixture(params=scenario_titles(), scope="module")
def scenario(request):
    return hc.load(request.param, SMALL.get(request.param))


def new_game(scenario, seed):
    """Random play on odd seeds, the default policies on even ones."""
    return hc.Game(
        scenario, seed, dict.fromkeys(scenario.rules.sides, "random") if seed % 2 else {}
    )


@pytest.fixture(params=SEEDS, scope="module")
def played(request, scenario):
    game = new_game(scenario, request.param)
    frames = Frames(game)
    game.run()
    return game, frames


def flags(game, frame, name):
    return np.array([s.present and getattr(s, name) for s in game.figures.states])[frame.state]


def test_no_move_is_over_its_allowance_or_through_a_building(played):
    game, frames = played
    assert len(frames) > 2
    for before, frame in pairwise(frames):
        solid = [f.shape for f in frame.terrain.features if f.solid]
        walls = shapely.STRtree(solid)
        standing = shapely.points(frame.xy[flags(game, frame, "solid")])
        assert not walls.query(standing, "within").size
        if not isinstance(game.motion, Measured):
            continue
        at = before.xy.copy()
        for row, path, allowance in frame.moves:
            if len(path) > 1:
                assert row >= len(at) or np.allclose(path[0], at[row])
                assert shapely.LineString(path).length <= allowance + 1e-6
                assert not walls.query(shapely.LineString(path), "crosses").size
            if row < len(at):
                at[row] = path[-1]
        stayed = flags(game, before, "solid") & flags(game, frame, "solid")[: len(at)]
        assert np.allclose(at[stayed], frame.xy[: len(at)][stayed])


def test_no_bases_overlap(played):
    game, frames = played
    squeeze = 1e-9 if isinstance(game.motion, Measured) else 0.5  # a flowing crowd gives a little
    for frame in frames:
        rows = np.flatnonzero(flags(game, frame, "solid"))
        along = np.c_[np.cos(frame.heading), np.sin(frame.heading)] * frame.half_length[:, None]
        spines = shapely.linestrings(
            np.stack([frame.xy - along, frame.xy + along + 1e-12], 1)[rows]
        )
        radius = frame.radius[rows]
        a, b = shapely.STRtree(spines).query(spines, "dwithin", 2 * radius.max(initial=0))
        a, b = a[a < b], b[a < b]
        assert (
            shapely.distance(spines[a], spines[b]) >= (radius[a] + radius[b]) * (1 - squeeze)
        ).all()


def test_no_car_leaves_the_street(played):
    game, frames = played
    street = shapely.union_all(
        [f.shape for f in game.terrain.of_kind("road", "parking", "crossing")]
    )
    for frame in frames:
        cars = flags(game, frame, "present") & (frame.half_length > 0)
        assert shapely.dwithin(street, shapely.points(frame.xy[cars]), 1e-6).all()


def test_the_same_seed_gives_the_same_run_watched_or_not(played):
    game, _ = played
    assert new_game(game.spec, game.seed).run() == game.result
    assert new_game(game.spec, game.seed + 2).run().digest != game.digest


def test_events_cite_a_rule_and_results_are_plain_data(played):
    game, frames = played
    assert {event.rule for event in game.events} <= {rule.id for rule in game.spec.rules.rules}
    assert game.winner in (*game.sides, None)
    json.dumps(asdict(game.result), default=plain, allow_nan=False)
    assert set(frames[-1].scenes) == {*game.sides, EVERYONE}


def test_a_fork_continues_as_its_parent_does(played):
    game = new_game(played[0].spec, played[0].seed)
    game.step()
    between = game.fork()
    for _ in range(3):
        if game.pending:
            game.submit()
    midway = game.fork()
    assert between.run() == midway.run() == game.run() == played[0].result


def test_a_recording_replays_to_its_digest(played, tmp_path):
    game = new_game(played[0].spec, played[0].seed)
    with hc.Recorder(game, tmp_path / "run.hue"):
        game.run()
    with hc.Recording(tmp_path / "run.hue") as recording:
        assert hc.replay(recording).result == game.result
        assert hc.replay(recording, 1).run() == game.result
        assert [e.text for e in recording.events()] == [e.text for e in game.events]


def test_options_are_legal_and_an_illegal_answer_changes_nothing(played):
    game = new_game(played[0].spec, played[0].seed)
    known = {rule.id for rule in game.spec.rules.rules}
    while decision := game.pending:
        options = game.view(decision.side).options(decision)
        assert options
        for option in options:
            game.rulebook.check(decision, option.answer)
        with pytest.raises(hc.IllegalAnswer) as refusal:
            game.submit(hc.Answer("cheat"))
        assert refusal.value.rule in known
        game.submit()
    assert game.run() == played[0].result


def test_nobody_is_logged_as_moving_who_did_not_move(played):
    """An event that tells of a move lists the movers in `moved`."""
    game, frames = played
    movers = {}
    for before, frame in pairwise(frames):
        shifted = (before.xy != frame.xy[: len(before.xy)]).any(axis=1)
        rows = movers.setdefault(frame.turn, set())
        rows.update(np.flatnonzero(shifted).tolist(), (move.row for move in frame.moves))
    for event in game.events:
        assert set(event.data.get("moved", ())) <= movers.get(event.turn, set()), event.text


@pytest.mark.parametrize("name", PROMISING)
def test_an_option_does_what_its_label_says_as_often_as_its_odds_say(name):
    """Each kind of action is as likely to be tried as any other, so that the rare ones are."""
    kept, trials = import_module(PROMISING[name]).kept, {}
    for seed in range(12):
        game, rng = hc.Game(hc.load(name), seed), np.random.default_rng(seed)
        while decision := game.pending:
            options = game.view(decision.side).options(decision)
            action = rng.choice(sorted({option.answer.action for option in options}))
            options = [option for option in options if option.answer.action == action]
            option = options[rng.integers(len(options))]
            xy, told = game.figures.xy.copy(), len(game.events)
            game.submit(option.answer)
            success = kept(game, option, xy, game.events[told:])
            if success is not None and option.odds is not None:
                trials.setdefault(action, []).append((option.odds, success))
    assert trials
    for action, tried in trials.items():
        odds, successes = np.array(tried, float).T
        assert successes[odds == 1].all() and not successes[odds == 0].any(), action
        assert abs((successes - odds).sum()) <= 4 * (odds * (1 - odds)).sum() ** 0.5 + 1, action
