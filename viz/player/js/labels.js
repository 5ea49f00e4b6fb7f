// Labels on the table. Each goes where it covers least: other labels, the figures that matter, the crowd.

import { mix } from "./colours.js";
import { pixelsOf } from "./figures.js";
import { clamp, overlap } from "./geometry.js";
import { constants } from "./shapes.js";

export const FONT = "600 11px Inter, system-ui, sans-serif";
/** What it costs to cover each. A larger crowd than `MOST_DODGED` is not dodged. */
const [LABEL, TELLING, BYSTANDER, MOST_DODGED] = [30, 8, 1, 120];

/** The labels of one picture. Each keeps to its spot in the `last` picture if that is as good as any. */
export class Labels {
  placed = [];
  #spots = new Map();
  #lastSpots;
  #figures = null;

  /** Labels keep out of the boxes that are `covered`. */
  constructor(last, covered) {
    this.#lastSpots = last ? last.#spots : new Map();
    this.covered = covered;
  }

  /** The corner of a box above (x, y), or beside it, or `drop` pixels below. It stands for `mark`. */
  place(view, [x, y], [width, height], drop = 0, mark = {}) {
    const { camera } = view;
    const key = `${mark.text} ${mark.pinned}`;
    const boxAt = ([right, up]) => {
      const left = clamp(x - width / 2 + right * (width / 2 + 10), 2, camera.width - width - 2);
      const top = clamp(y - height - up * (height + 2) + (up < 0 ? drop : 0), 2, camera.height - height - 2);
      return [left, top, left + width, top + height];
    };
    const obstacles = [...this.placed, ...this.covered.map((box) => ({ box, cost: LABEL })), ...(this.#figures ??= figuresOf(view))];
    const [usual, ...others] = constants.label_spots;
    let best = { cost: Infinity };
    for (const spot of [usual, this.#lastSpots.get(key) ?? usual, ...others]) {
      const box = boxAt(spot);
      const cost = obstacles.reduce((sum, other) => sum + (overlap(box, other.box) ? other.cost : 0), 0);
      if (cost < best.cost) best = { cost, box, spot };
      if (!cost) break;
    }
    this.#spots.set(key, best.spot);
    this.placed.push({ box: best.box, cost: LABEL, mark });
    return best.box;
  }

  /** The mark whose label is at a pixel, if any. */
  at(x, y) {
    return this.placed.findLast(({ box }) => overlap(box, [x, y, x, y]))?.mark;
  }
}

function figuresOf({ pose, camera, crowd, others }) {
  const ringed = new Set(pose.scene.marks.filter(({ meaning, at }) => meaning && typeof at === "number").map(({ at }) => at));
  const telling = (row) => pose.cast.side[row] >= 0 || ringed.has(row);
  const rows = crowd.length + others.length > MOST_DODGED ? [...others.filter(telling), ...ringed] : [...crowd, ...others];
  return rows.filter((row) => pose.place(row)).map((row) => {
    const [[x, y], size] = [camera.toScreen(...pose.place(row)), pixelsOf(pose, row, camera) + 2];
    return { box: [x - size, y - size, x + size, y + size], cost: telling(row) ? TELLING : BYSTANDER };
  });
}

/** A label above the pixel (x, y). `drop` and `mark` are as in `Labels.place`. */
export function drawLabel(context, view, x, y, text, colour, drop = 0, mark = { text }) {
  if (x < 0 || y < -20 || x > view.camera.width || y > view.camera.height + 20) return;
  if (context.font !== FONT) context.font = FONT; // setting it has the page's styles worked out again
  Object.assign(context, { textAlign: "left", textBaseline: "middle" });
  const width = context.measureText(text).width + 11;
  const [left, top] = view.labels.place(view, [x, y], [width, 17], drop, mark);
  context.beginPath();
  context.roundRect(left, top, width, 17, 8.5);
  context.fillStyle = mix(colour, "#10141c", 0.3);
  context.fill();
  context.fillStyle = "#fff";
  context.fillText(text, left + 5.5, top + 9);
}
