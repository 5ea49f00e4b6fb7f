// The question put to a seated person (see dashboard/seat.py), answered in a list or on the table.

import { cardsOf } from "./cards.js";
import { toneInk } from "./colours.js";
import { button, capital, changes, h, percent, put } from "./dom.js";
import { drawnBefore, keepDrawn } from "./drawn.js";
import { MOST_GLYPHS } from "./figures.js";
import { overlap } from "./geometry.js";
import { Picking, gap, isCard } from "./picking.js";
import { SLACK, deedOf, howFar, nameOfThing, questionMarks, under, whereIs } from "./pointing.js";
import { nameOf } from "./selection.js";
import { ruleChip } from "./story.js";

const MOST_OPTIONS = 150;

export class Seat {
  element = h("div.seat");
  picking = null;
  /** What the pointer is on: see `questionMarks`. */
  #hovered = {};
  #rows = new Map();
  /** The last click on the table, and the thing that it picked. */
  #clicked = null;
  /** The label that the pointer is on. It counts until the pointer leaves it, though it is drawn anew. */
  #label = null;
  #changed = changes();
  #started = changes();

  constructor(player) {
    this.player = player;
  }

  /** The question, once the playhead has caught up with it. */
  get question() {
    const { reels, time } = this.player;
    return (time >= reels[0]?.end && reels[0].question) || null;
  }

  /** The places that could be clicked now, for the keyboard to step through. */
  get places() {
    if (!this.#asking) return [];
    const { openThings, mover, question } = this.picking;
    const rows = mover == null && question.batch ? [...question.things.flatMap(({ rows }) => rows), ...question.batch.rows] : [];
    const places = [...openThings.filter((thing) => !isCard(thing)).map(whereIs), ...new Set(rows)];
    return places.map((where) => this.player.focus.pose.place(where)).filter(Boolean);
  }

  get #cramped() {
    return this.player.layout.size === "phone";
  }

  get #asking() {
    return Boolean(this.question && this.picking);
  }

  draw(stage) {
    const seat = !stage.reel.steering && stage.reel.seat;
    // A look back at earlier turns keeps what has been picked.
    if (this.#started(stage.reel, stage.reel.question?.number)) this.#set(null);
    const question = (this.picking || (this.player.ready && !stage.pose.frame.stale)) && this.question;
    if (question && !this.picking) {
      this.#set(Picking.of(question, (where) => stage.pose.place(where)).with({ goals: drawnBefore(stage.reel) }));
      this.#lookAt(stage);
    }
    if (!this.#changed(seat, Boolean(question), stage.reel, this.picking)) return;
    const focused = this.element.contains(document.activeElement) && document.activeElement;
    this.element.hidden = !seat;
    if (!seat) return;
    this.element.style.setProperty("--tone", toneInk(seat, stage.reel.sides));
    put(this.element, [
      h("h4", {}, question ? `Your move · ${seat}` : `You are playing ${seat}`),
      question ? this.#ask(stage) : this.#wait(),
    ]);
    if (focused && this.player.tabbing) this.#refocus(focused.textContent);
  }

  /** What the question adds to the table. */
  marks(stage) {
    return this.#asking ? questionMarks(this.picking, this.#hovered, stage) : [];
  }

  /** Previews a click at the pointer, if it is on the table, and returns the cursor for that. */
  hover(pointed) {
    if (!this.#asking) return null;
    const hit = pointed && this.#under(pointed.point);
    const again = hit && this.#isAgain(hit);
    const next = hit && !again ? this.picking.after(hit) : null;
    this.#hovered = { next, pointer: pointed?.point };
    const thing = next?.picked.find((each) => hit.things.includes(each));
    for (const [row, { picks }] of this.#rows) row.classList.toggle("hue-lit", picks.includes(thing));
    this.player.version++;
    return again || thing || next?.mover != null ? "pointer" : next && "crosshair";
  }

  /** Takes a click on the table if it is part of an answer, and returns whether it did. */
  click({ point, shift }) {
    if (!this.#asking || shift) return false;
    const { picking } = this;
    const hit = this.#under(point);
    if (this.#isAgain(hit)) {
      if (picking.main) this.#choose(picking.main);
      else this.#set(picking.letGo());
      return true;
    }
    const next = picking.after(hit);
    this.#set(next ?? picking.letGo());
    if (next?.picked.length || next?.aim) this.#clicked = { point, thing: next.picked.find((each) => each === hit.things[0]) };
    return Boolean(next);
  }

  /** Puts down whatever has been picked up, and returns whether there was anything. */
  cancel() {
    const held = this.#asking && this.picking.holding;
    if (held) this.#set(this.picking.letGo());
    return held;
  }

  leaveToPolicy() {
    if (!this.#asking) return;
    if (!this.picking.goals.size) this.#answer({});
    else this.#set(this.picking.with({ refusal: "You have drawn moves: make them, or take them back." }));
  }

  #under(point) {
    const { focus, camera } = this.player;
    const [pixel, { things }] = [camera.toScreen(...point), this.picking.question];
    const labels = [this.#label, ...focus.view.labels.placed].filter((label) => things.includes(label?.mark.thing));
    this.#label = labels.find(({ box }) => overlap(box, [...pixel, ...pixel]));
    return under(point, this.#label?.mark.thing, this.picking, focus);
  }

  #isAgain({ point, things }) {
    const last = this.#clicked;
    if (last?.thing && things[0] === last.thing && !this.picking.openSpots.length) return true;
    return Boolean(last) && gap(last.point, point) * this.player.camera.scale <= SLACK / 2;
  }

  /** Brings what is asked about into view, and nearer in a large crowd or on a phone. */
  #lookAt({ pose }) {
    const { camera } = this.player;
    const { actor, things, batch } = this.picking.question;
    const movers = batch ? things.filter(({ figure }) => batch.rows.includes(figure)) : [];
    const about = pose.place(actor) ? [actor] : (movers.length ? movers : things).filter((thing) => !isCard(thing)).map(whereIs);
    const places = about.map((where) => pose.place(where)).filter(Boolean);
    if (places.length) camera.takeIn(places, pose.count > MOST_GLYPHS || this.#cramped);
    else if (this.#cramped && pose.count <= MOST_GLYPHS) camera.fit();
  }

  #refocus(text) {
    const controls = [...this.element.querySelectorAll("button, summary")].filter((it) => !it.disabled);
    const kept = controls.find((it) => it.matches(".hue-card") && it.textContent.split("×")[0] === text.split("×")[0]);
    (kept ?? controls[0])?.focus();
  }

  #wait() {
    const skip = button("Skip to my move", () => this.player.seek(Infinity));
    return [h("p.quiet", {}, "The game plays on to your next decision."), h("div.choices.foot", {}, skip, this.#handOver(null))];
  }

  #handOver(question) {
    const leave = (label, what) => button(label, () => this.#answer(what));
    return h("details.hand-over", {}, [
      h("summary", {}, "Let the computer play…"),
      h("div.choices", {}, [
        question && [leave("This move", {}), leave("Every move like it", { leave: "kind" }), leave("The rest of the turn", { leave: "turn" })],
        leave("The rest of the game", { leave: "game" }),
      ]),
    ]);
  }

  #ask(stage) {
    const { picking } = this;
    const { question, refusal, choices, main, goals } = picking;
    const foot = [
      goals.size > 0 && [
        button(`Move ${goals.size === 1 ? "this one" : `these ${goals.size}`}`, () => this.#answer({ moves: [...goals] }), "main"),
        button("Take back", () => this.#set(picking.letGo().with({ goals: new Map([...goals].slice(0, -1)) }))),
      ],
      picking.plain.map((option) => button(option.label, () => this.#choose(option), "plain.pass")),
      picking.holding && button("Back", () => this.cancel()),
      !goals.size && this.#handOver(question),
    ];
    this.#rows = new Map(choices.slice(0, MOST_OPTIONS).map((it, k) => [this.#row(it, main && !k, stage), it]));
    return [
      h("p.prompt", { role: "status" }, ruleChip(question.rule, stage.reel.legend), question.prompt),
      refusal ? h("p.refusal", { role: "alert" }, capital(refusal)) : h("p.quiet.hint", {}, this.#hint(stage)),
      picking.ofCards && cardsOf(picking, stage, (card) => this.#pickCard(card)),
      h("div.scroll.options", {}, [...this.#rows.keys()]),
      h("div.choices.foot", {}, foot),
    ];
  }

  #hint(stage) {
    const { question, picked, mover, goals, main, ofCards, openThings, openSpots } = this.picking;
    const { batch } = question;
    if (mover != null) return `Click where ${nameOf(stage.pose, mover, stage.reel.legend)} should go.`;
    if (ofCards) return picked.length ? `Picked: ${picked.map((it) => nameOfThing(it, stage)).join(", ")}.` : "Click a card to pick it.";
    if (main) return "Click it again to go ahead, or choose here.";
    if (batch) return `Click a figure, then where it should go${batch.most < batch.rows.length ? `: ${goals.size} of ${batch.most} so far` : ""}.`;
    const what = [openSpots.length > 0 && "a spot", openThings.some((it) => !isCard(it)) && "anything marked"].filter(Boolean);
    return what.length ? `Click ${what.join(" or ")} on the table.` : "";
  }

  #row(choice, isMain, stage) {
    const show = (listed) => () => {
      this.#hovered = { listed };
      this.player.version++;
    };
    const previews = { onpointerenter: show(choice), onfocus: show(choice), onpointerleave: show(null), onblur: show(null) };
    const style = `--odds:${100 * (choice.odds ?? 0)}%`;
    const words = this.picking.picked.includes(choice.picks[0]) ? deedOf(choice) : choice.label;
    return h(isMain ? "button.option.main" : "button.option", { onclick: () => this.#choose(choice), style, ...previews }, [
      h("span", {}, choice.open ? `${words || "A spot of your own"}…` : words),
      h("small", {}, choice.usual ? "the usual" : howFar(choice, stage)),
      choice.odds != null && h("b", { title: "The chance of success" }, percent(choice.odds)),
    ]);
  }

  #pickCard(card) {
    const next = this.picking.toggled(card);
    if (next.main?.picks.length === 1 && !next.openThings.length) this.#choose(next.main);
    else this.#set(next);
  }

  /** A spot awaits its point, and moves of a batch are drawn beside the others. The rest is played. */
  #choose(choice) {
    if (choice.open) this.#set(this.picking.armedWith(choice));
    else if (choice.moves?.length) this.#set(this.picking.drawn(choice.moves));
    else this.#answer(choice.reply);
  }

  #set(picking) {
    [this.picking, this.#hovered, this.#clicked, this.#label] = [picking, {}, null, null];
    if (picking) keepDrawn(this.player.reels[0], picking.goals);
    this.player.version++;
  }

  async #answer(answer) {
    if (this.sending) return;
    const [reel] = this.player.reels;
    this.sending = true;
    const { error } = await reel.ask("answer", { number: reel.question?.number, ...answer });
    this.sending = false;
    if (error) return this.picking && this.#set(this.picking.with({ refusal: error }));
    Object.assign(reel, { question: null, busy: true });
    this.player.playing = true;
  }
}
