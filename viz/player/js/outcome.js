// The end card: who won and why, the score's parts, and the turning points that led there.

import { toneInk } from "./colours.js";
import { button, capital, changes, clock, h, number, put, say, tool } from "./dom.js";
import { panelLine } from "./panels.js";

/** The seconds for which a result stays up before a page that nobody has touched plays on. */
const REST = 9;
const MOST_TURNING_POINTS = 4;

function measures({ result, legend }) {
  const scores = Object.entries(result.scores).map(([side, score]) => [`${side}’s score`, score]);
  const rows = [...scores, ...Object.entries(result.metrics)].map(([key, value]) => [
    h("dt", {}, capital(key.replaceAll("_", " "))),
    h("dd", {}, number(value), value != null && Object.hasOwn(legend.units ?? {}, key) && ` ${legend.units[key]}`),
  ]);
  return rows.length > 0 && h("details", {}, h("summary", {}, "Measures"), h("dl", {}, rows));
}

/** The scene's first panel, or else the bare scores. */
function scoreboard({ reel, pose }) {
  const scores = Object.entries(reel.result.scores).map(([side, score]) => ({ label: capital(side), text: number(score), tone: side, pips: 0 }));
  const [title, lines] = pose.scene.panels[0] ?? ["Score", scores];
  return lines.length > 0 && h("section", {}, h("h4", {}, title), lines.map((line) => panelLine(line, reel)));
}

/** The last turning points before the end, each of its own sort if there are sorts enough. */
function turningPoints(reel, player) {
  const all = reel.events.slice(0, -1).filter((event) => event.moment);
  const lastOfSort = all.filter((event) => all.findLast(({ moment }) => moment === event.moment) === event);
  const shown = (lastOfSort.length < MOST_TURNING_POINTS ? all : lastOfSort).slice(-MOST_TURNING_POINTS);
  const row = (event) => h("button.event", { title: event.text, onclick: () => player.visit(reel, event) }, [
    h("span.rule", {}, reel.when(event)),
    h("span.sentence", {}, event.text),
  ]);
  return shown.length > 0 && h("section.led", {}, h("h4", {}, "What led to it"), shown.map(row));
}

function verdict(stage, player) {
  const { reel } = stage;
  const { result, sides, label, events, timed, end } = reel;
  const words = result.winner ? `Won by ${capital(result.winner)}` : sides.length > 1 ? "A draw" : "Finished";
  const length = timed ? clock(end) : `${result.turns} turn${result.turns === 1 ? "" : "s"}`;
  return h("div.verdict", { style: `--tone:${toneInk(result.winner, sides)}` }, [
    player.comparing && h("h4", {}, label ? "What if" : "Original"),
    h("h2", {}, words, h("small", {}, ` after ${length}`)),
    events.at(-1)?.moment ? h("p", {}, events.at(-1).text) : null,
    h("div.reasons", {}, scoreboard(stage), !player.comparing && turningPoints(reel, player)),
    measures(reel),
  ]);
}

export class Outcome {
  element = h("section.outcome", { hidden: true, "aria-label": "Result", "aria-live": "polite" });
  #changed = changes();

  constructor(player) {
    this.player = player;
    this.next = button("Next game", () => player.send("next"), "main");
    this.next.ariaLive = "off";
  }

  /** Closes the card, and returns whether it was open. */
  close() {
    const open = !this.element.hidden;
    this.element.hidden = true;
    return open;
  }

  draw(seconds) {
    const { player, element } = this;
    const { reels, stages, show } = player;
    const over = stages.every(({ reel, pose }) => reel.result && pose.time >= reel.end);
    if (this.#changed(over, reels)) {
      this.rest = REST;
      element.hidden = !over;
      put(element, over && [
        h("div.verdicts.scroll", { tabindex: 0, role: "group", "aria-label": "Verdict" }, stages.map((stage) => verdict(stage, player))),
        h("div.choices", {}, button("Watch again", () => player.toggle()), show.hasNext && this.next),
        tool("close", "Close", () => this.close(), "Esc"),
      ]);
    }
    const counting = over && show.hasNext && !player.touched && this.rest > 0;
    say(this.next, counting ? `Next game in ${Math.ceil(this.rest)}` : "Next game");
    if (counting && (this.rest -= seconds) <= 0) player.send("next");
  }
}
