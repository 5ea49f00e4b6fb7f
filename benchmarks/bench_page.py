"""The page in Chromium, beside stock SolaraViz."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .browser import PLAYER, dashboard, tab_on
from .table import Row

# Its people only jitter, so that nearly all of its time goes on drawing.
STOCK_PAGE = """
import mesa
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent
from mesa.visualization import SolaraViz, make_space_component

class Crowd(mesa.Model):
    def __init__(self):
        super().__init__(rng=1)
        self.space = ContinuousSpace([[0, 200], [0, 200]], random=self.random, n_agents={people})
        for _ in range({people}):
            ContinuousSpaceAgent(self.space, self).position = self.rng.uniform(20, 180, 2)

    def step(self):
        self.space.agent_positions += self.rng.normal(0, 0.2, ({people}, 2))

dots = make_space_component(lambda agent: dict(size=2, color="gray"))
Page = SolaraViz(Crowd(), components=[dots])
"""

# The dashboard's guard keeps Solara from fetching anything.
STOCK_SERVER = """
import uvicorn
from solara.server import settings, starlette
from hueandcry.viz.dashboard.guard import guarded

uvicorn.run(guarded(starlette.app, settings.assets.proxy_cache_dir, True), port=0, access_log=False)
"""

# How often a second `look` has changed when the browser draws, from one change to another.
RATE = """([look, seconds]) => new Promise((done, failed) => {
  setTimeout(() => failed("the picture stands still"), 1000 * (seconds + 120));
  const read = new Function(`return ${look}`);
  let [last, start, changes] = [read(), null, -1];
  const tick = (now) => {
    const seen = read();
    if (seen !== last) {
      [last, start, changes] = [seen, start ?? now, changes + 1];
      if (now - start >= 1000 * seconds) return done((1000 * changes) / (now - start));
    }
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
})"""

# The milliseconds from the next click to the picture after it, from which nothing may move.
AWAIT_PAUSE = f"""() => {{
  window.paused = new Promise((done, failed) => addEventListener("click", async (click) => {{
    await new Promise(requestAnimationFrame);
    const [taken, time] = [performance.now() - click.timeStamp, {PLAYER}.time];
    setTimeout(() => ({PLAYER}.time === time ? done(taken) : failed("it went on playing")), 200);
  }}, {{ once: true }}));
}}"""


def _pause(page: Any) -> float:
    page.wait_for_timeout(300)
    page.evaluate(AWAIT_PAUSE)
    page.get_by_role("button", name="Pause", exact=True).click()
    taken: float = page.evaluate("paused")
    page.get_by_role("button", name="Play", exact=True).click()
    return taken


def _stock(people: int, seconds: float) -> float:
    with TemporaryDirectory() as folder:
        (app := Path(folder, "stock.py")).write_text(STOCK_PAGE.format(people=people))
        quiet = {"SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false", "SOLARA_MODE": "production"}
        with tab_on("-c", STOCK_SERVER, SOLARA_APP=str(app), **quiet) as page:
            page.wait_for_selector(".widget-image")
            page.get_by_role("button", name="▶").click()
            picture = "document.querySelector('.widget-image')?.src"
            return float(page.evaluate(RATE, [picture, seconds]))


def measure(quick: bool) -> list[Row]:
    """The quick run leaves out SolaraViz, which takes long to start."""
    people, seconds, clicks = (1000, 0.5, 1) if quick else (10_000, 20, 10)
    clocks = f"[{PLAYER}.time, performance.now() / 1000]"
    with dashboard("city", "--set", f"civilians={people}") as page:
        page.wait_for_function(f"{PLAYER}?.time > {seconds / 4}")
        before = page.evaluate(clocks)
        pictures = page.evaluate(RATE, [f"{PLAYER}.focus.pose.time", seconds])
        played, waited = (b - a for a, b in zip(before, page.evaluate(clocks), strict=True))
        passed = f"{PLAYER}.focus.reel.times.findLastIndex((time) => time <= {PLAYER}.time)"
        states = page.evaluate(RATE, [passed, seconds])
        pause = max(_pause(page) for _ in range(clicks))
    drawing = Row(
        f"The page, {people:,} people in a live city, no GPU: pictures a second",
        f"{pictures:.0f}, at {played / waited:.2f} of real time",
    )
    news = Row("New states of the model that it shows a second", f"{states:.1f}")
    if not quick:
        stock = _stock(people, seconds)
        news = Row(*news[:2], f"stock SolaraViz: {stock:.2f}", f"{states / stock:.1f}×")
    what = f"From a click on Pause to a still picture, the slowest of {clicks}"
    return [drawing, news, Row(what, f"{pause:.0f} ms", target="under 100 ms", met=pause < 100)]
