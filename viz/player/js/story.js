// The event log, in plain sentences, and the rules that it cites.

import { toneInk } from "./colours.js";
import { capital, changes, h, put } from "./dom.js";
import { arrowList } from "./lists.js";
import { nameOf } from "./selection.js";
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

/** An event as a button that selects it. */
export function eventRow(event, reel, player) {
  const style = event.moment && `--tone:${toneInk(event.marks[0]?.tone ?? "warning", reel.sides)}`;
  const spelt = event.dice.length > 2 && event.text.includes(event.dice.slice(0, 3).join(" "));
  const secret = event.secret && event.secret.length < reel.sides.length;
  const title = secret && `Known to: ${event.secret.join(", ") || "neither side"}`;
  return h(event.moment ? "button.event.turning" : "button.event", { style: style || null, tabindex: -1, onclick: () => player.visit(reel, event) }, [
    ruleChip(event.rule, reel.legend),
    h("span.sentence", {}, [
      event.text,
      event.dice.length > 0 && !spelt && h("span.dice", {}, event.dice.slice(0, 30).map(die)),
      secret && h("em.secret", { title }, "secret"),
    ]),
  ]);
}

/** What goes under a chosen event: its rule, and a way to each of its figures but `shown`. */
export function eventDetail(event, { reel, pose }, player, shown) {
  const rows = [...new Set([event.actor, event.target])].filter((row) => row != null && row !== shown && pose.state[row] >= 0);
  const entry = (row) => h("button.button", { tabindex: -1, title: "Inspect", onclick: () => player.select(row, true) }, nameOf(pose, row, reel.legend));
  const statement = reel.legend.rules.find(({ id }) => id === event.rule)?.statement;
  return h("div.statement", { hidden: !statement && !rows.length }, statement, rows.length > 0 && h("div.choices", {}, rows.map(entry)));
}

export class Story {
  #list = arrowList("events", { role: "log", "aria-live": "off", "aria-label": "Log" }, () => this.#latest);
  #search = h("input.search", { type: "search", placeholder: "Find in the log", "aria-label": "Find in the log" });
  #turning = h("input", { type: "checkbox" });
  #detail = null;
  #latest = null;
  #restarted = changes();
  #moved = changes();
  #chosen = changes();

  constructor(player) {
    this.player = player;
    const filters = h("div.filters", {}, this.#search, h("label", {}, this.#turning, "Turning points"));
    this.element = h("div.page", {}, filters, this.#list);
  }

  /** Lists the events up to the playhead. Everyone also has those watched beyond it, dimmed. */
  draw(stage) {
    const [{ reel, told: now }, { selection, viewer }] = [stage, this.player];
    const sought = this.#search.value.trim().toLowerCase();
    const filtered = sought || this.#turning.checked;
    const first = filtered ? 0 : Math.max(Math.floor(now / WINDOW) - 1, 0) * WINDOW;
    if (this.#restarted(reel, first, sought, this.#turning.checked)) {
      Object.assign(this, { rows: [], next: first, turn: null });
      put(this.#list, !filtered && !first && h("p.premise", {}, reel.title || reel.legend.title));
      this.#list.dataset.empty = sought ? "Nothing so far matches that." : "No turning points so far.";
    }
    reel.watched = viewer === "everyone" ? Math.max(reel.watched ?? 0, now) : now;
    const last = filtered ? reel.watched : Math.min(reel.watched, now + WINDOW);
    if (this.next > reel.watched) this.#forget(reel.watched);
    for (; this.next < last && this.rows.length < 10 * WINDOW; this.next++) {
      const event = reel.events[this.next];
      if (this.#turning.checked && !event.moment) continue;
      if (!`${event.rule} ${event.text}`.toLowerCase().includes(sought)) continue;
      const when = reel.when(event);
      const heading = when !== this.turn && this.#list.appendChild(h("h4", {}, (this.turn = when)));
      this.rows.push({ number: this.next, event, when, heading, element: this.#list.appendChild(eventRow(event, reel, this.player)) });
    }
    if (this.player.ready && this.#moved(this.rows, this.rows.length, now, selection.row, selection.event)) this.#follow(stage);
  }

  shown() {
    this.#moved = changes();
  }

  #forget(from) {
    while (this.rows.at(-1)?.number >= from) {
      const { element, heading } = this.rows.pop();
      for (const each of [element, heading]) if (each) each.remove();
    }
    Object.assign(this, { next: from, turn: this.rows.at(-1)?.when });
  }

  /** Marks the selection, and keeps it in sight, or else the latest line. */
  #follow(stage) {
    const [list, { selection, playing }] = [this.#list, this.player];
    for (const { number, event, element } of this.rows) {
      element.classList.toggle("hue-ahead", number >= stage.told);
      selection.mark(element, [event]);
    }
    const chosen = this.rows.find(({ event }) => event === selection.event)?.element;
    if (this.#chosen(chosen)) {
      this.#detail?.remove();
      chosen?.after((this.#detail = eventDetail(selection.event, stage, this.player)));
    }
    this.#latest = this.rows.findLast(({ number }) => number < stage.told)?.element;
    const [top, bottom] = chosen ? [chosen, this.#detail.hidden ? chosen : this.#detail] : [this.#latest, this.#latest];
    const [head, foot] = top ? [top.offsetTop - 8, bottom.offsetTop + bottom.offsetHeight + 12] : [0, 0];
    const hidden = foot > list.scrollTop + list.clientHeight || head < list.scrollTop;
    const reading = playing && (list.matches(":hover") || list.querySelector(":focus-visible"));
    if (hidden && !reading) list.scrollTop = Math.min(foot - list.clientHeight, head);
  }
}

export class Rules {
  element = h("div.scroll.rules", { tabindex: 0, role: "group", "aria-label": "Rules" });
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
