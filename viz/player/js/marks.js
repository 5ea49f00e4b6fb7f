// Draws the marks of scenes and events; see drawing/shapes.toml.

import { mix, toneColour } from "./colours.js";
import { pixelsOf } from "./figures.js";
import { FONT, drawLabel } from "./labels.js";
import { paint, shapes } from "./painter.js";
import { fanFrom, outlineOf } from "./rays.js";

function stamp(context, [x, y], heading, parts, values) {
  context.save();
  context.transform(1, 0, 0, -1, x, y);
  context.rotate(heading);
  paint(context, parts, values);
  context.restore();
}

function dice(context, mark, view) {
  const faces = mark.text.split(" ").filter(Boolean).slice(0, 24);
  const across = Math.min(faces.length, 8);
  const size = [across * 18, Math.ceil(faces.length / 8) * 18];
  const [left, top] = view.labels.place(view, [mark.at[0], mark.at[1] - mark.base - 5], size, 2 * mark.base + 10, mark);
  Object.assign(context, { font: FONT, textAlign: "center", textBaseline: "middle", fillStyle: "#1b212b" });
  faces.forEach((text, i) => {
    const [x, y] = [left + 9 + (i % 8) * 18, top + 9 + Math.floor(i / 8) * 18];
    const face = /^[1-6]$/.test(text) ? Number(text) : 0;
    stamp(context, [x, y], 0, shapes.marks.dice.parts, { face, colour: mark.colour });
    if (!face) context.fillText(text, x, y + 0.5, 14);
  });
}

/** Where the rays of a cone end. It faces as its figure does, or from a point towards `to`. */
export function raysOf({ at, to, radius, value }, { pose, terrain }) {
  const [eye, aim] = [pose.place(at), pose.place(to)];
  if (!eye) return [];
  const facing = aim ? Math.atan2(aim[1] - eye[1], aim[0] - eye[0]) : (pose.heading[at] ?? 0);
  return outlineOf(fanFrom(eye, terrain, radius, facing, value));
}

/** A mark in pixels, or null if it is pinned to a figure that is not to be seen. */
function onScreen(mark, drawing, view) {
  const { pose, camera, legend, darkness } = view;
  const pixel = (where) => (pose.place(where) ? camera.toScreen(...pose.place(where)) : null);
  const baseOf = (where) => (typeof where === "number" ? pixelsOf(pose, where, camera) : 0);
  const corners = (mark.shape === "cone" ? raysOf(mark, view) : mark.points)?.map(pixel) ?? [];
  const mean = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const own = corners.length > 0 && { zone: mean, path: (points) => points.at(-1), border: (points) => points[0] }[mark.shape];
  const [from, to] = [own ? own(corners) : pixel(mark.at), pixel(mark.to)];
  if (!from || (!to && drawing.joins)) return null;
  const at = drawing.joins ? mean([from, to]) : from;
  const [base, night, dx, dy] = [baseOf(mark.at), darkness > 0.4, at[0] - from[0], from[1] - at[1]];
  const [colour, radius] = [toneColour(mark.tone, legend.sides), Math.max((mark.radius ?? 0) * camera.scale, base + 4, 6)];
  return {
    ...{ age: pose.time, ...mark, at, pinned: mark.at, base, to_base: baseOf(mark.to), radius, tight: radius < base + 14 },
    ...{ reach: Math.hypot(dx, dy), heading: Math.atan2(dy, dx), points: corners.map(([x, y]) => [x - at[0], at[1] - y]) },
    colour: night && !drawing.over ? mix(colour, "#ffffff", mark.tone === "neutral" ? 0.7 : 0.3) : colour,
    casing: night ? "#0b143650" : "#ffffff70",
  };
}

/** Draws the marks that lie on the `"ground"` or those `"over"` the figures. */
export function drawMarks(context, view, marks, level) {
  for (const mark of marks) {
    const drawing = Object.hasOwn(shapes.marks, mark.shape) ? shapes.marks[mark.shape] : shapes.marks.badge;
    const placed = level === (drawing.over ? "over" : "ground") && onScreen(mark, drawing, view);
    if (!placed) continue;
    const { at: [x, y], text, colour } = placed;
    context.globalAlpha = mark.opacity ?? 1;
    if (mark.shape === "dice") dice(context, placed, view);
    else stamp(context, [x, y], placed.heading, drawing.parts, placed);
    const rise = drawing.label?.(placed);
    const label = () => drawLabel(context, view, x, y - rise, text, colour, 2 * Math.max(rise, 0), placed);
    if (text && drawing.label && drawing.over) label();
    else if (text && drawing.label) view.later.push(label);
  }
  context.globalAlpha = 1;
}
