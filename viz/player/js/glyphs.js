// The shapes of figures. Each is drawn round the origin, facing right, for a base of radius 1.

import { mix, oneOf, scatter } from "./colours.js";
import { TAU, circle, trace } from "./geometry.js";
import palette from "./palette.js";

const { coats, heads, skins, cars, hides } = palette.figures;

function polygon(corners, radius, turn = 0, innerRadius = radius) {
  const path = new Path2D();
  const points = Array.from({ length: corners }, (_, i) => {
    const [angle, out] = [turn + (i * TAU) / corners, i % 2 ? innerRadius : radius];
    return [out * Math.sin(angle), -out * Math.cos(angle)];
  });
  trace(path, points.flat());
  path.closePath();
  return path;
}

const TOKENS = {
  disc: polygon(32, 1),
  diamond: polygon(4, 1.25),
  triangle: polygon(3, 1.35),
  square: polygon(4, 1.22, TAU / 8),
  hexagon: polygon(6, 1.12),
  star: polygon(10, 1.4, 0, 0.68),
};

function oval(context, colour, x, y, along, across) {
  context.fillStyle = colour;
  context.beginPath();
  context.ellipse(x, y, along, across, 0, 0, TAU);
  context.fill();
}

function slab(context, colour, x, y, length, width, corner) {
  context.fillStyle = colour;
  context.beginPath();
  context.roundRect(x - length / 2, y - width / 2, length, width, corner);
  context.fill();
}

/** A side's figure: an upright shape, so that sides can be told apart without colour. */
function token(context, { shape, colour, pixels }) {
  const path = TOKENS[shape] ?? TOKENS.disc;
  Object.assign(context, { strokeStyle: "#141a2655", lineWidth: 0.14 + 4 / pixels });
  context.stroke(path);
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 0.14 + 1.8 / pixels });
  context.stroke(path);
  context.fillStyle = colour ?? palette.tones.neutral;
  context.fill(path);
}

function person(context, { row, colour, pixels }) {
  if (pixels < 4) return oval(context, colour ?? palette.figures.crowd, 0, 0, 0.95, 0.95);
  const coat = colour ?? oneOf(coats, row, 1);
  oval(context, "#1b213048", 0, 0, 0.98 + 1 / pixels, 0.98 + 1 / pixels);
  oval(context, "#fbfaf6", 0, 0, 0.98, 0.98);
  oval(context, coat, 0, 0, 0.82, 0.82);
  oval(context, oneOf(skins, row, 3), 0.2, 0, 0.4, 0.4);
  if (pixels > 10) oval(context, oneOf(heads, row, 2), 0.08, 0, 0.37, 0.41);
}

function car(context, { row, colour, pixels, stretch }) {
  const [body, length] = [colour ?? oneOf(cars, row, 1), 2 + 2 * stretch];
  slab(context, "#141a2660", 0, 0, length + 1.6 / pixels, 1.9 + 1.6 / pixels, 0.62);
  slab(context, body, 0, 0, length, 1.9, [0.45, 0.65, 0.65, 0.45]);
  if (pixels < 2.5) return;
  slab(context, "#26303e", -0.06 * length, 0, 0.6 * length, 1.56, [0.35, 0.55, 0.55, 0.35]);
  slab(context, mix(body, "#ffffff", 0.12), -0.085 * length, 0, 0.35 * length, 1.4, 0.2);
  for (const side of [-0.58, 0.58]) {
    slab(context, "#fff6cf", length / 2 - 0.18, side, 0.16, 0.36, 0.08);
    slab(context, "#a5392f", 0.08 - length / 2, side, 0.12, 0.36, 0.05);
  }
}

function cow(context, { row, pixels }) {
  const hide = oneOf(hides, row, 1);
  slab(context, "#2a1d14b0", -0.2, 0, 1.55 + 2 / pixels, 0.92 + 2 / pixels, 0.46);
  oval(context, "#2a1d14b0", 0.72, 0, 0.36 + 1 / pixels, 0.25 + 1 / pixels);
  slab(context, hide, -0.2, 0, 1.55, 0.92, 0.42);
  oval(context, hide, 0.72, 0, 0.36, 0.25);
  if (pixels < 4) return;
  const patch = hide === hides[0] ? hides[2] : hides[0];
  for (const spot of [2, 3]) {
    oval(context, patch, 0.45 * spot - 1.4, 0.4 * scatter(row, spot) - 0.2, 0.22, 0.18);
  }
  Object.assign(context, { strokeStyle: "#fffaf0", lineWidth: 0.1, lineCap: "round" });
  context.beginPath();
  context.arc(1.05, 0, 0.44, 0.3 * TAU - 0.3, 0.7 * TAU + 0.3);
  context.stroke();
}

/** Where two kinds are mobs, the second is the darker. */
function mob(context, { row, colour, pixels, second }) {
  oval(context, "#1b213048", 0, 0, 1 + 1 / pixels, 1 + 1 / pixels);
  oval(context, second ? "#3a2c3c" : "#fbfaf6", 0, 0, 1, 1);
  for (let member = 0; member < 7; member++) {
    const [angle, out] = [(member * TAU) / 6 + 0.25 * scatter(row, member), member ? 0.6 : 0];
    const [x, y] = [out * Math.cos(angle), out * Math.sin(angle)];
    const coat = second ? mix(colour ?? "#b9a9bb", "#ffffff", 0.2) : (colour ?? oneOf(coats, row, member));
    oval(context, coat, x, y, 0.26, 0.26);
    oval(context, oneOf(skins, row, member), x + 0.06, y, 0.12, 0.12);
  }
}

const TURNING = { car, cow, mob, person };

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
  context.save();
  context.lineJoin = "round";
  if (look.ring) {
    context.beginPath();
    circle(context, x, y, Math.min(look.pixels * 1.3, look.pixels + 3) + look.pixels * look.stretch + 2);
    Object.assign(context, { fillStyle: `${look.ring}40`, strokeStyle: look.ring, lineWidth: 1.6 });
    context.fill();
    if (look.shape !== "person") context.stroke();
  }
  context.transform(look.pixels, 0, 0, look.pixels, x, y);
  if (Object.hasOwn(TURNING, look.shape)) {
    context.rotate(-look.heading);
    TURNING[look.shape](context, look);
  } else if (look.shape !== "none") token(context, look);
  context.restore();
}

/** A small canvas with a glyph on it, for lists. */
export function swatch(look) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
  const context = canvas.getContext("2d");
  const stretch = look.shape === "car" ? 1.1 : 0;
  const pixels = stretch ? 4.8 : look.ring ? 6 : Object.hasOwn(TURNING, look.shape) ? 9 : 6;
  canvas.className = "hue-swatch";
  context.scale(2, 2);
  drawGlyph(context, 12, 12, { row: 0, heading: stretch ? 0 : TAU / 4, ...look, pixels, stretch });
  return canvas;
}
