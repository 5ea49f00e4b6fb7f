// The player as an anywidget; see widget.py.

import { asker } from "./asking.js";
import { download, h } from "./dom.js";
import { offerGallery } from "./gallery.js";
import { Place } from "./place.js";
import { Player } from "./player.js";
import { unpack } from "./wire.js";
import { Working } from "./working.js";

const PIECE = 2 ** 21;

/** Sends a file piece by piece. */
async function upload(player, file) {
  const opening = `Opening ${file.name}…`;
  player.notice.tell(opening, "news");
  for (let at = 0; at === 0 || at < file.size; at += PIECE) {
    const piece = { name: file.name, first: at === 0, last: at + PIECE >= file.size };
    if (!(await player.send("upload", piece, await file.slice(at, at + PIECE).arrayBuffer()))) return;
  }
  if (player.notice.element.textContent === opening) player.notice.tell(null);
}

/** Opens the files that are dropped on the player, or chosen after a click on a `.hue-open`. */
function acceptFiles(player, signal) {
  const onchange = async () => {
    if (input.files[0]) await upload(player, input.files[0]);
    input.value = "";
  };
  const input = h("input", { type: "file", accept: ".hue,.toml", hidden: true, onchange });
  player.element.append(input);
  document.addEventListener("click", ({ target }) => target.closest(".hue-open") && input.click(), { signal });
  player.element.addEventListener("dragover", (event) => event.preventDefault());
  player.element.addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files[0]) upload(player, event.dataTransfer.files[0]);
  });
}

export function render({ model, el }) {
  const closed = new AbortController();
  const ask = asker(model, unpack, closed.signal);
  const told = {
    reopen: ({ shown }) => place.reopen(shown),
    pause: () => Object.assign(player, { playing: false, touched: true }),
    picture: () => player.savePicture(),
    trouble: ({ text }) => player.notice.tell(text),
    news: ({ text }) => player.notice.tell(text, "news"),
    working: (work) => working.show(work),
    download: ({ name }, body) => download(new Blob(body ? [body] : []), name),
  };
  const hear = (message, [body] = []) => told[message.tell]?.(message, body);
  model.on("msg:custom", hear);
  const embedded = model.get("embedded");
  const player = new Player(ask, embedded);
  const [place, working] = [new Place(player), new Working(closed.signal)];
  if (!embedded) {
    acceptFiles(player, closed.signal);
    offerGallery(player, closed.signal);
    place.keep(model.get("tab"), closed.signal);
  }
  el.classList.add(embedded ? "hue-embedded" : "hue-whole");
  player.element.append(working.element);
  el.append(player.element);
  return () => {
    model.off("msg:custom", hear);
    player.close();
    closed.abort();
  };
}
