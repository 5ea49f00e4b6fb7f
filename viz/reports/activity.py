"""How often each rule fired in a sweep, and where on the table."""

import base64
import io
import json
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from PIL import Image
from scipy.ndimage import gaussian_filter

from hueandcry.lab import MOMENTS_KEY, Results
from hueandcry.model import Floats, InputError, Terrain

from .. import exports

BINS = 120
_GLOW = LinearSegmentedColormap.from_list(
    "glow", ["#f0a81c00", "#f0a81c99", "#e2542bcc", "#c2247ae6", "#4a0d55f2"]
)


class RuleCount(NamedTuple):
    """A rule's events in a mean game, overall and in the cells with the fewest and the most."""

    mean: float
    fewest: float
    most: float
    share_of_games: float


class Activity:
    """Sums over a sweep's games, by rule id. `table` is the first game's terrain, if it is kept."""

    def __init__(self, results: Results) -> None:
        self._games: Counter[int] = Counter()
        self._games_with: Counter[str] = Counter()
        self._events: dict[str, Counter[int]] = defaultdict(Counter)
        self._heat: dict[str, Floats] = defaultdict(lambda: np.zeros((BINS, BINS)))
        for game in results.outcomes():
            if game.bounds is None:
                continue
            self._games[game.cell] += 1
            self._games_with.update(game.counts.keys())
            for rule, count in game.counts.items():
                self._events[rule][game.cell] += count
            corner, size = game.bounds[:2], np.subtract(game.bounds[2:], game.bounds[:2])
            for rule, places in game.places.items():
                bins = (np.subtract(places, corner) / size * BINS).clip(0, BINS - 1).astype(int)
                np.add.at(self._heat[rule], tuple(bins.T), game.counts[rule] / len(places))
        self.table = _read_table(results)

    def count(self, rule: str) -> RuleCount:
        """How often a rule fired."""
        events, games = self._events[rule], self._games
        by_cell = [events[cell] / games[cell] for cell in games]
        share = self._games_with[rule] / games.total()
        return RuleCount(events.total() / games.total(), min(by_cell), max(by_cell), share)

    def heat(self, rule: str = MOMENTS_KEY) -> str | None:
        """Where a rule fired, as a see-through picture that covers the table."""
        if rule not in self._heat:
            return None
        density = gaussian_filter(self._heat[rule].T[::-1], 1.8)
        colours = _GLOW(np.round(np.sqrt(density / density.max()) * 32) / 32, bytes=True)
        png = io.BytesIO()
        Image.fromarray(colours).save(png, "png", optimize=True)
        return _data_url(png)


def table_picture(table: Terrain) -> str:
    """The terrain from edge to edge."""
    left, bottom, right, top = table.bounds
    inches = 6 / max(right - left, top - bottom)
    figure = Figure((max(0.1, (right - left) * inches), max(0.1, (top - bottom) * inches)), 120)
    axes = figure.add_axes((0, 0, 1, 1))
    exports.draw_terrain(axes, table)
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="auto")
    axes.set_axis_off()
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return _data_url(png)


def _read_table(results: Results) -> Terrain | None:
    file = results.terrain_file
    if not file.exists():
        return None
    try:
        return Terrain.from_json(json.loads(file.read_bytes()))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged; run the sweep again to have it rewritten.") from None


def _data_url(png: io.BytesIO) -> str:
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
