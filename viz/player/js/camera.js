// Which part of the table is on screen. Table units have y upwards, pixels have it downwards.

import { boxOf, clamp } from "./geometry.js";

const MARGIN = 14;

export class Camera {
  x = 0;
  y = 0;
  /** Pixels to the table's unit. */
  scale = 1;
  width = 1;
  height = 1;
  /** Counts every change. */
  version = 0;
  /** How much nearer than it would be the user has zoomed a gliding camera. */
  nearer = 1;
  #table = null;
  #fitted = true;
  #goal = null;

  /** Takes the table and the size of the screen, and stays fitted to them until it is moved. */
  frame(table, width, height) {
    const other = String(table?.box) !== String(this.#table?.box);
    if (!other && width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    this.#table = table;
    this.#fitted ||= other;
    if (this.#fitted) this.#move(this.#whole());
    this.version++;
  }

  get inMetres() {
    return this.#table?.unit === "metre";
  }

  toScreen(x, y) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  toTable(px, py) {
    return [this.x + (px - this.width / 2) / this.scale, this.y - (py - this.height / 2) / this.scale];
  }

  /** Left, bottom, right and top of what is on screen, with some pixels to spare. */
  box(spare = 0) {
    return [
      ...this.toTable(-spare, this.height + spare),
      ...this.toTable(this.width + spare, -spare),
    ];
  }

  /** Makes a context that draws in pixels draw in table units. */
  apply(context) {
    context.transform(this.scale, 0, 0, -this.scale, ...this.toScreen(0, 0));
  }

  inPixels(path) {
    const moved = new Path2D();
    moved.addPath(path, new DOMMatrix([this.scale, 0, 0, -this.scale, ...this.toScreen(0, 0)]));
    return moved;
  }

  pan(dx, dy) {
    this.#take({ x: this.x - dx / this.scale, y: this.y + dy / this.scale });
  }

  zoom(factor, px = this.width / 2, py = this.height / 2) {
    if (!this.#table) return;
    const [x, y] = this.toTable(px, py);
    const scale = clamp(this.scale * factor, this.#whole().scale / 2, 120 * this.#table.metres);
    const keep = this.scale / scale;
    this.nearer /= keep;
    this.#take({ scale, x: x + (this.x - x) * keep, y: y + (this.y - y) * keep });
  }

  fit() {
    if (this.#table) [this.#goal, this.#fitted] = [this.#whole(), true];
  }

  /** Flies to a place at the scale that it has, or is on its way to. */
  centre([x, y]) {
    [this.#goal, this.#fitted] = [{ x, y, scale: this.#goal?.scale ?? this.scale }, false];
  }

  /** Brings a place into view, close enough to tell figures apart. */
  visit([x, y]) {
    const scale = Math.max(this.scale, 11 * this.#table.metres);
    const [left, bottom, right, top] = this.box(-20);
    const inView = x > left && x < right && y > bottom && y < top;
    if (scale === this.scale && inView) return;
    [this.#goal, this.#fitted] = [{ x, y, scale }, false];
  }

  /** Brings some places into view: if they are not, or to tell figures apart, as `near` as holds them. */
  takeIn(places, near) {
    const [left, bottom, right, top] = boxOf(places.flat());
    const [x0, y0, x1, y1] = this.box(near ? -60 : 0);
    const room = Math.min((this.width - 120) / (right - left), (this.height - 120) / (top - bottom));
    const scale = Math.max(Math.min(room, Math.max(this.scale, near ? 11 * this.#table.metres : 0)), this.#whole().scale);
    if (left >= x0 && right <= x1 && bottom >= y0 && top <= y1 && !(near && scale > this.scale)) return;
    [this.#goal, this.#fitted] = [{ x: this.#onTable((left + right) / 2, 0, scale), y: this.#onTable((bottom + top) / 2, 1, scale), scale }, false];
  }

  /** Drifts for some seconds towards a place and scale, keeping to the table while all within `reach` stays well in view. */
  glide({ x, y, scale, reach }, seconds) {
    const [left, bottom, right, top] = this.#table.box;
    const eased = (from, to, lag) => from + (to - from) * (1 - Math.exp(-seconds / lag));
    const wanted = Math.max(scale * this.nearer, this.#whole().scale);
    const next = 1 / eased(1 / this.scale, 1 / wanted, wanted < this.scale ? 0.6 : 1.6);
    const within = (value, low, high, pixels, needed) => {
      const half = Math.min((pixels / 2 - MARGIN) / next, (high - low) / 2);
      const astray = needed == null ? Infinity : Math.max((0.36 * pixels) / next - needed, 0);
      return clamp(clamp(value, low + half, high - half), value - astray, value + astray);
    };
    const place = { x: eased(this.x, within(x, left, right, this.width, reach?.[0]), 0.45), y: eased(this.y, within(y, bottom, top, this.height, reach?.[1]), 0.45) };
    const moved = Math.hypot(place.x - this.x, place.y - this.y) * next + 300 * Math.abs(next / this.scale - 1);
    [this.#goal, this.#fitted] = [null, false];
    if (moved > 0.05) this.#move({ ...place, scale: next });
  }

  /** Flies on for some seconds. */
  fly(seconds) {
    const goal = this.#goal;
    if (!goal) return;
    const far = Math.hypot(goal.x - this.x, goal.y - this.y) * this.scale;
    const share = 1 - Math.exp(-9 * seconds);
    if (far < 0.5 && Math.abs(goal.scale / this.scale - 1) < 0.003) {
      this.#goal = null;
      if (far > 0.01 || goal.scale !== this.scale) this.#move(goal);
      return;
    }
    const eased = (from, to) => from + (to - from) * share;
    const scale = 1 / eased(1 / this.scale, 1 / goal.scale);
    this.#move({ x: eased(this.x, goal.x), y: eased(this.y, goal.y), scale });
  }

  /** The nearest middle of the picture, along an axis, that shows no more than it must beyond the table. */
  #onTable(middle, axis, scale) {
    const [low, high] = [this.#table.box[axis], this.#table.box[axis + 2]];
    const half = Math.min(((axis ? this.height : this.width) / 2 - 3 * MARGIN) / scale, (high - low) / 2);
    return clamp(middle, low + half, high - half);
  }

  #whole() {
    const [left, bottom, right, top] = this.#table.box;
    const room = (pixels) => Math.max(pixels - 2 * MARGIN, 1);
    const scale = Math.min(room(this.width) / (right - left), room(this.height) / (top - bottom));
    return { x: (left + right) / 2, y: (bottom + top) / 2, scale };
  }

  #take(place) {
    if (!this.#table) return;
    const [left, bottom, right, top] = this.#table.box;
    [this.#goal, this.#fitted] = [null, false];
    this.#move({ ...place, x: clamp(place.x, left, right), y: clamp(place.y, bottom, top) });
  }

  #move(place) {
    Object.assign(this, place);
    this.version++;
  }
}
