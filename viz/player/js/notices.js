// Word of trouble, laid over the table for a while.

import { h, put, tool } from "./dom.js";

export class Notice {
  element = h("div.notice", { role: "alert", hidden: true });

  /** Shows `text` until it is closed, or clears the notice. */
  tell(text, kind = "trouble") {
    this.element.hidden = !text;
    this.element.dataset.kind = kind;
    put(this.element, h("span", {}, text ?? ""), tool("close", "Close", () => this.tell(null)));
  }
}
