// Rings and paths are flat arrays, x0, y0, x1, y1, ...; a ring ends on its first point.

export const TAU = 2 * Math.PI;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** How many of the sorted `items` pass `test`, which holds for all up to some point. */
export function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function boxOf(points) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < points.length; i++) {
    box[i & 1] = Math.min(box[i & 1], points[i]);
    box[2 + (i & 1)] = Math.max(box[2 + (i & 1)], points[i]);
  }
  return box;
}

export const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

export const legLength = (path, i) => Math.hypot(path[i + 2] - path[i], path[i + 3] - path[i + 1]);

export function lengthOf(path) {
  let length = 0;
  for (let i = 0; i < path.length - 2; i += 2) length += legLength(path, i);
  return length;
}

/** Positive for an anticlockwise ring. */
export function areaOf(ring) {
  let twice = 0;
  for (let i = 0; i < ring.length - 2; i += 2) {
    twice += ring[i] * ring[i + 3] - ring[i + 2] * ring[i + 1];
  }
  return twice / 2;
}

/** The point at a `share` of a path's length, the heading there, and the offset of its leg. */
export function along(path, share) {
  let [left, i] = [lengthOf(path) * share, 0];
  for (; i < path.length - 4 && left > legLength(path, i); i += 2) left -= legLength(path, i);
  const [dx, dy] = [path[i + 2] - path[i], path[i + 3] - path[i + 1]];
  const part = Math.min(left / legLength(path, i) || 0, 1);
  return [path[i] + dx * part, path[i + 1] + dy * part, Math.atan2(dy, dx), i];
}

/** A ring's points moved `width` to the left of its edges, which is into its polygon. */
export function inset(ring, width) {
  const inner = new Float32Array(ring.length);
  const last = ring.length - 2;
  const normal = (i) => {
    const length = legLength(ring, i) || 1;
    return [(ring[i + 1] - ring[i + 3]) / length, (ring[i + 2] - ring[i]) / length];
  };
  for (let i = 0; i <= last; i += 2) {
    const [[ax, ay], [bx, by]] = [normal((i || last) - 2), normal(i % last)];
    const reach = width / Math.max(1 + ax * bx + ay * by, 0.5);
    inner[i] = ring[i] + (ax + bx) * reach;
    inner[i + 1] = ring[i + 1] + (ay + by) * reach;
  }
  return inner;
}

export function trace(path, points) {
  path.moveTo(points[0], points[1]);
  for (let i = 2; i < points.length; i += 2) path.lineTo(points[i], points[i + 1]);
}

export function circle(path, x, y, radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, TAU);
}
