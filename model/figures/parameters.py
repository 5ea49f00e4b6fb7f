"""The parameters of a run's agents and policies, under their full keys."""

from collections.abc import Iterator, Mapping
from numbers import Real

from ..basics.arrays import Json
from ..basics.errors import InputError, Problem, match_name
from ..basics.settings import SettingInfo
from .declarations import Parameter, declared


def is_parameter(key: object) -> bool:
    """Whether a key has the form `agent.KIND.NAME` or `policy.SIDE.NAME`."""
    parts = str(key).split(".")
    return len(parts) > 2 and parts[0].strip().casefold() in ("agent", "policy")


class Parameters(Mapping[str, Json]):
    """Checked values for all that some classes declare. It never changes.

    `classes` is keyed by "agent.KIND" and "policy.SIDE". What is not `given` has its default.
    """

    def __init__(self, classes: Mapping[str, type], given: Mapping[str, Json]) -> None:
        self._declared = {
            f"{owner}.{name}": it
            for owner, cls in classes.items()
            for name, it in declared(cls, Parameter).items()
        }
        self._values = {key: it.default for key, it in self._declared.items()}
        problems = [
            Problem.at(key, f"a default is a number, a flag or a word, not {default!r:.60}.")
            for key, default in self._values.items()
            if not isinstance(default, Real | str)
        ]
        for typed, value in [] if problems else [*self._values.items(), *given.items()]:
            try:
                if not self:
                    why = "no agent or policy in play has parameters. Is your own class named?"
                    raise InputError(f"unknown parameter: {why}")
                key = typed if typed in self._values else match_name(typed, self, "parameter")
                self._values[key] = self._declared[key].checked(value)
            except InputError as error:
                problems.append(Problem.at(str(typed), error))
        if problems:
            raise InputError.listing(problems)

    def __getitem__(self, key: str) -> Json:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)

    def __deepcopy__(self, memo: object) -> "Parameters":
        return self

    def of(self, owner: str) -> dict[str, Json]:
        """The values for "agent.KIND" or "policy.SIDE", by their bare names."""
        parts = ((key.rpartition("."), value) for key, value in self._values.items())
        return {name: value for (whose, _, name), value in parts if whose == owner}

    def describe(self) -> list[SettingInfo]:
        """Each one as a setting is described, for a control or a table."""
        return [
            SettingInfo(
                key,
                self[key],
                it.meaning,
                (False, True) if it.type == "flag" else it.choices,
                it.low,
                it.high,
            )
            for key, it in self._declared.items()
        ]
