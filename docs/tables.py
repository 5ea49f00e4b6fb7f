"""Rewrites the manual's marked tables from the code: `python docs/tables.py`."""

import json
import re
from pathlib import Path

import hueandcry as hc
from hueandcry import model
from hueandcry.scenarios.files.documents import MOST_KEYS

BLOCK = re.compile(
    r"(<!-- (rules|settings|parameters|kinds|limits):? ?(.*?) -->\n).*?(<!-- end -->)", re.DOTALL
)


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |\n" for line in lines
    )


def _rules(scenario: hc.Scenario) -> str:
    rows = [
        [r.id, r.origin, r.statement + (f" *Reading:* {r.reading}" if r.reading else "")]
        for r in scenario.rules.rules
    ]
    return _table(["Id", "Origin", "Rule"], rows)


def _settings(scenario: hc.Scenario) -> str:
    rows = []
    for info in scenario.settings.describe():
        allowed = ", ".join(f"`{json.dumps(choice)}`" for choice in info.choices)
        if info.low is not None and info.high is not None:
            allowed = f"{info.low:,} to {info.high:,}"
        value = json.dumps(info.value)
        shown = "unset" if info.value is None else f"`{value}`" if len(value) < 40 else "see `new`"
        rows.append([f"`{info.key}`", shown, allowed, info.rule, info.doc])
    return _table(["Setting", "Default", "Allowed", "Rule", "Meaning"], rows)


def _parameters(scenario: hc.Scenario) -> str:
    """A row for each name and meaning, with the default of each kind that has it."""
    defaults: dict[tuple[str, str], list[str]] = {}
    for info in model.parameters_of(scenario.rules).describe():
        _, owner, name = info.key.split(".")
        choices = f" One of {', '.join(f'`{it}`' for it in info.choices)}." * isinstance(
            info.value, str
        )
        said = f"{owner} `{json.dumps(info.value)}`"
        defaults.setdefault((name, info.doc + choices), []).append(said)
    rows = [[f"`{name}`", ", ".join(each), doc] for (name, doc), each in defaults.items()]
    return _table(["Parameter", "Default", "Meaning"], rows)


def _kinds(*scenarios: hc.Scenario) -> str:
    rows = []
    for scenario in scenarios:
        land = scenario.rules.landscape(scenario.settings)
        columns = [
            [f"`{k}`" for k in land.kinds if (k in land.solid, k in land.opaque) == (solid, opaque)]
            for solid, opaque in ((False, False), (False, True), (True, False), (True, True))
        ]
        rows.append([f"`{scenario.rules.name}`", land.unit, *map(", ".join, columns)])
    return _table(["Rulebook", "Unit", "Open", "Opaque", "Solid", "Solid and opaque"], rows)


def _limits() -> str:
    limits = {
        "Figures": f"{model.MOST_FIGURES:,}",
        "Turns": f"{model.MOST_TURNS:,}",
        "A scenario file": f"{model.MOST_SCENARIO_BYTES >> 20} MB",
        "Keys in one of its tables": f"{MOST_KEYS:,}",
        "A GeoJSON file": f"{model.MOST_GEOJSON_BYTES >> 20} MB",
        "An [OpenStreetMap file](maps.md), as plain XML": f"{model.MOST_MAP_BYTES >> 30} GB",
        "Vertices in a terrain, or values in a scenario file": f"{model.MOST_VERTICES:,}",
        "A terrain from side to side": f"{model.MOST_SPAN / 1000:g} km",
        "Nesting of tables, lists and geometry collections": f"{model.MOST_NESTING} levels",
        "Combinations in a sweep": f"{model.MOST_CELLS:,}",
        "Games in a sweep": f"{model.MOST_GAMES:,}",
        "A design file": f"{model.MOST_DESIGN_BYTES >> 20} MB",
        "Points in a sensitivity analysis": f"{model.MOST_SAMPLED_CELLS:,}",
        "Local workers": f"{model.MOST_WORKERS:,}",
    }
    return _table(["What", "Limit"], [list(limit) for limit in limits.items()])


def filled(page: str) -> str:
    """The page with each marked block made afresh."""
    make = {
        "rules": _rules,
        "settings": _settings,
        "parameters": _parameters,
        "kinds": _kinds,
        "limits": _limits,
    }
    return BLOCK.sub(lambda m: m[1] + make[m[2]](*map(hc.load, m[3].split())) + m[4], page)


if __name__ == "__main__":
    for file in Path(__file__).parent.glob("*.md"):
        file.write_text(filled(file.read_text("utf-8")), "utf-8")
