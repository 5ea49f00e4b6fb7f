"""Which class plays each side and each kind of figure, and with what parameters."""

from collections.abc import Mapping
from typing import Any

from ..basics.arrays import Json
from ..basics.errors import match_name
from ..figures.figure import Figure
from ..figures.parameters import Parameters
from .plugins import find_class
from .policies import Policy, RandomPolicy
from .rulebook import Rulebook

Rules = type[Rulebook[Any]]
Named = Mapping[str, Any] | None
"""By side or by kind: a class, "FILE.py:Class", or the name of a built-in policy."""


def policies_of(rules: Rules, side: str) -> dict[str, type[Policy]]:
    """A side's built-in policies by name, the default first."""
    built_in = dict(rules.policies.get(side, {}))
    built_in.setdefault("random", RandomPolicy)
    return built_in


def by_side(rules: Rules, named: Named) -> dict[str, Any]:
    """`named` under the sides' proper names."""
    return {match_name(side, rules.sides, "side"): it for side, it in (named or {}).items()}


def by_kind(rules: Rules, named: Named) -> dict[str, Any]:
    """`named` under the kinds' proper names."""
    kinds = [kind.name for kind in rules.kinds]
    return {match_name(kind, kinds, "kind of agent"): it for kind, it in (named or {}).items()}


def with_defaults(rules: Rules, named: Named) -> dict[str, Any]:
    """A policy for every side."""
    defaults = {side: next(iter(policies_of(rules, side))) for side in rules.sides}
    return defaults | by_side(rules, named)


def policy_classes(rules: Rules, named: Mapping[str, Any]) -> dict[str, type[Policy]]:
    """The class of each policy that is named."""
    return {
        side: find_class(it, Policy, policies_of(rules, side), f"{side} policy")
        for side, it in named.items()
    }


def agent_classes(rules: Rules, named: Named) -> dict[str, type[Figure]]:
    """The class for every kind."""
    own = by_kind(rules, named)
    return {
        kind.name: find_class(own[kind.name], kind.accepts or kind.agent, {}, f"{kind.name} agent")
        if kind.name in own
        else kind.agent
        for kind in rules.kinds
    }


def parameters_of(
    rules: Rules,
    policies: Named = None,
    agents: Named = None,
    given: Mapping[str, Json] | None = None,
) -> Parameters:
    """The checked parameters of a game with those policies and agents, and defaults elsewhere."""
    classes: dict[str, type] = {
        **{f"agent.{kind}": cls for kind, cls in agent_classes(rules, agents).items()},
        **{
            f"policy.{side}": cls
            for side, cls in policy_classes(rules, with_defaults(rules, policies)).items()
        },
    }
    return Parameters(classes, given or {})


def name_of(named: str | type) -> str:
    """What a recording calls a class."""
    return named if isinstance(named, str) else f"{named.__module__}:{named.__name__}"
