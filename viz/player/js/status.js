// Beside the table: the scene's panels, a chart for each of its gauges, and the legend.

import { sideColour, toneColour, toneInk } from "./colours.js";
import { capital, changes, h, number, put, svg } from "./dom.js";
import { lookOf } from "./figures.js";
import { glyphOf, swatch } from "./glyphs.js";
import { arrowList } from "./lists.js";
import palette from "./palette.js";
import { Panels } from "./panels.js";

const MOST_POINTS = 200;

/** A gauge turn by turn up to the playhead, as [turn, value]. */
function seriesOf(name, { reel, pose }) {
  const { turn } = pose.frame;
  const every = Math.ceil((turn + 1) / MOST_POINTS);
  const ended = reel.turns.slice(0, turn).map(({ gauges }, i) => [i, gauges[name]]);
  const points = [...ended.filter((_, i) => i % every === 0), [turn, pose.scene.gauges[name]]];
  return points.filter(([, value]) => typeof value === "number");
}

/** With two runs on show, the one not in focus is dashed. */
function chart(name, focus, stages) {
  const series = stages.map((stage) => seriesOf(name, stage));
  const values = series.flat().map(([, value]) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(...values, 1e-9)];
  const turns = Math.max(...stages.map(({ reel, pose }) => (focus.player.viewer === "everyone" ? reel.turns.length - !reel.going : pose.frame.turn)), 4);
  const { sides } = focus.reel;
  const colour = toneInk(sides.find((side) => name.toLowerCase().includes(side)) ?? "good", sides);
  const lines = series.map((points, i) => {
    const places = points.map(([turn, value]) => [(100 * turn) / turns, 26 - (24 * (value - low)) / (high - low)]);
    if (!places.length) return null;
    const d = `M${places.join("L")}`;
    if (stages[i] !== focus) return svg("path", { d, class: "hue-other" });
    const area = svg("path", { d: `${d}V28H${places[0][0]}z`, class: "hue-area" });
    return [area, svg("path", { d }), svg("path", { d: `M${places.at(-1)}h0`, class: "hue-now" })];
  });
  const title = `${name}, turn by turn: ${number(low)} to ${number(high)}`;
  return h("div.chart", { title }, [
    h("span", {}, capital(name.replaceAll("_", " "))),
    svg("svg", { viewBox: "0 0 100 28", preserveAspectRatio: "none", style: `color:${colour}` }, lines),
    h("b", {}, number(focus.pose.scene.gauges[name])),
  ]);
}

/** Each kind on each side, then the rings and states that stand out, of all seen in a run. */
function legendOf({ reel, pose }) {
  const { kinds, states, sides } = reel.legend;
  const { kind, side } = pose.cast;
  const seen = (reel.seen ??= { figures: new Set(), states: new Map(), rings: new Map() });
  for (const { meaning, tone } of pose.scene.marks) if (meaning) seen.rings.set(meaning, toneColour(tone, sides));
  if (pose.scene.heat) seen.rings.set("Belief", palette.heat.colours.at(-1));
  pose.state.forEach((state, row) => {
    if (!states[state]?.present) return;
    seen.figures.add(kind[row] * 256 + side[row] + 1);
    if (states[state].tone && !seen.states.has(state)) seen.states.set(state, lookOf(pose, row, reel.legend));
  });
  const pairs = [...seen.figures].sort((a, b) => a - b).map((code) => [code >> 8, (code & 255) - 1]);
  const figures = pairs.map(([code, owner]) => {
    const { label, rival_shape } = kinds[code];
    const look = { ...glyphOf(kinds, code, owner), colour: owner < 0 ? null : sideColour(owner) };
    return [look, owner >= 0 && rival_shape ? `${label} (${sides[owner]})` : label];
  });
  const toned = [...seen.states].map(([state, look]) => [{ ...look, heading: 0 }, capital(states[state].name)]);
  const rings = [...seen.rings].map(([meaning, ring]) => [{ shape: "none", ring }, meaning]);
  const entries = new Map([...figures, ...rings, ...toned].map(([look, label]) => [label, look]));
  return [...entries];
}

export class Status {
  when = h("div.when");
  #charts = h("section.charts");
  #legend = h("div.legend", { role: "group", "aria-label": "Legend", tabindex: 0 });
  #newScene = changes();
  #newGauges = changes();
  #newLegend = changes();

  constructor(player) {
    Object.assign(this, { player, panels: new Panels(player) });
    const list = put(arrowList("standing", { "aria-label": "Panels and charts" }), this.panels.element, this.#charts);
    const key = h("div.keys", {}, player.colours.element, this.#legend);
    this.element = h("div.status", {}, list, key);
  }

  draw(focus, stages) {
    const { reel, pose } = focus;
    const { scene } = pose;
    if (this.#newScene(scene, pose.frame.turn, this.player.selected)) {
      const [turn, phase] = [reel.when({ turn: pose.frame.turn, time: pose.time }), capital(scene.phase)];
      put(this.when, h("h2", {}, turn), h("span", { title: phase }, phase !== turn && phase));
      this.panels.draw(focus);
      const entries = legendOf(focus);
      if (this.#newLegend(reel, entries.length)) put(this.#legend, entries.map(([label, look]) => h("span.entry", {}, swatch(look), label)));
    }
    const gauges = stages.map((stage) => [stage.pose.frame?.turn, stage.pose.scene?.gauges, stage.reel.turns.length, stage.reel.going]);
    if (this.#newGauges(focus, JSON.stringify(gauges))) {
      const ready = stages.filter((stage) => stage.view);
      const own = (name) => reel.legend.variables.some((variable) => name.endsWith(`_${variable.name}`));
      const charts = Object.keys(scene.gauges).sort((a, b) => own(b) - own(a)).map((name) => chart(name, focus, ready));
      put(this.#charts, charts.length > 0 && h("h4", {}, reel.timed ? "Over time" : "Turn by turn"), charts);
    }
  }
}
