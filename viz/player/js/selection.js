// The one selection that the table, the log, the timeline, the panels and the inspector share.

/** Seconds after an event at which its marks are on the table, and the least step before a turn ends. */
const [JUST_AFTER, HAIR] = [0.15, 1e-5];

export function nameOf(pose, row, legend) {
  return pose.scene.details[row]?.Name ?? `${legend.kinds[pose.cast.kind[row]]?.label.split(",")[0] ?? "Figure"} ${row}`;
}

export const concerns = (event, row) => row != null && (event.actor === row || event.target === row || event.inside.includes(row));

/** Whom an event is about: a turning point befalls its target, and anything else is its actor's doing. */
export const subjectOf = ({ moment, actor, target }) => (moment ? (target ?? actor) : (actor ?? target));

/** Where the playhead goes to show an event: just after it, but within its turn. */
export function timeOf(event, reel) {
  const last = event === reel.events.at(-1) && !reel.going;
  const turnEnd = last ? Infinity : (reel.turns[event.turn]?.time ?? Infinity) - HAIR;
  return Math.max(Math.min(event.time + JUST_AFTER, turnEnd, reel.end), 0);
}

/** A figure, an event, or an event with one of its figures. */
export class Selection {
  row = null;
  event = null;
  /** Whether the figure was picked for itself, and did not only come with an event. */
  picked = false;

  pick(row) {
    Object.assign(this, { row, picked: row != null, event: this.event && concerns(this.event, row) ? this.event : null });
  }

  /** A picked figure stays selected if the event concerns it. */
  choose(event) {
    this.event = event;
    if (!(this.picked && concerns(event, this.row))) Object.assign(this, { row: subjectOf(event), picked: false });
  }

  /** Marks an element that stands for some `events` as chosen, or as being about the selected figure. */
  mark(element, events) {
    element.classList.toggle("hue-related", events.some((event) => concerns(event, this.row)));
    if (events.includes(this.event)) element.setAttribute("aria-current", "true");
    else element.removeAttribute("aria-current");
  }

  /** What a chosen event adds to the table. */
  marks(camera) {
    if (!this.event) return [];
    const { at, marks } = this.event;
    return [...marks.map((mark) => ({ ...mark, age: 0.5 })), { shape: "ring", at, radius: 24 / camera.scale, tone: "warning" }];
  }
}
