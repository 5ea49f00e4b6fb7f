// Which parts stand beside the table and which share its tabs, by the room that there is.

import { changes, h } from "./dom.js";
import { patch } from "./keyed.js";

/** Pixels: the least width for a column on either side of the table, and for one. */
const [WIDE, COMPACT] = [1150, 700];

export class Layout {
  /** "wide", "compact" or "phone". The style sheets go by it. */
  size = "wide";
  #seats;
  #side = h("div.side");
  #status = h("div.beside");
  #over = h("div.over");
  #changed = changes();
  #asked = changes();

  /** `screen` holds the table and all that lies over it. */
  constructor(player, screen) {
    this.player = player;
    this.#seats = h("div.seats", {}, player.seat.element, player.steering.element);
    screen.append(this.#over);
    const centre = h("div.centre", {}, player.toolbar.element, screen);
    this.element = h("div.grid", {}, centre, player.timeline.element, this.#status, this.#side, player.outcome.element);
  }

  /** Whether the seat has the tabs' place, and should keep it. */
  get seatInTabs() {
    return this.size === "phone" && Boolean(this.player.reels[0]?.seat);
  }

  draw() {
    const { element, comparing, pages, status, reels, seat } = this.player;
    const { clientWidth: width, clientHeight: height } = element;
    this.size = width < COMPACT && height > 0.9 * width ? "phone" : width < WIDE || comparing ? "compact" : "wide";
    const [wide, { seatInTabs }] = [this.size === "wide", this];
    if (this.#changed(this.size, seatInTabs)) {
      element.dataset.size = this.size;
      element.classList.toggle("hue-seated", seatInTabs);
      patch(this.#status, wide && [status.when, status.element]);
      patch(this.#over, !wide && status.when);
      patch(this.#side, !seatInTabs && this.#seats, pages.element);
      pages.lead({ ...(seatInTabs && { Move: { element: this.#seats } }), ...(!wide && { Game: { element: status.element } }) });
    }
    if (this.#asked(seatInTabs && reels[0].run, seat.question?.number) && seatInTabs) pages.turnTo("Move");
  }
}
