// Builds elements. Text only ever goes in as text nodes, so a scenario's words stay words.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return put(element, children);
}

/** An element: `h("div.row.wide", { title: "..." }, child, "text")`. Classes get a prefix. */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.map((each) => `hue-${each}`));
  return fill(element, attributes, children);
}

export function svg(name, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, name), attributes, children);
}

/** Replaces an element's children, leaving out null, undefined and false. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(4).filter((child) => child != null && child !== false));
  return element;
}

export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** A function that tells whether its arguments differ from those of its last call. */
export function changes() {
  let last = null;
  return (...values) => {
    const differs = !last || values.some((value, i) => value !== last[i]);
    last = values;
    return differs;
  };
}

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M8.5 5v14M15.5 5v14",
  back: "M15 6l-6 6 6 6",
  on: "M9 6l6 6-6 6",
  previous: "M18 6v12l-9-6zM6 6v12",
  next: "M6 6v12l9-6zM18 6v12",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  camera: "M4 8h4l1.5-2h5L16 8h4v11H4zM12 10.5a2.8 2.8 0 1 0 .01 0",
  keys: "M3 7h18v11H3zM7 11h.01M12 11h.01M17 11h.01M8 15h8",
  close: "M6 6l12 12M18 6L6 18",
};

export function icon(name) {
  const attributes = { viewBox: "0 0 24 24", class: `hue-icon hue-icon-${name}` };
  return svg("svg", { ...attributes, "aria-hidden": true }, svg("path", { d: ICONS[name] }));
}

/** A button that shows only an icon. `key` is its shortcut. */
export function tool(name, label, onclick, key) {
  const title = key ? `${label} (${key})` : label;
  return h("button.tool", { "aria-label": label, title, onclick }, icon(name));
}

export function button(label, onclick, kind = "plain") {
  return h(`button.button.${kind}`, { onclick }, label);
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function clock(time) {
  const seconds = Math.floor(time + 1e-3);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

const [SMALL, LARGE] = [{ maximumSignificantDigits: 2 }, { maximumFractionDigits: 1 }].map((digits) => new Intl.NumberFormat("en", digits));

export function number(value) {
  if (typeof value !== "number") return String(value ?? "–");
  return (Math.abs(value) < 1 ? SMALL : LARGE).format(value);
}

export const percent = (share) => `${number(share < 0.1 ? share * 100 : Math.round(share * 100))}%`;

export const turnName = (turn) => (turn ? `Turn ${turn}` : "Set-up");
