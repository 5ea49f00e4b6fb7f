// What has arrived of one run (see reel.py), and what to ask for next.
// Only one request is ever open, so the picture cannot fall behind a queue of frames.

import { clock, turnName } from "./dom.js";
import { clamp, countWhile } from "./geometry.js";
import { Scenery } from "./scenery.js";

const TINY = 1e-6;
const CROWD = 2000;
const MOST_POSITIONS = 12e6;
const POSITIONS_A_REQUEST = 150e3;
/** The seconds by which a game that is being steered is played ahead. */
const STEERED_LEAD = 0.3;

export class Reel {
  times = [];
  events = [];
  reasons = [];
  turns = [];
  terrains = new Map();
  /** The layers that marks have named so far. Heat is in "belief". */
  markLayers = new Set();
  going = true;
  busy = true;
  /** Counts the replies taken in. */
  version = 0;
  #frames = new Map();
  #figures = CROWD;
  #asking = false;
  #stride = 1;

  constructor(ask, opening, viewer) {
    Object.assign(this, opening);
    this.sides = opening.legend.sides;
    this.ask = (what, more) => ask(what, { run: opening.run, viewer, ...more });
  }

  get end() {
    return this.times.at(-1) ?? 0;
  }

  /** Whether it goes by the clock, since its turns are too short to count by. */
  get timed() {
    return this.live || !this.sides.length;
  }

  /** A moment in words. */
  when({ turn, time }) {
    return this.timed ? clock(time) : turnName(turn);
  }

  /** The frame being approached at `time`: of several at one moment, the last. */
  indexAt(time) {
    const { times } = this;
    const reached = times[countWhile(times, (each) => each < time - TINY)] ?? this.end;
    if (reached > time + TINY) return countWhile(times, (each) => each < reached);
    return countWhile(times, (each) => each <= reached) - 1;
  }

  /** The frames on either side of `time` and how far it is between them, once they are here. */
  shot(time) {
    const index = this.indexAt(time);
    const nearest = (from, step) => {
      for (let k = 0; k < this.#stride; k++) {
        if (this.#frames.has(from + k * step)) return this.#frames.get(from + k * step);
      }
      return null;
    };
    const frame = nearest(index, 1);
    if (!frame || !this.terrains.has(frame.terrain)) return null;
    if (!index || frame.time <= time + TINY) return { before: frame, frame, blend: 1 };
    const before = nearest(index - 1, -1);
    return before && { before, frame, blend: (time - before.time) / (frame.time - before.time) };
  }

  /** The frames at hand from one time to another; of a large crowd, about one a second. */
  between(from, to) {
    return this.#spread(from, to).flatMap((index) => this.#frames.get(index) ?? []);
  }

  /** Asks for whatever is most needed to play on from `time`, looking `back` some seconds. */
  async pump(time, speed, back) {
    if (this.#asking || this.broken) return;
    const lead = this.steering ? STEERED_LEAD * speed : Math.max(10, 5 * speed);
    const index = this.indexAt(time);
    const wanted = this.times.length ? this.#wanted(index, time, speed, lead, back) : [];
    const missing = wanted.filter((each) => !this.#frames.has(each) || this.#frames.get(each).stale);
    const terrain = wanted
      .map((each) => this.#frames.get(each)?.terrain)
      .find((number) => number != null && !this.terrains.has(number));
    const short = this.going && !this.question && this.end < time + lead;
    if (terrain == null && !missing.length && !this.busy && !short) return;
    this.#asking = true;
    if (terrain != null) {
      await this.#take("terrain", { number: terrain }, (data) => {
        this.terrains.set(terrain, new Scenery(data));
      });
    } else if (missing.length) {
      const indices = missing.slice(0, clamp(POSITIONS_A_REQUEST / this.#figures, 2, 40));
      await this.#take("frames", { indices }, (data) => this.#takeFrames(data, wanted));
    } else {
      const { times, events, reasons, turns } = this;
      const counts = { frames: times.length, events: events.length, reasons: reasons.length };
      const have = { ...counts, turns: turns.length };
      const until = times.length ? time + lead : 0;
      await this.#take("news", { have, until }, (data) => this.#takeNews(data));
    }
    this.#asking = false;
  }

  async #take(what, more, use) {
    const reply = await this.ask(what, more);
    if (reply.error || reply.stale) {
      Object.assign(this, { broken: true, going: false, trouble: reply.error });
    } else use(reply);
    this.version++;
  }

  #takeNews({ first, times, events, reasons, turns, ...rest }) {
    this.times = this.times.slice(0, first).concat(times);
    if (this.#frames.has(first)) Object.assign(this.#frames.get(first), { stale: true, time: times[0] });
    for (const event of events) this.events.push(event);
    for (const reason of reasons) this.reasons.push(reason);
    for (const turn of turns) this.turns.push(turn);
    Object.assign(this, rest);
  }

  #takeFrames({ frames, scenes, casts, variables }, wanted) {
    for (const { marks, heat } of scenes) {
      for (const { layer } of marks) if (layer) this.markLayers.add(layer);
      if (heat) this.markLayers.add("belief");
    }
    for (const frame of frames) {
      const [scene, cast] = [scenes[frame.scene], casts[frame.cast]];
      this.#frames.set(frame.index, { ...frame, time: this.times[frame.index], scene, cast, variables: variables[frame.variables] });
      this.#figures = Math.max(frame.state.length, 1);
    }
    const [room, keep] = [Math.min(MOST_POSITIONS / this.#figures, 3000), new Set(wanted)];
    for (const index of this.#frames.keys()) {
      if (this.#frames.size <= room) break;
      if (!keep.has(index)) this.#frames.delete(index);
    }
  }

  /** A large crowd that is played fast gets by with about twelve frames a second. */
  #wanted(index, time, speed, lead, back) {
    const last = this.times.length - 1;
    const passing = (speed * last) / (this.end || 1);
    const stride = (this.#stride = this.#figures > CROWD ? Math.ceil(passing / 12) || 1 : 1);
    const first = Math.floor(Math.max(index - 1, 0) / stride) * stride;
    const most = Math.max(Math.min(MOST_POSITIONS / this.#figures / 2, 600), 4);
    const [wanted, stop] = [[], this.indexAt(time + Math.max(lead, 2)) + stride];
    for (let each = first; each <= stop && wanted.length < most; each += stride) {
      wanted.push(Math.min(each, last));
    }
    if (back) wanted.splice(4, 0, ...this.#spread(time - back, time));
    return [...new Set(wanted)];
  }

  #spread(from, to) {
    const aSecond = Math.max(Math.round(this.times.length / (this.end || 1)), 1);
    const step = this.#figures > CROWD ? aSecond : 1;
    const [indices, last] = [[], this.indexAt(to)];
    for (let i = Math.floor(this.indexAt(from) / step) * step; i <= last; i += step) indices.push(i);
    return indices;
  }
}
