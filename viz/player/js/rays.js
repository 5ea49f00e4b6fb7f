// How far one can see or walk from a point, in each of many directions.

import { TAU } from "./geometry.js";

export const RAYS = 720;

/** For each ray, anticlockwise from east, the distance to the first piece that is `stop`. */
export function depthsFrom([x, y], terrain, range, stop = "opaque") {
  const depth = new Float32Array(RAYS).fill(range);
  for (const piece of terrain.within([x - range, y - range, x + range, y + range])) {
    for (const ring of piece[stop] ? piece.rings : []) {
      for (let i = 0; i < ring.length - 2; i += 2) {
        const [ax, ay, bx, by] = [ring[i + 2] - x, ring[i + 3] - y, ring[i] - x, ring[i + 1] - y];
        const cross = ax * by - ay * bx;
        if (cross <= 0) continue;
        const from = Math.atan2(ay, ax);
        const to = from + Math.atan2(cross, ax * bx + ay * by);
        for (let ray = Math.ceil((from / TAU) * RAYS); (ray * TAU) / RAYS <= to; ray++) {
          const angle = (ray * TAU) / RAYS;
          const far = cross / (Math.cos(angle) * (by - ay) - Math.sin(angle) * (bx - ax));
          depth[(ray + RAYS) % RAYS] = Math.min(depth[(ray + RAYS) % RAYS], far);
        }
      }
    }
  }
  return depth;
}

/** The rays up to `half` radians either side of `facing`, each as its `angle`, `depth` and `end`. */
export function fanFrom([x, y], terrain, range, facing, half, stop) {
  const depths = depthsFrom([x, y], terrain, range, stop);
  const [middle, reach] = [facing, Math.min(Math.abs(half), Math.PI)].map((angle) => Math.round((angle / TAU) * RAYS));
  return Array.from({ length: 2 * reach + 1 }, (_, i) => {
    const ray = (middle - reach + i + 2 * RAYS) % RAYS;
    const [angle, depth] = [(ray * TAU) / RAYS, depths[ray]];
    return { angle, depth, end: [x + depth * Math.cos(angle), y + depth * Math.sin(angle)] };
  });
}

/** The ends of a fan's rays, less most of those along a wall or an arc, which only slow the drawing. */
export function outlineOf(rays) {
  const bends = (i) => !(Math.abs(rays[i - 1]?.depth + rays[i + 1]?.depth - 2 * rays[i].depth) < 0.002 * rays[i].depth);
  return rays.filter((_, i) => i % 8 === 0 || bends(i)).map(({ end }) => end);
}
