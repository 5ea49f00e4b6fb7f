// Beside the table: the scene's panels, a chart for each of its gauges, and the legend.

import { sideColour, toneColour, toneInk } from "./colours.js";
import { capital, changes, h, number, put, svg, whenOf } from "./dom.js";
import { shapeOf, swatch } from "./glyphs.js";

const MOST_PIPS = 24;
const MOST_POINTS = 200;

function panel([title, lines], sides) {
  const line = ({ label, text, tone, pips }) => {
    const tokens = Array.from({ length: Math.min(pips, MOST_PIPS) }, () => h("i"));
    return h("div.line", {}, [
      h("span", { style: !text && !pips && `color:${toneInk(tone, sides)}` }, label),
      h("b", { style: `color:${toneInk(tone, sides)}` }, [
        text,
        pips > 0 && h("span.pips", { role: "img", "aria-label": pips }, tokens, pips > MOST_PIPS && "…"),
      ]),
    ]);
  };
  return h("section", {}, h("h4", {}, title), lines.map(line));
}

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
  const turns = Math.max(...stages.map(({ reel }) => reel.turns.length - !reel.going), 4);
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
    h("span", {}, capital(name)),
    svg("svg", { viewBox: "0 0 100 28", preserveAspectRatio: "none", style: `color:${colour}` }, lines),
    h("b", {}, number(focus.pose.scene.gauges[name])),
  ]);
}

/** Each kind on each side that is in the cast, then the states that stand out. */
function legendOf({ kind, side }, { kinds, states, sides }) {
  const found = new Set();
  for (let row = 0; row < kind.length; row++) if (kind[row] >= 0) found.add(kind[row] * 256 + side[row] + 1);
  const pairs = [...found].sort((a, b) => a - b).map((code) => [kinds[code >> 8], (code & 255) - 1]);
  const figures = pairs.map(([each, owner]) => {
    const shared = owner >= 0 && pairs.filter(([other]) => other === each).length > 1;
    const look = { shape: shapeOf(each, owner), colour: owner < 0 ? null : sideColour(owner) };
    return [look, shared ? `${each.label} (${sides[owner]})` : each.label];
  });
  const toned = states
    .filter((state) => state.tone && state.present)
    .map((state) => [{ shape: "disc", ring: toneColour(state.tone, sides) }, capital(state.name)]);
  return [...figures, ...toned].map(([look, label]) => h("span.entry", {}, swatch(look), label));
}

export class Status {
  #when = h("header");
  #panels = h("div.panels");
  #charts = h("section.charts");
  #legend = h("div.legend", { role: "group", "aria-label": "Legend" });
  #newScene = changes();
  #newGauges = changes();
  element = h("div.status", {}, this.#when, h("div.scroll", {}, this.#panels, this.#charts), this.#legend);

  draw(focus, stages) {
    const { reel, pose } = focus;
    const { scene, cast } = pose;
    if (this.#newScene(scene, pose.frame.turn)) {
      const [turn, phase] = whenOf(pose);
      put(this.#when, h("h2", {}, turn), h("span", { title: phase }, phase));
      put(this.#panels, scene.panels.map((each) => panel(each, reel.sides)));
      put(this.#legend, legendOf(cast, reel.legend));
    }
    if (this.#newGauges(scene, stages[0].pose.scene, stages[1]?.pose.scene, reel.turns.length)) {
      const ready = stages.filter((stage) => stage.view);
      const charts = Object.keys(scene.gauges).map((name) => chart(name, focus, ready));
      put(this.#charts, charts.length > 0 && h("h4", {}, "Turn by turn"), charts);
    }
  }
}
