// The player in a file of its own, answered from the parts that html.py has put in the page.

import { Player } from "./player.js";
import { unpack } from "./wire.js";

async function part(name) {
  const bytes = Uint8Array.from(atob(document.getElementById(name).textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return unpack(await new Response(stream).arrayBuffer());
}

const { viewers, framesAPart, colourBy } = await part("contents");

async function ask(what, { viewer, time, indices, number }) {
  const reel = Math.max(viewers.indexOf(viewer), 0);
  if (what === "open") {
    const runs = [await part(`opening-${reel}`)];
    return { viewers, viewer: viewers[reel], runs, at: time ?? 0, play: true };
  }
  if (what === "news") return { ...(await part(`news-${reel}`)), going: false, busy: false };
  if (what === "frames") return part(`frames-${reel}-${Math.floor(indices[0] / framesAPart)}`);
  return what === "terrain" ? part(`terrain-${reel}-${number}`) : {};
}

document.body.append(Object.assign(new Player(ask, false), { colourBy }).element);
