"""Rewrites the manual's tables of rules and settings from the code: `python docs/tables.py`."""

import json
import re
from pathlib import Path

import hueandcry as hc

BLOCK = re.compile(r"(<!-- (rules|settings): (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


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


def filled(page: str) -> str:
    """The page with each marked block made afresh."""
    make = {"rules": _rules, "settings": _settings}
    return BLOCK.sub(lambda m: m[1] + make[m[2]](hc.load(m[3])) + m[4], page)


if __name__ == "__main__":
    for file in Path(__file__).parent.glob("*.md"):
        file.write_text(filled(file.read_text("utf-8")), "utf-8")
