// The keyboard's pointer. Someone who has tabbed to the table moves it with the arrow keys, which pan
// at the edges, and clicks with Enter.

import { h } from "./dom.js";
import { clamp } from "./geometry.js";

const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** Pixels: a step, one with Shift, and how near the edge it comes. */
const [STEP, LEAP, MARGIN] = [8, 48, 24];
const HINT = "Arrows move · Shift: faster · N: the next figure or place · Enter clicks";

export class Crosshair {
  element = h("div.crosshair", { hidden: true }, h("small", {}, HINT), h("i"));
  /** Where it is on the table. */
  point = null;
  #table = null;
  #visited = -1;

  constructor(player, screen, signal) {
    this.player = player;
    screen.addEventListener("keydown", (event) => this.#key(event), { signal });
  }

  /** The stage whose table has the keyboard, unless the arrows are steering a figure. */
  get #stage() {
    const { stages, tabbing, steering } = this.player;
    const table = document.activeElement;
    if (!tabbing || steering.row != null || !table?.matches(".hue-table")) return null;
    return stages.find((stage) => stage.view && stage.element.contains(table)) ?? null;
  }

  draw() {
    const stage = this.#stage;
    if (stage !== this.#table) {
      [this.#table, this.element.hidden] = [stage, !stage];
      stage?.element.append(this.element);
      this.point = null;
    }
    if (!stage) return;
    const { camera, seat } = this.player;
    this.point ??= stage.pose.place(seat.question?.actor) ?? [camera.x, camera.y];
    const [x, y] = this.#inView(camera.toScreen(...this.point));
    this.element.lastChild.style.translate = `${x}px ${y}px`;
  }

  #inView([x, y]) {
    const { width, height } = this.player.camera;
    return [clamp(x, MARGIN, width - MARGIN), clamp(y, MARGIN, height - MARGIN)];
  }

  #key(event) {
    const { key, shiftKey } = event;
    const stage = this.#stage;
    if (!stage || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(WAYS, key) && !/^(Enter|n|N)$/.test(key)) return;
    event.preventDefault();
    event.stopPropagation();
    this.draw();
    const { player } = this;
    const { camera } = player;
    const pixel = this.#inView(camera.toScreen(...this.point));
    if (key === "Enter") return player.click(stage, { ...stage.pointAt(...pixel), shift: shiftKey });
    const step = (at, axis) => at + WAYS[key][axis] * (shiftKey ? LEAP : STEP);
    const wanted = Object.hasOwn(WAYS, key) ? pixel.map(step) : camera.toScreen(...this.#next(stage, shiftKey ? -1 : 1));
    const kept = this.#inView(wanted);
    if (String(kept) !== String(wanted)) {
      Object.assign(player, { following: false, onAction: false });
      camera.pan(kept[0] - wanted[0], kept[1] - wanted[1]);
    }
    this.point = camera.toTable(...kept);
    player.seat.hover(stage.pointAt(...kept));
  }

  /** The next thing that a seated person could pick, or else the next figure in the picture. */
  #next({ pose }, way) {
    const { seat, camera } = this.player;
    const [left, bottom, right, top] = camera.box();
    const figures = () => Array.from({ length: pose.count }, (_, row) => pose.place(row));
    let { places } = seat;
    if (!places.length) places = figures().filter((at) => at && at[0] > left && at[0] < right && at[1] > bottom && at[1] < top);
    if (!places.length) return this.point;
    this.#visited = (Math.min(this.#visited, places.length) + way + 2 * places.length) % places.length;
    return places[this.#visited];
  }
}
