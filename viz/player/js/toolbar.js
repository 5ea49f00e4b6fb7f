// The controls round the table: whose view it is, the layers, the camera, and the side pages' tabs.

import { toneInk } from "./colours.js";
import { capital, changes, h, put, tool } from "./dom.js";
import { LAYERS } from "./layers.js";

function toggle(label, pressed, onclick, more = {}) {
  return h("button.toggle", { "aria-pressed": String(pressed), onclick, ...more }, label);
}

export class Toolbar {
  #viewers = h("div.switch", { role: "group", "aria-label": "Seen by" });
  #layers = h("div.layers", { role: "group", "aria-label": "Layers" });
  #action = h("span");
  #changed = changes();

  constructor(player) {
    this.player = player;
    const { camera } = player;
    this.element = h("div.toolbar", {}, [
      this.#viewers,
      this.#layers,
      h("div.buttons", {}, [
        this.#action,
        tool("minus", "Zoom out", () => camera.zoom(1 / 1.4), "−"),
        tool("plus", "Zoom in", () => camera.zoom(1.4), "+"),
        tool("fit", "The whole table", () => player.showWholeTable(), "Z"),
        tool("camera", "Save this picture", () => player.savePicture()),
        tool("keys", "Keyboard shortcuts", () => player.help.toggleAttribute("hidden"), "?"),
      ]),
    ]);
  }

  draw({ view, reel }) {
    const { player } = this;
    const layers = Object.keys(LAYERS).filter((name) => LAYERS[name].applies?.(view) ?? true);
    const marked = [reel.markLayers.size, player.hiddenMarks.size];
    if (!this.#changed(reel, reel.seat, String(layers), String([...player.layers]), ...marked, player.directed)) return;
    const { viewers } = player.show;
    const locked = reel.seat && { disabled: true, title: "While you play, you see only your own side’s view." };
    const viewer = (name) => {
      const style = `--tone:${toneInk(reel.sides.includes(name) ? name : "", reel.sides)}`;
      return toggle(capital(name), name === player.viewer, () => player.open(name), { style, ...locked });
    };
    const layer = (name) => toggle(LAYERS[name].label, player.layers.has(name), () => player.toggleLayer(name));
    put(this.#viewers, reel.sides.length > 0 && viewers.map(viewer));
    const marks = (name) => toggle(capital(name), !player.hiddenMarks.has(name), () => player.toggleMarks(name));
    const title = "Keep the camera on the action (C)";
    put(this.#layers, [...reel.markLayers].sort().map(marks), layers.reverse().map(layer));
    put(this.#action, reel.live && toggle("Follow", player.directed, () => player.toggleAction(), { title }));
  }
}

/** Shows one of several named pages, and draws only that one. */
export class Pages {
  #tabs = h("div.tabs", { role: "tablist" });
  #holder = h("div.page");
  element = h("div.page", {}, this.#tabs, this.#holder);

  constructor(pages) {
    this.pages = pages;
    this.turnTo(Object.keys(pages)[0]);
  }

  turnTo(name) {
    this.page = this.pages[name];
    const tab = (each) => {
      const state = { role: "tab", "aria-selected": String(each === name) };
      return h("button", { ...state, onclick: () => this.turnTo(each) }, each);
    };
    put(this.#tabs, Object.keys(this.pages).map(tab));
    put(this.#holder, this.page.element);
    this.page.shown?.();
  }
}
