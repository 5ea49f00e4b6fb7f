// How each kind of feature is painted. A painter takes a brush (see map.js) and pieces of one kind.

import { faded, mix, oneOf, scatter } from "./colours.js";
import { TAU, along, circle, inset, legLength, trace } from "./geometry.js";
import { together } from "./scenery.js";

const SUN = [-0.6, 0.8];
const darker = (colour, share) => mix(colour, "#2a2118", share);
const lighter = (colour, share) => mix(colour, "#ffffff", share);
const between = ([ax, ay], [bx, by], share) => [ax + (bx - ax) * share, ay + (by - ay) * share];
const apart = ([ax, ay], [bx, by]) => Math.hypot(bx - ax, by - ay);

function flat(grain, edge = 0) {
  return (brush, pieces, colour) => {
    const path = together(pieces);
    // Half of the edge is painted over, which also hides the seams between neighbours.
    if (edge) brush.stroke(path, darker(colour, edge), 0.3, 1.2);
    brush.fill(path, colour, grain);
  };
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

function parking(brush, pieces, colour) {
  const path = together(pieces);
  brush.fill(path, colour, "grit");
  if (brush.pixelsAMetre > 2) brush.stroke(path, "#ffffffb0", 0.1, 0.6);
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

function tree(brush, pieces, colour) {
  for (const { id, centre, size } of pieces) {
    const [[x, y], radius] = [centre, Math.max(size / 2, 1.1 * brush.metre)];
    const green = mix(colour, "#a9bd62", 0.4 * scatter(id));
    const crown = (share, shift) => {
      const path = new Path2D();
      const [cx, cy] = [x + SUN[0] * shift * radius, y + SUN[1] * shift * radius];
      circle(path, cx, cy, 0.8 * share * radius);
      for (let lobe = 0; lobe < 7 && radius * brush.scale > 5; lobe++) {
        const [angle, out] = [(lobe / 7 + scatter(id)) * TAU, 0.62 * share * radius];
        const width = share * radius * (0.36 + 0.12 * scatter(id, lobe));
        circle(path, cx + Math.cos(angle) * out, cy + Math.sin(angle) * out, width);
      }
      return path;
    };
    brush.fill(crown(1, -0.35), "#1d243026");
    brush.fill(crown(1, 0), green);
    if (radius * brush.scale > 3) brush.fill(crown(0.6, 0.25), lighter(green, 0.17));
  }
}

function thicket(brush, pieces, colour) {
  flat("reeds")(brush, pieces, colour);
  const bushes = pieces.flatMap(({ id, rings: [ring], centre, size }) =>
    Array.from({ length: size * brush.scale > 20 ? 14 : 0 }, (_, i) => ({
      id: 31 * id + i,
      centre: between(centre, along(ring, i / 14), 0.72 + 0.18 * scatter(id, i)),
      size: Math.min(size / 4, 4 * brush.metre) * (0.8 + 0.5 * scatter(i, id)),
    })),
  );
  tree(brush, bushes, darker(brush.colours.tree, 0.12));
}

function temple(brush, pieces, colour) {
  masonry(brush, pieces, colour);
  brush.fill(together(pieces), colour, "paving");
  const steps = new Path2D();
  for (const { rings } of pieces) {
    for (const metres of [0.3, 0.6]) trace(steps, inset(rings[0], metres * brush.metre));
  }
  brush.stroke(steps, darker(colour, 0.18), 0.06);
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

function fountain(brush, pieces, colour) {
  const path = together(pieces);
  brush.shadow(path, 0.3);
  brush.fill(path, colour);
  brush.stroke(path, "#b3ab9b", 0.4);
  brush.stroke(path, "#f4f0e6", 0.26);
  for (const { centre, size } of pieces) {
    const ripples = new Path2D();
    for (const share of [0.04, 0.16, 0.3]) circle(ripples, ...centre, share * size);
    brush.stroke(ripples, "#ffffffa0", 0.08);
  }
}

function hut(brush, pieces, colour) {
  brush.shadow(together(pieces), 1);
  for (const piece of pieces) {
    const [[x, y], radius] = [piece.centre, piece.size / 2];
    const { context } = brush;
    const cone = context.createConicGradient(Math.atan2(SUN[1], SUN[0]), x, y);
    [lighter(colour, 0.3), darker(colour, 0.3), lighter(colour, 0.3)].forEach((stop, i) => {
      cone.addColorStop(i / 2, stop);
    });
    brush.fill(piece.path, cone);
    const thatch = new Path2D();
    for (let straw = 0; straw < 44; straw++) {
      const [dx, dy] = [Math.cos((straw * TAU) / 44), Math.sin((straw * TAU) / 44)];
      const from = radius * (0.1 + 0.5 * scatter(piece.id, straw));
      trace(thatch, [x + dx * from, y + dy * from, x + dx * radius * 0.97, y + dy * radius * 0.97]);
    }
    for (const share of [0.1, 0.55]) circle(thatch, x, y, share * radius);
    brush.stroke(thatch, faded(darker(colour, 0.6), 0.35), 0.06);
    brush.stroke(piece.path, darker(colour, 0.45), 0.12, 0.8);
  }
}

function fence(brush, pieces, colour) {
  const path = together(pieces);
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

function goal(brush, pieces, colour) {
  const path = together(pieces);
  brush.fill(path, faded(colour, 0.35), "stripes");
  brush.stroke(path, colour, 0.03, 1.2);
}

function masonry(brush, pieces, colour) {
  const path = together(pieces);
  brush.shadow(path, 0.6);
  brush.fill(path, colour);
  brush.stroke(path, darker(colour, 0.35), 0.07, 0.7);
}

function unknown(brush, pieces, colour) {
  const [raised, level] = [true, false].map((solid) => pieces.filter((p) => p.solid === solid));
  flat("grit", 0.15)(brush, level, colour);
  rock(brush, raised, brush.colours.solid);
}

const PAINTERS = {
  road: flat("grit"),
  sidewalk: flat("paving", 0.28),
  public: flat("flags", 0.14),
  forum: flat("flags", 0.2),
  market: flat("flags", 0.25),
  park: flat("grass", 0.12),
  water: flat(null, 0.12),
  dangerous: thicket,
  "pen-footprint": flat("grit"),
  wall: masonry,
  column: masonry,
  zone: (brush, pieces, colour) => brush.fill(together(pieces), faded(colour, 0.05)),
  blocking: rock,
  pen: fence,
  ...{ crossing, parking, building, tree, stall, fountain, hut, goal, temple },
};

export function paintPieces(brush, pieces) {
  const { kind } = pieces[0];
  if (Object.hasOwn(PAINTERS, kind)) PAINTERS[kind](brush, pieces, brush.colours[kind]);
  else unknown(brush, pieces, brush.colours.other);
}
