// A crowd as soft-edged dots, written straight to pixels: many times quicker than any canvas call.

import { rgb } from "./colours.js";
import { changes } from "./dom.js";
import palette from "./palette.js";
import { constants } from "./shapes.js";

/** Stamps each of `rows`, in the colour that `words` has for its code. */
function spot({ pixels, width, height, left, top, scale }, xy, rows, codes, words, { reach, phases }) {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const x = left + xy[2 * row] * scale;
    const y = top - xy[2 * row + 1] * scale;
    if (!(x >= reach && y >= reach && x < width - reach && y < height - reach)) continue;
    const stamp = phases[((y * 4) & 3) * 4 + ((x * 4) & 3)];
    const centre = (y | 0) * width + (x | 0);
    const word = words[codes[row]];
    for (let k = 0; k < stamp.length; k += 2) {
      const at = centre + stamp[k];
      const under = pixels[at];
      const colour = under && stamp[k + 1] < 128 ? under & 0xffffff : word;
      pixels[at] = colour | (Math.min((under >>> 24) + stamp[k + 1], 255) << 24);
    }
  }
}

const wordsOf = (colours) => Int32Array.from(colours.map(rgb), ([red, green, blue]) => red | (green << 8) | (blue << 16));

export class Dots {
  #canvas = new OffscreenCanvas(1, 1);
  #image = new ImageData(1, 1);
  #stamps = new Map();
  #codes = new Int16Array(0);
  #stirred = [];
  #newCrowd = changes();

  /** `colours` and `toned` are by state. Those in a toned one are larger, have a rim, and lie on top. */
  draw(context, { pose, camera, crowd, colouring }, size, colours, toned) {
    const ratio = camera.width * camera.height > 1.2e6 ? 1 : Math.min(devicePixelRatio, 2);
    const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * ratio));
    if (width !== this.#image.width || height !== this.#image.height) {
      Object.assign(this.#canvas, { width, height });
      this.#image = new ImageData(width, height);
      this.#stamps.clear();
    }
    if (this.#codes.length !== pose.count) this.#codes = new Int16Array(pose.count);
    const codes = this.#codes;
    codes.set(pose.state);
    for (const row of colouring ? crowd : []) {
      if (colouring.codeOf(row) >= 0) codes[row] = colours.length + colouring.codeOf(row);
    }
    if (this.#newCrowd(crowd)) this.#stirred = crowd.filter((row) => toned[pose.state[row]]);
    const [left, top] = camera.toScreen(0, 0).map((value) => value * ratio);
    const sheet = { pixels: new Int32Array(this.#image.data.buffer).fill(0), width, height, left, top, scale: camera.scale * ratio };
    const words = wordsOf([...colours, ...(colouring?.colours ?? [])]);
    const [[larger, rim], radius] = [constants.stirred, size * ratio];
    spot(sheet, pose.xy, crowd, codes, words, this.#stamp(radius));
    spot(sheet, pose.xy, this.#stirred, codes, words.slice().fill(wordsOf([palette.figures.crowd])[0]), this.#stamp(larger * radius + rim * ratio));
    spot(sheet, pose.xy, this.#stirred, codes, words, this.#stamp(larger * radius));
    this.#canvas.getContext("2d").putImageData(this.#image, 0, 0);
    context.drawImage(this.#canvas, 0, 0, width / ratio, height / ratio);
  }

  /** For each of 4 × 4 places within a pixel, a dot's pixels as pairs of offset and opacity. */
  #stamp(wanted) {
    const [radius, { width }] = [Math.round(wanted * 8) / 8, this.#image];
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
