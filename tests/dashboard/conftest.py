import pytest
from dashboard.driving import CHROMIUM, QUIET, Asker, serving

import hueandcry as hc
from hueandcry.viz.dashboard.setup import Setup
from hueandcry.viz.dashboard.tab import Tab

OWN_POLICY = """\
import hueandcry as hc


class Mine(hc.Policy):
    def decide(self, view, decision):
        options = view.options(decision)
        return options[self.rng.integers(len(options))].answer
"""


@pytest.fixture(scope="module")
def own_policy(tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "mine.py"
    path.write_text(OWN_POLICY)
    return path


@pytest.fixture
def open_tab():
    """Opens a tab without a browser, and returns it with something that asks as one would."""
    tabs = []

    def opened(shown, seed=0, settings=None, **more):
        launch = Setup(hc.load(shown, settings), seed, **more) if isinstance(shown, str) else shown
        tabs.append(Tab(launch, lambda: None))
        return tabs[-1], Asker(tabs[-1].player)

    yield opened
    for tab in tabs:
        tab.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    temporary = tmp_path_factory.mktemp("server") / "temporary"
    with serving("mob-rules", "--set", "turns=3", temporary=temporary) as running:
        yield running
    assert (running.returncode, running.errors) == (0, "The dashboard has stopped.\n")
    assert not list(temporary.glob("hueandcry-*"))


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser.new_context(viewport={"width": 1280, "height": 720})
        browser.close()
