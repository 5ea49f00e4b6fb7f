"""A scenario's table as it is set up, with the axes that its author needs to place things."""

import warnings
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from hueandcry.model import EVERYONE, Floats, Frame, Game, Scene, Terrain, legend_of

from ..drawing import PALETTE
from .figures import draw_figures
from .marks import Marks
from .playhead import Moment
from .scenery import draw_terrain
from .sheet import Sheet

_MOST_NAMES = 40
_COLUMNS = ("xy", "kind", "state", "side", "heading", "radius", "half_length")


def draw_set_up(terrain: Terrain, game: Game | None, title: str, out: Path) -> None:
    """Write a PNG of `terrain`, with the figures of `game` if it could be set up."""
    x0, y0, x1, y1 = terrain.bounds
    scale = min(760 / (x1 - x0), 600 / (y1 - y0))
    table = np.array([x1 - x0, y1 - y0]) * scale
    size = np.maximum(table, (360, 0)) + np.array([100, 100])
    figure = Figure(tuple(size / 72), dpi=130)
    axes = figure.add_axes((*(65, 55) / size, *table / size))
    draw_terrain(axes, terrain)
    unit = "inches" if terrain.unit == "inch" else "metres"
    axes.set(xlabel=f"x, {unit}", ylabel=f"y, {unit}", facecolor=PALETTE["backdrop"])
    axes.ticklabel_format(useOffset=False, style="plain")
    axes.grid(color=PALETTE["ink"], alpha=0.15)
    axes.set_title(title, parse_math=False, usetex=False)
    figure.text(0.99, 0.01, terrain.credit, ha="right", size=9, parse_math=False, usetex=False)
    named = sorted((f for f in terrain.features if f.name), key=lambda f: -f.shape.area)
    for feature in named[:_MOST_NAMES]:
        at, halo = feature.shape.point_on_surface(), withStroke(linewidth=2, foreground="white")
        label = axes.text(at.x, at.y, feature.name[:40], parse_math=False, usetex=False)
        label.set(size=8, ha="center", va="center", path_effects=[halo], clip_on=True)
    for sheet in _figures_and_marks(game, scale) if game else ():
        sheet.set(
            zorder=4, transform=Affine2D().scale(1 / scale).translate(x0, y0) + axes.transData
        )
        axes.add_artist(sheet)
    with warnings.catch_warnings(action="ignore"):  # a letter that the font lacks becomes a box
        figure.savefig(out, format="png")


def _figures_and_marks(game: Game, scale: float) -> tuple[Sheet, ...]:
    """In points from the terrain's lower left corner."""
    corner, far_corner = np.reshape(game.terrain.bounds, (2, 2))

    def place(points: ArrayLike) -> Floats:
        placed: Floats = (np.asarray(points, float) - corner) * scale
        return placed

    columns = {key: getattr(game.figures, key) for key in _COLUMNS}
    frame, scene = Frame(0, 0, 0, game.terrain, {}, (), **columns), game.rulebook.scene(EVERYONE)
    moment = Moment(0, frame, Scene(), game.figures.present, frame.xy, frame.heading, frame.state)
    marks = Marks(moment, game.sides, place, scale, tuple(place(far_corner)))
    marks.draw(scene.marks)
    figures = Sheet()
    draw_figures(figures, moment, place(frame.xy), scale, legend_of(game.spec.rules))
    return marks.under, figures, marks.over
