"""The intervals, and the two questions put to a game whose true answers are known."""

import re
from typing import Literal

import numpy as np
import pytest
from scipy import stats

import hueandcry as hc
from hueandcry import lab
from hueandcry.lab.intervals import difference, mean
from hueandcry.model import Rule, Settings, setting
from hueandcry.scenarios import rulebook

pytestmark = pytest.mark.usefixtures("no_processes")


class CoinSettings(Settings):
    need: int = setting(20, "The runner wins a d100 roll up to this.", "C-1", ge=0, le=100)
    luck: Literal["none", "much"] = setting("none", "Adds 40.", "C-1", reading=True)
    bonus: float = setting(20.0, "Is added too.", "C-2", ge=0, le=100)
    colour: bool = setting(True, "Does nothing.", "C-2")
    motto: str = setting("", "Cannot be stepped.", "C-2")


class Coin(rulebook("tag")):
    settings_type = CoinSettings
    rules = (Rule("C-1", "text", "Roll."), Rule("C-2", "stand-in", "Add."))

    def turn(self):
        s = self.settings
        won = self.game.dice.d(100) <= s.need + s.bonus + 40 * (s.luck == "much")
        self.game.end("runner" if won else "chaser")
        yield from ()


COIN = hc.Scenario("coin", Coin, CoinSettings())


@pytest.mark.parametrize(("wins", "games"), [(0, 20), (81, 263), (15, 15)])
def test_a_share_has_wilsons_interval(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci(method="wilson")
    found = mean(np.append(np.arange(games) < wins, np.nan), share=True)
    assert found == pytest.approx((wins / games, *expected, games))


def test_a_paired_mean_has_students_interval():
    a, b = np.random.default_rng(1).normal(size=(2, 30))
    expected, found = stats.ttest_rel(a, b), difference(a - b, share=False)
    assert found[1:5] == pytest.approx((*expected.confidence_interval(), 30, expected.pvalue))


@pytest.mark.parametrize(("up", "down"), [(0.25, 0.25), (0.02, 0.02), (0.3, 0.1)])
def test_a_paired_share_interval_covers_the_truth(up, down):
    gaps = np.random.default_rng(2).choice([1.0, -1, 0], (2000, 60), p=[up, down, 1 - up - down])
    covered = [d.low <= up - down <= d.high for d in (difference(row, True) for row in gaps)]
    assert np.mean(covered) > 0.935


def test_verdicts():
    nothing, noise = difference(np.zeros(500), False), difference(np.tile([1.0, -1], 9), True)
    slight = difference(np.repeat([1.0, -1, 0], [20, 8, 72]), True)
    assert lab.judge_differences([difference(np.ones(9), True)]) == ["too few games"]
    assert lab.judge_differences([slight, *[nothing] * 50])[:2] == ["clear", "within noise"]
    assert lab.judge_differences([slight, *[noise] * 50])[:2] == ["could be chance", "within noise"]


def test_balance_closes_in_on_the_even_value(tmp_path):
    found = lab.balance(COIN, "need", (0, 64), runs=60, out=tmp_path, progress=False)
    rolls = sorted(hc.Game(COIN, seed).dice.d(100) for seed in range(60))
    best = int(re.search(r"most even at need=(\d+)", found.text)[1])
    assert rolls[28] <= best + 20 <= rolls[31] and len(found.table) < 12
    assert found.table.verdict.iloc[[0, -1]].tolist() == ["favours chaser", "favours runner"]
    again = lab.balance(COIN, "need", (0, 64), runs=60, out=tmp_path, progress=pytest.fail)
    assert again.text == found.text


def test_balance_says_when_nothing_is_even():
    found = lab.balance(COIN, "colour", settings={"need": 70}, runs=30, progress=False)
    assert found.text.startswith("At every value tried, from false to true, runner wins more.")


def test_readings_are_ranked_and_the_texts_numbers_left_alone():
    found = lab.readings(COIN, runs=60, progress=False)
    assert found.table[["setting", "origin", "verdict"]].values[[0, -1]].tolist() == [
        ["luck", "reading", "clear"],
        ["colour", "stand-in", "no game changed"],
    ]
    assert sorted(found.table.tried) == ["15.0", "25.0", "false", "much"]
    assert found.table["other winner"].tolist() == pytest.approx(found.table.change.abs().tolist())
    assert "luck=much by +" in found.text and found.text.endswith("motto.")
    assert lab.readings(COIN, "Readings", runs=1, progress=False).table.setting.tolist() == ["luck"]


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("balance tag turns --between 1 2 --runs 10", 0, "favours runner"),
        ("readings tag --runs 10 --measure turns_played", 0, "T-2   stand-in  10     12"),
        ("balance tag turns --between 5 1", 2, "a low number and a higher one"),
        ("balance tag chaser", 2, "not a number or a choice"),
        ("balance bottleneck seconds", 2, "does not have two sides"),
        ("readings tag --runs 1 --measure turn_played", 2, "Did you mean 'turns_played'"),
        ("readings tag --only readings", 2, "no reading or stand-in"),
    ],
)
def test_the_commands(hueandcry, words, status, said):
    found, *output = hueandcry(words)
    assert found == status and said in "".join(output)


@pytest.mark.usefixtures("no_processes")
def test_a_fresh_ranking_does_not_claim_to_resume_or_print_an_empty_table(hueandcry):
    status, printed, said = hueandcry("readings slave-mob --only edge_reactions --runs 1")
    assert status == 0 and "Resuming" not in said
    assert printed.startswith("As the rules stand") and "1 left every game" in printed
