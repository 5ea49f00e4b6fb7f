"""Which class plays each side and each kind of figure, and with what parameters."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..basics.arrays import Json
from ..basics.errors import match_name
from ..figures.figure import Figure
from ..figures.parameters import Parameters
from .dice import stream
from .plugins import find_class
from .policies import Policy, RandomPolicy
from .rulebook import Rulebook

if TYPE_CHECKING:
    from .game import Game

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


def seat(game: "Game", classes: Mapping[str, type[Policy]], named: Mapping[str, Any]) -> None:
    """Seat new policies, and give all of them their parameters, in time for `__init__`."""
    fresh = {side: cls.__new__(cls) for side, cls in classes.items()}
    for side, policy in (game.policies | fresh).items():
        policy._parameters = game.parameters.of(f"policy.{side}")
    for side, policy in fresh.items():
        # Set here too, in case an `__init__` of the user's does not call the one above it.
        policy.side, policy.rng = side, stream(game.seed, f"policy {side}")
        type(policy).__init__(policy, side, policy.rng)
    game.policies |= fresh
    game.policy_names |= {side: name_of(named[side]) for side in fresh}


def name_of(named: str | type) -> str:
    """What a recording calls a class."""
    return named if isinstance(named, str) else f"{named.__module__}:{named.__name__}"
