"""Photographs the page for docs/images and the gallery: `python -m docs.pictures [NAME...]`."""

import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image

import hueandcry as hc
from benchmarks.browser import PLAYER, dashboard
from hueandcry.viz.dashboard.gallery import PICTURES
from hueandcry.viz.drawing import PALETTE

IMAGES = Path(__file__).parent / "images"
SEED, FIRST_TURN = 0, 2
SECONDS, RATE, MOST_BYTES = 12, 8, 2_900_000
"""The film's length, its pictures a second, and its greatest size."""
CLIP = {"x": 0, "y": 47, "width": 954, "height": 621}
"""The panels and the table, without the log."""
CARDS = {
    "chase": ("", 6, 1.25),
    "drive": ("First in", -6, 1.4),
    "night-raid": ("Alarm", 1, 1.25),
    "forum": ("Captured", 1, 1.3),
    "mob-rules": ("Unmasked", 0.6, 1),
    "dead-drop": ("The drop", 0.6, 1),
    "ambush": ("Unmasked", 0.6, 1.2),
    "city": ("False arrest", 3, 1),
    "slave-mob": ("Hunt", 1, 1.1),
    "slave-mob-no-market": ("Captured", 1, 1.4),
    "cattle-raid": ("", 170, 1.6),
    "bottleneck": ("", 12, 1.1),
    "plaza": ("", 22, 1.2),
}
"""For each scenario: a turning point, the seconds after it or the start, and a zoom."""
CARD_SEEDS = {"chase": "3"}
_CARD = {"x": 14, "y": 14, "width": 800, "height": 500}
_FRAME = """([p, at, zoom]) => {
  const [{ camera }, [left, bottom, right, top]] = [p, p.focus.view.terrain.box];
  const filling = Math.max(camera.width / (right - left), camera.height / (top - bottom));
  const middle = [(left + right) / 2, (bottom + top) / 2];
  const [x, y] = p.directed ? [camera.x, camera.y] : (at ?? middle);
  const scale = zoom * Math.max(p.directed ? camera.scale : 0, filling);
  p.onAction = false;
  camera.glide({ x, y, scale }, 99);
}"""
_TYPE = """(field, value) => {
  field.value = value;
  field.dispatchEvent(new Event("input"));
  field.dispatchEvent(new KeyboardEvent("keydown", { keyCode: 13 }));
}"""
_BARE = """
.hue-stages { position: fixed !important; z-index: 9; width: 828px; height: 528px; }
.hue-stage > :not(canvas), .hue-centre ~ *, .hue-bar { visibility: hidden; }
"""


def _do(page: Any, script: str) -> Any:
    """Run a script, in which `p` is the player, and wait for the page to show its effect."""
    value = page.evaluate(f"((p) => ({script}))({PLAYER})")
    page.wait_for_function(f"{PLAYER}.ready")
    return value


def best_chase() -> tuple[int, list[float]]:
    """The first seed in which he is lost, found again and taken, and the box that he runs in."""
    for seed in range(50):
        game, track = hc.Game(hc.load("chase"), seed), []
        (fugitive,) = (it for it in game.agents if it.kind == "fugitive")
        while game.running and game.clock < 60:
            game.step()
            track.append(np.subtract(fugitive.xy, game.terrain.bounds[:2]))
        if game.winner == "chaser" and game.clock > 25 and game.result.metrics["times_lost"]:
            return seed, [*np.min(track, axis=0), *np.max(track, axis=0)]
    raise SystemExit("None of the first 50 seeds tells that story.")


def film(page: Any, box: list[float], out: Path) -> None:
    """A whole chase. The playhead is moved by hand, so a slow machine makes the same film.

    The camera stands still, which keeps the file small.
    """
    page.wait_for_function(f"{PLAYER}?.ready")
    _do(page, "p.setSpeed(16), p.touched = true, p.onAction = false")
    page.wait_for_function(f"{PLAYER}.reels[0].result")
    left, bottom, right, top = box
    fit = f"Math.min(p.camera.width / {right - left + 36}, p.camera.height / {top - bottom + 36})"
    middle = f"x: {(left + right) / 2}, y: {(bottom + top) / 2}"
    _do(page, f"p.camera.glide({{ {middle}, scale: {fit} }}, 99)")
    end = _do(page, f"p.playing = p.scrubbing = true, p.setSpeed(p.end / {SECONDS}), p.end")
    times = [*np.linspace(0.4, end - 0.01, SECONDS * RATE), *[end - 0.01] * RATE]
    frames = []
    for time in times:
        _do(page, f"p.seek({time})")
        frames.append(Image.open(BytesIO(page.screenshot(clip=CLIP))).convert("RGB"))
    for width in range(760, 400, -40):
        size = (width, width * CLIP["height"] // CLIP["width"])
        write_gif([np.array(it.resize(size, Image.Resampling.BOX)) for it in frames], out)
        if out.stat().st_size < MOST_BYTES:
            break


def write_gif(frames: list[Any], out: Path) -> None:
    """A pixel that changes only a little is left as it was, which keeps the file small."""
    with TemporaryDirectory() as folder:
        held = frames[0].copy()
        for number, frame in enumerate(frames):
            changed = np.abs(frame.astype(int) - held).max(axis=2) > 11
            held[changed] = frame[changed]
            Image.fromarray(held).save(Path(folder, f"{number}.png"))
        # The figures are too few pixels to earn their colours a place in the palette.
        sample = Image.fromarray(np.vstack(frames[:: len(frames) // 4]))
        for row, colour in enumerate([*PALETTE["sides"][:2], *PALETTE["tones"].values(), "#fff"]):
            sample.paste(colour, (0, 40 * row, 200, 40 * row + 40))
        sample.save(Path(folder, "sample.png"))
        source = ("-framerate", str(RATE), "-i", "%d.png", "-i", "sample.png")
        graph = "[1]palettegen=128[p];[0][p]paletteuse=dither=none:diff_mode=rectangle"
        ffmpeg = [get_ffmpeg_exe(), "-y", "-v", "error", *source, "-lavfi", graph, out.resolve()]
        subprocess.run(ffmpeg, check=True, cwd=folder)


def still(page: Any, out: Path) -> None:
    """The Pursuer's view of a scan, with the pursuer who made it in the inspector."""
    _do(page, "p.playing = false, p.setSpeed(1)")
    page.get_by_role("button", name="Pursuer", exact=True).click()
    page.wait_for_function(f"{PLAYER}.viewer === 'pursuer' && {PLAYER}.ready")
    scan = f"p.reels[0].events.findLast((e) => e.turn === {FIRST_TURN} && e.rule === 'MR-11')"
    _do(page, f"p.select({scan}.actor), p.seek({scan}.time + 0.3)")
    page.screenshot(path=out)


def cards(page: Any, names: list[str]) -> None:
    """The table alone, at a turning point or else in mid-game, for the gallery and the README."""
    page.wait_for_function(f"{PLAYER}?.ready")
    page.add_style_tag(content=_BARE)
    for name in names:
        moment, later, zoom = CARDS[name]
        page.locator(".hue-scenario").evaluate("(button) => button.click()")
        page.locator(f'.hue-choice[data-name="{name}"]').click()
        page.wait_for_function(f"{PLAYER}.reels[0].name === '{name}' && {PLAYER}.ready")
        if seed := CARD_SEEDS.get(name):
            page.get_by_label("Seed", exact=True).evaluate(_TYPE, seed)
            page.wait_for_function(f"{PLAYER}.reels[0].seed === '{seed}' && {PLAYER}.ready")
        _do(page, "p.playing = true, p.setSpeed(16)")
        event = f"p.reels[0].events.find((it) => it.moment === '{moment}')"
        when = f"({event}?.time + {later})" if moment else later
        page.wait_for_function(f"((p) => p.end > {when} || !p.reels[0].going)({PLAYER})")
        _do(page, f"p.playing = false, p.seek({when} || p.end / 2)")
        page.wait_for_timeout(3000 * _do(page, "p.directed"))
        page.evaluate(_FRAME, [page.evaluate_handle(PLAYER), _do(page, f"{event}?.at"), zoom])
        page.wait_for_timeout(500)
        picture = Image.open(BytesIO(page.screenshot(clip=_CARD))).convert("RGB")
        if name in ("drive", "night-raid", "forum"):
            picture.quantize(255, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png")
        small = picture if name == "chase" else picture.resize((480, 300), Image.Resampling.LANCZOS)
        small.save(PICTURES / f"{name}.webp", quality=72, method=6)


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
    wanted = sys.argv[1:] or ["chase", "dashboard", "witness", "gallery"]
    if "chase" in wanted:
        seed, box = best_chase()
        with dashboard("chase", "--seed", str(seed)) as tab:
            film(tab, box, IMAGES / "chase.gif")
    if "dashboard" in wanted:
        with dashboard("mob-rules", "--seed", str(SEED)) as tab:
            tab.wait_for_function(f"{PLAYER}?.reels[0]?.result")
            still(tab, IMAGES / "dashboard.png")
    if "witness" in wanted:
        agent = f"civilian={IMAGES.parents[1] / 'examples' / 'witness.py'}:Witness"
        with dashboard("city", "--agent", agent, "--set", "agent.civilian.alertness=0.05") as tab:
            witness(tab, IMAGES / "witness.png")
    if chosen := [it for it in CARDS if "gallery" in wanted or f"gallery/{it}" in wanted]:
        with dashboard("bottleneck") as tab:
            cards(tab, chosen)
