// The terrain, painted on a canvas of its own that is kept until the camera moves.

import { Camera } from "./camera.js";
import { faded, mix } from "./colours.js";
import { h } from "./dom.js";
import { paintPieces } from "./features.js";
import { clamp, legLength, overlap, trace } from "./geometry.js";
import palette from "./palette.js";
import { texture } from "./textures.js";

const GROUND = { town: "grass", rome: "cobbles", savannah: "grass", floor: "floor" };
const INKS = { day: ["#40372ad0", "#ffffff48"], road: ["#fff", "#8f959e"], night: ["#dfe4ecb0", "#0b143640"] };
/** Milliseconds. A map that takes longer to paint is only shifted while the camera moves. */
const QUICK = 9;
const MARGIN = 130;

/** Paints in table units, with widths in metres. */
class Brush {
  constructor(context, terrain, scale) {
    Object.assign(this, { context, scale, metre: 1 / terrain.metres });
    this.pixelsAMetre = scale * this.metre;
    this.colours = { ...palette.terrain.any, ...palette.terrain[terrain.style] };
  }

  fill(path, style, grain) {
    const { context } = this;
    context.fillStyle = style;
    context.fill(path);
    if (grain && this.pixelsAMetre > 4) {
      context.globalAlpha = Math.min((this.pixelsAMetre - 4) / 5, 1);
      this.fill(path, texture(context, grain, this.metre));
      context.globalAlpha = 1;
    }
  }

  stroke(path, style, metres, leastPixels = 0) {
    this.context.strokeStyle = style;
    this.context.lineWidth = Math.max(metres * this.metre, leastPixels / this.scale);
    this.context.stroke(path);
  }

  shadow(path, metres) {
    const steps = Math.min(Math.round((metres * this.pixelsAMetre) / 1.5), 5);
    this.context.save();
    for (let step = 0; step < steps; step++) {
      const length = (metres * this.metre) / steps;
      this.context.translate(0.6 * length, -0.8 * length);
      this.fill(path, `rgba(25,30,50,${0.27 / steps})`);
    }
    this.context.restore();
  }
}

/** Calls `each(x0, y0, x1, y1)` for the segments of a flat array that start within `box`. */
export function segmentsWithin(segments, [left, bottom, right, top], each) {
  for (let i = 0; i < segments.length; i += 4) {
    const [x, y] = [segments[i], segments[i + 1]];
    if (x > left && x < right && y > bottom && y < top) each(x, y, segments[i + 2], segments[i + 3]);
  }
}

function paintMarkings(brush, terrain, box) {
  if (brush.pixelsAMetre < 1.6) return;
  const path = new Path2D();
  segmentsWithin(terrain.dashes, box, (...ends) => trace(path, ends));
  segmentsWithin(terrain.arrows, box, (x0, y0, x1, y1) => {
    const length = Math.hypot(x1 - x0, y1 - y0) / brush.metre;
    const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
    const at = (on, left) => [(x0 + x1) / 2 + dx * on - dy * left, (y0 + y1) / 2 + dy * on + dx * left];
    trace(path, [...at(-1.1, 0), ...at(1, 0)]);
    trace(path, [...at(0.3, 0.45), ...at(1.1, 0), ...at(0.3, -0.45)]);
  });
  brush.stroke(path, "#ffffffc8", 0.17, 0.7);
}

/** Where a piece's name goes: a street's along its longest stretch on screen, others' in the middle. */
function nameplate(piece, camera) {
  if (piece.kind !== "road") {
    const room = piece.size * camera.scale > 30 ? (piece.box[2] - piece.box[0]) * camera.scale : 0;
    return { at: camera.toScreen(...piece.centre), angle: 0, room: room && piece.holds(...piece.centre) ? room : 0 };
  }
  const [[ring], box] = [piece.rings, camera.box()];
  let best = { room: 0 };
  for (let i = 0; i < ring.length - 2; i += 2) {
    const [length, dx, dy] = [legLength(ring, i), ring[i + 2] - ring[i], ring[i + 3] - ring[i + 1]];
    const middle = [ring[i] + dx / 2, ring[i + 1] + dy / 2];
    if (length * camera.scale <= best.room || !overlap([...middle, ...middle], box)) continue;
    const inwards = piece.girth / length;
    const place = [middle[0] - dy * inwards, middle[1] + dx * inwards];
    if (piece.holds(...place)) best = { at: camera.toScreen(...place), angle: -Math.atan(dy / dx), room: length * camera.scale };
  }
  return best;
}

function paintNames(context, pieces, camera, dark) {
  Object.assign(context, { font: "600 10.5px Inter, system-ui, sans-serif", lineWidth: 3 });
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  const taken = [];
  for (const piece of pieces.filter(({ name, kind }) => name && kind !== "zone")) {
    const { at, angle, room } = nameplate(piece, camera);
    const width = room && context.measureText(piece.name).width + 8;
    const crowds = ({ name, at: [x, y], width: other }) =>
      Math.hypot(x - at[0], 2 * (y - at[1])) < (name === piece.name ? 600 : (width + other) / 2);
    if (width >= room || taken.some(crowds)) continue;
    taken.push({ name: piece.name, at, width });
    context.save();
    context.translate(...at);
    context.rotate(angle);
    const [fillStyle, strokeStyle] = INKS[dark ? "night" : piece.kind === "road" ? "road" : "day"];
    Object.assign(context, { fillStyle, strokeStyle });
    context.strokeText(piece.name, 0, 0);
    context.fillText(piece.name, 0, 0);
    context.restore();
  }
}

/** Drains the table's colours towards the night's, and dims it through those of dawn. */
function paintNight(brush, terrain, darkness) {
  const { context } = brush;
  const dawn = mix("#ffffff", palette.dawn, Math.min(3 * darkness, 1));
  context.globalCompositeOperation = "color";
  brush.fill(terrain.outline, faded(palette.night, 0.66 * Math.sqrt(darkness)));
  context.globalCompositeOperation = "multiply";
  brush.fill(terrain.outline, mix(dawn, palette.moonlight, clamp(4 * darkness - 1.3, 0, 1)));
}

function paintMap(context, terrain, camera, darkness) {
  const brush = new Brush(context, terrain, camera.scale);
  const box = camera.box(6 * brush.pixelsAMetre);
  const pieces = terrain.within(box);
  context.lineJoin = "round";
  context.save();
  camera.apply(context);
  context.clip(terrain.outline);
  brush.fill(terrain.outline, brush.colours.ground, GROUND[terrain.style]);
  const lastRoad = pieces.findLastIndex((piece) => piece.kind === "road");
  for (let first = 0, next = 1; first < pieces.length; next++) {
    if (pieces[next]?.kind === pieces[first].kind) continue;
    paintPieces(brush, pieces.slice(first, next));
    if (next - 1 === lastRoad) paintMarkings(brush, terrain, box);
    first = next;
  }
  if (darkness > 0) paintNight(brush, terrain, Math.min(darkness, 1));
  context.restore();
  paintNames(context, pieces, camera, darkness > 0.5);
}

/** Sizes a canvas to the camera, clears it, and returns a context that draws in CSS pixels. */
export function fresh(canvas, camera) {
  const ratio = Math.min(devicePixelRatio, 2);
  const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * ratio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, camera.width, camera.height);
  return context;
}

export class MapCanvas {
  element = h("canvas.map");
  #painted = null;
  #cost = 0;
  #timer = 0;
  #shown = null;

  /** For a `gliding` camera the map is painted with a margin, and shifted until that runs out. */
  show(terrain, camera, darkness, gliding) {
    const was = this.#painted;
    const same = was?.terrain === terrain && was.darkness === darkness;
    if (same && was.version === camera.version) return;
    clearTimeout(this.#timer);
    this.#shown = [terrain, camera, darkness];
    const resized = was?.width !== camera.width || was.height !== camera.height;
    if (!same || resized || (this.#cost < QUICK && !gliding)) return this.settle();
    const [left, top] = camera.toScreen(...was.corner);
    const zoom = camera.scale / was.scale;
    was.version = camera.version;
    const bare = (start, side) => start > 0 || start + (side + 2 * was.margin) * zoom < side;
    if (gliding && (zoom > 1.2 || bare(left, camera.width) || bare(top, camera.height))) return this.settle(MARGIN);
    this.element.style.transform = `translate(${left}px, ${top}px) scale(${zoom})`;
    const adrift = Math.hypot(left, top) > camera.width / 8 && zoom === 1 && !gliding;
    this.#timer = setTimeout(() => this.settle(), adrift ? 0 : gliding ? 600 : 120);
  }

  /** Paints the map for the camera as it now stands, with a `margin` of pixels all round. */
  settle(margin = 0) {
    const [start, [terrain, camera, darkness]] = [performance.now(), this.#shown];
    const { version, x, y, width, height, scale } = camera;
    const wider = Object.assign(new Camera(), { x, y, scale, width: width + 2 * margin, height: height + 2 * margin });
    paintMap(fresh(this.element, wider), terrain, wider, darkness);
    // A canvas puts off its work, so that the clock alone would understate a large map's.
    this.#cost = performance.now() - start + terrain.points.length / 2000;
    const transform = `translate(${-margin}px, ${-margin}px)`;
    Object.assign(this.element.style, { transform, width: `${wider.width}px`, height: `${wider.height}px` });
    this.#painted = { terrain, darkness, version, width, height, scale, margin, corner: wider.toTable(0, 0) };
  }
}
