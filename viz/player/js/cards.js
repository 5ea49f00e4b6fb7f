// The cards of a question. A figure that is still in the box is a card too.

import { h } from "./dom.js";
import { lookOf } from "./figures.js";
import { swatch } from "./glyphs.js";
import { nameOfThing } from "./pointing.js";

export function cardsOf({ picked, openThings, question }, stage, onPick) {
  const card = (thing) => {
    const count = picked.filter((each) => each === thing).length;
    const model = stage.pose.cast.kind[thing.figure] >= 0 && swatch(lookOf(stage.pose, thing.figure, stage.reel.legend));
    const state = { "aria-pressed": String(count > 0), disabled: !count && !openThings.includes(thing) };
    return h(model ? "button.card.model" : "button.card", { ...state, onclick: () => onPick(thing) }, [
      model,
      h("b", {}, nameOfThing(thing, stage)),
      thing.note !== "" && h("small", {}, thing.note.replace(/(?<!,) /g, "\u00a0")),
      count > 1 && h("i", {}, `×${count}`),
    ]);
  };
  return h("div.cards", { role: "group", "aria-label": "Cards" }, question.things.map(card));
}
