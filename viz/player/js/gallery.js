// The gallery of scenarios (see dashboard/gallery.py). A click on a `.hue-scenario` opens it.

import { h, put, tool } from "./dom.js";

export function offerGallery(player, signal) {
  const cards = h("div.shelf");
  const dialog = h("dialog.gallery", { "aria-label": "Scenarios" }, [
    h("div.heading", {}, h("h2", {}, "Choose a scenario"), tool("close", "Close", () => dialog.close(), "Esc")),
    cards,
  ]);
  const card = ({ name, title, sort, picture }, shown) => {
    const onclick = () => {
      dialog.close();
      if (name !== shown) player.send("choose", { name });
    };
    return h("button.choice", { onclick, "data-name": name, "aria-current": name === shown && "true" }, [
      h("img", { src: picture ?? "/static/assets/favicon.svg", alt: "", "data-plain": !picture }),
      h("span", {}, h("b", {}, name), h("small", {}, name === shown ? "On the table" : sort)),
      h("span", {}, title),
    ]);
  };
  const open = async () => {
    const { scenarios, shown, error } = await player.ask("gallery");
    if (!scenarios) return player.notice.tell(error);
    put(cards, scenarios.map((each) => card(each, shown)));
    Object.assign(player, { touched: true, playing: player.playing && player.steering.row == null });
    if (!dialog.open) dialog.showModal();
    cards.firstChild.focus();
  };
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  document.addEventListener("click", ({ target }) => target.closest(".hue-scenario") && open(), { signal });
  // Not in the player, which is hidden while the Lab is on show.
  document.body.append(dialog);
  signal.addEventListener("abort", () => dialog.remove());
}
