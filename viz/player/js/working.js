// The server's long work, each piece with its progress and a way to stop it. See dashboard/working.py.

import { button, h, say } from "./dom.js";

/** Work that has not been heard of for this long is over, and word of that was lost. */
const SILENCE_MS = 10000;

// It goes by a request of its own, since the page's connection is waiting for that very work.
const stop = (key) => fetch(`stop/${key}`, { method: "POST" }).catch(() => null);

export class Working {
  element = h("div.working");
  #rows = new Map();

  constructor(signal) {
    const stopOwnCode = ({ target }) => {
      if (!target.closest(".hue-reload")) return;
      for (const [key, { stuck }] of this.#rows) if (stuck) stop(key);
    };
    document.addEventListener("click", stopOwnCode, { signal });
  }

  /** Shows a piece of work, or without `text` takes it away. `stuck` is in the user's own code. */
  show({ key, text, share, stuck }) {
    const row = this.#rows.get(key) ?? this.#add(key);
    clearTimeout(row.timer);
    if (!text) {
      row.element.remove();
      this.#rows.delete(key);
      return;
    }
    Object.assign(row, { stuck, timer: setTimeout(() => this.show({ key }), SILENCE_MS) });
    say(row.words, text);
    if (share == null) row.bar.removeAttribute("value");
    else row.bar.value = share;
  }

  #add(key) {
    const [words, bar] = [h("span", { role: "status" }), h("progress", { "aria-label": "Progress" })];
    const row = { words, bar, element: h("div.work", {}, words, bar, button("Stop", () => stop(key))) };
    this.element.append(row.element);
    this.#rows.set(key, row);
    return row;
  }
}
