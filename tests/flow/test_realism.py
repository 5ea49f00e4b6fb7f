"""The default parameters against walking experiments."""

from itertools import pairwise

import pytest
from support import shared

from benchmarks import layouts
from benchmarks.experiments import EXPERIMENTS, Tracks, corner_flow, corridor_speed, gate_flow

pytestmark = pytest.mark.one_python


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda it: f"{it.name} {it.unit}")
def test_the_median_is_in_the_band(experiment):
    shared("walks")
    values = experiment.values()
    assert experiment.holds(values), values


@pytest.mark.parametrize("width", [0.8, 1.2, 2.5, 5])
def test_other_gates_pass_about_1_9_persons_a_metre_a_second(width):
    assert gate_flow(Tracks(layouts.gate(width), 0)) / width == pytest.approx(1.9, rel=0.2)


@pytest.mark.parametrize("width", [2, 4, 6])
def test_a_corner_passes_about_1_4_persons_a_metre_a_second(width):
    assert corner_flow(Tracks(layouts.corner(width), 0)) / width == pytest.approx(1.4, rel=0.15)


def test_speed_falls_to_a_standstill_as_a_corridor_fills():
    speeds = [
        corridor_speed(Tracks(layouts.corridor(it), 0)) for it in (0.7, 1.5, 2.5, 3.5, 4.5, 6)
    ]
    assert all(a > b for a, b in pairwise(speeds))
    assert speeds[3] > 0.1 and speeds[-1] < 0.03


@pytest.mark.parametrize("name", ["corridor-1.68", "corridor-3.06"])
def test_a_corridor_filled_at_random_is_in_the_band_too(name):
    experiment = next(it for it in EXPERIMENTS if it.name == name)
    scenario = layouts.corridor(float(name.split("-")[1]))
    assert experiment.holds([corridor_speed(Tracks(scenario, seed)) for seed in range(3)])


def test_a_finer_step_gives_the_same_flow():
    coarse, fine = (gate_flow(Tracks(layouts.gate(2, steps_per_second=n), 0)) for n in (5, 20))
    assert coarse == pytest.approx(fine, rel=0.1)
