// A scene's heat (see drawing/heat.py), as a tint on the open ground.

import { rgb, shade } from "./colours.js";
import palette from "./palette.js";

const MOST_PIXELS = 900;
const { colours, opacities } = palette.heat;

const RAMP = Array.from({ length: 128 }, (_, level) => {
  const place = (level / 128) * (opacities.length - 1);
  const [low, high] = opacities.slice(Math.floor(place));
  return [...rgb(shade(colours, level / 127)), 255 * (low + (high - low) * (place % 1))];
});

/** The grid enlarged on `canvas`, with whatever is solid cut out. */
function render(canvas, { box, across, levels }, terrain) {
  const image = new ImageData(across, levels.length / across);
  levels.forEach((level, i) => image.data.set(RAMP[level], 4 * i));
  const grid = new OffscreenCanvas(image.width, image.height);
  grid.getContext("2d").putImageData(image, 0, 0);
  const zoom = Math.min(MOST_PIXELS / Math.max(grid.width, grid.height), 12);
  Object.assign(canvas, { width: grid.width * zoom, height: grid.height * zoom });
  const context = canvas.getContext("2d");
  context.drawImage(grid, 0, 0, canvas.width, canvas.height);
  context.scale(canvas.width / (box[2] - box[0]), canvas.height / (box[1] - box[3]));
  context.translate(-box[0], -box[3]);
  context.globalCompositeOperation = "destination-out";
  for (const piece of terrain.within(box)) if (piece.solid) context.fill(piece.path);
}

export function heat(context, { pose, camera, terrain, memory }) {
  const grid = pose.scene.heat;
  if (!grid) return;
  memory.tint ??= new OffscreenCanvas(1, 1);
  if (memory.tinted !== grid) render(memory.tint, (memory.tinted = grid), terrain);
  const [left, top] = camera.toScreen(grid.box[0], grid.box[3]);
  const [right, bottom] = camera.toScreen(grid.box[2], grid.box[1]);
  context.drawImage(memory.tint, left, top, right - left, bottom - top);
}
