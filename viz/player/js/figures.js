// Draws every figure: as glyphs when there are few, and a crowd as dots.

import { sideColour, toneColour } from "./colours.js";
import { changes } from "./dom.js";
import { Dots } from "./dots.js";
import { clamp } from "./geometry.js";
import { drawGlyph, glyphOf } from "./glyphs.js";
import palette from "./palette.js";
import { constants } from "./shapes.js";

export const { most_glyphs: MOST_GLYPHS, dyed: DYED } = constants;

/** The radius of a figure on screen. */
export function pixelsOf(pose, row, camera) {
  const [share, low, high] = constants.least_size[pose.cast.side[row] >= 0 ? "sided" : "crowd"];
  const least = camera.inMetres || pose.cast.side[row] < 0 ? clamp(share * camera.scale, low, high) : low;
  return Math.max(pose.cast.radius[row] * camera.scale, least);
}

export function lookOf(pose, row, legend) {
  const { cast } = pose;
  const [side, state] = [cast.side[row], legend.states[pose.state[row]]];
  const ring = state?.tone ? toneColour(state.tone, legend.sides) : null;
  const colour = side >= 0 ? sideColour(side) : ring;
  const stretch = cast.half[row] / cast.radius[row] || 0;
  return { ...glyphOf(legend.kinds, cast.kind[row], side), row, colour, ring, stretch, heading: pose.heading[row] };
}

/** The figure under a pixel, or null. A side's figures are picked before a bystander. */
export function figureAt(pose, camera, px, py) {
  const [x, y] = camera.toTable(px, py);
  let [best, least] = [null, 7];
  for (let row = 0; row < pose.count; row++) {
    const far = Math.hypot(pose.xy[2 * row] - x, pose.xy[2 * row + 1] - y) - pose.cast.half[row];
    const gap = far * camera.scale - pixelsOf(pose, row, camera);
    if (gap < least) [best, least] = [row, gap];
  }
  return best;
}

const dots = new Dots();

/** The rows on screen, as the plain `crowd` and the `others`. A large crowd's are kept in `memory`. */
export function onScreen(pose, camera, legend, memory) {
  const steady = pose.count > MOST_GLYPHS && !pose.frame.moves.length; // nobody gets past the margin in a frame
  if (!steady) return sorted(pose, camera, legend);
  if ((memory.newSight ??= changes())(pose.frame, camera.version)) memory.onScreen = sorted(pose, camera, legend);
  return memory.onScreen;
}

function sorted(pose, camera, legend) {
  const [left, bottom, right, top] = camera.box(20 + 3 * camera.scale);
  const plain = legend.kinds.map((kind) => kind.shape === "disc");
  const [{ xy, cast }, crowd, others] = [pose, [], []];
  for (let row = 0; row < pose.count; row++) {
    const x = xy[2 * row];
    const y = xy[2 * row + 1];
    if (!(x > left && x < right && y > bottom && y < top)) continue;
    (cast.side[row] < 0 && plain[cast.kind[row]] ? crowd : others).push(row);
  }
  return { crowd, others };
}

/** Far-off cars, as strokes. */
function drawTraffic(context, { pose, camera }, rows) {
  context.beginPath();
  for (const row of rows) {
    const [x, y] = camera.toScreen(pose.xy[2 * row], pose.xy[2 * row + 1]);
    const half = Math.max((pose.cast.half[row] + pose.cast.radius[row]) * camera.scale, 1.5);
    const [dx, dy] = [half * Math.cos(pose.heading[row]), -half * Math.sin(pose.heading[row])];
    context.moveTo(x - dx, y - dy);
    context.lineTo(x + dx, y + dy);
  }
  const lineWidth = 2 * pixelsOf(pose, rows[0], camera);
  Object.assign(context, { lineWidth, lineCap: "butt", strokeStyle: "#fbfbf8" });
  context.stroke();
}

export function drawFigures(context, view) {
  const { pose, camera, legend, crowd, others, colouring } = view;
  const { side, half, radius } = pose.cast;
  const distant = (row) => side[row] < 0 && half[row] > 0 && !(colouring?.codeOf(row) >= 0) && radius[row] * camera.scale < 2;
  const traffic = others.filter(distant);
  if (traffic.length) drawTraffic(context, view, traffic);
  let rows = others.filter((row) => !distant(row));
  if (crowd.length > MOST_GLYPHS) {
    const plain = view.darkness > 0.5 ? "#dfe4ec" : palette.figures.crowd;
    const colours = legend.states.map(({ tone }) => (tone ? toneColour(tone, legend.sides) : plain));
    const toned = legend.states.map(({ tone }) => Boolean(tone));
    dots.draw(context, view, Math.min(pixelsOf(pose, crowd[0], camera), 12), colours, toned);
  } else rows = crowd.concat(rows);
  const solid = (row) => legend.states[pose.state[row]].solid;
  const height = (row) => (side[row] >= 0 ? 2 : 0) + solid(row);
  for (const row of rows.sort((a, b) => height(a) - height(b))) {
    const [x, y] = camera.toScreen(pose.xy[2 * row], pose.xy[2 * row + 1]);
    const look = Object.assign(lookOf(pose, row, legend), { pixels: pixelsOf(pose, row, camera) });
    const tint = colouring?.colours[colouring.codeOf(row)];
    if (tint) look[side[row] < 0 && DYED.includes(look.shape) ? "colour" : "tint"] = tint;
    look.far = side[row] >= 0 && radius[row] * camera.scale < constants.halo_below;
    context.globalAlpha = solid(row) ? 1 : 0.7;
    drawGlyph(context, x, y, look);
  }
  context.globalAlpha = 1;
}
