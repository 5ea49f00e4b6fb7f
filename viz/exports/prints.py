"""A moment of a recording, with or without trails, as a vector drawing for a paper."""

from pathlib import Path

import numpy as np
import shapely
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D

from hueandcry.model import EVERYONE

from ..drawing import PALETTE
from ..drawing.heat import heat_grid
from .overlays import heat_pixels
from .playhead import Moment, Playhead
from .scenery import terrain_sheet
from .sheet import Sheet, faded, oval, tone_colour
from .sidebar import Sidebar
from .stage import MARGIN, STRIP, Stage, Style
from .trail_plots import ways_taken

_HEAT_LEVELS = np.linspace(6, 128, 9)
_NEGLIGIBLE = 0.15
"""Points by which a trail may be simplified."""


class Print(Stage):
    """The table on white, over its scale bar and legend. It is read best 14 to 18 cm wide."""

    def __init__(self, playhead: Playhead, style: Style) -> None:
        super().__init__(playhead, style, (660, 660), (380, 0))

    def write(self, out: Path, time: float, trails_since: float | None) -> None:
        """Save the moment `time` in the format of the suffix."""
        moment = self._playhead.at(time)
        terrain, darkness = moment.frame.terrain, moment.scene.darkness
        self._notice(moment)
        key = Sidebar(MARGIN, 16, self._legend, self._room[0] - 2 * MARGIN, on_paper=True)
        key.legend(self._fielded, self._rings)
        if self._colouring:
            key.colours(self._colouring.name, self._colouring.key())
        (right, top), bottom = self._room, key.bottom - 14
        figure = Figure((right / 72, (top - bottom) / 72), dpi=72)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, right), ylim=(bottom, top))
        axes.set_axis_off()

        on_table = [*self._light_and_names(terrain, darkness)]
        if trails_since is not None:
            self._hidden.add("trails")
            on_table.append(self._ways(trails_since, moment))
        under, *above = self._cast(moment)
        above += [self._scale_bar(terrain, PALETTE["ink"], PALETTE["ink"]), key.sheet]
        above.append(self._caption(moment, trails_since))
        ground = terrain_sheet(terrain, self._scale)
        for sheet in (ground, *on_table, under, *above):
            sheet.set(transform=axes.transData, zorder=2)
            axes.add_artist(sheet)
        for sheet in (ground, *on_table, under):
            sheet.set_clip_path(self._placed(terrain.outline), axes.transData)
        to_points = Affine2D().scale(self._scale).translate(*self._offset)
        ground.set(transform=to_points + axes.transData, zorder=0)
        on_table[0].set_zorder(0)
        if "belief" not in self._hidden:
            self._draw_heat(axes, moment)
        undated = {"CreationDate" if out.suffix == ".pdf" else "Date": None}
        with rc_context({"svg.hashsalt": "hueandcry"}):  # the same file every time
            figure.savefig(out, metadata=undated)

    def _ways(self, since: float, moment: Moment) -> Sheet:
        sheet, sides = Sheet(), self._legend["sides"]
        trails = ways_taken(self._playhead, since, moment)
        strength = 0.5 if sum(side < 0 for side, _ in trails) < 50 else 0.28
        crowd = "#dfe4ec" if moment.scene.darkness > 0.5 else PALETTE["figures"]["crowd"]
        for side, lines in trails:
            for line in lines:
                whole = shapely.linestrings(self._place(line))
                simple = shapely.simplify(whole, _NEGLIGIBLE, preserve_topology=False)
                path = Outline(shapely.get_coordinates(simple))
                if side < 0:
                    sheet.add(path, None, faded(crowd, strength), 0.8)
                else:
                    sheet.add(path, None, "#ffffffa0", 3.2)
                    sheet.add(path, None, tone_colour(sides[side], sides), 1.7)
            if side >= 0:
                x, y = self._place(lines[0][0])
                sheet.add(oval(x, y, 2.8), "#ffffff", tone_colour(sides[side], sides), 1.3)
        return sheet

    def _draw_heat(self, axes: Axes, moment: Moment) -> None:
        if not (grid := heat_grid(moment.scene.heat)):
            return
        low, high = self._place(grid.box.reshape(2, 2))
        cells = grid.levels.shape[::-1]
        x, y = (np.linspace(low[k], high[k], 2 * cells[k] + 1)[1::2] for k in (0, 1))
        colours = heat_pixels(((_HEAT_LEVELS[:-1] + _HEAT_LEVELS[1:]) / 2).astype(np.uint8)) / 255
        bands = axes.contourf(x, y, grid.levels[::-1], _HEAT_LEVELS, colors=colours, zorder=1)
        bands.set_clip_path(self._placed(moment.frame.terrain.walkable), axes.transData)

    def _caption(self, moment: Moment, since: float | None) -> Sheet:
        playhead, sheet = self._playhead, Sheet()
        if playhead.header["motion"] == "flowing" or playhead.recording.live:
            when = (
                f"{moment.time:.4g} s" if since is None else f"{since:.4g} to {moment.time:.4g} s"
            )
        else:
            when = f"Turn {moment.frame.turn}" if moment.frame.turn else "Set-up"
        view = "" if playhead.viewer == EVERYONE else f", {playhead.viewer}’s view"
        sheet.text(MARGIN, self._room[1] - STRIP / 2 - 5, when + view, PALETTE["ink"], 12, True)
        return sheet
