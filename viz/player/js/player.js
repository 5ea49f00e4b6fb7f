// The player: one playhead, camera and viewer over one run, or over a run and its fork.
// Playing and pausing are its own affair. All that it knows comes through `ask(what, more)`.

import { actionOf } from "./action.js";
import { Camera } from "./camera.js";
import { ColourBy } from "./colouring.js";
import { Crosshair } from "./crosshair.js";
import { changes, download, h, put } from "./dom.js";
import { clamp } from "./geometry.js";
import { Inspector, ordersFor } from "./inspector.js";
import { keyHelp, onKey } from "./keys.js";
import { TRAIL } from "./layers.js";
import { Layout } from "./layout.js";
import { Notice } from "./notices.js";
import { Outcome } from "./outcome.js";
import { Reel } from "./reel.js";
import { Seat } from "./seat.js";
import { Selection, nameOf, timeOf } from "./selection.js";
import { Stage } from "./stage.js";
import { Status } from "./status.js";
import { Steering } from "./steering.js";
import { Rules, Story } from "./story.js";
import { FASTEST, SLOWEST, Timeline } from "./timeline.js";
import { Pages, Toolbar } from "./toolbar.js";

const TINY = 1e-4;
/** Figures that move one at a time are shown faster than life. */
const TABLETOP_SPEED = 1.5;

export class Player {
  time = 0;
  speed = 1;
  playing = true;
  viewer = "everyone";
  reels = [];
  stages = [];
  selection = new Selection();
  layers = new Set(["sideTrails"]);
  /** The layers of marks that are switched off. */
  hiddenMarks = new Set();
  /** The variable that colours the figures, and each number's range so far. */
  colourBy = "";
  ranges = new Map();
  /** Whether the camera follows the action, where that makes sense. */
  onAction = true;
  camera = new Camera();
  /** Counts the changes that call for the table to be drawn again. */
  version = 0;
  /** Whether the page shows the moment at the playhead. */
  ready = false;
  #stages = h("div.stages");
  #waiting = h("div.waiting", {}, "Working it out…", h("small", {}, "A first run compiles the simulator, which takes a minute."));
  #stopped = new AbortController();
  #newTurn = changes();
  #newTrouble = changes();
  #openings = 0;
  #chosenSpeed = null;

  /** An `embedded` player is one thing among others on its page, and takes keys only in focus. */
  constructor(ask, embedded) {
    Object.assign(this, { ask, embedded, help: keyHelp(), notice: new Notice() });
    for (const [name, Part] of Object.entries({ seat: Seat, outcome: Outcome, timeline: Timeline, toolbar: Toolbar, colours: ColourBy })) {
      this[name] = new Part(this);
    }
    this.steering = new Steering(this, this.#stages, this.#stopped.signal);
    this.crosshair = new Crosshair(this, this.#stages, this.#stopped.signal);
    this.status = new Status(this);
    this.pages = new Pages({ Log: new Story(this), Inspector: new Inspector(this), Rules: new Rules() });
    const overlays = [this.#waiting, this.notice.element, this.help];
    this.seat.element.hidden = true;
    this.layout = new Layout(this, h("div.screen", {}, this.#stages, overlays));
    this.element = h("div.player", { tabindex: -1, "data-lm-suppress-shortcuts": true }, this.layout.element);
    this.element.player = this;
    this.#listen();
    this.#run();
    this.open();
  }

  get end() {
    return Math.max(0, ...this.reels.map((reel) => reel.end));
  }

  get comparing() {
    return this.reels.length > 1;
  }

  get selected() {
    return this.selection.row;
  }

  get looksBack() {
    return this.selected != null || this.layers.has(this.reels[0]?.live ? "sideTrails" : "trails");
  }

  /** Whether there is action to follow: a tabletop is small enough to be seen whole. */
  get followable() {
    return this.camera.inMetres && this.reels[0]?.sides.length > 0;
  }

  /** Whether the camera is following the action now. */
  get directed() {
    return Boolean(this.onAction && this.followable && !this.following && !this.seat.question);
  }

  /** Shows what the other end has on show: from its start, or from here for another `viewer`. */
  async open(viewer) {
    const opening = ++this.#openings;
    const afresh = { viewer: this.show?.seat ? "everyone" : this.viewer };
    const show = await this.ask("open", viewer ? { viewer, time: this.time } : afresh);
    if (opening !== this.#openings) return;
    this.notice.tell(show.error ?? show.notice, show.error ? "trouble" : "news");
    if (show.error) return void (this.#waiting.hidden = true);
    this.time = show.at;
    this.selection.event = null;
    if (!viewer) {
      Object.assign(this, { playing: show.play, ranges: new Map() });
      this.select(null);
      this.camera.nearer = 1;
      if (show.seat || show.runs[0].name !== this.reels[0]?.name) this.onAction = !show.seat || show.runs[0].live;
      if (show.seat && show.runs[0].live) this.#chosenSpeed = null;
      this.speed = this.#chosenSpeed ?? (show.runs[0].motion === "measured" ? TABLETOP_SPEED : 1);
      this.touched ||= show.touched;
    }
    if (show.viewer !== this.viewer) this.layers[show.viewer === "everyone" ? "delete" : "add"]("suspicion");
    const focus = viewer ? this.stages.indexOf(this.focus) : -1;
    Object.assign(this, { show, viewer: show.viewer, ready: false });
    this.reels = show.runs.map((run) => new Reel(this.ask, run, show.viewer));
    this.stages = this.reels.map((reel) => new Stage(this, reel));
    this.#focusOn(this.stages.at(focus));
    this.element.classList.toggle("hue-comparing", this.comparing);
    this.element.classList.toggle("hue-live", Boolean(this.reels[0].live));
    put(this.#stages, this.stages.map((stage) => stage.element));
  }

  /** Asks for something whose only reply of interest is an error. */
  async send(what, more, body) {
    const { error } = await this.ask(what, more, body);
    if (error) this.notice.tell(error);
    return !error;
  }

  close() {
    this.#stopped.abort();
  }

  toggle() {
    const over = this.time >= this.end && !this.reels.some((reel) => reel.going);
    if (over) this.seek(0);
    this.playing = over || !this.playing;
  }

  setSpeed(speed) {
    this.speed = this.#chosenSpeed = clamp(speed, SLOWEST, FASTEST);
  }

  seek(time) {
    Object.assign(this, { time: clamp(time, 0, this.end), ready: false });
    this.#letGoOfEvent();
  }

  /** Pauses a frame on or back. */
  step(way) {
    this.playing = false;
    this.seek(this.#nearest(this.focus?.reel.times ?? [], way, (time) => time) ?? this.time);
  }

  stepTurn(way) {
    const slack = way < 0 && this.playing ? this.speed : 0;
    this.seek(this.#nearest(this.focus.reel.turns, way, (turn) => turn.time + slack)?.time ?? way * Infinity);
  }

  /** Goes to the next or the previous turning point. */
  jump(way) {
    const reel = this.focus?.reel;
    const { event: chosen } = this.selection;
    const moments = reel?.events.filter((event) => event.moment || event === chosen) ?? [];
    const event = moments.includes(chosen) ? moments[moments.indexOf(chosen) + way] : this.#nearest(moments, way, (each) => timeOf(each, reel));
    if (event) this.visit(reel, event);
    else this.seek(way * Infinity);
  }

  /** Selects an event and its figure, and pauses at its moment and place. */
  visit(reel, event) {
    this.seek(timeOf(event, reel));
    Object.assign(this, { playing: false, following: false });
    this.selection.choose(event);
    this.#focusOn(this.stages[this.reels.indexOf(reel)]);
    if (event.at) this.camera.visit(event.at);
  }

  select(row, visit = false) {
    this.selection.pick(row);
    this.following &&= row != null;
    if (row != null && !this.layout.seatInTabs) this.pages.turnTo("Inspector");
    const place = visit && (this.focus.pose.place(row) ?? this.focus.view?.fallen.get(row));
    if (place) this.camera.visit(place);
    this.version++;
  }

  /** Closes or lets go of the topmost thing that is open or held. */
  escape() {
    if (!this.help.hidden) this.help.hidden = true;
    else if (!this.seat.cancel() && !this.outcome.close()) this.select(null);
  }

  click(stage, pointed) {
    this.#focusOn(stage);
    if (this.seat.click(pointed)) return;
    if (pointed.event) this.visit(stage.reel, pointed.event);
    else this.select(pointed.row);
  }

  toggleLayer(name) {
    if (!this.layers.delete(name)) this.layers.add(name);
    this.version++;
  }

  toggleMarks(layer) {
    if (!this.hiddenMarks.delete(layer)) this.hiddenMarks.add(layer);
    this.version++;
  }

  toggleAction() {
    Object.assign(this, { onAction: !this.directed, following: false });
    this.camera.nearer = 1;
  }

  toggleFollowing() {
    this.following = !this.following;
    const place = this.following && this.focus.pose.place(this.selected);
    if (place) this.camera.visit(place);
  }

  showWholeTable() {
    Object.assign(this, { onAction: false, following: false });
    this.camera.fit();
  }

  nextViewer() {
    const { viewers } = this.show;
    if (!this.reels[0].seat) this.open(viewers[(viewers.indexOf(this.viewer) + 1) % viewers.length]);
  }

  async savePicture() {
    const { reel, pose, view } = this.focus;
    if (view) download(await this.focus.snapshot(), `${reel.name}-${this.viewer === "everyone" ? "" : `${this.viewer}-view-`}turn-${pose.frame.turn}.png`);
  }

  /** The marks that come from the user rather than from the run. */
  marksFor(stage) {
    const { selected, camera, focus } = this;
    const marks = [...this.seat.marks(stage), ...this.steering.marks(), ...(stage === focus ? this.selection.marks(camera) : [])];
    if (selected != null && selected !== this.steering.row) {
      marks.push({ shape: "badge", at: selected, text: nameOf(stage.pose, selected, stage.reel.legend), tone: "neutral" });
    }
    const [order] = this.selected == null ? [] : ordersFor(this.selected, stage, 1);
    if (order?.turn === stage.pose.frame.turn) {
      marks.push({ shape: "line", at: this.selected, to: order.goals[this.selected], tone: order.side, age: 0 });
    }
    return marks;
  }

  #letGoOfEvent() {
    if (this.selection.event) this.version++;
    this.selection.event = null;
  }

  #nearest(items, way, timeOf) {
    if (way > 0) return items.find((item) => timeOf(item) > this.time + TINY);
    return items.findLast((item) => timeOf(item) < this.time - TINY);
  }

  #focusOn(stage) {
    this.focus = stage;
    for (const each of this.stages) each.element.classList.toggle("hue-focus", each === stage);
    this.version++;
  }

  #listen() {
    const options = { signal: this.#stopped.signal };
    const keyboard = this.embedded ? this.element : document;
    keyboard.addEventListener("pointerdown", () => Object.assign(this, { tabbing: false }), options);
    this.element.addEventListener("pointerdown", () => (this.touched = true), options);
    keyboard.addEventListener("keydown", (event) => {
      Object.assign(this, { touched: true, tabbing: this.tabbing || event.key === "Tab" });
      onKey(this, event);
    }, options);
  }

  #run() {
    let last = performance.now();
    const tick = (now) => {
      if (this.#stopped.signal.aborted) return;
      requestAnimationFrame(tick);
      if (this.element.clientWidth) this.layout.draw();
      if (this.focus && this.element.clientWidth) this.#tick(clamp((now - last) / 1000, 0, 0.25));
      last = now;
    };
    requestAnimationFrame(tick);
  }

  #tick(seconds) {
    const { focus, reels, stages } = this;
    if (this.playing && !this.scrubbing) this.#playOn(seconds);
    for (const reel of reels) reel.pump(this.time, this.playing ? this.speed : 1, this.looksBack ? TRAIL : 0);
    const followed = this.following && focus.pose.place(this.selected);
    if (followed) this.camera.centre(followed);
    const { event, picked, row } = this.selection;
    const action = this.directed && focus.view && actionOf(focus.view, event?.at ?? this.steering.row ?? (picked ? row : null));
    if (action) this.camera.glide(action, seconds * (this.playing ? Math.max(this.speed, 1) : 3));
    this.camera.fly(seconds);
    this.ready = stages.map((stage) => stage.draw()).every(Boolean);
    this.timeline.draw();
    const trouble = reels.find((reel) => reel.trouble)?.trouble;
    if (this.#newTrouble(trouble, reels) && trouble) this.notice.tell(trouble);
    const starved = this.playing && reels.some((reel) => reel.going && !reel.question && this.time >= reel.end);
    this.#waiting.hidden = !(starved || (!focus.view && !trouble));
    if (!focus.view) return;
    for (const part of [this.toolbar, this.seat, this.steering, this.crosshair, this.status, this.colours, this.pages.page]) part.draw?.(focus, stages);
    this.outcome.draw(seconds);
    const turn = stages[0].pose.frame?.turn ?? 0;
    const colourBy = focus.view.colouring?.name;
    if (this.#newTurn(turn, reels, colourBy)) this.ask("turn", { turn, colourBy });
  }

  /** Moves the playhead as far as frames have arrived, easing off behind a game that cannot keep up. */
  #playOn(seconds) {
    this.#letGoOfEvent();
    const growing = this.reels.filter((reel) => reel.going);
    const limit = Math.min(this.end, ...growing.map((reel) => reel.end));
    const behind = growing.some((reel) => !reel.question && !reel.steering);
    const ease = behind ? clamp((limit - this.time) / (1.5 * this.speed), 0.2, 1) : 1;
    const next = Math.max(Math.min(this.time + seconds * this.speed * ease, limit), this.time);
    const here = (time) => this.reels.every((reel) => reel.shot(Math.min(time, reel.end)));
    if (here(next) || here(this.time)) this.time = next;
    if (this.time >= this.end && !growing.length) this.playing = false;
  }
}
