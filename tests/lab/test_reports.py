"""The report page, and what the Lab tab lets a browser ask for."""

import re
import shutil
import time
from dataclasses import replace

import pytest

import hueandcry as hc
from hueandcry import lab, viz
from hueandcry.scenarios import Description
from hueandcry.viz.dashboard.experiments import Experiment
from hueandcry.viz.reports.activity import Activity
from hueandcry.viz.reports.comparisons import comparisons, summary

pytestmark = pytest.mark.usefixtures("no_processes")

MARKUP = '</script><img src=x onerror="window.ran=1">'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def decide(self, view, decision):
        return view.options(decision)[-1].answer

    eager, twin = (type(name, (hc.Policy,), {"decide": decide}) for name in ("Eager", MARKUP))
    out, scenario = tmp_path_factory.mktemp("report"), replace(hc.load("tag"), title=MARKUP)
    vary = {"turns": [1, 6], "chaser": [eager, twin]}
    hc.sweep(scenario, 20, vary, out=out, workers=0, progress=False)
    return out


def finished(experiment):
    while experiment.status.get("running"):
        time.sleep(0.01)
    return experiment.status


def test_a_real_difference_is_clear_and_a_twin_is_within_noise(folder):
    results = lab.Results(folder)
    wins = results.measure("chaser wins")
    longer, twin = found = comparisons(results, wins)
    rates = (results.frame.winner == "chaser").groupby(results.frame.turns).mean()
    assert longer.gap.value == pytest.approx(rates[6] - rates[1]) and longer.gap.n == 20
    assert (longer.verdict, twin.verdict, twin.gap.value) == ("clear", "within noise", 0)
    assert "turns=6 against 1: +" in summary(found, wins)
    assert summary([twin], wins).startswith("Every difference is within noise")


def test_rules_are_counted(folder):
    results = lab.Results(folder)
    activity = Activity(results)
    assert activity.count("T-1").mean == pytest.approx(2 * results.frame.turns_played.mean())
    assert activity.count("T-1").fewest == 2 and activity.count("T-2") == (1, 1, 1, 1)
    assert activity.heat("T-1") and not activity.heat("T-2")


@pytest.mark.browser
def test_the_page_stands_alone_keeps_text_as_text_and_leads_to_a_replay(folder):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    file, asked, errors = viz.write_report(folder), [], []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        assert page.inner_text("h1") == MARKUP and not page.evaluate("window.ran")
        page.select_option("[data-measures]", "turns_played")
        shown = page.locator("[data-measure]:visible")
        assert "turns_played" in shown.locator(".lead").inner_text()
        assert (shown.locator("circle").count(), shown.locator(".heat [title]").count()) == (8, 4)
        for kind in ("svg", "csv"):
            with page.expect_download() as saved:
                shown.locator(f"th [data-save={kind}]").click()
            theirs = (folder / "figures" / saved.value.suggested_filename).read_text("utf-8")
            assert (
                saved.value.path().read_text("utf-8").count("against")
                == theirs.count("against")
                == 2
            )
        page.select_option("[data-cell]", "turns=6, chaser=Eager")
        page.fill("[data-seed]", "13")
        page.click("text=Replay")
        assert re.search(r"\{'turns': 6\}\), 13, .*'chaser': Eager", page.inner_text("code"))
    assert not errors and [url for url in asked if not url.startswith("data:")] == [file.as_uri()]


def test_the_report_command_takes_an_unfinished_sweep_and_nothing_else(hueandcry, tmp_path):
    assert hueandcry("report .")[::2] == (
        2,
        "hueandcry: . is not a sweep's folder: it has no sweep.json.\n",
    )
    hueandcry("sweep tag --runs 3 --out s --vary turns=1,2")
    games = tmp_path / "s" / "games.jsonl"
    games.write_bytes(games.read_bytes()[:-20])
    assert hueandcry("report s")[0] == 0
    page = (tmp_path / "s" / "report.html").read_text("utf-8")
    assert "This sweep is unfinished" in page and "too few games" in page
    games.write_bytes(b"")
    assert "no finished game" in hueandcry("report s")[2]


def test_the_tab_measures_sensitivity_and_keeps_series():
    def played(**request):
        experiment = Experiment(Description(hc.load("tag")), request)
        return experiment, finished(experiment)

    study, status = played(kind="sensitivity", vary=[["turns", "1:9"]], method="morris", samples=3)
    assert "What the outcome depends on" in status["report"]
    assert study.file("sensitivity.csv").startswith("key,mu,mu_star,sigma,mu_star_conf")
    assert study.game(2, "1").play().digest in study.file("runs.csv").splitlines()[3]
    sweep = played(kind="sweep", vary=[["turns", "1:2:1"]], runs=1, series=True)[1]
    assert sweep["files"] == ["runs.csv", "series.csv", "report.html"]


def test_the_tab_can_be_stopped():
    experiment = Experiment(
        Description(hc.load("tag")), {"kind": "sweep", "runs": 5000, "vary": []}
    )
    experiment.stop()
    assert "This sweep is unfinished" in finished(experiment)["report"]


@pytest.mark.parametrize(
    "change",
    [
        {"vary": [["policy.chaser", "FILE:Eager"]]},
        {"vary": [["chaser", "FILE:Eager"]]},
        {"vary": [["agent.child", "FILE:Eager"]]},
        {"vary": "turns"},
        {"runs": 10**9},
        {"runs": "3"},
        {"kind": "balance"},
        {"kind": "sensitivity", "method": "sobol", "samples": 10**5},
    ],
)
def test_the_tab_takes_no_file_and_no_endless_sweep(players, change):
    request = {"kind": "sweep", "runs": 1, "vary": []} | change
    if isinstance(request["vary"], list):
        request["vary"] = [[k, text.replace("FILE", str(players))] for k, text in request["vary"]]
    with pytest.raises(hc.InputError):
        Experiment(Description(hc.load("tag")), request)
