"""Parameters, variables and measures, on agents and policies."""

import runpy

import numpy as np
import pytest
from support import ROOT

import hueandcry as hc

Witness = runpy.run_path(str(ROOT / "examples" / "witness.py"))["Witness"]
PLAZA = hc.load("plaza", {"people": 80, "seconds": 4})
ALERTNESS = "agent.civilian.alertness"


def game_of(cls, scenario=PLAZA, seed=0, **parameters):
    given = {f"agent.civilian.{name}": value for name, value in parameters.items()}
    return hc.Game(scenario, seed, agents={"civilian": cls}, parameters=given)


class Varied(hc.Civilian):
    reach = hc.parameter(2, "Whole.", ge=1, le=9)
    bold = hc.parameter(False, "A flag.")
    mood = hc.parameter("calm", "A choice.", choices=("calm", "angry"))
    met = hc.variable(0, "A count.")
    doing = hc.variable("idle", "Any word.")

    def step(self):
        self.met += len(self.neighbours(self.reach))
        self.doing = f"{self.mood} {self.met % 2}"
        self.model.measure("last_id", self.unique_id)


@pytest.mark.parametrize("name", ["mob-rules", "bottleneck", "city"])
def test_the_word_spreads_further_as_alertness_rises(name):
    smaller = {"bottleneck": {"seconds": 2}, "city": {"civilians": 500, "turns": 3}}
    scenario = hc.load(name, smaller.get(name, {"turns": 3}))
    informed = [
        np.mean([
            game_of(Witness, scenario, seed, alertness=alertness).run().metrics["civilian_informed"]
            for seed in range(3)
        ])
        for alertness in (0, 0.2, 0.9)
    ]  # fmt: skip
    assert 0 < informed[0] < informed[1] < informed[2]


def test_values_are_taken_as_people_type_them():
    game = game_of(Varied, Reach="3", BOLD="True", mood="Angry")
    assert (game.figures[0].reach, game.figures[0].bold, game.figures[0].mood) == (3, True, "angry")
    assert [(it.key, it.value, it.low, it.choices) for it in game.describe_parameters()] == [
        ("agent.civilian.reach", 3, 1, ()),
        ("agent.civilian.bold", True, None, (False, True)),
        ("agent.civilian.mood", "angry", None, ("calm", "angry")),
    ]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"reech": 3}, "Did you mean 'agent.civilian.reach'"),
        ({"reach": 12}, "from 1 up to 9, not 12. The nearest is 9"),
        ({"reach": 2.4}, "whole number.*The nearest is 2"),
        ({"reach": True}, "must be a number"),
        ({"reach": float("nan")}, "must be a number"),
        ({"mood": "angy"}, "Did you mean 'angry'"),
        ({"bold": "maybe"}, "true, false"),
    ],
)
def test_a_wrong_name_or_value_gets_the_nearest_valid_one(given, message):
    with pytest.raises(hc.InputError, match=message) as refusal:
        game_of(Varied, **given)
    assert refusal.value.problems[0].keys == (f"agent.civilian.{next(iter(given))}",)


@pytest.mark.parametrize("name", ["x", "time", "kind", "speed", "goal"])
def test_a_variable_may_not_take_a_name_that_is_in_use(name):
    with pytest.raises(hc.InputError, match=f"agent.civilian.{name}: "):
        game_of(type("Clash", (hc.Civilian,), {name: hc.variable(0.0, "Clashes.")}))


def test_a_subclass_gives_a_parameter_a_new_default_with_a_plain_value():
    class Keen(Witness):
        alertness = 0.8

    assert game_of(Keen).parameters == {ALERTNESS: 0.8}
    assert game_of(Keen, alertness=0.1).figures[0].alertness == 0.1
    assert game_of(Witness).parameters == {ALERTNESS: 0.3}


def test_speed_may_be_a_class_attribute_a_parameter_or_a_property():
    class Slow(hc.Civilian):
        speed = 0.5

    class Set(Slow):
        speed = hc.parameter(0.7, "Metres a second.", ge=0)

    class Worked(hc.Civilian):
        speed = property(lambda self: 0.9)

    game, worked = game_of(Set, speed=2), game_of(Worked)
    worked.step()
    assert [it.figures.speed[5] for it in (game_of(Slow), game, worked)] == [0.5, 2, 0.9]
    game.change(parameters={"agent.civilian.speed": 1})
    assert game.figures[5].speed == 1


def test_a_policy_has_parameters_from_its_init_on():
    class Picky(hc.Policy):
        pick = hc.parameter(0, "Which option.", ge=0, le=4)

        def __init__(self, side, rng):
            super().__init__(side, rng)
            self.first = self.pick

        def decide(self, view, decision):
            return view.options(decision)[self.pick].answer

    game = hc.Game(hc.load("tag", {"policy.runner.pick": 2}), policies={"runner": Picky})
    game.step()
    game.change(parameters={"policy.runner.pick": 3})
    assert (game.policies["runner"].first, game.fork().policies["runner"].pick) == (2, 3)
    game.change(policies={"runner": "random"})
    assert game.parameters == {}


def test_variables_and_measures_are_in_the_metrics_the_digest_and_a_fork():
    game = game_of(Varied)
    game.step()
    twin, other = game.fork(), game.fork()
    other.figures[3].met += 2
    result = game.run()
    assert result.metrics["civilian_met"] == np.mean([it.met for it in game.agents]) > 1
    assert result.metrics["last_id"] == game.gauges()["last_id"] == 79
    assert "civilian_doing" not in result.metrics
    assert twin.run() == result
    assert other.run().digest != result.digest


def test_a_recording_keeps_them_and_replays_only_with_the_class(tmp_path):
    game = game_of(Varied, mood="angry")
    with hc.Recorder(game, tmp_path / "run.hue"):
        game.step()
        game.change(parameters={"agent.civilian.reach": 1})
        game.run()
    with hc.Recording(tmp_path / "run.hue") as recording:
        first, last = recording.frame(0), recording.frame(len(recording) - 1)
        assert not first.variables["met"].any()
        assert last.variables["met"].tolist() == [it.met for it in game.agents]
        doing = [last.choices["doing"][int(code)] for code in last.variables["doing"]]
        assert doing == [it.doing for it in game.agents]
        assert recording.header["parameters"]["agent.civilian.mood"] == "angry"
        assert hc.replay(recording, agents={"civilian": Varied}).result == game.result
        with pytest.raises(hc.InputError, match=r"civilian class \S*Varied.*not given"):
            hc.replay(recording)


def test_one_figures_draws_never_shift_anothers():
    one, other = game_of(Witness), game_of(Witness)
    one.figures[0].rng.random(5)
    assert one.figures[1].rng.random() == other.figures[1].rng.random()
    assert one.fork().fork().figures[0].rng.random() == other.figures[0].rng.random(6)[5]


def test_a_rule_over_columns_does_what_the_same_rule_for_each_agent_does():
    class Each(hc.Civilian):
        reach = hc.parameter(2.0, "Metres.")
        near = hc.variable(0.0, "Neighbours.")
        told = hc.variable(False, "Has heard.")
        role = hc.variable("quiet", "A word.")

        def step(self):
            self.near, self.told = len(self.neighbours(self.reach)), self.told or bool(self.heard)
            self.speed = 2 / (1 + self.near)
            self.goal = (4, 4) if self.told else None
            if self.unique_id == 0:
                self.role = "crier"
                self.shout("Here!", 3)

    class Together(Each):
        step = hc.Civilian.step

        @classmethod
        def step_all(cls, crowd):
            crowd.near = crowd.neighbours(crowd.reach).count
            crowd.told |= crowd.heard > 0
            crowd.speed = 2 / (1 + crowd.near)
            crowd.goal[crowd.told] = (4, 4)
            crowd.role[crowd.ids == 0] = "crier"
            crowd.shout("Here!", 3, crowd.ids == 0)

    result = game_of(Each).run()
    assert 0 < result.metrics["civilian_told"] < 1
    assert game_of(Together).run() == result


def test_a_crowd_averages_over_neighbours_and_draws_evenly():
    seen = {}

    class Polled(hc.Civilian):
        view = hc.variable(0.0, "An opinion.")

        @classmethod
        def step_all(cls, crowd):
            if crowd.game.turn == 1:
                crowd.view = crowd.random()
                seen["second"] = crowd.random()
            else:
                seen["mean"] = crowd.neighbours(1.5).mean("view")[0]
                seen["expected"] = np.mean(
                    [it.view for it in crowd.game.figures[0].neighbours(1.5)]
                )

    game = game_of(Polled, hc.load("plaza", {"people": 2000, "seconds": 2}))
    game.run()
    views = np.array([it.view for it in game.agents])
    assert np.histogram(views, 4, (0, 1))[0] == pytest.approx([500] * 4, abs=70)
    assert abs(np.corrcoef(views, seen["second"])[0, 1]) < 0.08
    assert seen["mean"] == pytest.approx(seen["expected"])
