// In a side's view of a live game, the ground that none of its figures is looking at is dimmed.

import { trace } from "./geometry.js";
import { raysOf } from "./marks.js";
import palette from "./palette.js";

/** It must be the first thing on the canvas, since the fields of view are cut out of it. */
export function dimUnseen(context, view, marks) {
  const cones = marks.filter(({ shape, tone, at }) => shape === "cone" && tone === view.viewer && view.pose.place(at));
  if (!cones.length) return;
  context.save();
  view.camera.apply(context);
  context.fillStyle = `${palette.backdrop}58`;
  context.fill(view.terrain.outline);
  Object.assign(context, { globalCompositeOperation: "destination-out", fillStyle: "#000" });
  for (const cone of cones) {
    context.beginPath();
    trace(context, [view.pose.place(cone.at), ...raysOf(cone, view)].flat());
    context.fill();
  }
  context.restore();
}
