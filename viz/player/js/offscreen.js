// Where the camera is too close to show them, labelled places and the sides' figures keep to its edge.

import { toneColour } from "./colours.js";
import { fallenAt } from "./fallen.js";
import { lookOf } from "./figures.js";
import { drawGlyph } from "./glyphs.js";
import { drawLabel } from "./labels.js";
import palette from "./palette.js";

/** Pixels between a pointer and the edge, and the most pointers of each sort. */
const [INSET, MOST] = [16, 12];
const PIN = new Path2D("M15 0L5.4 7.2A9 9 0 1 1 5.4-7.2z");

/** The pixel where the line from the middle of the screen to `place` leaves it; null if it does not. */
function atEdge(place, camera) {
  const [[x, y], cx, cy] = [camera.toScreen(...place), camera.width / 2, camera.height / 2];
  if (Math.abs(x - cx) < cx && Math.abs(y - cy) < cy) return null;
  const share = Math.min((cx - INSET) / Math.abs(x - cx), (cy - INSET) / Math.abs(y - cy));
  return [cx + (x - cx) * share, cy + (y - cy) * share];
}

function drawPointer(context, [x, y], look, camera) {
  context.save();
  context.translate(x, y);
  context.rotate(Math.atan2(y - camera.height / 2, x - camera.width / 2));
  context.fillStyle = `${palette.backdrop}c0`;
  context.fill(PIN);
  context.restore();
  drawGlyph(context, x, y, { ...look, ring: null, pixels: 3.5 });
}

export function drawOffscreen(context, view) {
  const { pose, camera, legend, labels } = view;
  for (let row = 0, drawn = 0; row < pose.count && drawn < MOST; row++) {
    const edge = pose.cast.side[row] >= 0 && legend.states[pose.state[row]].solid && pose.place(row) && atEdge(pose.place(row), camera);
    if (!edge) continue;
    drawPointer(context, edge, lookOf(pose, row, legend), camera);
    labels.covered.push([edge[0] - 9, edge[1] - 9, edge[0] + 9, edge[1] + 9]);
    drawn++;
  }
  for (const { at, text, tone } of pose.scene.marks.filter((it) => it.shape === "badge" && Array.isArray(it.at) && fallenAt(view, it.at) == null).slice(0, MOST)) {
    const edge = !labels.placed.some(({ mark }) => mark.pinned === at) && atEdge(at, camera);
    if (edge) drawLabel(context, view, edge[0], edge[1] + 8, `${text} ${arrowTo(edge, camera)}`, toneColour(tone, legend.sides));
  }
}

function arrowTo([x, y], { width, height }) {
  return "←↙↓↘→↗↑↖←"[4 + Math.round((4 * Math.atan2(height / 2 - y, x - width / 2)) / Math.PI)];
}
