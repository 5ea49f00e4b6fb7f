import palette from "./palette.js";

export const sideColour = (side) => palette.sides[side % palette.sides.length];

/** The colour of a tone or of a side's name. */
export function toneColour(tone, sides) {
  if (sides.includes(tone)) return sideColour(sides.indexOf(tone));
  return Object.hasOwn(palette.tones, tone) ? palette.tones[tone] : palette.tones.neutral;
}

/** The same, light enough to read on the player's dark panels. */
export const toneInk = (tone, sides) =>
  tone && tone !== "neutral" ? mix(toneColour(tone, sides), "#ffffff", 0.3) : "#dfe4ec";

export const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

export const faded = (hex, alpha) => `rgba(${rgb(hex)},${alpha})`;

export function mix(from, to, share) {
  const [a, b] = [rgb(from), rgb(to)];
  const channels = a.map((value, i) => Math.round(value + (b[i] - value) * share));
  return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** The colour `share` of the way along a list of them. */
export function shade(colours, share) {
  const place = Math.min(share, 0.9999) * (colours.length - 1);
  return mix(colours[Math.floor(place)], colours[Math.floor(place) + 1], place % 1);
}

/** A number from 0 up to 1 that looks random and is always the same for the same arguments. */
export function scatter(seed, salt = 0) {
  let bits = Math.imul(seed + 1, 0x9e3779b1) ^ Math.imul(salt + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

export const oneOf = (list, seed, salt) => list[Math.floor(scatter(seed, salt) * list.length)];
