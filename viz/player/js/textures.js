// Small tiles that give surfaces a grain. Each is drawn in black and white over a flat colour.

import { scatter } from "./colours.js";
import { circle } from "./geometry.js";

const SIZE = 256;
const shade = (light, alpha) => `rgba(${light ? "255,255,255" : "40,30,10"},${alpha})`;

function slabs(context, across, stagger) {
  const side = SIZE / across;
  context.strokeStyle = shade(false, 0.075);
  context.lineWidth = 1.5;
  for (let row = 0; row < across; row++) {
    for (let column = -1; column < across; column++) {
      const chance = scatter(row, (column + across) % across);
      const slab = [(column + (row % 2) * stagger) * side, row * side, side, side];
      context.fillStyle = shade(chance > 0.5, 0.1 * Math.abs(chance - 0.5) * (chance > 0.5 ? 3 : 0.7));
      context.fillRect(...slab);
      context.strokeRect(...slab);
    }
  }
}

function specks(context, count, largest) {
  for (let i = 0; i < count; i++) {
    context.fillStyle = shade(i % 2, i % 2 ? 0.11 : 0.05);
    context.beginPath();
    circle(context, scatter(i, 1) * SIZE, scatter(i, 2) * SIZE, 0.6 + scatter(i, 3) * largest);
    context.fill();
  }
}

function tufts(context, count, height, alpha) {
  Object.assign(context, { lineWidth: 1.6, lineCap: "round" });
  for (let i = 0; i < count; i++) {
    const [x, y] = [10 + scatter(i, 4) * (SIZE - 20), scatter(i, 5) * (SIZE - height)];
    context.strokeStyle = i % 3 ? shade(false, alpha) : shade(true, 1.5 * alpha);
    context.beginPath();
    for (const lean of [-0.55, 0, 0.55]) {
      context.moveTo(x + lean * 3, y);
      context.lineTo(x + lean * height * 0.8, y + height * (1 - 0.4 * Math.abs(lean)));
    }
    context.stroke();
  }
}

function stripes(context) {
  Object.assign(context, { lineWidth: 14, strokeStyle: shade(true, 0.45) });
  context.beginPath();
  for (let x = -SIZE; x <= SIZE; x += SIZE / 4) {
    context.moveTo(x - 20, -20);
    context.lineTo(x + SIZE + 20, SIZE + 20);
  }
  context.stroke();
}

/** For each texture, the metres across its tile and how to draw it. */
const TEXTURES = {
  paving: [10, (context) => slabs(context, 8, 0)],
  flags: [12, (context) => slabs(context, 8, 0.5)],
  cobbles: [12, (context) => ((context.globalAlpha = 0.6), slabs(context, 16, 0.5))],
  floor: [8, (context) => slabs(context, 8, 0)],
  grit: [12, (context) => specks(context, 700, 1.2)],
  grass: [22, (context) => (specks(context, 260, 1.6), tufts(context, 16, 7, 0.13))],
  reeds: [12, (context) => tufts(context, 80, 15, 0.24)],
  stripes: [2, stripes],
};
const tiles = new Map();

/** A fill style for a context that draws in table units. `metre` is a metre in those units. */
export function texture(context, name, metre) {
  const [across, draw] = TEXTURES[name];
  if (!tiles.has(name)) {
    tiles.set(name, new OffscreenCanvas(SIZE, SIZE));
    draw(tiles.get(name).getContext("2d"));
  }
  const pattern = context.createPattern(tiles.get(name), "repeat");
  pattern.setTransform(new DOMMatrix().scale((across * metre) / SIZE));
  return pattern;
}
