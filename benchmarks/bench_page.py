"""The page in Chromium, beside stock SolaraViz and any other version of ours."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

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

# The milliseconds between pictures, the seconds played, and the states passed, for some seconds.
WATCH = f"""(seconds) => new Promise((done) => {{
  const [p, gaps, states] = [{PLAYER}, [], new Set()];
  let [first, last, shown] = [];
  const tick = (now) => {{
    const {{ time, frame }} = p.focus.pose;
    if (time !== shown) gaps.push(now - (last ?? now)), (last = now), (shown = time);
    first ??= [now, time];
    states.add(frame.index);
    if (now - first[0] < 1000 * seconds) return requestAnimationFrame(tick);
    done([gaps.slice(1), (now - first[0]) / 1000, time - first[1], states.size - 1]);
  }};
  requestAnimationFrame(tick);
}})"""

# With no exits and slow chasers the hunt lasts, so that every layer has something to show.
LONG_CHASE = ("chase", "--set", "exits_at=[]", "--set", "agent.chaser.top_speed=3", "--seed", "3")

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
        with tab_on(sys.executable, "-c", STOCK_SERVER, SOLARA_APP=str(app), **quiet) as page:
            page.wait_for_selector(".widget-image")
            page.get_by_role("button", name="▶").click()
            picture = "document.querySelector('.widget-image')?.src"
            return float(page.evaluate(RATE, [picture, seconds]))


class _Seen(NamedTuple):
    """Pictures and new states a second, the share of real time, and milliseconds."""

    pictures: float
    states: float
    pace: float
    long_gap: float
    mean_pause: float
    slowest_pause: float

    @property
    def rate(self) -> str:
        return f"{self.pictures:.0f}, at {self.pace:.2f} of real time"


def _watch(page: Any, seconds: float, clicks: int) -> _Seen:
    page.wait_for_function(f"{PLAYER}?.time > {seconds / 4}")
    gaps, waited, played, states = page.evaluate(WATCH, seconds)
    if not page.evaluate(f"{PLAYER}.playing"):
        raise SystemExit("The game ended while the page was being measured.")
    long_gap = sorted(gaps)[int(0.95 * len(gaps))] if gaps else 1000 * waited
    pauses = [_pause(page) for _ in range(clicks)] or [0]
    rates = (len(gaps) / waited, states / waited, played / waited)
    return _Seen(*rates, long_gap, fmean(pauses), max(pauses))


def _cities(pythons: list[str], people: int, seconds: float, clicks: int) -> list[_Seen]:
    """For each interpreter the median of its rounds, showing the whole town. They take turns."""
    rounds: list[list[_Seen]] = [[] for _ in pythons]
    for _ in range(3 if len(pythons) > 1 and clicks > 1 else 1):
        for python, seen in zip(pythons, rounds, strict=True):
            with dashboard("city", "--set", f"civilians={people}", python=python) as page:
                page.wait_for_function(f"{PLAYER}?.ready")
                page.evaluate(f"{PLAYER}.showWholeTable?.()")  # 0.1.0 shows nothing else
                seen.append(_watch(page, seconds, clicks))
    return [_Seen(*map(median, zip(*seen, strict=True))) for seen in rounds]


def _chase(seconds: float) -> list[Row]:
    with dashboard(*LONG_CHASE) as page:
        seen = _watch(page, seconds, 0)
    smooth = seen.pictures >= 30 and seen.pace >= 0.98
    what = "`chase` with its layers on and the camera following: pictures a second"
    return [
        Row(what, seen.rate, target="at least 30, at real time", met=smooth),
        Row("The time between its pictures, 95th percentile", f"{seen.long_gap:.0f} ms"),
    ]


def measure(quick: bool) -> list[Row]:
    """The quick run leaves out `chase` and SolaraViz, which take long to start."""
    people, seconds, clicks = (1000, 0.5, 1) if quick else (10_000, 20, 20)
    other = os.environ.get("HUEANDCRY_OTHER_PYTHON")
    ours, *theirs = _cities([sys.executable, *filter(None, [other])], people, seconds, clicks)
    drawing = Row(
        f"The page, {people:,} people in a live city, no GPU: pictures a second", ours.rate
    )
    what = "From a click on Pause to a still picture, the"
    pauses = [
        Row(f"{what} {which} of {clicks}", f"{ms:.1f} ms", target="under 100 ms", met=ms < 100)
        for which, ms in zip(("mean", "slowest"), ours[-2:], strict=True)
    ]
    news = Row("New states of the model that it shows a second", f"{ours.states:.1f}")
    if other:
        asked = "from importlib.metadata import version; print(version('hueandcry'))"
        version = subprocess.check_output([other, "-P", "-c", asked], text=True).strip()
        (old,) = theirs
        ratio = f"{ours.pictures / old.pictures:.2f}"
        drawing = drawing._replace(peer=f"{version}: {old.rate}", ratio=ratio)
        pauses = [
            row._replace(peer=f"{version}: {was:.1f} ms", ratio=f"{now / was:.2f}")
            for row, now, was in zip(pauses, ours[-2:], old[-2:], strict=True)
        ]
    if quick:
        return [drawing, *pauses, news]
    stock = _stock(people, seconds)
    news = news._replace(peer=f"stock SolaraViz: {stock:.2f}", ratio=f"{ours.states / stock:.1f}×")
    return [drawing, *pauses, news, *_chase(seconds)]
