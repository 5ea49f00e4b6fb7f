// How each kind of feature is painted. A painter takes a brush (see map.js) and pieces of one kind.

import { faded, mix, oneOf, scatter } from "./colours.js";
import { inset, legLength, trace } from "./geometry.js";
import { paint, shapes } from "./painter.js";
import { together } from "./scenery.js";

const SUN = [-0.6, 0.8];
const darker = (colour, share) => mix(colour, "#2a2118", share);
const lighter = (colour, share) => mix(colour, "#ffffff", share);
const between = ([ax, ay], [bx, by], share) => [ax + (bx - ax) * share, ay + (by - ay) * share];
const apart = ([ax, ay], [bx, by]) => Math.hypot(bx - ax, by - ay);

/** Terrain that drawing/shapes.toml describes. */
function described(brush, pieces, colour, drawing) {
  const [{ context }, path, values] = [brush, together(pieces), { colour, detail: brush.pixelsAMetre }];
  const fill = drawing.fill?.(values) ?? colour;
  brush.shadow(path, drawing.shadow?.() ?? 0);
  // Half of the kerb is painted over, which also hides the seams between neighbours.
  if (drawing.kerb) brush.stroke(path, darker(colour, drawing.kerb()), 0.3, 1.2);
  if (fill) brush.fill(path, fill, drawing.grain?.({}));
  for (const { id, centre, size } of drawing.ornament ? pieces : []) {
    const radius = Math.max(size / 2, (drawing.least_radius?.() ?? 0) * brush.metre);
    context.save();
    context.transform(radius, 0, 0, radius, ...centre);
    paint(context, drawing.ornament, { ...values, row: id, size: radius * brush.scale }, radius * brush.scale);
    context.restore();
  }
  for (const edge of drawing.edges?.(values) ?? []) brush.stroke(path, ...edge);
}

/** Every second of `count` bands across a quadrilateral. */
function bands([a, b, c, d], count) {
  const path = new Path2D();
  for (let i = 0; i < count; i += 2) {
    const [from, to] = [i / count, (i + 1) / count];
    const ends = [between(a, b, from), between(a, b, to), between(d, c, to), between(d, c, from)];
    trace(path, ends.flat());
  }
  return path;
}

function crossing(brush, pieces, colour) {
  brush.fill(together(pieces), brush.colours.road, "grit");
  for (const piece of pieces) {
    const corners = brush.pixelsAMetre > 2 && piece.corners;
    if (!corners) brush.fill(piece.path, faded(colour, 0.5));
    else {
      const count = 2 * Math.round(apart(corners[0], corners[1]) / brush.metre / 1.1) + 1;
      brush.fill(bands(corners, count), colour);
    }
  }
}

/** Shades a band inside each edge by how it faces the sun, which reads as a pitched roof. */
function slopes(brush, piece, width, strength) {
  const { context } = brush;
  context.save();
  context.clip(piece.path);
  const ridge = new Path2D();
  for (const ring of piece.rings) {
    const inner = inset(ring, width);
    for (let i = 0; i < ring.length - 2; i += 2) {
      const [dx, dy] = [ring[i + 2] - ring[i], ring[i + 3] - ring[i + 1]];
      const lit = (dy * SUN[0] - dx * SUN[1]) / (legLength(ring, i) || 1);
      const [a, b] = [ring.subarray(i, i + 4), inner.subarray(i, i + 4)];
      context.fillStyle = faded(lit > 0 ? "#fffaf0" : "#30201c", Math.abs(lit) * strength);
      context.beginPath();
      trace(context, [...a, b[2], b[3], b[0], b[1]]);
      context.fill();
    }
    trace(ridge, inner);
  }
  brush.stroke(ridge, "#ffffff38", 0.08, 0.6);
  context.restore();
}

function building(brush, pieces, colour) {
  const roofs = pieces[0].kind === "building" ? brush.colours.roofs : [colour];
  brush.shadow(together(pieces), roofs.length ? 1.3 : 0.25);
  for (const piece of pieces) {
    const large = roofs.length > 0 && piece.size * brush.scale > 14;
    const bare = large && piece.girth < 0.45 * brush.metre;
    const roof = bare ? darker(brush.colours.wall, 0.3) : (oneOf(roofs, piece.id, 7) ?? colour);
    brush.fill(piece.path, roof);
    if (large && !bare) {
      const { corners } = piece;
      const hip = corners && Math.min(apart(corners[1], corners[2]), apart(corners[3], corners[0])) / 2;
      const pitched = corners && hip < 6 * brush.metre;
      slopes(brush, piece, pitched ? hip : Math.min(0.8 * piece.girth, 2.6 * brush.metre), 0.2);
    }
    if (piece.size * brush.scale > 4) brush.stroke(piece.path, darker(roof, 0.3), 0.08, 0.7);
  }
}

function rock(brush, pieces, colour) {
  brush.shadow(together(pieces), 0.7);
  for (const piece of pieces) {
    brush.fill(piece.path, lighter(colour, 0.18 * scatter(piece.id)), "grit");
    if (piece.size * brush.scale > 10) slopes(brush, piece, 0.9 * piece.girth, 0.3);
    brush.stroke(piece.path, darker(colour, 0.35), 0.08, 0.7);
  }
}

function stall(brush, pieces, colour) {
  brush.shadow(together(pieces), 0.45);
  for (const piece of pieces) {
    brush.fill(piece.path, "#f8f3e8");
    const awning = oneOf([colour, "#8aa98c", "#b98a86"], piece.id, 3);
    brush.fill(piece.corners && brush.pixelsAMetre > 4 ? bands(piece.corners, 7) : piece.path, awning);
    brush.stroke(piece.path, darker(awning, 0.3), 0.05, 0.5);
  }
}

function fence(brush, pieces, colour) {
  const path = together(pieces.filter((piece) => piece.solid));
  // A pen may be its fence alone, or the whole enclosure.
  for (const piece of pieces) {
    const thin = piece.girth < 0.6 * brush.metre;
    brush.fill(piece.path, thin ? colour : brush.colours["pen-footprint"], "grit");
  }
  brush.stroke(path, colour, 0.22, 1);
  brush.context.setLineDash([0.22 * brush.metre, 0.4 * brush.metre]);
  brush.stroke(path, darker(colour, 0.3), 0.6);
  brush.context.setLineDash([]);
}

function unknown(brush, pieces, colour) {
  const [raised, level] = [true, false].map((solid) => pieces.filter((p) => p.solid === solid));
  described(brush, level, colour, shapes.terrain.other);
  rock(brush, raised, brush.colours.solid);
}

const PAINTERS = { blocking: rock, pen: fence, fence, crossing, building, stall };

export function paintPieces(brush, pieces) {
  const { kind } = pieces[0];
  if (Object.hasOwn(PAINTERS, kind)) PAINTERS[kind](brush, pieces, brush.colours[kind]);
  else if (kind !== "other" && Object.hasOwn(shapes.terrain, kind)) described(brush, pieces, brush.colours[kind], shapes.terrain[kind]);
  else unknown(brush, pieces, brush.colours.other);
}
