"""Mesa's idioms on a game, and forks of a game that a script has had a hand in."""

import inspect
import random

import mesa
import pytest

import hueandcry as hc


class Study(hc.Game):
    def __init__(self, civilians=30, seed=0):
        self.label = "before"
        super().__init__(hc.load("mob-rules", {"civilians": civilians, "turns": 2}), seed)
        self.favourite = self.figures[3]
        self.datacollector = mesa.DataCollector(
            {"people": lambda game: len(game.agents_by_type[hc.Civilian]), "digest": "digest"}
        )

    def step(self):
        super().step()
        self.datacollector.collect(self)


def test_agent_sets_work():
    game = hc.Game(hc.load("mob-rules"), seed=1)
    game.step()
    order = []
    game.agents.shuffle_do(lambda agent: order.append(agent.unique_id))
    assert sorted(order) == list(range(len(game.figures))) != order
    assert game.agents.groupby("kind").count()["car"] == 2
    assert len(game.agents.select(agent_type=hc.Pursuer)) == 2
    game.agents.select(agent_type=hc.Car).do("remove")
    assert set(game.agents.select(agent_type=hc.Car).get("state")) == {"removed"}
    assert [agent.unique_id for agent in game.agents] == list(range(len(order)))
    assert game.figures[0].neighbours(100, "car") == []


def test_batch_run_plays_a_subclass():
    seeds = {"rng": [5]} if "rng" in inspect.signature(mesa.batch_run).parameters else {}
    rows = mesa.batch_run(
        Study, {"civilians": [30, 35], "seed": 5}, display_progress=False, **seeds
    )
    assert [row["people"] for row in rows] == [30, 35]
    assert rows[1]["digest"] == Study(35, 5).run().digest


@pytest.mark.parametrize("midway", [False, True])
def test_a_subclass_keeps_its_attributes_in_a_fork(midway):
    game = Study()
    game.step()
    if midway:
        game.submit()
    game.notes = ["late"]
    twin = game.fork()
    assert (type(twin), twin.label, twin.notes) == (Study, "before", ["late"])
    assert twin.favourite is twin.figures[3]
    twin.run()
    assert [len(it.datacollector.model_vars["people"]) for it in (game, twin)] == [1, 2]


MEDDLING = {
    "scripted dice": lambda game: game.dice.script(*[1] * 9),
    "rolled dice": lambda game: game.dice.roll(3),
    "a place": lambda game: setattr(game.figures[0], "position", (18, 12)),
    "a speed": lambda game: setattr(game.figures[1], "speed", 0.5),
}


@pytest.mark.parametrize("later", [0, 4])
@pytest.mark.parametrize("what", MEDDLING)
def test_a_fork_in_mid_turn_has_what_a_script_did_in_it(what, later):
    game = hc.Game(hc.load("slave-mob"), seed=2)
    game.step()
    game.submit()
    MEDDLING[what](game)
    for _ in range(later):
        game.submit()
    game.figures[2].denarii = 0
    assert game.fork().fork().run() == game.run()


def test_a_turn_that_does_not_play_out_twice_is_not_forked():
    class Unruly(hc.model.Figure):
        def step(self):
            self.goal = (random.random(), random.random())

    game = hc.Game(hc.load("tag"), agents={"child": Unruly})
    game.step()
    game.submit()
    with pytest.raises(hc.InputError, match="cannot be forked"):
        game.fork()


def test_a_script_spawns_and_removes_only_between_turns():
    game = hc.Game(hc.load("tag"))
    game.step()
    game.submit()
    with pytest.raises(hc.InputError, match="between turns"):
        game.spawn("child", (2, 2))
    with pytest.raises(hc.InputError, match="between turns"):
        game.figures[0].remove()


def test_a_rulebook_that_does_not_ask_keeps_its_figures_to_itself():
    class Own(hc.model.Figure):
        speed, goal = 6, "home"

        def step(self):
            raise AssertionError("stepped")

        def set_up(self):
            self.goal, self.heard, self.heading, self.pace = "away", True, "north", 2

    class Old(hc.load("tag").rules):
        steps_agents = False

    scenario = hc.Scenario("tag", Old, hc.load("tag").settings)
    game = hc.Game(scenario, agents={"child": Own})
    assert game.run().digest == hc.Game(scenario).run().digest
    assert (game.figures[0].goal, game.fork().figures[0].heading) == ("away", "north")
