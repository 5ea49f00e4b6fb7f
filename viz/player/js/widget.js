// The player as an anywidget; see widget.py.

import { download, h } from "./dom.js";
import { Player } from "./player.js";
import { unpack } from "./wire.js";

const PIECE = 2 ** 21;

const bytesOf = (view) => view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength);

/** Sends a file piece by piece. */
async function upload(player, file) {
  player.notice.tell(`Opening ${file.name}…`, "news");
  for (let at = 0; at === 0 || at < file.size; at += PIECE) {
    const piece = { name: file.name, first: at === 0, last: at + PIECE >= file.size };
    if (!(await player.send("upload", piece, await file.slice(at, at + PIECE).arrayBuffer()))) return;
  }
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
  // A notebook can show one widget twice, and then both views hear every reply.
  let tickets = Math.floor(Math.random() * 2 ** 40);
  const open = new Map();
  const ask = (what, more, body) =>
    new Promise((resolve) => {
      open.set(++tickets, resolve);
      model.send({ ...more, ask: what, ticket: tickets }, undefined, body ? [body] : []);
    });
  const told = {
    reopen: () => player.open(),
    pause: () => Object.assign(player, { playing: false, touched: true }),
    picture: () => player.savePicture(),
    trouble: ({ text }) => player.notice.tell(text),
    news: ({ text }) => player.notice.tell(text, "news"),
    download: ({ name }, body) => {
      player.notice.tell(null);
      download(new Blob(body ? [body] : []), name);
    },
  };
  const hear = (message, [body] = []) => {
    if (message.tell) told[message.tell](message, body);
    else open.get(message.ticket)?.(unpack(bytesOf(body)));
    open.delete(message.ticket);
  };
  model.on("msg:custom", hear);
  const embedded = model.get("embedded");
  const [player, closed] = [new Player(ask, embedded), new AbortController()];
  if (!embedded) acceptFiles(player, closed.signal);
  el.classList.add(embedded ? "hue-embedded" : "hue-whole");
  el.append(player.element);
  return () => {
    model.off("msg:custom", hear);
    player.close();
    closed.abort();
  };
}
