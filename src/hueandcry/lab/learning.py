"""A PettingZoo environment in which learners take the seats that policies and people do."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from hueandcry.model import Game, InputError, Option, Policy, Scenario, match_name
from hueandcry.scenarios import load

from .observations import MOST_OPTIONS, Observer

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ImportError as missing:
    raise ImportError("learning needs PettingZoo: install the `rl` extra.") from missing


def aec_env(
    scenario: str | Path | Scenario,
    policies: Mapping[str, str | type[Policy]] | None = None,
    *,
    figures: int = 64,
    render_mode: str | None = None,
) -> Any:
    """A PettingZoo AEC environment whose agents are the sides that `policies` does not seat.

    Action `k` plays the `k`th option of the pending decision. The winner's reward is 1 and the
    loser's -1, at the end. An observation describes up to `figures` figures.
    """
    loaded = scenario if isinstance(scenario, Scenario) else load(scenario)
    return OrderEnforcingWrapper(Seats(loaded, policies or {}, figures, render_mode))


class Seats(AECEnv):
    """The environment. `game` is the Game under way, and `parts` an observation's layout."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "hueandcry_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        scenario: Scenario,
        policies: Mapping[str, str | type[Policy]],
        figures: int,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        sides, modes = scenario.rules.sides, self.metadata["render_modes"]
        self._scenario = scenario
        self._policies = {match_name(side, sides, "side"): it for side, it in policies.items()}
        self.possible_agents = [side for side in sides if side not in self._policies]
        if not self.possible_agents:
            raise InputError(f"{scenario.name} has no seat left for a learner.")
        self.render_mode = render_mode and match_name(render_mode, modes, "render mode")
        self._observer = Observer(scenario.rules, figures)
        self.parts = self._observer.parts
        self._seeds = np.random.default_rng()
        self.action_spaces = {side: spaces.Discrete(MOST_OPTIONS) for side in self.possible_agents}
        self.observation_spaces = {
            side: spaces.Dict(
                observation=spaces.Box(-1, 1, (self._observer.size,), np.float32),
                action_mask=spaces.Box(0, 1, (MOST_OPTIONS,), np.int8),
            )
            for side in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Start the game of that seed, or else of the next seed in a series that it begins."""
        self.game = Game(
            self._scenario,
            int(self._seeds.integers(2**63)) if seed is None else seed,
            self._policies,
        )
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.agent_selection = self.agents[0]
        self._rendered = 0
        self._play_on()

    def observe(self, agent: str) -> dict[str, Any]:
        asked = self._decision if self._decision and self._decision.side == agent else None
        options = self._options if asked else ()
        return {
            "observation": self._observer.observe(self.game.view(agent), asked, options),
            "action_mask": (np.arange(MOST_OPTIONS) < len(options)).astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self._options):
            raise InputError(f"action {action} is masked: choose 0 to {len(self._options) - 1}.")
        self.game.submit(self._options[int(action)].answer)
        self._play_on()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """What has happened since the last call, secrets included."""
        events, self._rendered = self.game.events[self._rendered :], len(self.game.events)
        text = "".join(f"Turn {event.turn} {event.rule} {event.text}\n" for event in events)
        if self.render_mode == "human":
            print(text, end="")
            return None
        return text

    def close(self) -> None:
        """Nothing is held open."""

    def _play_on(self) -> None:
        """Let the seated policies play until a learner is asked, or the game ends."""
        game = self.game
        while True:
            while game.running and game.between_turns:
                game.begin_turn()
            self._decision = decision = game.pending
            if decision is None or decision.side not in self._policies:
                break
            game.submit()
        self._options: Sequence[Option] = ()
        self.infos: dict[str, dict[str, Any]] = {side: {} for side in self.agents}
        if decision:
            self._options = game.view(decision.side).options(decision)[:MOST_OPTIONS]
            self.agent_selection = decision.side
            labels = [option.label for option in self._options]
            self.infos[decision.side] = {"prompt": decision.prompt, "options": labels}
            return
        for side in self.agents:
            self.terminations[side] = True
            self.rewards[side] = (
                0.0 if game.winner is None else 1.0 if side == game.winner else -1.0
            )
        self._accumulate_rewards()
