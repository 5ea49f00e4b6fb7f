// The transport buttons and the timeline, with a lane of turns and turning points for each run.

import { Diamonds } from "./diamonds.js";
import { changes, clock, h, icon, number, put, say, tool, turnName } from "./dom.js";
import { clamp, countWhile } from "./geometry.js";
import { Keyed, patch } from "./keyed.js";

export const SLOWEST = 1 / 8;
export const FASTEST = 64;

export class Timeline {
  #lanes = h("div.lanes");
  #played = h("div.played");
  #tip = h("div.tip");
  #clock = h("span.clock");
  #rate = h("output");
  #keyed = new Keyed();
  #diamonds;
  #laidOut = changes();
  #toggled = changes();
  #moved = changes();
  #newReels = changes();
  #reached = 0;

  constructor(player) {
    this.player = player;
    this.#diamonds = new Diamonds(player, this.#keyed);
    this.play = tool("play", "Play", () => player.toggle(), "Space");
    this.play.classList.add("hue-play");
    const range = { type: "range", min: Math.log2(SLOWEST), max: Math.log2(FASTEST), step: 0.125 };
    const oninput = () => player.setSpeed(2 ** this.speed.value);
    this.speed = h("input", { ...range, "aria-label": "Speed", oninput });
    const slider = { role: "slider", tabindex: 0, "aria-label": "Timeline", "aria-valuemin": 0 };
    this.slider = h("div.slider", { ...slider, "aria-valuenow": 0 });
    this.track = h("div.track", {}, this.slider, this.#played, this.#lanes, this.#tip);
    this.element = h("div.transport", {}, [
      h("div.buttons", {}, [
        tool("previous", "Previous turning point", () => player.jump(-1), "["),
        tool("back", "Step back", () => player.step(-1), ","),
        this.play,
        tool("on", "Step on", () => player.step(1), "."),
        tool("next", "Next turning point", () => player.jump(1), "]"),
      ]),
      this.#clock,
      this.track,
      h("label.speed", { title: "Speed (< and >)" }, this.speed, this.#rate),
    ]);
    this.#listen();
  }

  /** Whether the run's length is kept back: a side cannot know it before he has come to the end. */
  get veiled() {
    const { viewer, reels, time, end } = this.player;
    this.#reached = Math.max(this.#newReels(reels) ? 0 : this.#reached, time);
    return viewer !== "everyone" && !reels[0]?.seat && this.#reached < end;
  }

  /** The seconds across the track. While a game grows it widens in steps, not all the time. */
  get span() {
    const { veiled, player: { reels } } = this;
    const end = veiled ? this.#reached + 1 : this.player.end;
    if (!veiled && !reels.some((reel) => reel.going)) return end || 1;
    return 60 * 1.5 ** Math.ceil(Math.log(Math.max(end / 60, 1)) / Math.log(1.5));
  }

  draw() {
    const { time, end, playing, speed, reels, stages, selection, viewer } = this.player;
    const { span, veiled, track, slider } = this;
    const width = track.clientWidth;
    if (this.#toggled(playing, speed)) {
      const label = playing ? "Pause" : "Play";
      put(this.play, icon(label.toLowerCase())).setAttribute("aria-label", label);
      this.play.title = `${label} (Space)`;
      this.speed.value = Math.log2(speed);
      say(this.#rate, `${number(speed)}×`);
    }
    say(this.#clock, veiled ? clock(time) : `${clock(time)} / ${clock(end)}`);
    const told = viewer !== "everyone" && stages.map((stage) => [stage.told, stage.reel.timed || stage.pose.frame?.turn]);
    if (this.#laidOut(reels, veiled, span, width, reels[0]?.end, reels[1]?.end, selection.row, selection.event, String(told))) {
      this.#keyed.patch(this.#lanes, stages.map((stage) => this.#lane(stage, span, width)));
    }
    // Touching the page costs a large crowd a third of its pictures, so it waits for a whole pixel.
    const played = Math.round((width * time) / span);
    if (!this.#moved(played, this.#lanes.firstChild, veiled ? span : end)) return;
    this.#played.style.width = `${played}px`;
    for (const { firstChild: stored } of this.#lanes.children) stored.style.backgroundSize = `${played}px 100%`;
    slider.setAttribute("aria-valuetext", clock(time));
    slider.setAttribute("aria-valuenow", time.toFixed(2));
    slider.setAttribute("aria-valuemax", (veiled ? span : end).toFixed(2));
  }

  #lane(stage, span, width) {
    const { reel } = stage;
    const at = (time) => `${(100 * time) / span}%`;
    const end = this.veiled ? span : reel.end;
    const begun = this.player.viewer === "everyone" ? Infinity : (stage.pose.frame?.turn ?? 0);
    const apiece = (width * reel.end) / span / Math.max(reel.turns.length, 1);
    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 1e4].find((n) => n * apiece > 24) ?? 1e5;
    const turns = reel.timed ? this.#seconds(end, span, width, at) : reel.turns.flatMap(({ time }, ended) => {
      if ((ended + 1) % every || time >= reel.end || ended >= begun) return [];
      const [label, until] = [String(ended + 1), ended + every < begun ? (reel.turns[ended + every]?.time ?? end) : end];
      const fits = ((until - time) * width) / span > 10 + 7 * label.length;
      return h("span.turn", { style: `left:${at(time)}` }, fits && label);
    });
    const lane = this.#keyed.get(reel, () => h("div.lane", {}, h("div.stored")));
    lane.firstChild.style.width = at(end);
    return patch(lane, lane.firstChild, turns, this.#diamonds.of(stage, span, width));
  }

  /** A live game's turns are too short to count by, so its lane shows the time. */
  #seconds(end, span, width, at) {
    const every = [5, 10, 30, 60, 300].find((n) => (n * width) / span > 60) ?? 1800;
    const fitting = Math.ceil((end - (40 * span) / width) / every);
    return Array.from({ length: fitting }, (_, i) => h("span.turn", { style: `left:${at(i * every)}` }, clock(i * every)));
  }

  #listen() {
    const { track, player } = this;
    const shareAt = ({ clientX }) => clamp((clientX - track.getBoundingClientRect().left) / track.clientWidth, 0, 1);
    const onMoment = (event) => event.target.matches(".hue-moment");
    track.addEventListener("pointerdown", (event) => {
      if (onMoment(event) || event.button) return;
      track.setPointerCapture(event.pointerId);
      player.scrubbing = true;
      player.seek(shareAt(event) * this.span);
    });
    track.addEventListener("lostpointercapture", () => (player.scrubbing = false));
    track.addEventListener("pointermove", (event) => {
      const time = Math.min(shareAt(event) * this.span, this.veiled ? Infinity : player.end);
      if (player.scrubbing) player.seek(time);
      const turns = player.focus?.reel.turns ?? [];
      const turn = countWhile(turns, (each) => each.time < time);
      say(this.#tip, onMoment(event) ? event.target.ariaLabel : player.reels[0]?.timed || (this.veiled && time > this.#reached) ? clock(time) : `${turnName(turn)} · ${clock(time)}`);
      const [half, { left }] = [this.#tip.offsetWidth / 2 + 4, track.getBoundingClientRect()];
      const within = player.element.getBoundingClientRect();
      this.#tip.style.left = `${clamp(event.clientX, within.left + half, within.right - half) - left}px`;
    });
  }
}
