// The cards of a question, laid on the table. A figure that is still in the box is a card too.

import { h, put } from "./dom.js";
import { lookOf } from "./figures.js";
import { swatch } from "./glyphs.js";
import { nameOfThing } from "./pointing.js";

/** Fills `tray` with the cards of a Picking, if it is one of cards. */
export function layCards(tray, picking, stage, onPick) {
  tray.hidden = !picking?.ofCards;
  if (tray.hidden) return put(tray);
  const { picked, openThings, question } = picking;
  const card = (thing) => {
    const count = picked.filter((each) => each === thing).length;
    const model = stage.pose.cast.kind[thing.figure] >= 0 && swatch(lookOf(stage.pose, thing.figure, stage.reel.legend));
    const state = { "aria-pressed": String(count > 0), disabled: !count && !openThings.includes(thing) };
    return h(model ? "button.card.model" : "button.card", { ...state, onclick: () => onPick(thing) }, [
      model,
      h("b", {}, nameOfThing(thing, stage)),
      thing.note !== "" && thing.note.split(", ").map((line) => h("small", {}, line)),
      count > 1 && h("i", {}, `×${count}`),
    ]);
  };
  return put(tray, question.things.map(card));
}
