// A terrain from scenery.py, as pieces: one for each polygon of each feature.

import { areaOf, boxOf, lengthOf, overlap, trace } from "./geometry.js";

const probe = new OffscreenCanvas(1, 1).getContext("2d");

class Piece {
  constructor(id, rings, [kind, solid, opaque, name]) {
    Object.assign(this, { id, rings, kind, solid, opaque, name });
    const box = (this.box = boxOf(rings[0]));
    this.centre = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
    this.size = Math.min(box[2] - box[0], box[3] - box[1]);
  }

  #path = null;

  get path() {
    if (!this.#path) {
      this.#path = new Path2D();
      for (const ring of this.rings) {
        trace(this.#path, ring);
        this.#path.closePath();
      }
    }
    return this.#path;
  }

  holds(x, y) {
    return probe.isPointInPath(this.path, x, y);
  }

  /** Area over perimeter: half the width of a long strip, a quarter of a square's. */
  get girth() {
    const total = (measure) => this.rings.reduce((sum, ring) => sum + measure(ring), 0);
    return total(areaOf) / total(lengthOf);
  }

  /** The four corners of a quadrilateral, its longest edge first; null for other shapes. */
  get corners() {
    const [ring] = this.rings;
    if (this.rings.length > 1 || ring.length !== 10) return null;
    const corners = [0, 2, 4, 6].map((i) => [ring[i], ring[i + 1]]);
    const edge = (i) => Math.hypot(ring[2 * i + 2] - ring[2 * i], ring[2 * i + 3] - ring[2 * i + 1]);
    const turn = edge(0) + edge(2) >= edge(1) + edge(3) ? 0 : 1;
    return corners.map((_, i) => corners[(i + turn) % 4]);
  }
}

export function together(pieces) {
  const path = new Path2D();
  for (const piece of pieces) path.addPath(piece.path);
  return path;
}

export class Scenery {
  constructor(data) {
    Object.assign(this, data);
    const polygons = Array.from(data.polygonFeatures, () => []);
    let at = 0;
    data.ringSizes.forEach((size, ring) => {
      polygons[data.ringPolygons[ring]].push(data.points.subarray(at, (at += 2 * size)));
    });
    const [outline, pieces] = [[], []];
    polygons.forEach((rings, id) => {
      const feature = data.features[data.polygonFeatures[id]];
      if (rings.length) (feature ? pieces : outline).push(new Piece(id, rings, feature ?? []));
    });
    this.pieces = pieces;
    this.outline = together(outline);
    this.box = boxOf(outline.flatMap((piece) => piece.box));
    this.unitName = data.unit === "inch" ? "in" : "m";
  }

  within(box) {
    return this.pieces.filter((piece) => overlap(piece.box, box));
  }
}
