// A question on the table: what lies under the pointer, and the marks that label and light it.

import { capital, number, percent } from "./dom.js";
import { pixelsOf } from "./figures.js";
import { clamp } from "./geometry.js";
import { gap, isCard } from "./picking.js";
import { nameOf } from "./selection.js";

/** The pixels by which a click may miss. */
export const SLACK = 10;
/** More bystanders than this are labelled by their numbers alone. */
const MOST_NAMES = 4;
const MOST_RINGS = 400;
const LIT = "warning";

export const nameOfThing = (thing, { pose, reel }) => thing.name || nameOf(pose, thing.figure, reel.legend);

/** A choice's words without the name of whoever acts: "Move east" of "Scouts: move east". */
export const deedOf = ({ label, picks }) => capital(picks[0]?.name ? label.replace(`${picks[0].name}: `, "") : label);

/** A thing's leading figure or its middle. */
export const whereIs = (thing) => thing.rows[0] ?? thing.point;

export const lengthIn = (length, terrain) => `${number(length)} ${terrain.unitName}`;

const asThing = (row) => ({ figure: row, rows: [row] });

const reachOf = ({ rows, reaches }, row) => reaches[rows.indexOf(row)];

/** A length in words, with how much of it a move that falls short covers. */
function lengthOf(length, reach, terrain) {
  if (!(length >= 0.05 && length < Infinity)) return "";
  return length > (reach ?? Infinity) * 1.01 ? `${number(reach)} of ${lengthIn(length, terrain)}` : lengthIn(length, terrain);
}

/** The last thing on the table that a choice names, other than whoever acts. */
const objectOf = ({ picks, actor }) => picks.findLast((thing) => !isCard(thing) && !thing.rows.includes(actor));

/** Where a choice leads: to the spot that it gives, or to what it names. */
function endOf(choice) {
  const thing = objectOf(choice);
  return choice.aimed || choice.spot || !thing ? choice.point : whereIs(thing);
}

/** How far a choice goes, in words: to a spot from the figure's middle, and to a thing from the nearest base. */
export function howFar(choice, { pose, view: { terrain } }) {
  const { actor, picks, point, spot, reach = spot?.reach } = choice;
  if (choice.open && choice.radius) return `${lengthIn(2 * choice.radius, terrain)} across`;
  if (choice.open) return reach == null ? "" : `up to ${lengthIn(reach, terrain)}`;
  const thing = objectOf(choice);
  if (!pose.place(actor)) return "";
  if (choice.aimed || spot || !thing || !(thing.outline || thing.rows.length)) {
    return lengthOf(gap(pose.place(actor), point ?? thing?.point), reach, terrain);
  }
  const toBase = (row, from) => gap(from, pose.place(row)) - pose.cast.radius[row];
  const toThing = (from) => (thing.outline ? gapToOutline(from, thing) : Math.min(...thing.rows.map((row) => toBase(row, from))));
  const men = (picks.find(({ rows }) => rows.includes(actor))?.rows ?? [actor]).filter((row) => pose.place(row));
  return lengthOf(Math.min(...men.map((row) => toThing(pose.place(row)) - pose.cast.radius[row])), null, terrain);
}

/** How far a point is from a thing's line, or 0 within its area. */
function gapToOutline([x, y], { outline, area }) {
  let [least, inside] = [Infinity, false];
  outline.slice(1).forEach(([bx, by], i) => {
    const [ax, ay] = outline[i];
    const share = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
    const along = Math.min(Math.max(share, 0), 1);
    least = Math.min(least, gap([x, y], [ax + along * (bx - ax), ay + along * (by - ay)]));
    if (ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)) inside = !inside;
  });
  return area && inside ? 0 : least;
}

/**
 * What a click at `point` is on, for `Picking.after`. Figures come before places, and `struck` is hit squarely.
 * `labelled` is a thing whose label is there.
 */
export function under(point, labelled, { question, mover }, { pose, view: { camera } }) {
  const toFigure = (row) => {
    const place = pose.place(row);
    return place ? (gap(place, point) - pose.cast.half[row]) * camera.scale - pixelsOf(pose, row, camera) : Infinity;
  };
  const pixelsTo = (thing) => {
    if (thing.rows.length) return Math.min(...thing.rows.map(toFigure));
    if (!thing.point) return Infinity;
    const far = thing.outline ? gapToOutline(point, thing) : gap(point, thing.point) - thing.radius;
    return Math.max(far * camera.scale, 0);
  };
  const things = question.things.filter((thing) => pixelsTo(thing) <= SLACK);
  things.sort((a, b) => !a.rows.length - !b.rows.length || pixelsTo(a) - pixelsTo(b));
  const squarely = things.find((thing) => pixelsTo(thing) <= 0);
  const struck = squarely?.rows.length ? squarely : (labelled ?? squarely);
  // In a throng, a figure that an option names is likelier meant than the dot beside it.
  const named = (row) => mover == null && things.some(({ figure }) => figure === row);
  let [row, least] = [null, mover == null ? SLACK : 0];
  for (const each of question.batch?.rows ?? []) {
    const pixels = toFigure(each) - (named(each) ? SLACK / 2 : 0);
    if (pixels <= least) [row, least] = [each, pixels];
  }
  return { things: struck ? [...new Set([struck, ...things])] : things, struck, row, point };
}

/** A thing's outline, heavier if it is `lit`, and perhaps a label. */
function thingMarks(thing, tone, text, lit) {
  const { rows, point, outline, radius } = thing;
  const shape = lit ? "disc" : "ring";
  const marks = rows.map((at) => ({ shape: "ring", at, tone }));
  if (rows.length && radius && lit) marks.push({ shape, at: rows[0], radius, tone });
  if (thing.area) return [...marks, { shape: "zone", points: outline, text, tone, thing }];
  if (outline) marks.push(...outline.slice(1).map((to, i) => ({ shape: "line", at: outline[i], to, tone, age: 0 })));
  else if (point) marks.push({ shape, at: point, radius, tone });
  return text ? [...marks, { shape: "badge", at: whereIs(thing), text, tone, thing }] : marks;
}

/** A thing's name, unless the scene has already pinned it there. */
function labelOf(thing, stage) {
  const name = nameOfThing(thing, stage);
  const says = (text) => name.replace(/^The /, "").toLowerCase() === text.split(",")[0].toLowerCase();
  return stage.pose.scene.marks.some(({ text }) => says(text)) ? "" : name;
}

const litMarks = (thing, stage) => thingMarks(thing, LIT, labelOf(thing, stage), true);

/** Everything that can be picked now, in its own side's colour, and unless `quiet` with its name and odds. */
function openMarks(picking, lit, quiet, stage) {
  const things = picking.openThings.filter((thing) => !isCard(thing));
  const sideOf = ({ rows }) => stage.reel.sides[stage.pose.cast.side[rows[0]]];
  const crowd = things.filter((thing) => thing.rows.length && !sideOf(thing));
  return things.filter((thing) => !lit.includes(thing)).flatMap((thing) => {
    const name = labelOf(thing, stage);
    const { odds } = picking.with({ picked: [...picking.picked, thing], aim: null }).main ?? {};
    const short = crowd.length > MOST_NAMES && crowd.includes(thing) && name.match(/^\S+ (\d+)$/)?.[1];
    const text = short || [name, odds != null && percent(odds)].filter(Boolean).join(" · ");
    return thingMarks(thing, thing.rows.length ? (sideOf(thing) ?? "neutral") : picking.question.side, quiet ? "" : text, false);
  });
}

function moveMarks(row, to, picking, { pose, view }, tone) {
  const reach = reachOf(picking.question.batch, row);
  const text = lengthOf(gap(pose.place(row), to), reach, view.terrain);
  return [{ shape: "arrow", at: row, to, tone }, { shape: "badge", at: to, text, tone }];
}

/** A place, or the nearest to it that is in the picture. */
function inPicture(where, { pose, view: { camera } }) {
  const [[x, y], [left, bottom, right, top]] = [pose.place(where) ?? [], camera.box(-SLACK)];
  return x < left || x > right || y < bottom || y > top ? [clamp(x, left, right), clamp(y, bottom, top)] : where;
}

/** What a choice would do. `hint` follows its words. */
function choiceMarks(choice, hint, picking, stage) {
  const { actor, picks, moves = [] } = choice;
  const end = endOf(choice) ?? (picks.filter((thing) => !isCard(thing)).map(whereIs)[0]);
  const words = [deedOf(choice), howFar(choice, stage), choice.odds != null && percent(choice.odds), hint];
  const marks = moves.map(([at, to]) => ({ shape: "arrow", at, to, tone: LIT }));
  if (end != null) marks.push({ shape: "badge", at: inPicture(end, stage), text: words.filter(Boolean).join(" · "), tone: LIT });
  if (end != null && actor != null && end !== actor) marks.push({ shape: "arrow", at: actor, to: end, tone: LIT });
  if (choice.point) marks.push({ shape: "disc", at: choice.point, radius: choice.radius, tone: LIT });
  const moved = (choice.aimed || choice.spot) && picks.find((thing) => thing.area && !thing.rows.length && actor == null);
  if (moved) {
    const points = moved.outline.map((corner) => corner.map((value, axis) => value + choice.point[axis] - moved.point[axis]));
    marks.push({ shape: "zone", points, tone: LIT }, { shape: "arrow", at: moved.point, to: choice.point, tone: LIT });
  }
  const reach = choice.reach ?? choice.spot?.reach;
  if (reach) marks.push({ shape: "disc", at: actor, radius: reach, tone: picking.question.side });
  const named = (thing) => (gap(stage.pose.place(whereIs(thing)), stage.pose.place(end)) < 0.01 ? "" : labelOf(thing, stage));
  return [...marks, ...picks.filter((thing) => !isCard(thing)).flatMap((thing) => thingMarks(thing, LIT, named(thing), true))];
}

function batchMarks(picking, pointer, stage) {
  const { question: { batch, side: tone }, mover, goals } = picking;
  const marks = [...goals].flatMap(([row, to]) => moveMarks(row, to, picking, stage, tone));
  if (mover == null) {
    const few = batch.rows.length < Math.min(MOST_RINGS, stage.pose.count / 2);
    return few ? [...marks, ...Array.from(batch.rows, (at) => ({ shape: "ring", at, tone }))] : marks;
  }
  const reach = reachOf(batch, mover);
  marks.push(...litMarks(asThing(mover), stage));
  if (reach < Infinity) marks.push({ shape: "disc", at: mover, radius: reach, tone });
  return pointer ? [...marks, ...moveMarks(mover, pointer, picking, stage, LIT)] : marks;
}

/**
 * All that a question adds to the table. The pointer may be on a `listed` choice, or else at `pointer`
 * on the table, where a click would lead to the Picking `next`.
 */
export function questionMarks(picking, { listed, next, pointer }, stage) {
  const { actor, side: tone, batch } = picking.question;
  const { main } = picking;
  const choice = listed ?? next?.main ?? main;
  const held = choice ? [] : (next ?? picking).picked.filter((thing) => !isCard(thing));
  const marks = choice ? choiceMarks(choice, !listed && !next?.main && "click again", picking, stage) : [];
  marks.push(...held.flatMap((thing) => litMarks(thing, stage)));
  if (batch) marks.push(...batchMarks(picking, pointer, stage));
  if (picking.mover == null && next?.mover != null) marks.push(...litMarks(asThing(next.mover), stage));
  if (actor != null) marks.push(...litMarks(asThing(actor), stage));
  for (const spot of picking.aim?.spots ?? picking.openSpots) {
    const text = `${deedOf(spot)} ${lengthIn(spot.reach, stage.view.terrain)}`;
    if (spot.reach) marks.push({ shape: "ring", at: spot.actor, radius: spot.reach, tone, text });
  }
  return [...marks, ...openMarks(picking, choice?.picks ?? held, Boolean(choice && objectOf(choice)), stage)];
}
