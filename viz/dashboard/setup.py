"""All that it takes to start a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from hueandcry.model import Game, Json, Scenario, SettingInfo, parameters_of, policies_of


@dataclass(frozen=True)
class Setup:
    """A scenario with its seed and players. `street_map` is the file that its terrain came from."""

    scenario: Scenario
    seed: int = 0
    policies: Mapping[str, str] = field(default_factory=dict)
    agents: Mapping[str, str] = field(default_factory=dict)
    street_map: Path | None = None

    def game(self) -> Game:
        """A new game. Users' files are read afresh, so edits to them take effect."""
        return Game(self.scenario, self.seed, self.policies, self.agents)

    def policy(self, side: str) -> str:
        """The name of a side's policy."""
        named = self.policies.get(side) or self.scenario.policies.get(side)
        return named or next(iter(policies_of(self.scenario.rules, side)))

    def parameters(self) -> list[SettingInfo]:
        """Those that the policies and agents declare, with the scenario's values."""
        scenario = self.scenario
        policies = {side: self.policy(side) for side in scenario.rules.sides}
        return parameters_of(scenario.rules, policies, self.agents, scenario.parameters).describe()

    def pruned(self) -> "Setup":
        """The same without values for parameters that its classes do not declare, or no longer."""
        if not self.scenario.parameters:
            return self
        bare = replace(self, scenario=replace(self.scenario, parameters={}))
        declared = {info.key.casefold() for info in bare.parameters()}
        kept = {k: v for k, v in self.scenario.parameters.items() if k.casefold() in declared}
        return replace(self, scenario=replace(self.scenario, parameters=kept))

    def with_settings(self, changes: Mapping[str, Json]) -> "Setup":
        """The same with other settings or parameters, which may cut another table from the map."""
        scenario = self.scenario.changed(changes)
        if self.street_map and changes:
            terrain = scenario.rules.terrain_from_map(self.street_map, scenario.settings)
            scenario = replace(scenario, terrain=terrain)
        return replace(self, scenario=scenario)
