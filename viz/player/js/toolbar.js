// The controls round the table: whose view it is, the layers, the camera, and the side pages' tabs.

import { toneInk } from "./colours.js";
import { capital, changes, h, tool } from "./dom.js";
import { Keyed, patch } from "./keyed.js";
import { LAYERS } from "./layers.js";

export class Toolbar {
  #viewers = h("div.switch", { role: "group", "aria-label": "Seen by" });
  #layers = h("div.layers", { role: "group", "aria-label": "Layers" });
  #action = h("span");
  #changed = changes();
  #keyed = new Keyed();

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
    if (!this.#changed(reel, reel.seat, String(layers), String([...player.layers]), ...marked, player.directed, player.followable)) return;
    const keyed = this.#keyed;
    const toggle = (key, label, pressed, onclick, more) => {
      const element = keyed.get(key, () => h("button.toggle", { onclick, ...more }, label));
      element.setAttribute("aria-pressed", String(pressed));
      return element;
    };
    const locked = reel.seat && { disabled: true, title: "While you play, you see only your own side’s view." };
    const viewer = (name, i) => {
      const style = `--tone:${toneInk(reel.sides.includes(name) ? name : "", reel.sides)}`;
      return toggle(`viewer ${name} ${i} ${!locked}`, capital(name), name === player.viewer, () => player.open(name), { style, ...locked });
    };
    const layer = (name) => toggle(`layer ${name}`, LAYERS[name].label, player.layers.has(name), () => player.toggleLayer(name));
    const marks = (name) => toggle(`marks ${name}`, capital(name), !player.hiddenMarks.has(name), () => player.toggleMarks(name));
    const title = "Keep the camera on the action (C)";
    patch(this.#viewers, reel.sides.length > 0 && player.show.viewers.map(viewer));
    patch(this.#action, player.followable && toggle("follow", "Follow", player.directed, () => player.toggleAction(), { title }));
    keyed.patch(this.#layers, [...reel.markLayers].sort().map(marks), layers.reverse().map(layer));
    this.element.classList.toggle("hue-follows", player.followable);
  }
}

/** Shows one of several named pages, and draws only that one. */
export class Pages {
  #tabs = h("div.tabs", { role: "tablist" });
  #holder = h("div.page");
  element = h("div.page", {}, this.#tabs, this.#holder);
  #keyed = new Keyed();

  constructor(pages) {
    this.own = pages;
    this.lead({});
  }

  /** Puts further pages before its own, and turns to the first. */
  lead(pages) {
    this.pages = { ...pages, ...this.own };
    this.turnTo(Object.keys(this.pages)[0]);
  }

  turnTo(name) {
    this.page = this.pages[name];
    const tab = (each) => {
      const element = this.#keyed.get(each, () => h("button", { role: "tab", onclick: () => this.turnTo(each) }, each));
      element.setAttribute("aria-selected", String(each === name));
      return element;
    };
    this.#keyed.patch(this.#tabs, Object.keys(this.pages).map(tab));
    patch(this.#holder, this.page.element);
    this.page.shown?.();
  }
}
