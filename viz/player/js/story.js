// The event log, in plain sentences, and the rules that it cites.

import { toneInk } from "./colours.js";
import { capital, changes, clock, h, put, turnName } from "./dom.js";
import { constants } from "./shapes.js";

/** A long log shows only about this many events on either side of the playhead. */
const WINDOW = 200;

function die(face) {
  const pips = constants.pips[face]?.map((pip) => h("i", { style: `grid-area:${1 + ((pip / 3) | 0)}/${1 + (pip % 3)}` }));
  return h("span.die", { role: "img", "aria-label": face }, pips?.length ? pips : h("b", {}, String(face)));
}

export function ruleChip(id, legend) {
  return h("span.rule", { title: legend.rules.find((rule) => rule.id === id)?.statement }, id);
}

/** An event as a button that goes to its moment and place. */
export function eventRow(event, reel, player) {
  const style = event.moment && `--tone:${toneInk(event.marks[0]?.tone ?? "warning", reel.sides)}`;
  const spelt = event.dice.length > 2 && event.text.includes(event.dice.slice(0, 3).join(" "));
  const secret = event.secret && event.secret.length < reel.sides.length;
  const title = secret && `Known to: ${event.secret.join(", ") || "neither side"}`;
  return h(event.moment ? "button.event.turning" : "button.event", { style, onclick: () => player.visit(reel, event) }, [
    ruleChip(event.rule, reel.legend),
    h("span.sentence", {}, [
      event.text,
      event.dice.length > 0 && !spelt && h("span.dice", {}, event.dice.slice(0, 30).map(die)),
      secret && h("em.secret", { title }, "secret"),
    ]),
  ]);
}

export class Story {
  #list = h("div.scroll.events", { role: "log", "aria-live": "off" });
  #search = h("input.search", { type: "search", placeholder: "Find in the log", "aria-label": "Find in the log" });
  #turning = h("input", { type: "checkbox" });
  #restarted = changes();
  #moved = changes();

  constructor(player) {
    this.player = player;
    const filters = h("div.filters", {}, this.#search, h("label", {}, this.#turning, "Turning points"));
    this.element = h("div.page", {}, filters, this.#list);
  }

  /** Lists the events up to the furthest that has been watched, dimming those past the playhead. */
  draw({ reel, pose }) {
    const now = Math.min(pose.frame.events, reel.events.length);
    const sought = this.#search.value.trim().toLowerCase();
    const filtered = sought || this.#turning.checked;
    const first = filtered ? 0 : Math.max(Math.floor(now / WINDOW) - 1, 0) * WINDOW;
    if (this.#restarted(reel, first, sought, this.#turning.checked)) {
      Object.assign(this, { rows: [], next: first, turn: null });
      put(this.#list);
    }
    reel.watched = Math.max(reel.watched ?? 0, now);
    const last = filtered ? reel.watched : Math.min(reel.watched, now + WINDOW);
    for (; this.next < last && this.rows.length < 10 * WINDOW; this.next++) {
      const event = reel.events[this.next];
      if (this.#turning.checked && !event.moment) continue;
      if (!`${event.rule} ${event.text}`.toLowerCase().includes(sought)) continue;
      const when = reel.live ? clock(event.time) : turnName(event.turn);
      if (when !== this.turn) this.#list.append(h("h4", {}, (this.turn = when)));
      this.rows.push([this.next, this.#list.appendChild(eventRow(event, reel, this.player))]);
    }
    if (this.#moved(this.rows, now)) this.#follow(now);
  }

  shown() {
    this.#moved = changes();
  }

  #follow(now) {
    for (const [number, row] of this.rows) row.classList.toggle("hue-ahead", number >= now);
    const list = this.#list;
    const latest = this.rows.findLast(([number]) => number < now)?.[1];
    const foot = latest ? latest.offsetTop + latest.offsetHeight + 12 : 0;
    const hidden = foot > list.scrollTop + list.clientHeight || foot < list.scrollTop + 40;
    const reading = this.player.playing && list.matches(":hover");
    if (hidden && !reading) list.scrollTop = foot - list.clientHeight;
  }
}

export class Rules {
  element = h("div.scroll.rules");
  #changed = changes();

  draw({ reel, view }) {
    if (!this.#changed(reel)) return;
    const players = Object.entries(reel.policies).map(([side, name]) => `${capital(side)}: ${name}`);
    put(this.element, [
      h("h3", {}, reel.title || reel.legend.title),
      h("p.quiet", {}, [...players, reel.seed && `Seed ${reel.seed}`].filter(Boolean).join(" · ")),
      view.terrain.notes.map((note) => h("p.quiet", {}, note)),
      reel.legend.rules.map(({ id, origin, statement, reading }) => [
        h("h4", {}, `${id} · ${origin}`),
        h("p", {}, statement),
        reading ? h("p.quiet", {}, `Reading: ${reading}`) : null,
      ]),
    ]);
  }
}
