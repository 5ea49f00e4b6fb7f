"""Photographs the page for docs/images, with Chromium: `python -m docs.pictures [NAME...]`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from imageio_ffmpeg import get_ffmpeg_exe

from benchmarks.browser import PLAYER, dashboard

IMAGES = Path(__file__).parent / "images"
SEED, FIRST_TURN = 0, 2
SECONDS, RATE, SPEED = 12, 10, 3
"""The film's length, its pictures a second, and how much faster than life it is."""
GIF = (
    "scale=960:-1:flags=lanczos,split[a][b];[a]palettegen=stats_mode=full[colours];"
    "[b][colours]paletteuse=dither=none:diff_mode=rectangle"
)


def _do(page: Any, script: str) -> Any:
    """Run a script, in which `p` is the player, and wait for the page to show its effect."""
    value = page.evaluate(f"((p) => ({script}))({PLAYER})")
    page.wait_for_function(f"{PLAYER}.ready")
    return value


def film(page: Any, out: Path) -> None:
    """The playhead is held and moved by hand, so a slow machine makes the same film."""
    start = _do(page, f"p.reels[0].turns[{FIRST_TURN - 1}].time")
    _do(page, f"p.setSpeed({SPEED}), p.playing = p.scrubbing = true")
    with TemporaryDirectory() as folder:
        for number in range(SECONDS * RATE):
            _do(page, f"p.seek({start + number * SPEED / RATE})")
            page.screenshot(path=Path(folder, f"{number}.png"))
        source = ("-framerate", str(RATE), "-i", str(Path(folder, "%d.png")))
        ffmpeg = [get_ffmpeg_exe(), "-y", "-v", "error", *source, "-lavfi", GIF, str(out)]
        subprocess.run(ffmpeg, check=True)


def still(page: Any, out: Path) -> None:
    """The Pursuer's view of a scan, with the pursuer who made it in the inspector."""
    _do(page, "p.playing = p.scrubbing = false, p.setSpeed(1)")
    page.get_by_role("button", name="Pursuer", exact=True).click()
    page.wait_for_function(f"{PLAYER}.viewer === 'pursuer' && {PLAYER}.ready")
    scan = f"p.reels[0].events.findLast((e) => e.turn === {FIRST_TURN} && e.rule === 'MR-11')"
    _do(page, f"p.select({scan}.actor), p.seek({scan}.time + 0.3)")
    page.screenshot(path=out)


def witness(page: Any, out: Path) -> None:
    """The word spreading from street to street, beside the slider that sets how fast."""
    page.wait_for_function(f"{PLAYER}?.ready")
    page.get_by_label("Colour by").select_option("informed")
    _do(page, "p.setSpeed(8), p.camera.zoom(2.6, 290, 290)")
    page.wait_for_function(f"{PLAYER}.time > 9")
    _do(page, "p.playing = false, p.setSpeed(1), p.seek(9)")
    page.get_by_role("button", name="Set up", exact=True).click()
    page.get_by_label("alertness slider").wait_for()
    page.wait_for_timeout(600)
    page.screenshot(path=out)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    wanted = sys.argv[1:] or ["dashboard", "witness"]
    if "dashboard" in wanted:
        with dashboard("mob-rules", "--seed", str(SEED)) as tab:
            tab.wait_for_function(f"{PLAYER}?.reels[0]?.result")
            film(tab, IMAGES / "dashboard.gif")
            still(tab, IMAGES / "dashboard.png")
    if "witness" in wanted:
        agent = f"civilian={IMAGES.parents[1] / 'examples' / 'witness.py'}:Witness"
        with dashboard("city", "--agent", agent, "--set", "agent.civilian.alertness=0.05") as tab:
            witness(tab, IMAGES / "witness.png")
