// Draws the marks of scenes and events; see model/scenes.py for what each shape means.

import { faded, mix, toneColour } from "./colours.js";
import { pixelsOf } from "./figures.js";
import { TAU, circle, clamp, trace } from "./geometry.js";

/** Where a die's pips are, on a grid of three by three. */
export const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const FONT = "600 11px Inter, system-ui, sans-serif";

/** Strokes the current path over a pale or dark casing, so that it shows on any ground. */
function cased(context, { colour, casing }, lineWidth, dashes = []) {
  context.setLineDash(dashes);
  Object.assign(context, { strokeStyle: casing, lineWidth: lineWidth + 2 });
  context.stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth });
  context.stroke();
  context.setLineDash([]);
}

/** Where a box of that size can go above (x, y) without covering an earlier one. */
function roomFor(view, x, y, width, height) {
  const left = clamp(x - width / 2, 2, view.camera.width - width - 2);
  const covers = (top) => (box) =>
    left < box[2] && box[0] < left + width && top < box[3] && box[1] < top + height;
  const step = y < 3 * height ? height + 2 : -height - 2;
  let top = Math.max(y - height, 2);
  for (let tries = 0; tries < 4 && view.labels.some(covers(top)); tries++) top += step;
  view.labels.push([left, top, left + width, top + height]);
  return [left, top];
}

export function drawLabel(context, view, x, y, text, colour) {
  if (x < 0 || y < -20 || x > view.camera.width || y > view.camera.height + 20) return;
  Object.assign(context, { font: FONT, textAlign: "left", textBaseline: "middle" });
  const width = context.measureText(text).width + 11;
  const [left, top] = roomFor(view, x, y, width, 17);
  context.beginPath();
  context.roundRect(left, top, width, 17, 8.5);
  context.fillStyle = mix(colour, "#10141c", 0.3);
  context.fill();
  context.fillStyle = "#fff";
  context.fillText(text, left + 5.5, top + 9);
}

function area(opacity, dashes) {
  return (context, mark, view) => {
    context.beginPath();
    if (mark.corners) trace(context, mark.corners);
    else circle(context, ...mark.at, mark.radius);
    context.closePath();
    const small = !mark.corners && mark.radius < mark.base + 14;
    context.fillStyle = faded(mark.colour, small ? 0.25 : opacity);
    if (opacity || small) context.fill();
    cased(context, mark, small ? 2 : 1.3, small ? [] : dashes);
    if (mark.text) view.later.push(() => caption(context, mark, view));
  };
}

function caption(context, mark, view) {
  const [x, y] = mark.at;
  const [above, text] = [mark.corners ? -8 : Math.max(mark.radius - 8, mark.base + 4), mark.text];
  drawLabel(context, view, x, y - above, text, mark.colour);
}

function ripple(context, mark) {
  for (let wave = 0; wave < 3; wave++) {
    const share = (mark.age * 0.55 + 0.12 + wave / 3) % 1;
    context.beginPath();
    circle(context, ...mark.at, mark.radius * share);
    context.fillStyle = faded(mark.colour, 0.13 * (1 - share));
    context.fill();
    Object.assign(context, { strokeStyle: faded(mark.colour, 1 - share * share), lineWidth: 2 });
    context.stroke();
  }
}

function line(context, mark, view) {
  const [[x0, y0], [x1, y1]] = [mark.at, mark.to];
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length <= mark.base + mark.toBase + 4) return;
  const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
  const [x, y] = [x1 - dx * (mark.toBase + 2), y1 - dy * (mark.toBase + 2)];
  context.beginPath();
  trace(context, [x0 + dx * (mark.base + 2), y0 + dy * (mark.base + 2), x, y]);
  if (mark.shape === "arrow") {
    const barb = (side) => [x - 9 * dx + 5 * side * dy, y - 9 * dy - 5 * side * dx];
    trace(context, [...barb(1), x, y, ...barb(-1)]);
  }
  context.lineDashOffset = -24 * mark.age;
  cased(context, mark, 2, mark.shape === "line" ? [7, 6] : []);
  context.lineDashOffset = 0;
  const middle = [(x0 + x1) / 2, (y0 + y1) / 2 + 8];
  if (mark.text) view.later.push(() => drawLabel(context, view, ...middle, mark.text, mark.colour));
}

function bar(context, { at: [x, y], base, value, colour }) {
  const width = clamp(2.2 * base, 16, 44);
  const slab = (style, share, spare) => {
    context.fillStyle = style;
    context.beginPath();
    context.roundRect(x - width / 2 - spare, y + base + 5 - spare, width * share + 2 * spare, 3 + 2 * spare, 3);
    context.fill();
  };
  slab("#151a22d0", 1, 1.2);
  slab(mix(colour, "#ffffff", 0.25), clamp(value ?? 0, 0, 1), 0);
}

function dice(context, mark, view) {
  const faces = mark.text.split(" ").filter(Boolean).slice(0, 24);
  const across = Math.min(faces.length, 8);
  const size = [across * 18, Math.ceil(faces.length / 8) * 18];
  const [left, top] = roomFor(view, mark.at[0], mark.at[1] - mark.base - 5, ...size);
  Object.assign(context, { font: FONT, textAlign: "center", textBaseline: "middle" });
  faces.forEach((face, i) => {
    const [x, y] = [left + 9 + (i % 8) * 18, top + 9 + Math.floor(i / 8) * 18];
    context.beginPath();
    context.roundRect(x - 8, y - 8, 16, 16, 3.5);
    Object.assign(context, { fillStyle: "#fff", strokeStyle: mark.colour, lineWidth: 1.3 });
    context.fill();
    context.stroke();
    context.fillStyle = "#1b212b";
    context.beginPath();
    if (!/^[1-6]$/.test(face)) context.fillText(face, x, y + 0.5, 14);
    else for (const pip of PIPS[face]) circle(context, x + ((pip % 3) - 1) * 4, y + (((pip / 3) | 0) - 1) * 4, 1.5);
    context.fill();
  });
}

function clash(context, { at, to, base, age, colour }) {
  const [x, y] = [(at[0] + to[0]) / 2, (at[1] + to[1]) / 2];
  const size = clamp(base * 1.1, 8, 22) * (1 + 0.15 * Math.sin(11 * age));
  const points = Array.from({ length: 16 }, (_, i) => {
    const [angle, out] = [(i * TAU) / 16 + 0.3, i % 2 ? 0.45 : i % 4 ? 0.8 : 1.1];
    return [x + size * out * Math.cos(angle), y + size * out * Math.sin(angle)];
  });
  context.beginPath();
  trace(context, points.flat());
  context.closePath();
  Object.assign(context, { fillStyle: "#ffe9a6", strokeStyle: colour, lineWidth: 1.6 });
  context.fill();
  context.stroke();
}

function badge(context, { at: [x, y], base, text, colour }, view) {
  if (text) drawLabel(context, view, x, y - base - 4, text, colour);
}

const UNDER = { zone: area(0.16, [6, 5]), disc: area(0.16, []), ring: area(0, [5, 5]), ripple, line, arrow: line };
const OVER = { bar, clash, dice, badge };
const LEVELS = { ground: UNDER, signs: { sign: badge }, over: OVER };
const JOINING = ["line", "arrow", "clash"];

/** A badge on a place would hide whoever stands there, so it becomes a sign that they walk over. */
export const asSign = (mark) => (mark.shape === "badge" && Array.isArray(mark.at) ? { ...mark, shape: "sign" } : mark);

/** A mark in pixels, or null if it is pinned to a figure that is not to be seen. */
function onScreen(mark, { pose, camera, legend, darkness }) {
  const pixel = (where) => (pose.place(where) ? camera.toScreen(...pose.place(where)) : null);
  const baseOf = (where) => (typeof where === "number" ? pixelsOf(pose, where, camera) : 0);
  const corners = mark.shape === "zone" ? mark.points.map(pixel) : null;
  const mean = (axis) => corners.reduce((sum, point) => sum + point[axis], 0) / corners.length;
  const at = corners?.length ? [mean(0), mean(1)] : pixel(mark.at);
  const to = pixel(mark.to);
  if (!at || (!to && JOINING.includes(mark.shape))) return null;
  const [base, night] = [baseOf(mark.at), darkness > 0.4];
  const colour = toneColour(mark.tone, legend.sides);
  const lit = night && Object.hasOwn(UNDER, mark.shape);
  return {
    ...{ age: pose.time, ...mark, at, to, base, toBase: baseOf(mark.to), corners: corners?.flat() },
    radius: Math.max(mark.radius * camera.scale, base + 4, 6),
    colour: lit ? mix(colour, "#ffffff", mark.tone === "neutral" ? 0.7 : 0.3) : colour,
    casing: night ? "#0b143650" : "#ffffff70",
  };
}

/** Draws the marks that lie on the `"ground"`, the `"signs"` above them, or those `"over"` the figures. */
export function drawMarks(context, view, marks, level) {
  const painters = LEVELS[level];
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  for (const mark of marks) {
    const placed = Object.hasOwn(painters, mark.shape) && onScreen(mark, view);
    if (!placed) continue;
    context.globalAlpha = mark.opacity ?? 1;
    painters[mark.shape](context, placed, view);
  }
  context.globalAlpha = 1;
}
