// Draws every figure: as glyphs when there are few, and a crowd as dots written straight to pixels.

import { rgb, sideColour, toneColour } from "./colours.js";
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

/** Soft-edged dots, which for a large crowd are many times quicker than any canvas call. */
class Dots {
  #canvas = new OffscreenCanvas(1, 1);
  #image = new ImageData(1, 1);
  #stamps = new Map();

  /** Those for whom `stirred(row)` holds are larger, have a rim, and lie on top. */
  draw(context, { pose, camera }, rows, colours, codeOf, stirred) {
    const ratio = camera.width * camera.height > 1.2e6 ? 1 : Math.min(devicePixelRatio, 2);
    const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * ratio));
    if (width !== this.#image.width || height !== this.#image.height) {
      Object.assign(this.#canvas, { width, height });
      this.#image = new ImageData(width, height);
      this.#stamps.clear();
    }
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
    const words = [...colours, palette.figures.crowd].map(rgb).map(([red, green, blue]) => red | (green << 8) | (blue << 16));
    const scale = camera.scale * ratio;
    const [left, top] = camera.toScreen(0, 0).map((value) => value * ratio);
    const radius = Math.min(pixelsOf(pose, rows[0], camera), 12) * ratio;
    const { xy } = pose;
    const spot = (some, size, code) => {
      const { reach, phases } = this.#stamp(Math.round(size * 8) / 8, width);
      for (const row of some) {
        const x = left + xy[2 * row] * scale;
        const y = top - xy[2 * row + 1] * scale;
        if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
        const stamp = phases[((y * 4) & 3) * 4 + ((x * 4) & 3)];
        const centre = (y | 0) * width + (x | 0);
        const word = words[code(row)];
        for (let k = 0; k < stamp.length; k += 2) {
          const at = centre + stamp[k];
          const under = pixels[at];
          const colour = under && stamp[k + 1] < 128 ? under & 0xffffff : word;
          pixels[at] = colour | (Math.min((under >>> 24) + stamp[k + 1], 255) << 24);
        }
      }
    };
    const [[larger, rim], above] = [constants.stirred, rows.filter(stirred)];
    spot(rows, radius, codeOf);
    spot(above, larger * radius + rim * ratio, () => colours.length);
    spot(above, larger * radius, codeOf);
    this.#canvas.getContext("2d").putImageData(this.#image, 0, 0);
    context.drawImage(this.#canvas, 0, 0, width / ratio, height / ratio);
  }

  /** For each of 4 × 4 places within a pixel, a dot's pixels as pairs of offset and opacity. */
  #stamp(radius, width) {
    if (!this.#stamps.has(radius)) {
      const reach = Math.ceil(radius + 0.5);
      const phases = Array.from({ length: 16 }, (_, phase) => {
        const [cx, cy] = [(phase & 3) / 4 - 0.375, (phase >> 2) / 4 - 0.375];
        const stamp = [];
        for (let dy = -reach; dy <= reach; dy++) {
          for (let dx = -reach; dx <= reach; dx++) {
            const cover = Math.min(radius + 0.5 - Math.hypot(dx - cx, dy - cy), 1);
            if (cover > 0.04) stamp.push(dy * width + dx, cover * 255);
          }
        }
        return Int32Array.from(stamp);
      });
      this.#stamps.set(radius, { reach, phases });
    }
    return this.#stamps.get(radius);
  }
}

const dots = new Dots();

/** The rows on screen, as the plain `crowd` and the `others`. */
export function onScreen(pose, camera, legend) {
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
    const codeOf = (row) => (colouring?.codeOf(row) >= 0 ? colours.length + colouring.codeOf(row) : pose.state[row]);
    const toned = legend.states.map(({ tone }) => Boolean(tone));
    dots.draw(context, view, crowd, [...colours, ...(colouring?.colours ?? [])], codeOf, (row) => toned[pose.state[row]]);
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
