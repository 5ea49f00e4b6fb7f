// The end card.

import { toneInk } from "./colours.js";
import { button, capital, changes, clock, h, number, put, say, tool } from "./dom.js";

/** The seconds for which a result stays up before a page that nobody has touched plays on. */
const REST = 7;

function verdict({ result, sides, label, events, live, end }, comparing) {
  const words = result.winner ? `Won by ${capital(result.winner)}` : sides.length ? "A draw" : "Finished";
  const scores = Object.entries(result.scores).map(([side, score]) => `${capital(side)} ${number(score)}`);
  const facts = [live ? clock(end) : `${result.turns} turn${result.turns === 1 ? "" : "s"}`, ...scores];
  const metrics = Object.entries(result.metrics).map(([key, value]) => [
    h("dt", {}, capital(key.replaceAll("_", " "))),
    h("dd", {}, number(value)),
  ]);
  return h("div.verdict", {}, [
    comparing && h("h4", {}, label ? "What if" : "Original"),
    h("h2", { style: `color:${toneInk(result.winner, sides)}` }, words),
    h("p", {}, events.at(-1)?.moment ? events.at(-1).text : null),
    h("p.quiet", {}, facts.join(" · ")),
    metrics.length > 0 && h("details", {}, h("summary", {}, "Measures"), h("dl.scroll", {}, metrics)),
  ]);
}

export class Outcome {
  element = h("div.outcome", { hidden: true });
  #changed = changes();

  constructor(player) {
    this.player = player;
    this.next = button("Next game", () => player.send("next"), "main");
  }

  draw(seconds) {
    const { player, element } = this;
    const { reels, show } = player;
    const over = player.time >= player.end && reels.every((reel) => reel.result);
    if (this.#changed(over, reels)) {
      Object.assign(this, { rest: REST });
      element.hidden = !over;
      put(element, over && [
        tool("close", "Close", () => (element.hidden = true)),
        h("div.verdicts", {}, reels.map((reel) => verdict(reel, player.comparing))),
        h("div.choices", {}, button("Watch again", () => player.toggle()), show.hasNext && this.next),
      ]);
    }
    const counting = over && show.hasNext && !player.touched && this.rest > 0;
    say(this.next, counting ? `Next game in ${Math.ceil(this.rest)}` : "Next game");
    if (counting && (this.rest -= seconds) <= 0) player.send("next");
  }
}
