// The turning points on the timeline. Those too close to tell apart share a diamond, which counts them.

import { toneInk } from "./colours.js";
import { capital, h } from "./dom.js";

/** The least pixels between two diamonds, and the most events that a tooltip lists. */
const [APART, MOST_LISTED] = [15, 5];

function labelOf(events, chosen) {
  const line = (event) => `${capital(event.moment)}: ${event.text}`;
  if (events.length === 1) return line(events[0]);
  const first = Math.max(events.indexOf(chosen) + 2 - MOST_LISTED, 0);
  const lines = events.map((event, i) => `${event === chosen ? "▸" : `${i + 1}.`} ${line(event)}`);
  return [`${events.length} turning points. Each click goes to the next.`, ...lines.slice(first, first + MOST_LISTED)].join("\n");
}

export class Diamonds {
  constructor(player, keyed) {
    Object.assign(this, { player, keyed });
  }

  /** Those of one run, on a track of `span` seconds and `width` pixels. A side has none ahead of the playhead. */
  of({ reel, told }, span, width) {
    const groups = [];
    for (const event of this.player.viewer === "everyone" ? reel.events : reel.events.slice(0, told)) {
      if (!event.moment) continue;
      if (((event.time - groups.at(-1)?.[0].time) * width) / span < APART) groups.at(-1).push(event);
      else groups.push([event]);
    }
    return groups.map((events) => this.#diamond(events, reel, span));
  }

  #diamond(events, reel, span) {
    const { player } = this;
    const [{ selection }, [first]] = [player, events];
    const element = this.keyed.get(first, () => h("button.moment", { tabindex: -1 }));
    element.onclick = () => player.visit(reel, events[(events.indexOf(selection.event) + 1) % events.length]);
    element.style.cssText = `left:${(100 * first.time) / span}%;color:${toneInk(first.marks[0]?.tone ?? "warning", reel.sides)}`;
    element.ariaLabel = labelOf(events, selection.event);
    element.dataset.count = events.length === 1 ? "" : events.length > 9 ? "+" : events.length;
    selection.mark(element, events);
    return element;
  }
}
