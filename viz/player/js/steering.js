// A seated person steers one figure of a live game while it runs (see dashboard/seat.py).

import { toneInk } from "./colours.js";
import { button, changes, h, put } from "./dom.js";
import { figureAt } from "./figures.js";
import { nameOf } from "./selection.js";
import { fanFrom } from "./rays.js";

const WAYS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
Object.assign(WAYS, { a: WAYS.arrowleft, d: WAYS.arrowright, w: WAYS.arrowup, s: WAYS.arrowdown });
/** Metres: how far ahead a key puts the goal, and how far short of a wall. */
const [AHEAD, SHORT] = [12, 0.6];
/** Milliseconds between two goals while a key or the pointer is held. */
const EVERY = 120;
const HINTS = [
  ["Click or hold", "Run there"],
  ["Arrows, W A S D", "Run that way"],
  ["H", "Hand him back"],
  ["N", "The next figure"],
  ["Shift", "Inspect, or drag the map"],
];

/** A point in the direction that `way` gives, or along the wall that stands there. */
function pointAhead(from, [dx, dy], terrain) {
  const facing = Math.atan2(dy, dx);
  const progress = ({ angle, depth }) => depth * Math.cos(angle - facing) ** 2;
  const rays = fanFrom(from, terrain, AHEAD / terrain.metres, facing, 1.1, "solid");
  const { angle, depth } = rays.reduce((best, ray) => (progress(ray) > progress(best) ? ray : best));
  const far = Math.max(depth - SHORT / terrain.metres, 0);
  return [from[0] + far * Math.cos(angle), from[1] + far * Math.sin(angle)];
}

export class Steering {
  element = h("div.seat.steering", { hidden: true });
  /** The figure that is steered, and its goal. With no goal it follows its own rule. */
  row = null;
  goal = null;
  #held = new Set();
  #pointer = null;
  #sent = 0;
  #newRun = changes();
  #changed = changes();

  constructor(player, screen, signal) {
    this.player = player;
    const options = { capture: true, signal };
    screen.addEventListener("pointerdown", (event) => this.#press(event), options);
    screen.addEventListener("pointermove", (event) => (this.#pointer &&= [event.offsetX, event.offsetY]), options);
    screen.addEventListener("lostpointercapture", () => (this.#pointer = null), options);
    window.addEventListener("keyup", ({ key }) => this.#held.delete(key.toLowerCase()), options);
    window.addEventListener("blur", () => this.#held.clear(), { signal });
  }

  /** The figures that may be steered now. */
  get rows() {
    return this.player.reels[0]?.steering ?? [];
  }

  /** Takes a key if it steers, and returns whether it did. */
  key(key) {
    if (this.row == null) return false;
    if (key === "h") this.#steer(null);
    else if (key === "n") this.#takeNext();
    else if (!Object.hasOwn(WAYS, key)) return false;
    else if (!this.#held.has(key)) {
      this.#held.add(key);
      this.#heed();
    }
    return true;
  }

  marks() {
    if (this.row == null) return [];
    const [tone, { row, goal }] = [this.player.reels[0].seat, this];
    const way = goal ? [{ shape: "line", at: row, to: goal, tone }, { shape: "ring", at: goal, tone }] : [];
    return [{ shape: "badge", at: row, text: "You", tone }, ...way];
  }

  draw({ reel, pose }) {
    const { rows } = this;
    if (this.#newRun(reel.run)) Object.assign(this, { row: null, goal: null });
    if (!rows.includes(this.row)) Object.assign(this, { row: rows[0] ?? null, goal: null });
    if (this.row != null && performance.now() > this.#sent + EVERY) this.#heed();
    if (!this.#changed(reel, this.row, !this.goal, rows.length)) return;
    this.element.hidden = this.row == null;
    this.player.version++;
    if (this.row == null) return;
    this.element.style.setProperty("--tone", toneInk(reel.seat, reel.sides));
    const hints = HINTS.filter(([key]) => key !== "N" || rows.length > 1);
    const leave = async () => {
      await reel.ask("answer", { leave: "game" });
      reel.busy = true;
    };
    put(this.element, [
      h("h4", {}, `You are ${nameOf(pose, this.row, reel.legend)}`),
      h("p.prompt", { role: "status" }, this.goal ? "He goes where you send him." : "He follows his own rule until you steer."),
      h("div.choices", {}, [
        rows.length > 1 && button("Steer another", () => this.#takeNext()),
        button("Leave the seat", leave),
        this.goal && button("Hand him back", () => this.#steer(null)),
      ]),
      h("dl", {}, hints.map(([keys, what]) => [h("dt", {}, keys), h("dd", {}, what)])),
    ]);
  }

  #press(event) {
    if (this.row == null || event.button || event.shiftKey || !event.target.matches(".hue-table")) return;
    event.stopPropagation();
    const { focus, camera } = this.player;
    const under = figureAt(focus.pose, camera, event.offsetX, event.offsetY);
    if (under !== this.row && this.rows.includes(under)) return this.#take(under);
    event.target.setPointerCapture(event.pointerId);
    this.#pointer = [event.offsetX, event.offsetY];
    this.#heed();
  }

  /** Sends the goal that the pointer or the held keys stand for, if any is held. */
  #heed() {
    const { focus, camera } = this.player;
    const way = [0, 1].map((axis) => Math.sign([...this.#held].reduce((sum, key) => sum + WAYS[key][axis], 0)));
    const from = focus.pose.place(this.row);
    if (this.#pointer) this.#steer(camera.toTable(...this.#pointer));
    else if (from && focus.view && way.some(Boolean)) this.#steer(pointAhead(from, way, focus.view.terrain));
  }

  #takeNext() {
    this.#take(this.rows[(this.rows.indexOf(this.row) + 1) % this.rows.length]);
  }

  #take(row) {
    this.row = row;
    this.#steer(null);
  }

  #steer(goal) {
    const { player } = this;
    const [reel] = player.reels;
    this.goal = goal;
    this.#sent = performance.now();
    reel.ask("steer", { row: this.row, goal });
    // Someone who has looked back, and steers, means the present.
    if (reel.end - player.time > 2 * Math.max(player.speed, 1)) player.seek(reel.end);
    player.version++;
  }
}
