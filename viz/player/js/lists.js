// A long list of buttons as one stop for the Tab key, within which ↑ and ↓ move.

import { h } from "./dom.js";

/** A scrolling list. Its buttons need a `tabindex` of -1. `first()` may say where the arrows start. */
export function arrowList(classes, attributes, first) {
  const onkeydown = (event) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const buttons = way ? [...list.querySelectorAll("button")].filter((each) => each.offsetParent) : [];
    if (!buttons.length) return;
    event.preventDefault();
    event.stopPropagation();
    const at = buttons.indexOf(event.target);
    (at < 0 ? (list.querySelector("[aria-current]") ?? first?.() ?? buttons[0]) : buttons[at + way])?.focus();
  };
  const list = h(`div.scroll.${classes}`, { role: "group", tabindex: 0, onkeydown, ...attributes });
  return list;
}
