// Paints a drawing of drawing/shapes.toml on a canvas, as exports/painter.py does in a picture.

import { faded, mix, oneOf, scatter } from "./colours.js";
import { TAU, trace } from "./geometry.js";
import palette from "./palette.js";
import describe from "./shapes.js";

/** The context whose present path the shapes add to. */
let pen = null;
let joining = false;

const line = (points) => trace(pen, points.flat());

function polygon(points) {
  line(points);
  pen.closePath();
}

/** From the origin out to each of `points`, but no further than `reach`. */
function fan(points, reach) {
  pen.moveTo(0, 0);
  for (const [x, y] of points) {
    const share = Math.min(reach / Math.hypot(x, y), 1);
    pen.lineTo(x * share, y * share);
  }
}

function oval(x, y, along, across = along) {
  if (joining) pen.moveTo(x + along, y); // a canvas fills a bare ellipse much faster
  pen.ellipse(x, y, along, across, 0, 0, TAU);
}

function star(corners, radii, turn = 0, size = 1) {
  polygon(Array.from({ length: corners }, (_, i) => {
    const [angle, out] = [turn + (i * TAU) / corners, size * radii[i % radii.length]];
    return [out * Math.sin(angle), out * Math.cos(angle)];
  }));
}

/** The description, in which each value of a drawing is a function of that drawing's values. */
export const shapes = describe({
  ...{ min: Math.min, max: Math.max, abs: Math.abs, sin: Math.sin, cos: Math.cos, floor: Math.floor },
  ...{ faded, mix, scatter, oval, star, polygon, line, fan, pick: oneOf, tones: palette.tones, ...palette.figures },
  slab: (x, y, length, width, corner) => pen.roundRect(x - length / 2, y - width / 2, length, width, corner),
  arc: (...numbers) => pen.arc(...numbers),
  either: (first, second) => first || second,
  choose: (test, yes, no) => (test ? yes : no),
});

function stroke(part, values, unit, edge) {
  const [width, casing] = [part.width(values), part.casing?.(values)];
  pen.setLineDash(part.dashes?.(values) ?? []);
  Object.assign(pen, { lineCap: "round", lineJoin: "round", lineDashOffset: part.phase?.(values) ?? 0 });
  if (casing) Object.assign(pen, { strokeStyle: casing, lineWidth: (width + 2) / unit }).stroke();
  Object.assign(pen, { strokeStyle: edge, lineWidth: width / unit }).stroke();
}

/** Paints `parts` round the context's origin, with y upwards and `unit` pixels to their unit. */
export function paint(context, parts, values, unit = 1) {
  pen = context;
  for (const part of parts) {
    const count = !part.when || part.when(values) ? (part.copies?.(values) ?? 1) : 0;
    joining = Boolean(part.join);
    for (values.i = 0; values.i < count; values.i++) {
      if (!joining || !values.i) pen.beginPath();
      part.shape(values);
      if (joining && values.i < count - 1) continue;
      const [fill, edge] = [part.fill?.(values), part.edge?.(values)];
      if (fill) {
        pen.fillStyle = fill;
        pen.fill();
      }
      if (edge) stroke(part, values, unit, edge);
    }
  }
}
