// Figures that have fallen or left stay faintly where that was told of them, and can be picked there.

import { lookOf, pixelsOf } from "./figures.js";
import { drawGlyph } from "./glyphs.js";

/** The last place of each such figure, by row. Only the events that the viewer has been told are used. */
export function fallenOf({ reel, pose, told }) {
  const [places, met] = [new Map(), new Set()];
  for (let i = told - 1; i >= 0; i--) {
    const { actor, target, at, moment } = reel.events[i];
    const row = target ?? actor;
    if (row == null || met.has(row)) continue;
    met.add(row);
    const gone = reel.legend.states[pose.state[row]]?.present === false;
    if (gone && moment && at && pose.cast.side[row] >= 0) places.set(row, at);
  }
  return places;
}

export function drawFallen(context, { pose, camera, legend, fallen }) {
  context.globalAlpha = 0.42;
  for (const [row, at] of fallen) {
    drawGlyph(context, ...camera.toScreen(...at), { ...lookOf(pose, row, legend), ring: null, pixels: 0.8 * pixelsOf(pose, row, camera) });
  }
  context.globalAlpha = 1;
}

/** The fallen figure at a point of the table, or null. */
export function fallenAt({ pose, camera, fallen }, [x, y]) {
  const near = ([row, at]) => Math.hypot(at[0] - x, at[1] - y) * camera.scale < pixelsOf(pose, row, camera) + 5;
  return [...fallen].find(near)?.[0] ?? null;
}
