// Colours the figures by one of the agents' variables, and the control that chooses it.

import { shade } from "./colours.js";
import { capital, changes, h, number, put } from "./dom.js";
import palette from "./palette.js";

const STEPS = 32;
const MOST_CHOICES = 12;
const FLAG = ["no", "yes"];
const SHADES = Array.from({ length: STEPS }, (_, step) => shade(palette.variables.number, step / (STEPS - 1)));

/** A figure's value in words, or null if it has none that the viewer knows. */
export function valueOf({ name, type }, { frame }, row) {
  const { columns, choices } = frame.variables;
  const value = columns[name][row];
  if (Number.isNaN(value ?? NaN)) return null;
  return type === "number" ? number(value) : (choices[name] ?? FLAG)[value];
}

/** The lowest and highest value that has been on show, so that a colour keeps its meaning. */
function rangeOf(name, values, ranges) {
  const range = ranges.get(name) ?? { low: Infinity, high: -Infinity };
  for (const value of range.of === values ? [] : values) {
    if (value < range.low) range.low = value;
    if (value > range.high) range.high = value;
  }
  ranges.set(name, Object.assign(range, { of: values }));
  return range;
}

/** A colour for each of the scene's crowds. */
function byCrowd({ crowds }) {
  const [colours, words] = [palette.variables.choice, [...new Set(crowds.map(([name]) => name))]];
  const spans = crowds.map(([name, first, stop]) => ({ first, stop, code: words.indexOf(name) % colours.length }));
  return { colours, words, codeOf: (row) => spans.find(({ first, stop }) => row >= first && row < stop)?.code ?? NaN };
}

/** The chosen variable with its `colours` and `codeOf(row)`, an index into them or NaN; or null. */
export function colouringOf({ colourBy, ranges }, { legend }, { frame }) {
  const variable = legend.variables.find(({ name }) => name === colourBy);
  if (!variable) return frame.scene.crowds.length ? byCrowd(frame.scene) : null;
  const values = frame.variables.columns[colourBy];
  if (variable.type !== "number") {
    const [colours, words] = [palette.variables[variable.type], frame.variables.choices[colourBy] ?? FLAG];
    return { ...variable, colours, words, codeOf: (row) => values[row] % colours.length };
  }
  const { low, high } = rangeOf(colourBy, values, ranges);
  const codeOf = (row) => Math.round(((values[row] - low) / (high - low || 1)) * (STEPS - 1));
  return { ...variable, colours: SHADES, low, high, codeOf };
}

function keyOf({ colours, words, low, high }) {
  const entry = (word, i) => h("span.entry", {}, h("i", { style: `background:${colours[i % colours.length]}` }), word);
  if (words) return [words.slice(0, MOST_CHOICES).map(entry), words.length > MOST_CHOICES && "…"];
  if (low > high) return "Not known in this view.";
  const bar = h("i.scale", { style: `background:linear-gradient(90deg,${palette.variables.number})` });
  return h("span.entry", {}, number(low), bar, number(high));
}

export class ColourBy {
  #select = h("select", { "aria-label": "Colour by" });
  #key = h("div.colours", { role: "group", "aria-label": "Colours" });
  #newRun = changes();
  #newKey = changes();
  element = h("div.colouring", { hidden: true }, h("label", {}, "Colour by", this.#select), this.#key);

  constructor(player) {
    this.player = player;
    this.#select.addEventListener("change", () => {
      player.colourBy = this.#select.value;
      player.version++;
      if (!player.tabbing) this.#select.blur(); // so that the player's keys work again
    });
  }

  draw({ reel, view: { colouring } }) {
    const { variables } = reel.legend;
    const option = ({ name, meaning }) => h("option", { value: name, title: meaning }, capital(name.replaceAll("_", " ")));
    if (this.#newRun(reel)) {
      this.#select.parentElement.hidden = !variables.length;
      put(this.#select, h("option", { value: "" }, "Kind and state"), variables.map(option));
    }
    if (!this.#newKey(reel, colouring?.name, colouring?.low, colouring?.high, colouring?.words?.length)) return;
    this.element.hidden = !variables.length && !colouring;
    this.#select.value = colouring?.name ?? "";
    put(this.#key, colouring && [colouring.meaning && h("p.quiet", {}, colouring.meaning), keyOf(colouring)]);
  }
}
