"""What the agent interface promises for every kind of figure in every registered rulebook."""

import runpy
from collections import Counter
from itertools import pairwise
from math import dist
from unittest.mock import patch

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree
from support import ROOT, Frames

import hueandcry as hc
from hueandcry.model import Measured, connected_ground
from hueandcry.scenarios import registry, scenario_titles

SEED = 2
SHORT = {"turns": 5, "seconds": 12}
"""For whichever of these settings a scenario has."""
SMALL = {"people": 100, "civilians": 100}
"""Upper limits, likewise."""


def scenarios():
    """The first scenario of each rulebook, under each motion, and the example from outside."""
    found = {}
    with patch.dict(registry._registered):
        runpy.run_path(str(ROOT / "examples" / "tag.py"))
        for name in scenario_titles():
            scenario = hc.load(name)
            if any(other.rules is scenario.rules for other in found.values()):
                continue
            has = scenario.settings.model_dump()
            changes = {key: value for key, value in SHORT.items() if key in has}
            changes |= {key: min(most, has[key]) for key, most in SMALL.items() if key in has}
            found[name] = scenario.changed(changes)
            if has.get("motion") == "measured":
                found[f"{name}, flowing"] = found[name].changed({"motion": "flowing"})
    return found


SCENARIOS = scenarios()
KINDS = [(name, kind.name) for name, it in SCENARIOS.items() for kind in it.rules.kinds]
each_kind = pytest.mark.parametrize(("name", "kind"), KINDS)


def subclass(name, kind, **members):
    base = next(it.agent for it in SCENARIOS[name].rules.kinds if it.name == kind)
    return type(base.__name__, (base,), members)


def start(name, agents=None, wake=True):
    """A game that is set up, in which with `wake` no rule keeps anyone asleep or at his post."""
    game = hc.Game(SCENARIOS[name], SEED, agents=agents)
    game.set_up()
    if wake and game.spec.rules.name == "cattle-raid":
        game.rulebook.alarm = (-5, "CR-26a")
        for sentry in game.rulebook.sentries:
            sentry.release()
    return game


def places(game, radius):
    """Where a base may stand: on the sidewalks, or else on a lattice over the open ground."""
    if game.terrain.streets:
        return game.terrain.streets.on_foot.xy
    x0, y0, x1, y1 = game.terrain.bounds
    spots = np.mgrid[x0:x1:61j, y0:y1:61j].reshape(2, -1).T
    return spots[shapely.contains_xy(connected_ground(game.terrain, 1.5 * radius), spots)]


def bring_on(game, kind):
    """Spawn a figure where it is left in peace, on a side that has such figures in play."""
    figures = game.figures
    standing = np.flatnonzero(figures.present)
    kin = standing[figures.kind[standing] == figures.kind_code[kind]]
    spots = places(game, figures.radius[kin[0] if len(kin) else standing[0]])
    spots = spots[np.hypot(*(spots - spots.mean(axis=0)).T).argsort(stable=True)]
    spots = spots[: len(spots) // 4 if kind == "car" else len(spots) * 3 // 4]  # with road ahead
    at = spots[KDTree(figures.xy[standing]).query(spots)[0].argmax()]
    owner = figures.side[kin[0]] if len(kin) else -1
    return game.spawn(kind, tuple(at), game.sides[owner] if owner >= 0 else None)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_subclass_that_counts_its_calls_is_stepped_once_a_turn_and_changes_nothing(name):
    calls, stepped = Counter(), set()

    def counting(base):
        class Counting(base):
            def step(self):
                assert self.on_table
                calls[self.model.turn, self.unique_id] += 1
                stepped.add(self.kind)
                super().step()

        return Counting

    kinds = SCENARIOS[name].rules.kinds
    plain, game = start(name), start(name, {kind.name: counting(kind.agent) for kind in kinds})
    for kind in kinds:
        bring_on(plain, kind.name)
        bring_on(game, kind.name)
    while game.running:
        before = game.figures.present
        game.step()
        for row in np.flatnonzero(before & game.figures.present[: len(before)]):
            assert calls[game.turn, row] == 1
    assert stepped == {kind.name for kind in kinds} and max(calls.values()) == 1
    assert game.digest == plain.run().digest


@each_kind
def test_at_speed_0_a_figure_makes_no_move_of_its_own(name, kind):
    game = start(name, {kind: subclass(name, kind, speed=0)})
    bring_on(game, kind).goal = game.figures[0]
    frames = Frames(game)
    for _ in range(5 if isinstance(game.motion, Measured) else 2):
        game.step()
    code, watched = game.figures.kind_code[kind], 0
    solid = np.array([state.present and state.solid for state in game.figures.states])
    for before, frame in pairwise(frames):
        rows = np.flatnonzero((before.kind == code) & solid[before.state])
        put_down = [move.row for move in frame.moves if len(move.path) == 1]
        rows = np.setdiff1d(rows[solid[frame.state[rows]] & (frame.kind[rows] == code)], put_down)
        assert frame.xy[rows] == pytest.approx(before.xy[rows], abs=1e-3)
        watched += len(rows)
    assert watched


def place_to_reach(figure):
    """A free place some six base radii off, by the ways that are open to any such figure."""
    game, row = figure.model, figure.unique_id
    streets, far = game.terrain.streets, 6 * figure.radius
    if game.figures.half_length[row]:
        roads, node = streets.by_car, game.figures.node[row]
        while dist(roads.xy[node], figure.xy) < far:
            node = roads.graph.to[roads.graph.first[node]]
        return tuple(roads.xy[node])
    spots, ground = places(game, figure.radius), game.terrain.ground(figure.radius)
    if streets:
        walk = streets.on_foot.signposts([[np.hypot(*(spots - figure.xy).T).argmin()]]).cost[0]
    else:
        if not len(spots := spots[abs(np.hypot(*(spots - figure.xy).T) / far - 1.25) < 0.25]):
            spots = figure.xy + 1.1 * far * np.array(
                [(1, 0), (0, 1), (-1, 0), (0, -1)]
            )  # the lattice is too coarse for him
            spots = spots[ground.contains(spots)]
        walk = ground.routes(np.tile(figure.xy, (len(spots), 1)), spots).lengths()
    free = game.figures.has_room(row, spots) & (np.hypot(*(spots - figure.xy).T) >= far)
    return tuple(spots[free][walk[free].argmin()])


@pytest.mark.one_python
@each_kind
def test_a_goal_is_walked_to(name, kind):
    goals = {}

    def step(self):
        if self.unique_id in goals:
            self.goal = goals[self.unique_id]

    # A woken village would catch a cow on her way.
    game = start(name, {kind: subclass(name, kind, step=step)}, wake=kind != "cow")
    game.change({key: 3 * value for key, value in SHORT.items() if hasattr(game.settings, key)})
    if kind == "hider":  # or a pursuer would stop him
        game.change({"contact_holds": False})
    if kind == "cow" and game.spec.rules.name == "cattle-raid":
        for group in game.rulebook.rustlers:  # or they would wake it
            group.remove()
    figure = game.figures[0] if name == "tag" else bring_on(game, kind)  # tag is a game for two
    if kind == "car":  # or it might give way to them until the game was over
        for other in [it for it in game.agents if it.kind == kind and it is not figure]:
            other.remove()
    goal = goals[figure.unique_id] = place_to_reach(figure)
    while game.running and figure.distance_to(goal) > 2.1 * figure.radius:
        game.step()
    assert game.turn and figure.distance_to(goal) <= 2.1 * figure.radius


def swap(game, kinds):
    for kind in kinds:
        swap_one(game, kind)


def swap_one(game, kind):
    """Remove the first figure of a kind, and spawn two, of which one is then removed as well."""
    old = [it for it in game.figures.agents if it.kind == kind and it.on_table][:1]
    new = [bring_on(game, kind), bring_on(game, kind)]
    assert all(it.kind == kind and it.on_table for it in new)
    for figure in (*old, new[0]):
        figure.remove()


def meddlers(name, kinds):
    """Agents, of which the first to step in turn 2 swaps figures: in mid-turn, if any can."""

    def meddling(base):
        class Meddling(base):
            def step(self):
                if self.model.turn == 2 and not hasattr(self.model, "swapped"):
                    self.model.swapped = True
                    swap(self.model, kinds)
                super().step()

        return Meddling

    rules = SCENARIOS[name].rules
    late = [it for it in rules.kinds if it.name in rules.own_moment]
    return {it.name: meddling(it.agent) for it in late or rules.kinds}


SWAPS = [
    *((name, kind, "script") for name, kind in KINDS if "flowing" not in name),
    *((name, kind, "agent") for name, kind in KINDS if "flowing" not in name),
    *((name, "all", "agent") for name in SCENARIOS if "flowing" in name),  # these games are slow
]


@pytest.mark.one_python
@pytest.mark.parametrize(("name", "kind", "by"), SWAPS)
def test_removing_and_spawning_break_no_rule_recording_or_fork(name, kind, by, tmp_path):
    kinds = [it.name for it in SCENARIOS[name].rules.kinds if kind in (it.name, "all")]
    agents = meddlers(name, kinds) if by == "agent" else {}
    game = hc.Game(SCENARIOS[name], SEED, agents=agents)
    with hc.Recorder(game, tmp_path / "run.hue"):
        game.step()
        count, early = len(game.figures), game.fork()
        for each in (game, early) if by == "script" else ():
            swap(each, kinds)
        game.step()
        removed, late = [it for it in game.figures.agents if it.state == "removed"], game.fork()
        left = [it.xy for it in removed]
        while decision := game.pending:
            for option in game.view(decision.side).options(decision):
                game.rulebook.check(decision, option.answer)
            game.submit()
        result = game.run()
    assert removed and [(it.state, it.xy) for it in removed] == [("removed", at) for at in left]
    assert [it.unique_id for it in game.figures.agents] == list(range(len(game.agents)))
    assert len(game.agents) >= count + 2
    assert {event.rule for event in game.events} <= {rule.id for rule in game.spec.rules.rules}
    assert early.run() == late.run() == result
    known = patch.dict(registry._registered, {game.spec.rules.name: game.spec.rules})
    with known, hc.Recording(tmp_path / "run.hue") as recording:
        assert hc.replay(recording, agents=agents).result == result


@pytest.mark.parametrize("name", SCENARIOS)
def test_any_figure_can_be_asked_whether_it_sees_any_other(name):
    game = start(name)
    figures = [bring_on(game, kind.name) for kind in game.spec.rules.kinds]
    assert all(one.sees(other) in (True, False) for one in figures for other in figures)
    assert all(one.sees(one) for one in figures)
