"""What a release documented or wrote goes on working. Its files in this folder never change."""

import inspect
import json
import pkgutil
from pathlib import Path

import pytest
import typer

import hueandcry as hc
from hueandcry.cli.commands import app

RELEASE = Path(__file__).parent / "0.1.0"
NAMES, FLAGS, SETTINGS = (
    json.loads((RELEASE / name).read_text("utf-8"))
    for name in ("names.json", "flags.json", "scenarios/settings.json")
)


@pytest.mark.parametrize("name", NAMES)
def test_a_documented_name_takes_the_arguments_that_it_took(name):
    found, released = pkgutil.resolve_name(name), NAMES[name]
    if released is None:
        return
    now = inspect.signature(found).parameters.values()
    now = {it.name: it for it in now if it.kind not in (it.VAR_KEYWORD, it.VAR_POSITIONAL)}
    names = [word.rstrip("=") for word in released]
    by_position = [key for key, it in now.items() if it.kind != it.KEYWORD_ONLY]
    assert set(names) <= set(now)
    assert all(old == new for old, new in zip(names, by_position, strict=False))
    assert {key for key, it in now.items() if it.default is it.empty} <= set(released)


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command):
    options = typer.main.get_command(app).commands[command].params
    assert set(FLAGS[command]) <= {flag for option in options for flag in option.opts}


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", SETTINGS)
def test_a_scenario_file_keeps_its_values_and_plays(name):
    scenario = hc.load(RELEASE / "scenarios" / f"{name}.toml")
    assert holds(scenario.settings.model_dump(mode="json"), SETTINGS[name])
    assert hc.Game(scenario).run().turns > 0
