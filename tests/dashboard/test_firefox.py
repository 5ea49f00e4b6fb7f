"""The main path in a stock Firefox, which Playwright cannot drive, over WebDriver BiDi."""

import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from dashboard.driving import ENDED, PATIENCE, PICTURE, eventually
from websockets.sync.client import connect

pytestmark = [pytest.mark.browser, pytest.mark.one_python]

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
QUIET = (
    *("network.captive-portal-service.enabled", "network.connectivity-service.enabled"),
    *("app.normandy.enabled", "browser.region.update.enabled", "dom.push.connection.enabled"),
    *("extensions.getAddons.cache.enabled", "media.gmp-manager.updateEnabled"),
)
# The middle of the first thing with a selector and some words, once it is still and in reach.
FIND = """((selector, words) => {
  const found = [...document.querySelectorAll(selector)]
    .find((it) => it.checkVisibility() && it.textContent.includes(words));
  found?.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = found?.getBoundingClientRect() ?? {};
  const at = [Math.round(x + width / 2), Math.round(y + height / 2)];
  const moving = document.querySelector('[class*="transition-enter"]');
  return Boolean(found) && !moving && found.contains(document.elementFromPoint(...at)) && at;
})"""


class Firefox:
    """One tab, which fails at any error on the page."""

    def __init__(self, socket):
        self.socket, self.numbers = socket, count()
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = {"context": self.send("browsingContext.create", type="tab")["context"]}
        size = {"width": 1280, "height": 800}
        self.send("browsingContext.setViewport", viewport=size, **self.tab)

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE))).get("id") != number:
            assert reply["params"]["level"] != "error", reply
        assert reply["type"] == "success", reply
        return reply["result"]

    def read(self, expression):
        player = "document.querySelector('.hue-player')?.player"
        script = f"JSON.stringify(((p) => p && ({expression}))({player}) ?? null)"
        reply = self.send("script.evaluate", expression=script, target=self.tab, awaitPromise=False)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def until(self, condition):
        eventually(lambda: self.read(f"Boolean(p.ready && ({condition}))"))

    def click(self, selector, words=""):
        x, y = eventually(lambda: self.read(f"{FIND}({selector!r}, {words!r})"))
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press])

    def key(self, key):
        self._act("key", [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", actions=[source], **self.tab)


@pytest.fixture
def firefox(tmp_path):
    if not FIREFOX:
        pytest.skip("needs firefox-esr or firefox on PATH")
    (tmp_path / "user.js").write_text("".join(f'user_pref("{it}", false);\n' for it in QUIET))
    words = [FIREFOX, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with (log := tmp_path / "log").open("w") as output:
        process = subprocess.Popen(words, stdout=output, stderr=output)
    try:
        address = eventually(lambda: re.search(r"ws://[\d.]+:\d+(?=\s)", log.read_text()))[0]
        with connect(f"{address}/session", max_size=None, proxy=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait(PATIENCE)


def test_a_game_is_watched_explained_forked_played_and_kept_and_the_chase_runs(firefox, server):
    firefox.send("browsingContext.navigate", url=server.url, wait="complete", **firefox.tab)
    firefox.until(f"p.playing && {ENDED}")
    firefox.click(".hue-moment")
    firefox.until("!p.playing && document.querySelector('.hue-event[aria-current]')")
    firefox.click("[role=tab]", "Inspector")
    firefox.until("document.querySelector('.hue-inspector .hue-statement')")
    firefox.key("\ue010")  # End
    firefox.until("document.querySelector('.hue-outcome').innerText.includes('Won by')")

    firefox.click(".v-btn", "What if")
    firefox.click(".hue-go")
    firefox.until(f"p.comparing && {ENDED}")
    firefox.click(".hue-branch button")
    firefox.until("!p.comparing || document.querySelector('.hue-question')")
    if firefox.read("p.comparing"):
        firefox.click(".v-btn", "Drop it")
    firefox.until("!p.comparing")

    firefox.click(".v-btn", "Take a seat")
    firefox.click(".v-list-item", "Play pursuer")
    firefox.until("p.reels[0].question")
    first = firefox.read("(p.seek(p.end), p.reels[0].question.number)")
    firefox.until("p.seat.question")
    firefox.key("p")
    firefox.until(f"p.reels[0].question?.number > {first}")
    asked = firefox.read("p.reels[0].question.number")
    firefox.send("browsingContext.reload", wait="complete", **firefox.tab)
    firefox.until(f"p.reels[0].question?.number === {asked}")

    firefox.click(".hue-scenario")
    firefox.click(".hue-choice", "chase")
    firefox.click(".v-btn", "Drop it")
    firefox.until("p.reels[0].name === 'chase' && p.time > 1")
    firefox.until(f"{PICTURE} !== {json.dumps(firefox.read(PICTURE))}")
