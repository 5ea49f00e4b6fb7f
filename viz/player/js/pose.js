// Where every figure stands at one instant, between two frames.

import { TAU, along } from "./geometry.js";

/** Table units a second beyond which a figure was put somewhere rather than went there. */
const FASTEST = 40;
const RADIANS = Math.PI / 128;

export const eased = (share) => (share + share * share * (3 - 2 * share)) / 2;

/** The rows of a cast that belong to a side. */
export const sidedRows = (cast) => (cast.sided ??= [...cast.side.keys()].filter((row) => cast.side[row] >= 0));

export class Pose {
  xy = new Float32Array(0);
  heading = new Float32Array(0);
  state = new Int8Array(0);

  /** Takes a reel's shot at `time`. */
  set({ before, frame, blend }, time) {
    const count = frame.state.length;
    if (count !== this.state.length) {
      this.xy = new Float32Array(2 * count);
      this.heading = new Float32Array(count);
      this.state = new Int8Array(count);
    }
    Object.assign(this, { frame, time, count, cast: frame.cast, scene: frame.scene });
    const { xy, heading, state } = this;
    const [from, to, known] = [before.xy, frame.xy, before.state.length];
    const leap = (FASTEST * (frame.time - before.time)) ** 2;
    xy.set(to);
    state.set(frame.state);
    for (let i = 0; i < count; i++) {
      heading[i] = frame.heading[i] * RADIANS;
      if (i >= known || blend === 1) continue;
      const dx = to[2 * i] - from[2 * i];
      const dy = to[2 * i + 1] - from[2 * i + 1];
      if (dx * dx + dy * dy <= leap) {
        xy[2 * i] -= dx * (1 - blend);
        xy[2 * i + 1] -= dy * (1 - blend);
        heading[i] -= (((frame.heading[i] - before.heading[i]) << 24) >> 24) * RADIANS * (1 - blend);
      }
    }
    if (blend < 1) this.#follow(before, frame, eased(blend));
  }

  /** A figure's place, or a point as it is; null for a figure that is not to be seen. */
  place(where) {
    if (typeof where !== "number") return where ?? null;
    const x = this.xy[2 * where];
    return x === undefined || Number.isNaN(x) ? null : [x, this.xy[2 * where + 1]];
  }

  #follow(before, frame, share) {
    for (const [row, path] of pathsOf(frame)) {
      if (path.length < 4) {
        this.xy.set(frame.xy.subarray(2 * row, 2 * row + 2), 2 * row);
        continue;
      }
      const [x, y, facing] = along(path, share);
      const [early, late] = [along(path, Math.max(share - 0.08, 0)), along(path, share + 0.08)];
      const chord = Math.atan2(late[1] - early[1], late[0] - early[0]);
      this.xy.set([x, y], 2 * row);
      this.heading[row] = Math.abs((chord - facing) % TAU) < 1.5 ? chord : facing;
      if (Number.isNaN(frame.xy[2 * row])) this.state[row] = before.state[row] ?? frame.state[row];
    }
  }
}

/** Each mover's path to a frame, several moves joined into one. */
export function pathsOf(frame) {
  if (!frame.paths) {
    frame.paths = new Map();
    for (const [row, path] of frame.moves) {
      const sofar = frame.paths.get(row);
      frame.paths.set(row, sofar && path.length > 2 ? sofar.concat(path.slice(2)) : path);
    }
  }
  return frame.paths;
}
