// Redraws that keep the elements which stay, so that focus and a click under way are not lost.

/** As `put`, but a child that is there already is left where it is. */
export function patch(parent, ...children) {
  const wanted = new Set(children.flat(4).filter(Boolean));
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
  return parent;
}

/** Elements by key, each kept for as long as every redraw asks for it. */
export class Keyed {
  #last = new Map();
  #next = new Map();

  get(key, make) {
    if (!this.#next.has(key)) this.#next.set(key, this.#last.get(key) ?? make());
    return this.#next.get(key);
  }

  /** Ends a redraw. */
  patch(parent, ...children) {
    [this.#last, this.#next] = [this.#next, new Map()];
    return patch(parent, children);
  }
}
