// The question put to a seated person (see dashboard/seat.py), answered in a list or on the table.

import { toneInk } from "./colours.js";
import { button, capital, changes, h, number, percent, put } from "./dom.js";
import { MOST_GLYPHS } from "./figures.js";
import { nameOf } from "./inspector.js";
import { ruleChip } from "./story.js";

const MOST_OPTIONS = 150;
const MOST_RINGS = 400;

export class Seat {
  element = h("div.seat");
  #changed = changes();
  #started = changes();
  #version = 0;

  constructor(player) {
    this.player = player;
  }

  /** The question, once the playhead has caught up with it. */
  get question() {
    const { reels, time } = this.player;
    return (time >= reels[0]?.end && reels[0].question) || null;
  }

  draw(stage) {
    const { question } = this;
    const seat = !stage.reel.steering && stage.reel.seat;
    if (this.#started(stage.reel, question?.number)) {
      // `aim` is the option that awaits a point, `mover` the figure that awaits its goal.
      Object.assign(this, { aim: null, mover: null, only: null, shown: null, refusal: "", goals: new Map() });
      const actor = stage.pose.place(question?.actor);
      if (actor && stage.pose.count > MOST_GLYPHS) this.player.camera.visit(actor);
      this.player.version++;
    }
    if (!this.#changed(seat, question?.number, stage.reel, this.#version)) return;
    this.element.hidden = !seat;
    if (!seat) return;
    this.element.style.setProperty("--tone", toneInk(seat, stage.reel.sides));
    const handOver = button("The rest of the game", () => this.#answer({ leave: "game" }));
    put(this.element, [
      h("h4", {}, question ? `Your move · ${seat}` : `You are playing ${seat}`),
      question ? this.#ask(question, stage) : this.#wait(),
      h("h4", {}, "Leave to the policy"),
      h("div.choices", {}, [
        question && [
          button("This decision", () => this.#answer({}), "main"),
          button(`Every “${question.kind}”`, () => this.#answer({ leave: "kind" })),
          button("This turn", () => this.#answer({ leave: "turn" })),
        ],
        handOver,
      ]),
    ]);
  }

  /** What the question adds to the table. */
  marks({ pose }) {
    const { question } = this;
    if (!question) return [];
    const tone = question.side;
    const marks = [{ shape: "ring", at: question.actor, radius: 0, tone }];
    const option = this.aim ?? this.shown;
    if (option) {
      const to = this.aim ? this.pointer : (option.point ?? option.target);
      marks.push({ shape: "arrow", at: option.actor, to, tone }, { shape: "ring", at: to, radius: 0, tone });
      if (option.reach) marks.push({ shape: "disc", at: option.actor, radius: option.reach, tone });
    } else if (this.mover != null) {
      marks.push({ shape: "disc", at: this.mover, radius: question.batch.reach ?? 0, tone });
      marks.push({ shape: "arrow", at: this.mover, to: this.pointer, tone });
    } else if (question.batch?.rows.length < Math.min(MOST_RINGS, pose.count / 2)) {
      for (const at of question.batch.rows) marks.push({ shape: "ring", at, radius: 0, tone });
    }
    for (const [at, to] of this.goals) marks.push({ shape: "arrow", at, to, tone });
    return marks;
  }

  /** Follows the pointer while a place is being chosen, and then returns the cursor for that. */
  hover({ point }) {
    if (!this.question || (!this.aim && this.mover == null)) return null;
    this.pointer = point;
    this.player.version++;
    return "crosshair";
  }

  /** Takes a click on the table if it is part of an answer, and returns whether it did. */
  click({ row, point }) {
    const { question } = this;
    if (!question) return false;
    const { batch, options } = question;
    if (this.aim) this.#answer({ option: options.indexOf(this.aim), point });
    else if (this.mover != null) {
      this.goals.set(this.mover, point);
      this.#set({ mover: null });
    } else if (batch?.rows.includes(row)) {
      if (this.goals.delete(row)) this.#set({});
      else if (this.goals.size < batch.most) this.#set({ mover: row, pointer: point, refusal: "" });
      else this.#set({ refusal: `At most ${batch.most} may move.` });
    } else {
      const involved = row != null && options.some(({ actor, target }) => actor === row || target === row);
      this.#set({ only: involved ? row : null });
      return involved;
    }
    return true;
  }

  /** Puts down whatever has been picked up, and returns whether there was anything. */
  cancel() {
    const held = this.aim || this.mover != null || this.only != null;
    this.#set({ aim: null, mover: null, only: null });
    return Boolean(held);
  }

  leaveToPolicy() {
    if (this.question) this.#answer({});
  }

  #wait() {
    const skip = button("Skip to my move", () => this.player.seek(Infinity));
    return [h("p.quiet", {}, "The game plays on to your next decision."), h("div.choices", {}, skip)];
  }

  #ask(question, stage) {
    const head = [
      h("p.prompt", {}, ruleChip(question.rule, stage.reel.legend), question.prompt),
      this.refusal !== "" && h("p.refusal", { role: "alert" }, capital(this.refusal)),
    ];
    const within = (reach) => (reach ? `, within ${number(reach)} ${stage.view.terrain.unitName}` : "");
    if (this.aim) {
      const option = question.options.indexOf(this.aim);
      const choices = [button("Use the suggested spot", () => this.#answer({ option })), button("Back", () => this.cancel())];
      return [head, h("p", {}, `${this.aim.label}: click the spot${within(this.aim.reach)}.`), h("div.choices", {}, choices)];
    }
    const involved = ({ actor, target }) => this.only == null || actor === this.only || target === this.only;
    const options = question.options.filter(involved);
    const only = this.only != null && nameOf(stage.pose, this.only, stage.reel.legend);
    return [
      head,
      question.batch && this.#batch(question.batch, within(question.batch.reach)),
      only && h("div.choices", {}, button(`${only} only · show all`, () => this.cancel())),
      h("div.scroll.options", {}, [
        options.slice(0, MOST_OPTIONS).map((option) => this.#option(option, question.options.indexOf(option))),
        options.length > MOST_OPTIONS && h("p.quiet", {}, "There are more: click a figure for its own."),
      ]),
    ];
  }

  #batch({ most }, within) {
    const { size } = this.goals;
    const hint = this.mover == null ? `Click up to ${most} figures, and where each should go${within}.` : `Click its goal${within}.`;
    const go = button(`Move ${size} of ${most}`, () => this.#answer({ moves: [...this.goals] }), "main");
    const clear = button("Clear", () => this.#set({ goals: new Map() }));
    return [h("p.quiet", {}, hint), size > 0 && h("div.choices", {}, go, clear)];
  }

  #option(option, index) {
    const show = (shown) => () => {
      this.shown = shown;
      this.player.version++;
    };
    const onclick = () => {
      if (option.movable) this.#set({ aim: option, pointer: option.point });
      else this.#answer({ option: index });
    };
    const previews = { onpointerenter: show(option), onfocus: show(option), onpointerleave: show(null) };
    const style = `--odds:${100 * (option.odds ?? 0)}%`;
    return h("button.option", { onclick, style, ...previews }, [
      h("span", {}, option.label, option.movable && "…"),
      option.odds != null && h("b", { title: "The chance of success" }, percent(option.odds)),
    ]);
  }

  #set(state) {
    Object.assign(this, { shown: null }, state);
    this.#version++;
    this.player.version++;
  }

  async #answer(answer) {
    if (this.sending) return;
    const [reel] = this.player.reels;
    this.sending = true;
    const { error } = await reel.ask("answer", { number: reel.question?.number, ...answer });
    this.sending = false;
    if (error) return this.#set({ refusal: error });
    Object.assign(reel, { question: null, busy: true });
    this.player.playing = true;
  }
}
