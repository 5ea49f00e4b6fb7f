"""A moment of a recording as a picture."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D, Bbox, TransformedPath
from numpy.typing import NDArray
from PIL import Image

from hueandcry.model import EVERYONE, Terrain

from ..drawing import PALETTE
from ..drawing.heat import heat_grid
from . import sidebar
from .overlays import heat_pixels
from .playhead import Moment, Playhead
from .scenery import terrain_sheet
from .sheet import Sheet, polygon, text_width, wrapped
from .stage import MARGIN, STRIP, Stage, Style


def write_png(playhead: Playhead, out: Path, time: float, style: Style) -> None:
    """The table at `time`."""
    Image.fromarray(Picture(playhead, style, 1600).at(time)).convert("RGB").save(out, "PNG")


class Picture(Stage):
    """Paints moments of one recording. The terrain and sidebar are kept until they change."""

    def __init__(self, playhead: Playhead, style: Style, usual_width: int) -> None:
        super().__init__(playhead, style, (940, 660), (480, 460))
        width = style.width or usual_width
        zoom = width // 2 * 2 / (self._room[0] + sidebar.WIDTH)
        self.size = (width // 2 * 2, round(self._room[1] * zoom / 2) * 2)
        self._canvas: Any = RendererAgg(*self.size, 72 * zoom)  # type: ignore[no-untyped-call]
        self._to_pixels = Affine2D().scale(zoom)
        edge = round(self._room[0] * zoom)
        self._table = Bbox.from_extents(0, 0, edge, self.size[1])
        self._beside = Bbox.from_extents(edge, 0, *self.size)
        self._kept: dict[Bbox, tuple[Any, Any]] = {}
        self._open: tuple[Terrain | None, Any] = (None, None)

    def at(self, time: float) -> NDArray[np.uint8]:
        """The picture as RGBA rows, valid until the next call."""
        moment = self._playhead.at(time)
        frame, scene, events = moment.frame, moment.scene, self._playhead.recent(moment)
        if not self._restore(self._table, setting := (frame.terrain, scene.darkness)):
            self._paint_terrain(*setting)
            self._keep(self._table, setting)
        self._notice(moment)
        key = self._colouring.key() if self._colouring else {}
        contents = (len(self._fielded) + len(self._rings), key, scene.panels, events[-12:])
        if not self._restore(self._beside, contents):
            self._paint_sidebar(*contents[1:])
            self._keep(self._beside, contents)
        if "belief" not in self._hidden:
            self._paint_heat(moment)
        under, figures, over = self._cast(moment)
        ground = self._placed(frame.terrain.outline).get_extents(self._to_pixels).padded(2)
        self._paint(under, Bbox.intersection(ground, self._table) or self._table)
        for sheet in (figures, over, self._turn_strip(moment)):
            self._paint(sheet, self._table)
        return np.asarray(self._canvas.buffer_rgba())

    def _restore(self, box: Bbox, contents: object) -> bool:
        if box in self._kept and self._kept[box][0] == contents:
            self._canvas.restore_region(self._kept[box][1])
            return True
        x0, y0, x1, y1 = self._to_pixels.inverted().transform(box.padded(2)).ravel()
        backdrop = Sheet()
        backdrop.add(polygon([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]), PALETTE["backdrop"])
        self._paint(backdrop, box)
        return False

    def _keep(self, box: Bbox, contents: object) -> None:
        self._kept[box] = (contents, self._canvas.copy_from_bbox(box))

    def _paint(self, sheet: Sheet, box: Bbox) -> None:
        sheet.set_transform(self._to_pixels)
        sheet.set_clip_box(box)
        sheet.draw(self._canvas)

    def _paint_terrain(self, terrain: Terrain, darkness: float) -> None:
        sheet = terrain_sheet(terrain, self._scale)
        sheet.set_transform(
            Affine2D().scale(self._scale).translate(*self._offset) + self._to_pixels
        )
        sheet.set_clip_path(TransformedPath(self._placed(terrain.outline), self._to_pixels))
        sheet.draw(self._canvas)
        for sheet in self._light_and_names(terrain, darkness):
            self._paint(sheet, self._table)
        self._paint(self._scale_bar(terrain, sidebar.DIM, sidebar.BRIGHT), self._table)

    def _paint_heat(self, moment: Moment) -> None:
        if not (grid := heat_grid(moment.scene.heat)):
            return
        box = Bbox(self._to_pixels.transform(self._place(grid.box.reshape(2, 2))))
        if not (seen := Bbox.intersection(box, self._table)) or min(seen.size) < 1:
            return
        cell = box.width / grid.levels.shape[1]
        part = np.array([seen.x0 - box.x0, box.y1 - seen.y1] * 2) + np.r_[0, 0, seen.size]
        levels = Image.fromarray(grid.levels.astype(np.uint8)).transform(
            (round(seen.width), round(seen.height)),
            Image.Transform.EXTENT,
            (part / cell).tolist(),
            Image.Resampling.BILINEAR,
        )
        terrain, pen = moment.frame.terrain, self._canvas.new_gc()
        if self._open[0] is not terrain:
            self._open = (terrain, TransformedPath(self._placed(terrain.walkable), self._to_pixels))
        pen.set_clip_path(self._open[1])
        self._canvas.draw_image(pen, seen.x0, seen.y0, heat_pixels(np.asarray(levels))[::-1])

    def _paint_sidebar(self, key: dict[str, str], panels: Any, events: Any) -> None:
        header, viewer = self._playhead.header, self._playhead.viewer
        scenario = header["scenario"]
        view = f"seed {header['seed']}" if viewer == EVERYONE else f"{viewer}’s view"
        column = sidebar.Sidebar(self._room[0] + 4, self._room[1] - 2, self._legend)
        column.title(scenario["title"], f"{scenario['name']} · {view}")
        column.legend(self._fielded, self._rings)
        if self._colouring:
            column.colours(self._colouring.name, key)
        column.panels(panels)
        column.events(events)
        self._paint(column.sheet, self._beside)

    def _turn_strip(self, moment: Moment) -> Sheet:
        sheet, y, playhead = Sheet(), self._room[1] - STRIP / 2 - 5, self._playhead
        turn = f"Turn {moment.frame.turn}" if moment.frame.turn else "Set-up"
        turn = "" if playhead.recording.live else turn
        phase, result = moment.scene.phase, playhead.header.get("result")
        if result and moment.time >= playhead.end and self._legend["sides"]:
            phase = f"Won by {result['winner']}" if result["winner"] else "A draw"
        clock = f"{int(moment.time) // 60}:{int(moment.time) % 60:02}"
        left = MARGIN + text_width(turn, 13, True) + 12 * bool(turn)
        sheet.text(MARGIN, y, turn, sidebar.BRIGHT, 13, True)
        (phase,) = wrapped(phase, self._room[0] - left - 80, 12)
        sheet.text(left, y, sidebar.capital(phase), sidebar.DIM, 12)
        sheet.text(self._room[0] - MARGIN - 7.2 * len(clock), y, clock, sidebar.DIM, 12)
        return sheet
