"""A scenario file's `[policies]`, and its parameters under `agent` and `policy`."""

from collections.abc import Iterator, Mapping
from typing import Any

from hueandcry.model import InputError, Json, Problem, Rulebook, match_name, policies_of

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
