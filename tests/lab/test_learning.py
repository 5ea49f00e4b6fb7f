"""The PettingZoo adapter."""

import numpy as np
import pytest

import hueandcry as hc
from hueandcry import lab

checks = pytest.importorskip("pettingzoo.test")

SHORT = {"mob-rules": {"turns": 2}, "slave-mob": {"turns": 2}, "cattle-raid": {"turns": 2}}


@pytest.mark.filterwarnings("ignore:We recommend agents to be named")
@pytest.mark.parametrize("name", SHORT)
def test_pettingzoos_own_checks_pass(name):
    scenario = hc.load(name, SHORT[name])
    checks.api_test(lab.aec_env(scenario), num_cycles=30)
    checks.seed_test(lambda: lab.aec_env(scenario), num_cycles=10)


def test_a_learner_plays_the_game_that_a_policy_in_its_seat_does():
    class Last(hc.Policy):
        def decide(self, view, decision):
            return view.options(decision)[-1].answer

    env = lab.aec_env("tag", {"runner": "random"}, render_mode="ansi")
    env.reset(seed=5)
    for agent in env.agent_iter():
        seen, reward, over, _, info = env.last()
        assert agent == "chaser" and seen["action_mask"].sum() == len(info.get("options", ()))
        if not over:
            with pytest.raises(hc.InputError, match="masked"):
                env.step(63)
        env.step(None if over else seen["action_mask"].nonzero()[0][-1])
    expected = hc.Game(hc.load("tag"), 5, {"chaser": Last}).run()
    assert env.unwrapped.game.result == expected
    assert (expected.winner, reward) == ("chaser", 1) and "Tag!" in env.render()


def test_options_are_told_apart_and_only_the_hider_sees_his_links():
    def after_linking(pick):
        env = lab.aec_env("mob-rules")
        env.reset(seed=1)
        at, shape = env.unwrapped.parts["options"]
        seen = env.observe("hider")
        described = seen["observation"][at].reshape(shape)[seen["action_mask"] == 1]
        assert len(np.unique(described, axis=0)) == len(described)
        while env.unwrapped.game.pending.kind == "link":
            env.step(pick)
        figures = env.unwrapped.parts["figures"][0]
        return env.observe("hider")["observation"][figures], env.observe("pursuer")["observation"]

    (hider, pursuer), (other_hider, other_pursuer) = after_linking(0), after_linking(9)
    assert (pursuer == other_pursuer).all() and (hider != other_hider).any()
