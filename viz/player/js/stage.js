// One run on screen: its map, its figures, and what the pointer does to them.

import { colouringOf } from "./colouring.js";
import { button, capital, changes, h, number, put, say } from "./dom.js";
import { drawFallen, fallenAt, fallenOf } from "./fallen.js";
import { drawFigures, figureAt, onScreen, pixelsOf } from "./figures.js";
import { circle, clamp } from "./geometry.js";
import { heat } from "./heat.js";
import { Labels } from "./labels.js";
import { LAYERS, route, sight, trails } from "./layers.js";
import { MapCanvas, fresh } from "./map.js";
import { drawMarks } from "./marks.js";
import { drawOffscreen } from "./offscreen.js";
import palette from "./palette.js";
import { Pose } from "./pose.js";
import { constants } from "./shapes.js";
import { dimUnseen } from "./unseen.js";

/** The seconds for which an event's marks are shown, and a turning point's sentence. */
const FLASH = constants.flash;
const CAPTION = 5;
/** How much the darkness may change from one picture to the next. */
const DAWNING = 0.04;

export class Stage {
  pose = new Pose();
  /** What was last drawn, as the layers and marks are given it. */
  view = null;
  /** How many of the reel's events have happened by the playhead. */
  told = 0;
  #map = new MapCanvas();
  #canvas = h("canvas.table", { role: "application", "aria-label": "The table", tabindex: 0 });
  #when = h("small");
  #caption = h("button.caption", { onclick: () => this.player.visit(this.reel, this.#memory.moment), tabindex: -1 });
  #credit = h("div.credit");
  #ruler = h("div.ruler");
  #key = h("div.key");
  #memory = {};
  #changed = changes();
  #zoomed = changes();
  #newFrame = changes();

  constructor(player, reel) {
    Object.assign(this, { player, reel });
    const keep = () => player.send("keep", { run: reel.run, at: player.time });
    const label = reel.label || "Original";
    const branch = h("div.branch", {}, h("span", { title: label }, label), this.#when, button("Keep this", keep));
    this.element = h(
      "div.stage",
      {},
      [this.#map.element, this.#canvas],
      [player.comparing && branch, this.#caption, h("div.scales", {}, this.#key, this.#ruler), this.#credit],
    );
    this.#listen();
  }

  /** Draws the moment at the playhead if anything has changed. Returns whether its frames are here. */
  draw() {
    const { player, reel, pose } = this;
    const { camera } = player;
    const time = Math.min(player.time, reel.end);
    const shot = reel.shot(time);
    if (shot && (shot.frame !== pose.frame || time !== pose.time)) pose.set(shot, time);
    if (!pose.frame) return false;
    this.told = Math.min(pose.frame.events, reel.events.length);
    while (this.told && reel.events[this.told - 1].time > pose.time + 1e-4) this.told--;
    const terrain = reel.terrains.get(pose.frame.terrain);
    const { clientWidth, clientHeight } = this.element;
    if (this === player.stages[0] && clientWidth) camera.frame(terrain, clientWidth, clientHeight);
    const night = this.#memory.darkness;
    const ease = player.playing && Math.abs(pose.scene.darkness - night) > DAWNING;
    this.#memory.darkness = ease ? night + Math.sign(pose.scene.darkness - night) * DAWNING : pose.scene.darkness;
    const state = [pose.frame, pose.time, camera.version, player.version, this.#memory.darkness];
    if (this.#changed(...state, player.looksBack && reel.version)) this.#paint(terrain);
    return Boolean(shot);
  }

  /** What is at a pixel: the `point` of the table, a figure's `row`, and the `event` of a label. */
  pointAt(x, y) {
    const { view, pose, player: { camera } } = this;
    const point = camera.toTable(x, y);
    if (!view) return { row: null, point };
    const { pinned, event } = view.labels.at(x, y) ?? {};
    const labelled = Array.isArray(pinned) ? fallenAt(view, pinned) : pinned;
    return { row: labelled ?? figureAt(pose, camera, x, y) ?? fallenAt(view, point), point, event };
  }

  /** The picture as it is on screen, with its credit. */
  snapshot() {
    this.#map.settle();
    const { width, height } = this.#canvas;
    const picture = new OffscreenCanvas(width, height);
    const context = picture.getContext("2d");
    context.fillStyle = palette.backdrop;
    context.fillRect(0, 0, width, height);
    for (const canvas of [this.#map.element, this.#canvas]) context.drawImage(canvas, 0, 0);
    Object.assign(context, { font: `${11 * devicePixelRatio}px sans-serif`, textAlign: "right" });
    Object.assign(context, { strokeStyle: palette.backdrop, fillStyle: "#fff", lineWidth: 3 });
    context.strokeText(this.view.terrain.credit, width - 8, height - 8);
    context.fillText(this.view.terrain.credit, width - 8, height - 8);
    return picture.convertToBlob();
  }

  #paint(terrain) {
    const { player, reel, pose } = this;
    const { camera, viewer, selected } = player;
    const { legend } = reel;
    if (this.#newFrame(pose.frame, pose.time < pose.frame.time, this.told)) this.#memory.fallen = fallenOf(this);
    const view = (this.view = {
      ...{ pose, camera, terrain, reel, legend, viewer, ...onScreen(pose, camera, legend, this.#memory) },
      ...{ darkness: this.#memory.darkness, memory: this.#memory, labels: new Labels(this.view?.labels, this.#covered()), later: [] },
      fallen: this.#memory.fallen,
      colouring: colouringOf(player, reel, pose),
    });
    const [recent, chosen] = [this.#recent(CAPTION), this === player.focus && player.selection.event];
    const shown = [...pose.scene.marks, ...this.#flashes(chosen || player.seat.picking?.holding ? [] : recent)].filter(({ layer }) => !player.hiddenMarks.has(layer));
    const own = player.marksFor(this);
    const marks = [...shown, ...own];
    this.#map.show(terrain, camera, view.darkness, player.directed);
    const context = fresh(this.#canvas, camera);
    dimUnseen(context, view, marks);
    if (!player.hiddenMarks.has("belief")) heat(context, view);
    for (const [name, layer] of Object.entries(LAYERS)) {
      if (player.layers.has(name) && (layer.applies?.(view) ?? true)) layer.draw(context, view);
    }
    if (selected != null && pose.place(selected)) {
      if (!reel.live && player.selection.picked) sight(context, view, [selected]);
      trails(context, view, [selected], 3);
      if (viewer === "everyone") route(context, view, selected);
    }
    context.save();
    const [left, top] = camera.toScreen(terrain.box[0], terrain.box[3]);
    const [right, bottom] = camera.toScreen(terrain.box[2], terrain.box[1]);
    context.beginPath();
    context.rect(left - 3, top - 3, right - left + 6, bottom - top + 6);
    context.clip();
    drawMarks(context, view, marks, "ground");
    context.restore();
    drawFallen(context, view);
    drawFigures(context, view);
    if (selected != null) drawSelection(context, view, selected);
    drawMarks(context, view, [...own, ...shown], "over"); // the first labels get the best spots
    for (const label of view.later) label();
    if (player.directed) drawOffscreen(context, view);
    this.#annotate(view, chosen || recent.findLast((event) => event.moment));
  }

  /** The boxes of the table that controls lie over. */
  #covered() {
    const { x, y } = this.element.getBoundingClientRect();
    const controls = this.player.element.querySelectorAll(".hue-over, .hue-toolbar .hue-buttons, .hue-scales, .hue-branch, .hue-caption:not(:empty)");
    return [...controls].map((it) => it.getBoundingClientRect()).map(({ left, top, right, bottom }) => [left - x, top - y, right - x, bottom - y]);
  }

  #recent(seconds) {
    const { events } = this.reel;
    const last = this.told;
    let first = last;
    while (first > 0 && last - first < 300 && events[first - 1].time > this.pose.time - seconds) first--;
    return events.slice(first, last);
  }

  #flashes(events) {
    return events.flatMap((event) => {
      const age = Math.max(this.pose.time - event.time, 0);
      const opacity = clamp((3 * (FLASH - age)) / FLASH, 0, 1);
      return opacity ? event.marks.map((mark) => ({ ...mark, age, opacity, event })) : [];
    });
  }

  #annotate({ pose, terrain, camera, key }, moment) {
    say(this.#when, this.reel.when({ turn: pose.frame.turn, time: pose.time }));
    say(this.#credit, terrain.credit);
    say(this.#key, key ?? "");
    if (moment !== this.#memory.moment) {
      this.#memory.moment = moment;
      put(this.#caption, moment && [h("b", {}, capital(moment.moment || moment.rule)), moment.text]);
    }
    if (!this.#zoomed(camera.scale, terrain)) return;
    const power = 10 ** Math.floor(Math.log10(110 / camera.scale));
    const length = power * [5, 2, 1].find((step) => step * power * camera.scale <= 110.1);
    say(this.#ruler, `${number(length)} ${terrain.unitName}`);
    this.#ruler.style.width = `${length * camera.scale}px`;
  }

  #listen() {
    const { player } = this;
    const canvas = this.#canvas;
    const fingers = new Map();
    let dragged = 0;
    const spread = () => {
      const [a, b] = fingers.values();
      return b ? Math.hypot(a[0] - b[0], a[1] - b[1]) : 1;
    };
    const pointed = ({ offsetX, offsetY, shiftKey: shift }) => ({ ...this.pointAt(offsetX, offsetY), shift });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
      dragged = fingers.size > 1 ? Infinity : 0;
    });
    canvas.addEventListener("pointermove", (event) => {
      const was = fingers.get(event.pointerId);
      if (!was) {
        const under = pointed(event);
        canvas.style.cursor = player.seat.hover(under) ?? (under.row == null && !under.event ? "" : "pointer");
        return;
      }
      const [dx, dy, before] = [event.offsetX - was[0], event.offsetY - was[1], spread()];
      fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
      if ((dragged += Math.hypot(dx, dy)) < 5) return;
      Object.assign(player, { following: false, onAction: false });
      player.camera.pan(dx / fingers.size, dy / fingers.size);
      if (fingers.size > 1) player.camera.zoom(spread() / before, event.offsetX, event.offsetY);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (fingers.delete(event.pointerId) && dragged < 5) player.click(this, pointed(event));
    });
    canvas.addEventListener("pointerleave", () => player.seat.hover(null));
    canvas.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
    canvas.addEventListener("wheel", (event) => {
      if (player.embedded && !player.element.contains(document.activeElement)) return;
      event.preventDefault();
      const rate = event.ctrlKey ? 0.01 : event.deltaMode ? 0.05 : 0.0016;
      player.camera.zoom(Math.exp(-event.deltaY * rate), event.offsetX, event.offsetY);
    }, { passive: false });
  }
}

function drawSelection(context, { pose, camera, fallen }, row) {
  const place = pose.place(row) ?? fallen.get(row);
  if (!place) return;
  const radius = pixelsOf(pose, row, camera) * 1.3 + pose.cast.half[row] * camera.scale + 5;
  context.beginPath();
  circle(context, ...camera.toScreen(...place), radius);
  for (const [strokeStyle, lineWidth] of [["#fff", 4.5], [palette.ink, 2]]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
}
