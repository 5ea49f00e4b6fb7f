"""The Pursuer learns only what the rules disclose, and makes good use of it."""

import numpy as np
import pytest
from support import Frames

import hueandcry as hc


def pursuer_sees(game, frames):
    view = game.view("pursuer")
    scene = frames[-1].scenes["pursuer"] if frames else None
    shown = scene and (scene.marks, scene.panels, scene.gauges, scene.details)
    columns = [column.tobytes() for column in (view.xy, view.kind, view.state, view.owner)]
    return columns, view.events, view.facts, shown


def disclosed(game):
    return any(
        e.data.get("unmasked") or e.data.get("tell") or e.moment
        for e in game.view("pursuer").events
    )


@pytest.mark.parametrize("name", ["mob-rules", "dead-drop", "ambush"])
@pytest.mark.parametrize("seed", range(4))
def test_games_that_differ_in_their_secrets_look_the_same_to_the_pursuer(name, seed):
    games = [hc.Game(hc.load(name, {"pursuers": 4}), seed) for _ in range(2)]
    frames = [Frames(game) for game in games]
    for which, game in enumerate(games):
        while game.pending.side == "hider":
            game.submit(game.view("hider").options(game.pending)[-2 * which].answer)
    assert games[0].rulebook.secrets != games[1].rulebook.secrets
    rng, compared = np.random.default_rng(seed), 0
    while True:
        for game in games:
            while game.pending and game.pending.kind in ("reveal", "deed"):
                game.submit(hc.Answer("pass"))
        if any(disclosed(game) for game in games):
            break
        assert pursuer_sees(games[0], frames[0]) == pursuer_sees(games[1], frames[1])
        compared += 1
        decision, answer = games[0].pending, None
        if decision.side == "hider":
            rows = rng.permutation(decision.batch.rows)[: min(10, decision.batch.most)]
            moves = hc.Moves(rows, rng.uniform(1, 35, (len(rows), 2)))
            answer = hc.Answer(decision.batch.action, moves=moves)
        for game in games:
            game.submit(answer)
    assert compared >= 8


def test_the_pursuers_probabilities_beat_a_uniform_guess():
    ours = uniform = 0.0
    for seed in range(25):
        game = hc.Game(hc.load("mob-rules"), seed)
        while game.running:
            game.step()
            suspects = np.flatnonzero(game.figures.kind == 0)
            truth = np.isin(suspects, game.rulebook.secrets.disguised)
            ours += ((game.policies["pursuer"].beliefs()[suspects] - truth) ** 2).sum()
            uniform += ((truth.mean() - truth) ** 2).sum()
    assert ours < uniform


def test_changing_a_policy_leaves_the_deal_as_it_was():
    tables = [hc.Game(hc.load("mob-rules"), 5, {"pursuer": name}) for name in ("hostile", "random")]
    for game in tables:
        while game.pending.kind != "place":
            game.submit()
    assert (tables[0].figures.xy[:46] == tables[1].figures.xy[:46]).all()
    assert tables[0].rulebook.secrets == tables[1].rulebook.secrets
