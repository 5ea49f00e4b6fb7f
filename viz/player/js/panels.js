// A scene's panels. A line whose label names a figure selects it.

import { toneInk } from "./colours.js";
import { h, put } from "./dom.js";
import { Keyed, patch } from "./keyed.js";
import { sidedRows } from "./pose.js";
import { nameOf } from "./selection.js";

const MOST_PIPS = 24;

/** Fills `element` with one line of a panel. */
export function panelLine({ label, text, tone, pips }, { sides, live }, element = h("div.line")) {
  const tokens = Array.from({ length: Math.min(pips, MOST_PIPS) }, () => h("i"));
  const [long, ink] = [Boolean(live) && /[.!?”]$/.test(text), `color:${toneInk(tone, sides)}`];
  element.classList.toggle("hue-long", long);
  element.classList.toggle("hue-part", label.startsWith("for "));
  return put(element, [
    h("span", { style: (long || (!text && !pips)) && ink }, label),
    h("b", { style: !long && ink, title: long && text }, text, pips > 0 && h("span.pips", { role: "img", "aria-label": pips }, tokens, pips > MOST_PIPS && "…")),
  ]);
}

/** The sides' figures by name, in lower case. */
function rowsByName(pose, legend) {
  const named = Object.keys(pose.scene.details).filter((row) => pose.scene.details[row].Name).map(Number);
  return new Map([...sidedRows(pose.cast), ...named].reverse().map((row) => [nameOf(pose, row, legend).toLowerCase(), row]));
}

export class Panels {
  element = h("div.panels");
  #keyed = new Keyed();

  constructor(player) {
    this.player = player;
  }

  draw({ reel, pose }) {
    const [keyed, rows] = [this.#keyed, rowsByName(pose, reel.legend)];
    const line = (each, key) => {
      const row = rows.get(each.label.split(",")[0].toLowerCase());
      if (row == null) return keyed.get(`${key} ${reel.run} ${JSON.stringify(each)}`, () => panelLine(each, reel));
      const element = keyed.get(`${key} ${row}`, () => h("button.line", { tabindex: -1, onclick: () => this.player.select(row, true) }));
      element.classList.toggle("hue-related", row === this.player.selected);
      return panelLine(each, reel, element);
    };
    keyed.patch(this.element, pose.scene.panels.map(([title, lines], i) => {
      const section = keyed.get(i, () => h("section"));
      return patch(section, keyed.get(`title ${i} ${title}`, () => h("h4", {}, title)), lines.map((each, k) => line(each, `${i} ${k}`)));
    }));
  }
}
