"""The built-in scenarios play as their stored playthroughs say."""

import pytest
from play.playthroughs import FOLDER, agrees, playthrough

from hueandcry.scenarios.registry import built_in_files

pytestmark = pytest.mark.one_python


@pytest.mark.parametrize("name", built_in_files())
def test_it_plays_as_stored(name):
    stored = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    played = playthrough(name)
    advice = f"If that is meant, run `python tests/play/playthroughs.py {name}`."
    for number, (old, new) in enumerate(zip(stored, played, strict=False), 1):
        assert agrees(old, new), f"line {number} was\n{old}\nand is now\n{new}\n{advice}"
    assert len(stored) == len(played), advice


@pytest.mark.parametrize(
    ("played", "same"),
    [
        ("cow 1 loose 2.51 -0.00", True),
        ("cow 1 loose 2.53 0.00", False),
        ("cow 2 loose 2.50 0.00", False),
        ("cow 1 led 2.50 0.00", False),
    ],
)
def test_only_a_last_digit_may_differ(played, same):
    assert agrees("cow 1 loose 2.50 0.00", played) == same


def test_a_mean_may_differ_by_its_stored_tolerance():
    assert agrees("flow = 2.00 ± 0.20", "flow = 2.15 ± 0.01")
    assert not agrees("flow = 2.00 ± 0.20", "flow = 2.25 ± 9.00")
