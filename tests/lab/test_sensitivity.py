"""Sensitivity analysis, series and event times, on a game whose true answers are known."""

import re
from math import pi, sin
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import hueandcry as hc
from hueandcry import lab, viz
from hueandcry.lab import plans, sweeping
from hueandcry.model import Settings, setting
from hueandcry.scenarios import registry, rulebook

pytestmark = pytest.mark.usefixtures("no_processes")

RANGES = dict.fromkeys(("x1", "x2", "x3", "idle"), (-pi, pi))


class Inputs(Settings):
    x1: float = setting(0.0, "An input.")
    x2: float = setting(0.0, "An input.")
    x3: float = setting(0.0, "An input.")
    idle: float = setting(0.0, "Does nothing.", ge=-4, le=4)
    noise: float = setting(0.0, "The standard deviation of what chance adds.")
    turns: int = setting(1, "The longest game.", ge=1, le=100)
    loud: bool = setting(False, "Does nothing.")


class Ishigami(rulebook("tag")):
    name, sides, settings_type = "ishigami", (), Inputs
    bell = None

    def __init__(self, game):
        self.game = game

    def turn(self):
        self.game.measure("count", self.game.turn)
        if self.game.dice.d(4) == 1:
            self.bell = self.game.turn
        if self.bell or self.game.turn == self.settings.turns:
            self.game.end(None)
        yield from ()

    def metrics(self):
        s, luck = self.settings, np.random.default_rng(self.game.seed).normal()
        y = sin(s.x1) + 7 * sin(s.x2) ** 2 + 0.1 * s.x3**4 * sin(s.x1)
        return {"y": y + s.noise * luck, "bell_turn": self.bell}


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(registry._registered, "ishigami", Ishigami)


def study(ranges=RANGES, measure="y", **how):
    return lab.sensitivity("ishigami", ranges, measure, **{"progress": False} | how)


@pytest.mark.one_python
def test_sobol_finds_the_ishigami_functions_indices(hueandcry):
    ranges = " ".join(f"--range {key}=-{pi}:{pi}" for key in ("x1", "x2", "x3"))
    status, printed, said = hueandcry(
        f"sensitivity ishigami {ranges} --measure y --method sobol --out s"
    )
    assert status == 0 and said.startswith("Sobol's method needs 6,144 games")
    table = pd.read_csv("s/sensitivity.csv").set_index("key").sort_index()
    assert table.S1.tolist() == pytest.approx([0.31, 0.44, 0], abs=0.05)
    assert table.ST.tolist() == pytest.approx([0.56, 0.44, 0.24], abs=0.05)
    assert (table.S1_conf > 0).all() and "Chance alone is 0% (0% to 0%)" in printed


@pytest.mark.parametrize(("method", "samples"), [("morris", 30), ("sobol", 128)])
def test_what_does_nothing_is_last_and_chance_gets_its_share(method, samples):
    found = study(method=method, samples=samples, settings={"noise": 3})
    *_, last = found.table.itertuples()
    assert (last.key, last.verdict) == ("idle", "no effect") and "at all: idle." in found.text
    if method == "sobol":  # the function's variance is 13.84
        assert abs(last.chance - 9 / (9 + 13.84)) < last.chance_conf < 0.15


def test_a_study_resumes_grows_and_takes_another_measure(tmp_path):
    def stop(done, total):
        if done > 20:
            raise KeyboardInterrupt

    whole = study(samples=12, settings={"noise": 1}, out=tmp_path / "whole")
    how, played = {"settings": {"noise": 1}, "out": tmp_path / "cut"}, []
    with pytest.raises(KeyboardInterrupt):
        study(samples=8, progress=stop, **how)
    assert "This sweep is unfinished" in viz.write_report(how["out"]).read_text("utf-8")
    again = study(samples=12, progress=lambda done, total: played.append(done), **how)
    assert played == list(range(22, 73)) and again.table.equals(whole.table)
    assert "never came" in study(measure="bell_turn", samples=12, progress=pytest.fail, **how).text
    with pytest.raises(hc.InputError, match="holds 12 samples"):
        study(samples=8, **how)
    with pytest.raises(hc.InputError, match="other ranges"):
        study(RANGES | {"x1": (0, 1)}, samples=12, **how)


def test_a_study_may_repeat_cells_and_pass_the_limit_without_setting_each_up(monkeypatch):
    games, made = [], []
    monkeypatch.setattr(plans, "Game", lambda *given: games.append(1) or hc.Game(*given))

    def session(self, plan, **how):
        made.append(plan.definition.cells)
        raise KeyboardInterrupt

    monkeypatch.setattr(sweeping.SweepSession, "__init__", session)
    with pytest.raises(KeyboardInterrupt):
        study({"turns": (1, 3), "loud": (False, True)}, method="sobol", samples=4096)
    counts = pd.DataFrame(made[0]).value_counts(normalize=True)
    assert len(made[0]) == 20_480 and len(games) == 5
    assert counts.tolist() == pytest.approx([1 / 6] * 6, abs=0.01)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--range x11=0:1", "Did you mean 'x1'"),
        ("--range x1=1:0", "a low number and a higher one"),
        ("--range x1=0:inf", "a low number and a higher one"),
        ("--range x1=0:1:0.1", "LOW:HIGH"),
        ("--range x1=0:1 --range X1=0:2", "two ranges"),
        ("--range idle=0:9", "idle: .* not 9"),
        ("--range turns=1:2.5", "whole numbers"),
        ("--range agent.child=0:1", "not a number or a flag"),
        ("--range x1=0:1 --method sobel", "Did you mean 'sobol'"),
        ("--range x1=0:1 --samples 1", "samples: "),
        ("--range x1=0:1 --samples 99999999", "too many"),
    ],
)
def test_a_bad_study_is_refused_before_anything_is_written(hueandcry, flags, cause):
    status, _, said = hueandcry(f"sensitivity ishigami --measure y --out s {flags}")
    assert status == 2 and re.search(cause, said) and not Path("s").exists()


def test_a_wrong_measure_is_refused_at_once_unless_own_code_may_bring_it(tmp_path):
    with pytest.raises(hc.InputError, match="Did you mean 'escaped'"):
        lab.sensitivity("mob-rules", {"turns": (1, 3)}, "escapd", progress=pytest.fail)
    with pytest.raises(hc.InputError, match="Did you mean 'escaped'"):
        lab.readings("mob-rules", "turns", measure="escapd", progress=pytest.fail)
    with pytest.raises(hc.InputError, match="Did you mean 'count'"):
        study(measure="cuont", out=tmp_path)
    assert len(lab.Results(tmp_path).frame) == 6


@pytest.fixture
def figures(tmp_path):
    vary = {"turns": [2, 6]}
    rows = hc.sweep("ishigami", 40, vary, series=True, out=tmp_path, progress=False)
    viz.write_report(tmp_path)
    return rows[rows.turns == 6], tmp_path / "figures"


def test_the_mean_over_time_keeps_ended_games_and_ends_at_the_metrics_mean(figures):
    rows, folder = figures
    line = pd.read_csv(folder / "count-over-time.csv").query("line == 'turns=6'")
    assert line["mean"].tolist() == pytest.approx(
        [rows["count"].clip(0, t).mean() for t in line.turn]
    )
    ends = stats.ttest_1samp(rows["count"], 0).confidence_interval()
    assert line[["low", "high", "seeds"]].iloc[-1].tolist() == pytest.approx([*ends, 40])


def test_an_event_is_charted_as_the_share_of_all_games_that_have_had_it(figures):
    rows, folder = figures
    line = pd.read_csv(folder / "bell_turn-so-far.csv").query("line == 'turns=6'")
    assert line["mean"].tolist() == pytest.approx(
        [(rows.bell_turn <= t).mean() for t in line.bell_turn]
    )
    assert 0.5 < line["mean"].max() < 1 and set(line.seeds) == {40}
    means = pd.read_csv(folder / "bell_turn-by-turns.csv")["mean"]
    assert means[1] == pytest.approx(rows.bell_turn.fillna(6).mean()) and means[0] > means[1]


def test_each_chart_is_a_vector_picture_beside_its_data(figures):
    pictures = list(figures[1].glob("*.svg"))
    assert len(pictures) > 8 and all(it.with_suffix(".csv").exists() for it in pictures)
    for picture in pictures:
        root = ElementTree.parse(picture).getroot()
        assert root.tag.endswith("}svg") and "nan" not in picture.read_text("utf-8")
