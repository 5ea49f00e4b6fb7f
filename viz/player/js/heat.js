// A scene's heat (see drawing/heat.py), as a tint on the open ground.

import { rgb, shade } from "./colours.js";
import palette from "./palette.js";

/** The pixels that are tinted beyond the screen, and the tint's own pixels to one of the screen's. */
const [SPARE, FINENESS] = [60, 0.5];
const { colours, opacities } = palette.heat;

const RAMP = Array.from({ length: 128 }, (_, level) => {
  const place = (level / 128) * (opacities.length - 1);
  const [low, high] = opacities.slice(Math.floor(place));
  return [...rgb(shade(colours, level / 127)), 255 * (low + (high - low) * (place % 1))];
});

const common = (...boxes) => [Math.max, Math.max, Math.min, Math.min].map((pick, i) => pick(...boxes.map((box) => box[i])));

/** The part of the grid in `box` enlarged on `canvas`, with whatever is solid cut out. */
function render(canvas, { box: [left, bottom, right, top], across, levels }, box, scale, terrain) {
  const image = new ImageData(across, levels.length / across);
  levels.forEach((level, i) => level && image.data.set(RAMP[level], 4 * i));
  const grid = new OffscreenCanvas(image.width, image.height);
  grid.getContext("2d").putImageData(image, 0, 0);
  const [width, height] = [box[2] - box[0], box[3] - box[1]];
  Object.assign(canvas, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const context = canvas.getContext("2d");
  context.scale(canvas.width / width, canvas.height / height);
  context.translate(-box[0], box[3]);
  context.drawImage(grid, left, -top, right - left, top - bottom);
  context.scale(1, -1);
  context.globalCompositeOperation = "destination-out";
  for (const piece of terrain.within(box)) if (piece.solid) context.fill(piece.path);
}

export function heat(context, { pose, camera, terrain, memory }) {
  const grid = pose.scene.heat;
  const needed = grid && common(grid.box, terrain.box, camera.box());
  if (!grid || needed[0] >= needed[2] || needed[1] >= needed[3]) return;
  const tint = (memory.tint ??= { canvas: new OffscreenCanvas(1, 1) });
  if (tint.grid !== grid || String(common(tint.box, needed)) !== String(needed) || camera.scale > 1.5 * tint.scale) {
    Object.assign(tint, { grid, box: common(grid.box, terrain.box, camera.box(SPARE)), scale: camera.scale });
    render(tint.canvas, grid, tint.box, FINENESS * camera.scale, terrain);
  }
  const [left, top] = camera.toScreen(tint.box[0], tint.box[3]);
  const [right, bottom] = camera.toScreen(tint.box[2], tint.box[1]);
  context.drawImage(tint.canvas, left, top, right - left, bottom - top);
}
