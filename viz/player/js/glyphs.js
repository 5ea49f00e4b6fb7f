// Draws one figure, in the shape that drawing/shapes.toml gives it.

import { TAU } from "./geometry.js";
import { paint, shapes } from "./painter.js";
import { constants } from "./shapes.js";

const { figures } = shapes;
const { tokens } = constants;

/** How the kind with that code is drawn on a side, or on none (-1). */
export function glyphOf(kinds, code, side) {
  const shape = (side === 1 && kinds[code].rival_shape) || kinds[code].shape;
  const second = kinds.findIndex((kind) => kind.shape === shape) < code;
  return { shape: shape === "disc" && side < 0 ? "person" : shape, second };
}

/**
 * Draws a figure at (x, y). `look` has what `glyphOf` gives, its `row`, base radius in `pixels`, `heading`,
 * `stretch` (half its length over its radius), and perhaps a `colour` and a `ring` colour.
 */
export function drawGlyph(context, x, y, look) {
  const { shape: name, pixels: size } = look;
  const turning = Object.hasOwn(figures, name);
  const values = { ...look, name, size, token: tokens[name] ?? tokens.disc };
  context.save();
  context.transform(size, 0, 0, -size, x, y);
  paint(context, figures.base, values, size);
  if (turning) context.rotate(look.heading);
  paint(context, turning ? figures[name] : figures.token, values, size);
  context.restore();
}

/** A small canvas with a glyph on it, for lists. */
export function swatch(look) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
  const context = canvas.getContext("2d");
  const stretch = look.shape === "car" ? 1.1 : 0;
  const pixels = stretch ? 4.8 : look.ring ? 6 : Object.hasOwn(figures, look.shape) ? 9 : 6;
  canvas.className = "hue-swatch";
  context.scale(2, 2);
  drawGlyph(context, 12, 12, { row: 0, heading: stretch ? 0 : TAU / 4, ...look, pixels, stretch });
  return canvas;
}
