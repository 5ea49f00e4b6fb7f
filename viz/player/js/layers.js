// What can be laid over the map. Each layer takes a context in pixels and a view (see stage.js).

import { faded, mix, rgb, shade, sideColour } from "./colours.js";
import { number, percent } from "./dom.js";
import { pixelsOf } from "./figures.js";
import { TAU, along, circle, clamp, trace } from "./geometry.js";
import { segmentsWithin } from "./map.js";
import { drawMarks } from "./marks.js";
import palette from "./palette.js";
import { eased, pathsOf, sidedRows } from "./pose.js";
import { fanFrom } from "./rays.js";
import { constants } from "./shapes.js";

/** How many seconds a trail reaches back, and a route ahead. */
export const TRAIL = constants.trail;
const ROUTE = 10;
/** A side's trail fades in this many steps. */
const SHADES = 10;
const MOST_TRAILS = 2500;
const MOST_EYES = 24;
const SIGHT_METRES = 90;
const HEAT = ["#ffe27a", "#f9a03f", "#e0475b", "#8b1a7a"];

function inTable(context, camera, draw) {
  context.save();
  camera.apply(context);
  draw(1 / camera.scale);
  context.restore();
}

const colourOf = ({ pose, darkness }, row) => {
  if (pose.cast.side[row] >= 0) return sideColour(pose.cast.side[row]);
  return darkness > 0.4 ? "#dfe4ec" : palette.figures.crowd;
};

/** The way that a figure took from one frame to a later one, or null if it was put there. */
function wayOf(row, before, frame) {
  const path = pathsOf(frame).get(row);
  if (path) return path.length > 2 ? path : null;
  const ends = [before.xy[2 * row], before.xy[2 * row + 1], frame.xy[2 * row], frame.xy[2 * row + 1]];
  const far = Math.hypot(ends[2] - ends[0], ends[3] - ends[1]);
  return far > 0 && far < 25 * (frame.time - before.time) ? ends : null;
}

/** A way cut at the present, as the part behind the figure and the part ahead. */
function cut(way, row, before, frame, pose) {
  const here = pose.place(row);
  if (!here) return [null, null];
  const leg = along(way, eased((pose.time - before.time) / (frame.time - before.time)))[3];
  return [[...way.slice(0, leg + 2), ...here], [...here, ...way.slice(leg + 2)]];
}

export function trails(context, view, rows = [...view.others, ...view.crowd], width = 1.4) {
  const { pose, reel, camera } = view;
  const frames = reel.between(pose.time - TRAIL, pose.time).filter((f) => f.time < pose.time);
  frames.push(pose.frame);
  const byColour = Map.groupBy(rows.slice(0, MOST_TRAILS), (row) => colourOf(view, row));
  inTable(context, camera, (pixel) => {
    Object.assign(context, { lineWidth: width * pixel, lineCap: "butt" });
    frames.slice(1).forEach((frame, i) => {
      const fresh = clamp(1 - (pose.time - frame.time) / TRAIL, 0, 1);
      for (const [colour, group] of byColour) {
        context.beginPath();
        for (const row of group) {
          let way = wayOf(row, frames[i], frame);
          if (way && frame.time > pose.time) [way] = cut(way, row, frames[i], frame, pose);
          if (way) trace(context, way);
        }
        context.strokeStyle = faded(colour, (group.length > 100 ? 0.3 : 0.7) * fresh);
        context.stroke();
      }
    });
  });
}

/** The trails of the sides' figures, over the steps in which the viewer saw and knew them. */
function sideTrails(context, { pose, reel, camera }) {
  const stops = [...reel.between(pose.time - TRAIL, pose.time).filter((f) => f.time < pose.time), pose];
  const apiece = Math.ceil(stops.length / SHADES);
  // Someone who is out of sight now keeps the trail that was seen.
  const sides = new Map(stops.flatMap(({ cast }) => sidedRows(cast).map((row) => [row, cast.side[row]])));
  inTable(context, camera, (pixel) => {
    for (const [side, rows] of Map.groupBy(sides.keys(), (row) => sides.get(row))) {
      for (let first = 0; first < stops.length - 1; first += apiece) {
        const piece = stops.slice(first, first + apiece + 1);
        const fresh = clamp(1 - (pose.time - piece.at(-1).time) / TRAIL, 0, 1);
        const strokeStyle = faded(sideColour(side), 0.85 * fresh);
        Object.assign(context, { strokeStyle, lineWidth: (1 + 2 * fresh) * pixel, lineCap: "butt", lineJoin: "bevel" }).beginPath();
        for (const row of rows) {
          const known = (stop) => stop?.cast.side[row] >= 0 && !Number.isNaN(stop.xy[2 * row]);
          piece.forEach((stop, i) => known(stop) && context[known(piece[i - 1]) ? "lineTo" : "moveTo"](stop.xy[2 * row], stop.xy[2 * row + 1]));
        }
        context.stroke();
      }
    }
  });
}

/** Where one figure goes next, as far as that is recorded. */
export function route(context, view, row) {
  const { pose, reel, camera } = view;
  const frames = reel.between(pose.time, pose.time + ROUTE).filter((f) => f.time > pose.time);
  const start = reel.shot(pose.time)?.before;
  if (!start) return;
  const ahead = [];
  frames.forEach((frame, i) => {
    const way = wayOf(row, frames[i - 1] ?? start, frame);
    if (way) ahead.push(i ? way : cut(way, row, start, frame, pose)[1]);
  });
  inTable(context, camera, (pixel) => {
    context.beginPath();
    let end = [];
    for (const way of ahead.filter(Boolean)) {
      if (!(Math.hypot(way[0] - end[0], way[1] - end[1]) < 0.01)) context.moveTo(way[0], way[1]);
      for (let i = 2; i < way.length; i += 2) context.lineTo(way[i], way[i + 1]);
      end = way.slice(-2);
    }
    context.setLineDash([0.1 * pixel, 6 * pixel]);
    Object.assign(context, { lineWidth: 3 * pixel, lineCap: "round", strokeStyle: colourOf(view, row) });
    context.stroke();
  });
}

export function sight(context, view, rows) {
  const { pose, camera, terrain, legend } = view;
  const own = legend.sides.indexOf(view.viewer);
  rows ??= view.others.filter((row) => pose.cast.side[row] >= 0 && (own < 0 || pose.cast.side[row] === own));
  const eyes = rows.filter((row) => pose.place(row)).slice(0, MOST_EYES);
  inTable(context, camera, (pixel) => {
    context.clip(terrain.outline);
    for (const [side, group] of Map.groupBy(eyes, (row) => pose.cast.side[row])) {
      const colour = side < 0 ? palette.tones.warning : sideColour(side);
      context.beginPath();
      for (const row of group) {
        const rays = fanFrom(pose.place(row), terrain, SIGHT_METRES / terrain.metres, 0, Math.PI);
        trace(context, rays.flatMap(({ end }) => end));
      }
      context.fillStyle = faded(mix(colour, "#ffffff", 0.2), 0.22);
      context.fill();
      Object.assign(context, { strokeStyle: faded(colour, 0.45), lineWidth: pixel });
      if (group.length === 1) context.stroke();
    }
  });
}

function streets(context, { camera, terrain }) {
  const box = camera.box(10 * camera.scale);
  inTable(context, camera, (pixel) => {
    for (const [segments, colour] of [[terrain.roads, "#7a3fc0"], [terrain.walks, "#0a7d5e"]]) {
      const [lines, nodes] = [new Path2D(), new Path2D()];
      segmentsWithin(segments, box, (x0, y0, x1, y1) => {
        lines.moveTo(x0, y0);
        lines.lineTo(x1, y1);
        if (camera.scale > 5 * terrain.metres) circle(nodes, x1, y1, 1.8 * pixel);
      });
      Object.assign(context, { strokeStyle: `${colour}b0`, fillStyle: colour, lineWidth: pixel });
      context.stroke(lines);
      context.fill(nodes);
    }
  });
}

function blur(cells, count, step) {
  const copy = cells.slice();
  for (let i = step; i < count - step; i++) cells[i] = (copy[i - step] + 2 * copy[i] + copy[i + step]) / 4;
}

const RAMP = Array.from({ length: 256 }, (_, level) => [...rgb(shade(HEAT, level / 256)), Math.min(level * 2.4, 205)]);

function density(context, view) {
  const { pose, camera, terrain } = view;
  const body = 2.5 * (pose.cast.radius[view.crowd[0] ?? view.others[0]] || 0);
  const cell = Math.max(2 ** Math.round(Math.log2(8 / camera.scale)), body);
  const [left, bottom, right, top] = camera.box().map((edge) => Math.floor(edge / cell));
  const [across, down] = [right - left + 7, top - bottom + 7];
  const cells = new Float32Array(across * down);
  for (const row of view.crowd.concat(view.others.filter((each) => !pose.cast.half[each]))) {
    const x = pose.xy[2 * row] / cell - left + 2.5;
    const y = top + 3.5 - pose.xy[2 * row + 1] / cell;
    if (x < 0 || y < 0 || x >= across - 1 || y >= down - 1) continue;
    const at = (y | 0) * across + (x | 0);
    cells[at] += (1 - (x % 1)) * (1 - (y % 1));
    cells[at + 1] += (x % 1) * (1 - (y % 1));
    cells[at + across] += (1 - (x % 1)) * (y % 1);
    cells[at + across + 1] += (x % 1) * (y % 1);
  }
  for (const step of [1, across]) blur(cells, cells.length, step);
  const area = (cell * terrain.metres) ** 2;
  const peak = cells.reduce((most, each) => Math.max(most, each), 0.6) / area;
  // The scale moves in steps and only when it is far out, so that colours hold still.
  const { memory } = view;
  if (!(peak < 1.3 * memory.densest && peak > 0.35 * memory.densest)) {
    memory.densest = Number(peak.toPrecision(1));
  }
  const image = new ImageData(across, down);
  cells.forEach((people, i) => {
    if (people) image.data.set(RAMP[Math.min((people / area / memory.densest) * 255, 255) | 0], 4 * i);
  });
  const canvas = Object.assign((memory.heat ??= new OffscreenCanvas(1, 1)), { width: across, height: down });
  canvas.getContext("2d").putImageData(image, 0, 0);
  const [corner, size] = [camera.toScreen((left - 3) * cell, (top + 4) * cell), cell * camera.scale];
  context.save();
  context.clip(camera.inPixels(terrain.outline));
  context.drawImage(canvas, ...corner, across * size, down * size);
  context.restore();
  view.key = `${number(memory.densest)} people a m²`;
}

function suspicion(context, view) {
  const { pose, camera } = view;
  const { beliefs, suspects } = pose.scene;
  if (!beliefs) return;
  const glows = suspects.filter(([row]) => pose.cast.side[row] < 0).map(([at, value], rank) => {
    const text = rank < 5 && value >= 0.3 ? percent(beliefs[at]) : "";
    return { shape: "suspect", at, value, text, tone: value > 0.6 ? "danger" : "warning" };
  });
  drawMarks(context, view, glows, "ground");
  context.beginPath();
  for (const row of view.crowd.length < 400 ? view.crowd : []) {
    const [[x, y], out] = [camera.toScreen(...pose.place(row)), pixelsOf(pose, row, camera) + 2];
    if (!(beliefs[row] > 0.005)) continue;
    context.moveTo(x, y - out);
    context.arc(x, y, out, -TAU / 4, TAU * (beliefs[row] - 1 / 4));
  }
  Object.assign(context, { strokeStyle: palette.tones.danger, lineWidth: 2, lineCap: "round" });
  context.stroke();
}

/** The layers in drawing order, each with its label and when it has anything to show. */
export const LAYERS = {
  streets: { label: "Street graph", draw: streets, applies: ({ terrain }) => terrain.walks.length > 0 },
  density: { label: "Density", draw: density },
  sight: { label: "Sight", draw: sight, applies: ({ legend, reel }) => legend.sides.length > 0 && !reel.live },
  trails: { label: "Trails", draw: trails, applies: ({ reel }) => !reel.live },
  sideTrails: { label: "Trails", draw: sideTrails, applies: ({ reel }) => reel.live },
  suspicion: { label: "Suspicion", draw: suspicion, applies: ({ pose }) => Boolean(pose.scene.beliefs) },
};
