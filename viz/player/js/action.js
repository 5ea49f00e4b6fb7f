// Where a camera that follows the action should be. It knows only what the viewer is shown.

import { boxOf, clamp } from "./geometry.js";

/** Metres: the least and the most ground in view, the margin round the figures, and how near is near. */
const [CLOSEST, WIDEST, MARGIN, NEAR] = [58, 150, 13, 30];

const apart = (a, b) => Math.hypot(a.at[0] - b.at[0], a.at[1] - b.at[1]);

/** The closest two opponents and whoever is near them; with one side in view, all of it. */
function involved(figures, near) {
  let [pair, least] = [null, Infinity];
  for (const one of figures) {
    for (const other of figures) {
      if (one.side < other.side && apart(one, other) < least) [pair, least] = [[one, other], apart(one, other)];
    }
  }
  if (!pair) return figures;
  return figures.filter((each) => pair.some((one) => apart(each, one) < near));
}

/** The sides' figures and those ringed in a side's colour. A side with no opponent has the rest too: its herd. */
function castOf({ pose, legend }) {
  const figures = [];
  for (let row = 0; row < pose.count && figures.length < 200; row++) {
    const side = legend.sides.length > 1 ? pose.cast.side[row] : 0;
    if (side >= 0 && pose.place(row)) figures.push({ side, at: pose.place(row) });
  }
  for (const { meaning, tone, at } of pose.scene.marks) {
    const side = meaning && pose.cast.side[at] < 0 && pose.place(at) ? legend.sides.indexOf(tone) : -1;
    if (side >= 0) figures.push({ side, at: pose.place(at) });
  }
  return figures;
}

/** Once a game is over, where its last turning point has just been. */
function endingOf({ reel, pose }) {
  return reel.result && pose.time >= reel.end ? reel.events.findLast(({ moment, at, time }) => moment && at && time > reel.end - 1)?.at : null;
}

/** The camera's place, scale and reach, or null if no side's figure is to be seen. It stays on a `lead` figure or point. */
export function actionOf(view, lead) {
  const [{ pose, terrain, camera }, figures] = [view, castOf(view)];
  const [metre, shorter] = [1 / terrain.metres, Math.min(camera.width, camera.height)];
  const [closest, widest] = [CLOSEST, WIDEST].map((metres) => shorter / (metres * metre));
  const own = pose.place(lead ?? endingOf(view));
  const round = ([x, y], scale) => ({ x, y, scale, reach: [(MARGIN / 2) * metre, (MARGIN / 2) * metre] });
  if (own) return round(own, 0.7 * closest);
  if (!figures.length) return null;
  const chosen = involved(figures, NEAR * metre);
  const [left, bottom, right, top] = boxOf(chosen.flatMap(({ at }) => at));
  const room = 2 * MARGIN * metre;
  const fit = Math.min(camera.width / (right - left + room), camera.height / (top - bottom + room));
  // Two opponents too far apart for one picture: stay with the first side's.
  const first = fit < widest && chosen.find(({ side }) => chosen.some((other) => other.side > side));
  if (first) return round(first.at, widest);
  return { x: (left + right) / 2, y: (bottom + top) / 2, scale: clamp(fit, 0, closest), reach: [(right - left) / 2, (top - bottom) / 2] };
}
