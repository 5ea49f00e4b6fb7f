import pytest
from dashboard.driving import CHROMIUM, QUIET, Asker, Visitor, ending, serving

import hueandcry as hc
from hueandcry.scenarios import Description
from hueandcry.viz.dashboard.tab import Tab

OWN_POLICY = """\
import hueandcry as hc


class Mine(hc.Policy):
    def decide(self, view, decision):
        options = view.options(decision)
        return options[self.rng.integers(len(options))].answer
"""


@pytest.fixture
def own_policy(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(OWN_POLICY)
    return path


@pytest.fixture
def open_tab():
    """Opens a tab without a browser, and returns it with something that asks as one would."""
    tabs = []

    def opened(shown, seed=0, settings=None, **more):
        if isinstance(shown, str):
            shown = Description(hc.load(shown, settings), seed, **more)
        tabs.append(Tab(shown))
        return tabs[-1], Asker(tabs[-1].connect())

    yield opened
    for tab in tabs:
        tab.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Serves a short game whose Hider is the user's own, from the file `policy`."""
    folder = tmp_path_factory.mktemp("server")
    policy, temporary = folder / "mine.py", folder / "temporary"
    policy.write_text(OWN_POLICY)
    game = ("mob-rules", "--set", "turns=3", "--policy", f"hider={policy}:Mine")
    with serving(*game, temporary=temporary) as running:
        running.policy = policy
        yield running
    assert ending(running) == (0, ["The dashboard has stopped."])
    assert not list(temporary.glob("hueandcry-*"))


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser.new_context(viewport={"width": 1280, "height": 720})
        browser.close()


@pytest.fixture(scope="module")
def shared_tab(chromium, server):
    """Loading the page is slow, so a module's tests share one tab."""
    visitor = Visitor(chromium, server.url)
    yield visitor
    visitor.leave()
