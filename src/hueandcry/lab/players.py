"""The policies and agent classes of a sweep, and the parameters that they bring."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from hueandcry.model import (
    InputError,
    Json,
    Parameters,
    Policy,
    Scenario,
    find_class,
    match_name,
    policies_of,
)

from .playing import Player
from .records import BUILT_IN_AGENT
from .usercode import FileClass

Players = Mapping[str, str | type]
Lineup = Mapping[str, Players]
"""Under "policy" a player for each side, and under "agent" one for some kinds."""


class _Met(NamedTuple):
    """A player. `sent` is what a worker needs of it: None for a built-in agent."""

    name: str
    cls: type
    sent: Player | None
    defaults: Mapping[str, Json]


class Roster:
    """Every player met so far. `fixed` are those of a cell that varies none."""

    def __init__(
        self, scenario: Scenario, policies: Players | None, agents: Players | None
    ) -> None:
        self._rules = rules = scenario.rules
        self._met: dict[tuple[str, str, str | type], _Met] = {}
        self.kinds = {kind.name: kind for kind in rules.kinds}
        usual = {side: next(iter(policies_of(rules, side))) for side in rules.sides}
        self.built_in = {f"policy.{side}": name for side, name in usual.items()}
        self.built_in |= {f"agent.{kind}": BUILT_IN_AGENT for kind in self.kinds}
        seated = {**scenario.policies, **as_mapping(policies, "policies")}
        self.fixed: Lineup = {
            "policy": usual | {match_name(k, rules.sides, "side"): it for k, it in seated.items()},
            "agent": {
                match_name(kind, self.kinds, "kind of agent"): it
                for kind, it in as_mapping(agents, "agents").items()
            },
        }
        self._players(self.fixed)

    @property
    def all_named(self) -> bool:
        """Whether a command line could name every player."""
        return all(isinstance(named, str) for _, _, named in self._met)

    @property
    def defaults(self) -> dict[str, Json]:
        """The default of every parameter, in the first player that has it."""
        found: dict[str, Json] = {}
        for player in self._met.values():
            found |= {key: it for key, it in player.defaults.items() if key not in found}
        return found

    def meet(self, flag: str, key: str, named: object) -> _Met:
        """The policy of a side or the class of a kind, checked."""
        named = named if isinstance(named, type | str) else str(named)
        if (flag, key, named) not in self._met:
            base: type = Policy
            built_in: Mapping[str, type]
            if flag == "policy":
                built_in = policies_of(self._rules, key)
            else:
                kind = self.kinds[key]
                base, built_in = kind.accepts or kind.agent, {BUILT_IN_AGENT: kind.agent}
            found = find_class(named, base, built_in, f"{key} {flag}")
            sent: Player | None
            if isinstance(named, type):
                name, sent = named.__name__, named
            elif ":" in named:
                name, sent = named, FileClass.read(named, found)
            else:
                name = match_name(named, built_in, flag)
                sent = name if flag == "policy" else None
            defaults = Parameters({f"{flag}.{key}": found}, {})
            self._met[flag, key, named] = _Met(name, found, sent, defaults)
        return self._met[flag, key, named]

    def names(self, flag: str, players: Players) -> dict[str, Json]:
        """What some players are called in a table."""
        return {key: self.meet(flag, key, named).name for key, named in players.items()}

    def sent(self, flag: str, players: Players) -> dict[str, Player]:
        """What a worker needs of some players."""
        return {
            key: it for key, named in players.items() if (it := self.meet(flag, key, named).sent)
        }

    def full_key(self, typed: str) -> str:
        """The parameter that `typed` spells, of any player met so far."""
        return match_name(typed, self.defaults, "parameter")

    def parameters(self, lineup: Lineup, given: Mapping[str, Json]) -> Parameters:
        """The checked parameters of a game. A `given` one that it does not have is left out."""
        players = self._players(lineup)
        theirs = {key for player in players.values() for key in player.defaults}
        classes = {owner: player.cls for owner, player in players.items()}
        return Parameters(classes, {key: it for key, it in given.items() if key in theirs})

    def lacking(self) -> dict[str, list[str]]:
        """For each parameter, the players that could stand in its owner's place and lack it."""
        found: dict[str, list[str]] = {}
        for key in self.defaults:
            for (flag, owner, _), player in self._met.items():
                if key.rpartition(".")[0] == f"{flag}.{owner}" and key not in player.defaults:
                    found.setdefault(key, []).append(player.name)
        return found

    def _players(self, lineup: Lineup) -> dict[str, _Met]:
        whole = {**lineup, "agent": dict.fromkeys(self.kinds, BUILT_IN_AGENT) | {**lineup["agent"]}}
        return {
            f"{flag}.{key}": self.meet(flag, key, named)
            for flag, players in whole.items()
            for key, named in players.items()
        }


def as_mapping(given: object, name: str) -> dict[str, Any]:
    """An argument that is a dictionary, or None for an empty one."""
    if isinstance(given, Mapping):
        return dict(given)
    if given is None or (isinstance(given, list | tuple) and not given):
        return {}
    example = {"vary": '{"KEY": [1, 2]}', "ranges": '{"KEY": (1, 2)}'}.get(name, "{KEY: VALUE}")
    advice = " A table of cells goes in `design`." * (name == "vary")
    raise InputError(f"give a dictionary such as {example}, not {given!r:.60}.{advice}", key=name)
