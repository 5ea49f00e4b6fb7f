// One figure: its state, and why it last did what it did.

import { valueOf } from "./colouring.js";
import { toneInk } from "./colours.js";
import { button, capital, changes, h, number, percent, say, tool } from "./dom.js";
import { lookOf } from "./figures.js";
import { countWhile } from "./geometry.js";
import { swatch } from "./glyphs.js";
import { Keyed, patch } from "./keyed.js";
import { arrowList } from "./lists.js";
import { concerns, nameOf } from "./selection.js";
import { eventDetail, eventRow, ruleChip } from "./story.js";

const MOST_CAUSES = 8;
const MOST_LISTED = 60;

/** The latest `count` of the items up to `end` that pass `test`, the latest first. */
function latest(items, end, count, test) {
  const found = [];
  for (let i = Math.min(end, items.length) - 1; i >= 0 && found.length < count; i--) {
    if (test(items[i])) found.push(items[i]);
  }
  return found;
}

/** The answers that moved or used a figure before this moment, the latest first. */
export function ordersFor(row, { reel, pose }, count) {
  const given = countWhile(reel.reasons, (answer) => answer.time < pose.time);
  const involves = (answer) => answer.actor === row || row in answer.reasons || row in answer.goals;
  return latest(reel.reasons, given, count, involves);
}

/** The label, value and meaning of each variable that the viewer knows of a figure. */
function variablesOf(row, { reel, pose }) {
  const facts = reel.legend.variables.map((it) => [it.name.replaceAll("_", " "), valueOf(it, pose, row), it.meaning]);
  return facts.filter(([, value]) => value != null);
}

function orderRow(answer, row, reel) {
  const who = `${capital(answer.side)}${answer.by_policy ? "’s policy" : ""}: ${answer.action}. `;
  const why = answer.reasons[row] ?? answer.reason;
  const tone = `color:${toneInk(answer.side, reel.sides)}`;
  const sentence = h("span.sentence", {}, h("b", { style: tone }, who), why);
  return h("div.event.order", {}, ruleChip(answer.rule, reel.legend), sentence);
}

export class Inspector {
  element = arrowList("inspector", { "aria-label": "Inspector" });
  #place = h("dd");
  #keyed = new Keyed();
  #changed = changes();
  #newFigure = changes();

  constructor(player) {
    this.player = player;
  }

  draw(stage) {
    const { selected, following, selection, ready } = this.player;
    const { pose, view, reel } = stage;
    const place = selected == null ? null : pose.place(selected);
    const gone = reel.legend.states[pose.state[selected]]?.present === false;
    say(this.#place, place ? `${place.map(number).join(", ")} ${view.terrain.unitName}` : gone ? "off the table" : "not in view");
    const facts = selected == null ? [pose.frame] : [stage.told, pose.state[selected], String(variablesOf(selected, stage))];
    if (!ready || !this.#changed(reel, selected, selection.event, following, pose.scene, ...facts)) return;
    const focused = this.element.contains(document.activeElement);
    if (this.#newFigure(reel, selected)) [this.#keyed, this.element.scrollTop] = [new Keyed(), 0];
    this.#keyed.patch(this.element, selected == null ? this.#roll(stage) : this.#figure(stage, selected));
    if (focused && !this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
  }

  #roll({ pose, reel: { legend }, view }) {
    const [here, gone, keyed] = [[], [], this.#keyed];
    for (let row = 0; row < pose.count; row++) {
      if (pose.cast.side[row] < 0 && !(row in pose.scene.details) && !view.fallen.has(row)) continue;
      if (pose.place(row)) here.push(row);
      else if (pose.cast.side[row] >= 0) gone.push(row);
    }
    const entry = (row) => {
      const [name, state] = [nameOf(pose, row, legend), !pose.place(row) && legend.states[pose.state[row]].name];
      const onclick = () => this.player.select(row, true);
      const make = () => h("button.entry", { onclick, tabindex: -1 }, swatch(lookOf(pose, row, legend)), name, state && `, ${state}`);
      return keyed.get(`${row} ${name} ${pose.state[row]}`, make);
    };
    const sidedFirst = (a, b) => (pose.cast.side[b] >= 0) - (pose.cast.side[a] >= 0);
    const list = (key, rows) => patch(keyed.get(key, () => h("div.roll")), rows.sort(sidedFirst).slice(0, MOST_LISTED).map(entry));
    return [
      h("p.quiet", {}, "Pick any figure to see its state and trail, and why it did what it did."),
      list("here", here),
      gone.length > 0 && [h("h4", {}, "Off the table"), list("gone", gone)],
    ];
  }

  #figure(stage, row) {
    const [{ player }, keyed] = [this, this.#keyed];
    const { pose, reel } = stage;
    const { legend } = reel;
    const [state, side] = [legend.states[pose.state[row]], legend.sides[pose.cast.side[row]]];
    const belief = pose.scene.beliefs?.[row];
    const crowd = pose.scene.crowds.find(([, first, stop]) => row >= first && row < stop)?.[0];
    const facts = [
      ["Id", row],
      ["State", state?.name ?? "not known"],
      ...(side ? [["Side", side]] : []),
      ...(crowd ? [["With", crowd]] : []),
      ...(belief && !side ? [["Suspicion", percent(belief)]] : []),
      ...Object.entries(pose.scene.details[row] ?? {}).filter(([label]) => label !== "Name"),
      ...variablesOf(row, stage),
    ];
    const follow = keyed.get("follow", () => button("Follow", () => player.toggleFollowing()));
    say(follow, player.following ? "Following" : "Follow");
    follow.classList.toggle("hue-main", Boolean(player.following));
    return [
      patch(keyed.get("heading", () => h("div.heading")), [
        state && swatch(lookOf(pose, row, legend)),
        h("h3", {}, nameOf(pose, row, legend)),
        follow,
        keyed.get("close", () => tool("close", "Let go", () => player.select(null), "Esc")),
      ]),
      h("dl", {}, [
        facts.map(([label, text, title]) => [h("dt", { title }, capital(label)), h("dd", {}, String(text))]),
        [h("dt", {}, "Place"), this.#place],
      ]),
      this.#causes(stage, row),
    ];
  }

  /** The latest events and orders, and always the figure's last turning point with what led up to it. */
  #causes(stage, row) {
    const [{ reel, told }, { player }, keyed] = [stage, this, this.#keyed];
    const all = latest(reel.events, told, Infinity, (event) => concerns(event, row));
    const turning = all.findIndex((event) => event.moment);
    const kept = (event, i) => i < MOST_CAUSES || (i >= turning && i <= turning + 2) || event === player.selection.event;
    const [events, orders] = [all.filter(kept), ordersFor(row, stage, reel.live ? 1 : MOST_CAUSES / 2)];
    const causes = [...events, ...orders].sort((a, b) => b.turn - a.turn || b.time - a.time);
    if (!causes.length) return [h("h4", {}, "Why"), h("p.quiet", {}, "No rule or side has singled it out yet.")];
    const explained = player.selection.event ?? all[turning] ?? causes[0];
    const when = (cause) => cause && reel.when(cause);
    return causes.map((cause, i) => {
      const element = keyed.get(cause, () => ("text" in cause ? eventRow(cause, reel, player) : orderRow(cause, row, reel)));
      if ("text" in cause) player.selection.mark(element, [cause]);
      return [
        when(cause) !== when(causes[i - 1]) && h("h4", {}, `${i ? "" : "Why · "}${when(cause)}`),
        element,
        cause === explained && keyed.get(`why ${cause.rule} ${cause.actor} ${cause.target}`, () => eventDetail(cause, stage, player, row)),
      ];
    });
  }
}
