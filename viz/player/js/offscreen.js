// Where the camera is too close to show them, labelled places and the sides' figures keep to its edge.

import { toneColour } from "./colours.js";
import { fallenAt } from "./fallen.js";
import { lookOf } from "./figures.js";
import { drawGlyph } from "./glyphs.js";
import { drawLabel } from "./labels.js";

/** Pixels between a pointer and the edge, and the most pointers of each sort. */
const [INSET, MOST] = [16, 12];

/** The pixel where the line from the middle of the screen to `place` leaves it; null if it does not. */
function atEdge(place, camera) {
  const [[x, y], cx, cy] = [camera.toScreen(...place), camera.width / 2, camera.height / 2];
  if (Math.abs(x - cx) < cx && Math.abs(y - cy) < cy) return null;
  const share = Math.min((cx - INSET) / Math.abs(x - cx), (cy - INSET) / Math.abs(y - cy));
  return [cx + (x - cx) * share, cy + (y - cy) * share];
}

export function drawOffscreen(context, view) {
  const { pose, camera, legend } = view;
  for (const { at, text, tone } of pose.scene.marks.filter((it) => it.shape === "badge" && Array.isArray(it.at) && fallenAt(view, it.at) == null).slice(0, MOST)) {
    const edge = atEdge(at, camera);
    if (edge) drawLabel(context, view, edge[0], edge[1] + 8, `${text} ${arrowTo(edge, camera)}`, toneColour(tone, legend.sides));
  }
  context.globalAlpha = 0.6;
  for (let row = 0, drawn = 0; row < pose.count && drawn < MOST; row++) {
    const edge = pose.cast.side[row] >= 0 && pose.place(row) && atEdge(pose.place(row), camera);
    if (edge && ++drawn) drawGlyph(context, ...edge, { ...lookOf(pose, row, legend), pixels: 4 });
  }
  context.globalAlpha = 1;
}

function arrowTo([x, y], { width, height }) {
  return "←↙↓↘→↗↑↖←"[4 + Math.round((4 * Math.atan2(height / 2 - y, x - width / 2)) / Math.PI)];
}
