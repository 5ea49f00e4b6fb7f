"""The page in Chromium beside stock SolaraViz, and seeking in a long recording."""

import os
import shutil
import socket
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import hueandcry as hc
from hueandcry.viz.player.reel import Reel
from hueandcry.viz.player.wire import pack

from .table import Row

PEOPLE = 10_000
SECONDS = 20
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
PLAYER = "document.querySelector('.hue-player')?.player"

# Its people only jitter, so that nearly all of its time goes on drawing.
STOCK = f"""
import mesa
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent
from mesa.visualization import SolaraViz, make_space_component

class Crowd(mesa.Model):
    def __init__(self):
        super().__init__(rng=1)
        self.space = ContinuousSpace([[0, 200], [0, 200]], random=self.random, n_agents={PEOPLE})
        for _ in range({PEOPLE}):
            ContinuousSpaceAgent(self.space, self).position = self.rng.uniform(20, 180, 2)

    def step(self):
        self.space.agent_positions += self.rng.normal(0, 0.2, ({PEOPLE}, 2))

dots = make_space_component(lambda agent: {{"size": 2, "color": "gray"}})
Page = SolaraViz(Crowd(), components=[dots], play_interval=1)
"""

# How many different things `look` returns in some seconds, as a rate.
RATE = """([look, seconds]) => new Promise((done) => {
  const [read, start] = [new Function(`return ${look}`), performance.now()];
  let [last, changes] = [read(), 0];
  const tick = (now) => {
    const seen = read();
    changes += seen !== last;
    last = seen;
    if (now - start < 1000 * seconds) requestAnimationFrame(tick);
    else done((1000 * changes) / (now - start));
  };
  requestAnimationFrame(tick);
})"""

# The milliseconds from a click on Pause to the next picture, after which nothing may move.
PAUSE = f"""async () => {{
  const [player, picture] = [{PLAYER}, () => new Promise(requestAnimationFrame)];
  await new Promise((done) => setTimeout(done, 500));
  const start = performance.now();
  player.timeline.play.click();
  await picture();
  const [taken, time] = [performance.now() - start, player.time];
  await new Promise((done) => setTimeout(done, 500));
  if (player.time !== time) throw new Error("it went on playing");
  player.timeline.play.click();
  return taken;
}}"""


@contextmanager
def _page(arguments: list[str], environment: dict[str, str]) -> Iterator[Any]:
    """A browser tab on a server that is run as `python ARGUMENTS --port N`."""
    from playwright.sync_api import sync_playwright

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = [sys.executable, *arguments, "--port", str(port)]
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen(words, env=os.environ | environment, **quiet)
    try:
        while server.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.2)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=FLAGS
            )
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(600_000)
            page.goto(f"http://127.0.0.1:{port}/")
            yield page
    finally:
        server.terminate()
        server.wait()


def _drawing(folder: Path) -> list[Row]:
    city = ["serve", "city", "--set", f"civilians={PEOPLE}", "--no-browser"]
    with _page(["-m", "hueandcry", *city], {}) as page:
        page.wait_for_function(f"{PLAYER}?.time > 5")
        ours = page.evaluate(RATE, [f"{PLAYER}.focus.pose.time", SECONDS])
        pause = max(page.evaluate(PAUSE) for _ in range(10))
    (folder / "stock.py").write_text(STOCK)
    solara = {"SOLARA_APP": str(folder / "stock.py"), "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false"}
    with _page(["-m", "uvicorn", "solara.server.starlette:app"], solara) as page:
        page.wait_for_selector(".widget-image")
        page.get_by_role("button", name="▶").click()
        stock = page.evaluate(RATE, ["document.querySelector('.widget-image')?.src", 2 * SECONDS])
    return [
        Row(
            f"The page, {PEOPLE:,} people in a live city, no GPU",
            f"{ours:.0f} pictures a second",
            f"stock SolaraViz {stock:.2f}",
            f"{ours / stock:.0f}×",
            "at least 30×",
            ours >= 30 * stock,
        ),
        Row("Pause in that city, the slowest of ten clicks", f"{pause:.0f} ms"),
    ]


def _seeking(folder: Path, people: int, seconds: tuple[int, int]) -> list[Row]:
    """A seek is what the player asks for: the frames on either side of a moment, packed."""
    paths = [folder / f"{length}.hue" for length in seconds]
    for path, length in zip(paths, seconds, strict=True):
        game = hc.Game(hc.load("plaza", {"people": people, "seconds": length}))
        with hc.Recorder(game, path):
            game.run()

    def seek(reel: Reel, share: float) -> float:
        start = time.process_time()
        index = int(share * (len(reel.clock) - 1))
        pack(reel.frames([index, index + 1]))
        return time.process_time() - start

    with hc.Recording(paths[0]) as short, hc.Recording(paths[1]) as long:
        reels = [Reel(recording, "everyone") for recording in (short, long)]
        shares = np.random.default_rng(0).random(200)
        taken = [[seek(reel, share) for reel in reels] for share in shares]
        quick, slow = (median(column) for column in zip(*taken, strict=True))
        played = long.times()[-1]
    tracemalloc.start()
    with hc.Recording(paths[1]) as long:
        reel = Reel(long, "everyone")
        pack(reel.news({}))
        for share in shares:
            seek(reel, share)
    held, size = tracemalloc.get_traced_memory()[1] / 1e6, paths[1].stat().st_size / 1e6
    tracemalloc.stop()
    return [
        Row(
            f"A seek in {played:.0f} s of {people:,} people",
            f"{1000 * slow:.2f} ms",
            f"in {seconds[0]} s: {1000 * quick:.2f} ms",
            f"{slow / quick:.2f}×",
            "at most 2×",
            slow <= 2 * quick,
        ),
        Row(
            "Python's memory to open it and seek 200 times",
            f"{held:.1f} MB",
            f"the file: {size:.0f} MB",
        ),
    ]


def measure(quick: bool) -> list[Row]:
    """The quick run leaves out the browser."""
    with TemporaryDirectory() as folder:
        if quick:
            return _seeking(Path(folder), 200, (1, 5))
        return _drawing(Path(folder)) + _seeking(Path(folder), PEOPLE, (10, 600))
