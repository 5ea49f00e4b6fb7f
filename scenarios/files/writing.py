"""Writes a scenario as a commented TOML file that needs no other."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import tomli_w

from hueandcry.model import Landscape, Scenario, SettingInfo, Settings, parameters_of, policies_of

from .documents import fold_key
from .own_terrain import terrain_table

_WIDTH = 100


def scenario_text(
    scenario: Scenario,
    policies: Mapping[str, Any] | None = None,
    agents: Mapping[str, Any] | None = None,
) -> str:
    """A scenario file that loads back to the same run, own terrain included.

    It explains the parameters of the user's own `policies` and `agents`, but never names them.
    """
    rules = scenario.rules
    lines = [
        *_comment(
            "A Hue and Cry scenario. Edit it, try it with `hueandcry check` and play it with "
            "`hueandcry run`. A setting that you delete takes its default. `hueandcry rules` "
            "explains the ids in brackets."
        ),
        "",
        *_entry("rules", rules.name),
        *_entry("title", scenario.title),
        *_seed(scenario),
        *_settings(scenario.settings, "", _parameters(scenario, policies, agents)),
        *_policies(scenario),
        "",
        *_terrain(scenario, rules.landscape(scenario.settings)),
    ]
    return "\n".join(lines) + "\n"


def _seed(scenario: Scenario) -> Iterator[str]:
    if "seed" not in scenario.rules.settings_type.model_fields:
        yield from ("", "# The game to play, unless --seed says otherwise.")
        yield f"seed = {scenario.seed}" if scenario.seed else "# seed = 0"


def _settings(settings: Settings, prefix: str, more: Iterable[str] = ()) -> Iterator[str]:
    """One table's own keys, then `more`, then the tables within it."""
    tables: list[str] = []
    described = {info.key: info for info in settings.describe()}
    for key, field in type(settings).model_fields.items():
        value, path = getattr(settings, key), prefix + key
        if isinstance(value, Settings):
            tables += ["", *_comment(field.description or ""), f"[{path}]"]
            tables += _settings(value, f"{path}.")
        elif value and isinstance(value, list | tuple) and isinstance(value[0], Settings):
            tables += ["", *_comment(_explained(described[key]))]
            for number, entry in enumerate(value):
                tables += [*[""] * (number > 0), f"[[{path}]]", *_settings(entry, f"{path}.")]
        else:
            info = described[key]
            yield from ("", *_comment(_explained(info)))
            yield from [f"# {key} ="] if info.value is None else _entry(key, info.value)
    yield from (*more, *tables)


def _parameters(
    scenario: Scenario, policies: Mapping[str, Any] | None, agents: Mapping[str, Any] | None
) -> Iterator[str]:
    """One at its default is commented out, so that the file also suits classes that lack it."""
    given = {fold_key(key): (key, value) for key, value in scenario.parameters.items()}
    seated = {**scenario.policies, **(policies or {})}
    described = parameters_of(scenario.rules, seated, agents).describe()
    if described:
        yield from ("", "# Parameters of agents and policies. To set one, remove the # before it.")
    for info in described:
        _, value = given.pop(fold_key(info.key), (None, None))
        line = f"{_dotted(info.key)} = {_value(info.value if value is None else value)}"
        yield from ("", *_comment(_explained(info)), f"# {line}" if value is None else line)
    if given:
        yield from ("", "# Parameters of your own classes, which --agent and --policy name.")
        yield from (f"{_dotted(key)} = {_value(value)}" for key, value in given.values())


def _policies(scenario: Scenario) -> Iterator[str]:
    rules = scenario.rules
    if rules.sides and "policies" not in rules.settings_type.model_fields:
        yield from ("", "# Who plays each side, unless --policy says otherwise.")
        yield "[policies]" if scenario.policies else "# [policies]"
        for side in rules.sides:
            names = list(policies_of(rules, side))
            line = _pair(side, scenario.policies.get(side, names[0]))
            line += f"  # One of {', '.join(map(_value, names))}."
            yield line if side in scenario.policies else f"# {line}"


def _dotted(key: str) -> str:
    return ".".join(_pair(part, 0).removesuffix(" = 0") for part in key.split("."))


def _explained(info: SettingInfo) -> str:
    words = [info.doc]
    if info.choices and not isinstance(info.value, bool):
        words.append(f"One of {', '.join(map(_value, info.choices))}.")
    elif info.low is not None and info.high is not None:
        words.append(f"From {info.low:.12g} to {info.high:.12g}.")
    return " ".join([*words, f"[{info.rule}]" if info.rule else ""])


def _terrain(scenario: Scenario, landscape: Landscape) -> Iterator[str]:
    table = scenario.terrain and terrain_table(scenario.terrain, landscape)
    if table and "packed" in table:
        yield from _comment(
            "The terrain, exactly as it was built. To edit it, export a recording as .geojson and "
            'put file = "NAME.geojson" in place of `packed`.'
        )
        yield from ("[terrain]", f'packed = """\n{table["packed"]}"""')
        return
    yield from _comment(
        "Your own terrain: shapes as WKT by kind, or a GeoJSON file whose features have the "
        f"property `kind`. The kinds are outline, {', '.join(landscape.kinds)}."
    )
    if table:
        yield "[terrain]"
        for key, value in table.items():
            yield from _entry(key, value)
        return
    width, depth = landscape.size or (40, 40)
    kind = "building" if "building" in landscape.kinds else landscape.kinds[-1]
    yield "# [terrain]"
    yield f'# outline = "POLYGON ((0 0, {width:g} 0, {width:g} {depth:g}, 0 {depth:g}, 0 0))"'
    yield f'# {kind} = ["POLYGON ((4 4, 10 4, 10 9, 4 9, 4 4))"]'
    yield '# Or, in place of the shapes: file = "table.geojson"'


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, _WIDTH - 2)]


def _entry(key: str, value: Any) -> list[str]:
    line = _pair(key, value)
    if len(line) <= _WIDTH or not isinstance(value, list):
        return [line]
    return [_pair(key, [])[:-1], *(f"    {_value(inner)}," for inner in value), "]"]


def _pair(key: str, value: Any) -> str:
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + _value(value)


def _value(value: Any) -> str:
    """A value on one line."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping):
        pairs = (_pair(key, inner) for key, inner in value.items() if inner is not None)
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return tomli_w.dumps({"_": value})[4:-1]
