// Keyboard shortcuts, as in a video player.

import { h, tool } from "./dom.js";

/** For each row of the help: its keys as shown, what they do, and the action of each key. */
const SHORTCUTS = [
  ["Space K", "Play or pause", { " ": (p) => p.toggle(), k: (p) => p.toggle() }],
  ["← →", "5 seconds back or on", { arrowleft: (p) => p.seek(p.time - 5), arrowright: (p) => p.seek(p.time + 5) }],
  ["J L", "A turn back or on", { j: (p) => p.stepTurn(-1), l: (p) => p.stepTurn(1) }],
  [", .", "A step back or on", { ",": (p) => p.step(-1), ".": (p) => p.step(1) }],
  ["[ ]", "The previous or next turning point", { "[": (p) => p.jump(-1), "]": (p) => p.jump(1) }],
  ["< >", "Slower or faster", { "<": (p) => p.setSpeed(p.speed / 2), ">": (p) => p.setSpeed(p.speed * 2) }],
  ["Home End", "The start or the end", { home: (p) => p.seek(0), end: (p) => p.seek(Infinity) }],
  ["0…9", "That many tenths of the way", Object.fromEntries(
    Array.from({ length: 10 }, (_, digit) => [digit, (p) => p.seek((p.end * digit) / 10)]),
  )],
  ["+ − Z", "Zoom in, out, or to the whole table", {
    "+": (p) => p.camera.zoom(1.4),
    "=": (p) => p.camera.zoom(1.4),
    "-": (p) => p.camera.zoom(1 / 1.4),
    z: (p) => p.showWholeTable(),
  }],
  ["C", "Follow the action, or stop", { c: (p) => p.toggleAction() }],
  ["↑ ↓", "Move in the log, the panels or the inspector", {}],
  ["V", "The next viewer", { v: (p) => p.nextViewer() }],
  ["F", "Full screen", { f: (p) => (document.fullscreenElement ? document.exitFullscreen() : p.element.requestFullscreen()) }],
  ["P", "Let the computer play this move", { p: (p) => p.seat.leaveToPolicy() }],
  ["Esc", "Close this, or let go of the selection", { escape: (p) => p.escape() }],
  ["?", "These keys", { "?": (p) => p.help.toggleAttribute("hidden") }],
];
const ACTIONS = new Map(SHORTCUTS.flatMap(([, , actions]) => Object.entries(actions)));
const TYPING = "input:not([type=range], [type=checkbox]), textarea, select, [role=menu], [role=listbox], dialog";

export function keyHelp() {
  const row = ([keys, what]) => [h("dt", {}, keys.split(" ").map((key) => h("kbd", {}, key))), h("dd", {}, what)];
  const list = h("div.scroll", { tabindex: 0, role: "group", "aria-label": "Keys" }, h("dl", {}, SHORTCUTS.map(row)));
  const help = h("div.help", { hidden: true }, list, tool("close", "Close", () => (help.hidden = true), "Esc"));
  return help;
}

export function onKey(player, event) {
  const { target, key } = event;
  const action = ACTIONS.get(key.toLowerCase());
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest(TYPING)) return;
  // Someone who has tabbed to a control means Space or an arrow for that control.
  const control = player.tabbing && target.matches("button, input, summary");
  if (!player.element.clientWidth || !player.focus || (control && /^( |Arrow|Home|End)/.test(key))) return;
  const steered = player.steering.key(key.toLowerCase());
  if (!steered && !action) return;
  event.preventDefault();
  event.stopPropagation();
  if (!steered) action(player);
}
