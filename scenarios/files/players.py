"""A scenario file's `[policies]`, and its parameters under `agent` and `policy`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from hueandcry.model import (
    InputError,
    Json,
    Problem,
    Rulebook,
    is_parameter,
    match_name,
    parameters_of,
    policies_of,
)

from .documents import Problems, fold_key

KEYS = ("policies", "agent", "policy")


def read_policies(table: object, rules: type[Rulebook[Any]], problems: Problems) -> dict[str, str]:
    """The built-in policy that the file names for each side."""
    if not isinstance(table, Mapping):
        problems.append(Problem.at("policies", 'must be a table of SIDE = "NAME".'))
        return {}
    found = {}
    for typed, name in table.items():
        with problems.under(f"policies.{typed}"):
            if (side := match_name(typed, rules.sides, "side")) in found:
                raise InputError(f"{side!r} is given twice, in different spellings.")
            if ":" in str(name) or str(name).lower().endswith(".py"):
                raise InputError("a scenario file names no code. Give your own with --policy.")
            found[side] = match_name(name, policies_of(rules, side), f"{side} policy")
    return found


def read_parameters(
    given: Mapping[str, Any], rules: type[Rulebook[Any]], problems: Problems
) -> dict[str, Json]:
    """Parameters by full key, from tables and dotted keys. Their names wait for the classes."""
    owners = {"agent": [kind.name for kind in rules.kinds], "policy": rules.sides}
    found: dict[str, Json] = {}
    for key, value in _flattened(given):
        with problems.under(key):
            first, *rest = key.split(".")
            if len(rest) != 2:
                raise InputError(_WRONG_FORM[fold_key(first)])
            what = "kind of agent" if (first := fold_key(first)) == "agent" else "side"
            full = f"{first}.{match_name(rest[0], owners[first], what)}.{rest[1].strip()}"
            if fold_key(full) in map(fold_key, found):
                raise InputError("it is given twice, in different spellings.")
            if not isinstance(value, str | int | float):
                raise InputError(f"must be a number, true, false or a word, not {value!r:.60}.")
            found[full] = value
    return found


def keys(
    rules: type[Rulebook[Any]],
    policies: Mapping[str, Any] | None = None,
    agents: Mapping[str, Any] | None = None,
) -> list[str]:
    """The full key of every parameter of those players, and of any built-in policy."""
    others = ({side: name} for side in rules.sides for name in policies_of(rules, side))
    found = (key for lineup in (policies, *others) for key in parameters_of(rules, lineup, agents))
    return list(dict.fromkeys(found))


def as_parameter(typed: str, known: Iterable[str], full_keys: Callable[[], Iterable[str]]) -> str:
    """What to say of a key that is not `known`, if it is the end of some parameters' keys."""
    folded = fold_key(str(typed))
    if is_parameter(typed) or folded.partition(".")[0] in map(fold_key, known):
        return ""
    meant = [repr(key) for key in full_keys() if fold_key(key).endswith(f".{folded}")]
    return f"a parameter needs its full key. Did you mean {' or '.join(meant)}?" if meant else ""


def refuse_bare_parameters(
    typed: Iterable[str], known: Iterable[str], full_keys: Callable[[], Iterable[str]]
) -> None:
    """Raise what `as_parameter` has to say of any of the `typed` keys."""
    found = [Problem.at(key, why) for key in typed if (why := as_parameter(key, known, full_keys))]
    if found:
        raise InputError.listing(found)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


_WRONG_FORM = {
    "agent": "write agent.KIND.NAME = VALUE. A file names no code; give a class with --agent.",
    "policy": "write policy.SIDE.NAME = VALUE, or name a side's policy under [policies].",
}
