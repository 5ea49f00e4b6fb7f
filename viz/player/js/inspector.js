// One figure: its state, and why it last did what it did.

import { valueOf } from "./colouring.js";
import { toneInk } from "./colours.js";
import { button, capital, changes, clock, h, number, percent, put, say, tool, turnName } from "./dom.js";
import { lookOf } from "./figures.js";
import { countWhile } from "./geometry.js";
import { swatch } from "./glyphs.js";
import { eventRow, ruleChip } from "./story.js";

const MOST_CAUSES = 8;
const MOST_LISTED = 60;

export function nameOf(pose, row, legend) {
  return pose.scene.details[row]?.Name ?? `${legend.kinds[pose.cast.kind[row]]?.label ?? "Figure"} ${row}`;
}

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
  element = h("div.scroll.inspector");
  #place = h("dd");
  #changed = changes();

  constructor(player) {
    this.player = player;
  }

  draw(stage) {
    const { selected, following } = this.player;
    const { pose, view, reel } = stage;
    const place = selected == null ? null : pose.place(selected);
    say(this.#place, place ? `${place.map(number).join(", ")} ${view.terrain.unitName}` : "not in view");
    const facts = selected == null ? [pose.cast.side.length] : [pose.frame.events, pose.state[selected], String(variablesOf(selected, stage))];
    if (!this.#changed(reel, selected, following, pose.scene, ...facts)) return;
    put(this.element, selected == null ? this.#roll(stage) : this.#figure(stage, selected));
  }

  #roll({ pose, reel }) {
    const rows = [];
    for (let row = 0; row < pose.count && rows.length < MOST_LISTED; row++) {
      if ((pose.cast.side[row] >= 0 || row in pose.scene.details) && pose.place(row)) rows.push(row);
    }
    const entry = (row) => {
      const onclick = () => this.player.select(row, true);
      return h("button.entry", { onclick }, swatch(lookOf(pose, row, reel.legend)), nameOf(pose, row, reel.legend));
    };
    return [
      h("p.quiet", {}, "Click any figure to see its state, trail, route and sight, and why it did what it did."),
      h("div.roll", {}, rows.map(entry)),
    ];
  }

  #figure(stage, row) {
    const { player } = this;
    const { pose, reel } = stage;
    const { legend } = reel;
    const [state, side] = [legend.states[pose.state[row]], legend.sides[pose.cast.side[row]]];
    const belief = pose.scene.beliefs?.[row];
    const facts = [
      ["Id", row],
      ["State", state?.name ?? "not known"],
      ...(side ? [["Side", side]] : []),
      ...(belief && !side ? [["Suspicion", percent(belief)]] : []),
      ...Object.entries(pose.scene.details[row] ?? {}).filter(([label]) => label !== "Name"),
      ...variablesOf(row, stage),
    ];
    const follow = () => (player.following = !player.following);
    return [
      h("div.heading", {}, [
        state && swatch(lookOf(pose, row, legend)),
        h("h3", {}, nameOf(pose, row, legend)),
        button(player.following ? "Following" : "Follow", follow, player.following ? "main" : "plain"),
        tool("close", "Let go", () => player.select(null), "Esc"),
      ]),
      h("dl", {}, [
        facts.map(([label, text, title]) => [h("dt", { title }, capital(label)), h("dd", {}, String(text))]),
        [h("dt", {}, "Place"), this.#place],
      ]),
      this.#causes(stage, row),
    ];
  }

  #causes(stage, row) {
    const { pose, reel } = stage;
    const involves = (event) => event.actor === row || event.target === row;
    const events = latest(reel.events, pose.frame.events, MOST_CAUSES, involves);
    const causes = [...events, ...ordersFor(row, stage, reel.live ? 1 : MOST_CAUSES)].sort((a, b) => b.time - a.time);
    if (!causes.length) return [h("h4", {}, "Why"), h("p.quiet", {}, "No rule or side has singled it out yet.")];
    const rule = reel.legend.rules.find(({ id }) => id === causes[0].rule);
    const when = (cause) => cause && (reel.live ? clock(cause.time) : turnName(cause.turn));
    return causes.slice(0, MOST_CAUSES).map((cause, i) => [
      when(cause) !== when(causes[i - 1]) && h("h4", {}, `${i ? "" : "Why · "}${when(cause)}`),
      "text" in cause ? eventRow(cause, reel, this.player) : orderRow(cause, row, reel),
      !i && rule && h("p.statement", {}, rule.statement),
    ]);
  }
}
