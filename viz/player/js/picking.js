// How far a seated person has got with a question (see dashboard/question.py): what he has
// pointed at, and the choices that it leaves him. A Picking never changes, so the next one can be
// previewed while the pointer only hovers.

/** Cards that could still make more hands than this do not list them. */
const MOST_HANDS = 4;

const countOf = (list, item) => list.filter((each) => each === item).length;
const within = (some, all) => some.every((item) => countOf(some, item) <= countOf(all, item));
const same = (some, others) => some.length === others.length && within(some, others);

export const gap = (a, b) => (a && b ? Math.hypot(a[0] - b[0], a[1] - b[1]) : 0);

/** A thing that is nowhere on the table. */
export const isCard = (thing) => !thing.rows.length && !thing.point;

/** A question with its things in the place of their numbers, and the reply that each choice sends. */
function linked({ things, options, spots, ...rest }) {
  const link = (choice, option) => ({ ...choice, picks: choice.picks.map((k) => things[k]), reply: { option } });
  const question = { ...rest, things, options: options.map(link) };
  question.spots = spots.map((spot) => ({ ...link(spot, spot.members[0]), open: true }));
  for (const spot of question.spots) {
    for (const index of spot.members) question.options[index].spot = spot;
  }
  return question;
}

export class Picking {
  picked = [];
  /** The `point` last clicked, and the spots that it could be for. */
  aim = null;
  /** The spot that was chosen in the list. */
  armed = null;
  /** In a batch: the figure that awaits its goal, and the goals given so far. */
  mover = null;
  goals = new Map();
  refusal = "";

  /** `place` gives where a figure stands. */
  static of(question, place) {
    return Object.assign(new Picking(), { question: linked(question), place });
  }

  with(changes) {
    return Object.assign(new Picking(), this, { refusal: "" }, changes);
  }

  /** Whether anything has been picked up. */
  get holding() {
    return Boolean(this.picked.length || this.aim || this.armed || this.mover != null);
  }

  /** Whether the whole question is one of cards. */
  get ofCards() {
    const { things, options, spots, batch } = this.question;
    return things.length > 0 && things.every(isCard) && options.every(({ odds }) => odds == null) && !spots.length && !batch;
  }

  /** The spots that a click on open ground would be for. */
  get openSpots() {
    return this.#spotsFor(this.picked);
  }

  /** The things that could be picked next. */
  get openThings() {
    if (this.mover != null) return [];
    return this.question.things.filter((thing) => this.#leadsOn([...this.picked, thing]));
  }

  /** The options that name nothing, such as waiting, where others do. */
  get plain() {
    const { options, things, spots, batch } = this.question;
    if (this.holding || this.goals.size || !(things.length || spots.length || batch)) return [];
    return options.filter(({ picks, spot, moves }) => !picks.length && !spot && !moves.length);
  }

  /** What is listed: first the choices that need no further pick. */
  get choices() {
    const { picked, aim, armed, question, plain } = this;
    const aimed = aim ? this.#aimed() : [];
    if (aim && same(aim.spots[0].picks, picked)) return aimed;
    const options = question.options.filter((option) => !plain.includes(option) && this.#lists(option));
    const spots = question.spots.filter((spot) => within(picked, spot.picks) && !armed);
    const whole = options.filter((option) => picked.length && same(picked, option.picks));
    let rest = options.filter((option) => !whole.includes(option));
    if (this.ofCards && rest.length > MOST_HANDS) rest = rest.filter((option) => option.usual && !picked.length);
    const deeds = rest.filter(({ picks, actor, odds, spot }) => !spot && (picks.length > 1 || (actor != null && odds != null)));
    return [...whole, ...aimed, ...deeds, ...spots, ...rest.filter((option) => !deeds.includes(option))];
  }

  /** The choice that a second click would play, if the picks so far make one. */
  get main() {
    if (!this.aim && (!this.picked.length || this.openSpots.length)) return null;
    const [first] = this.choices;
    return first && (first.aimed || same(first.picks, this.picked)) ? first : null;
  }

  /** After a click on the table, at `point`, near these `things` and perhaps a `row` of the batch. */
  after({ things, struck, row, point }) {
    if (this.mover != null) return row === this.mover ? this.letGo() : this.drawn([[this.mover, point]]);
    if (row != null) return this.takeUp(row);
    const movable = this.question.spots.some(({ picks }) => picks.includes(struck)) && struck;
    for (let kept = this.picked.length; kept >= 0; kept--) {
      const before = this.picked.slice(0, kept);
      const spots = this.#spotsFor(before);
      const aim = spots.length ? { point, spots } : null;
      const thing = things.find((each) => this.#leadsOn([...before, each]));
      if (thing) return this.with({ picked: [...before, thing], aim });
      if (movable && !before.includes(movable)) return this.letGo().with({ picked: [movable] });
      if (aim) return this.with({ picked: before, aim });
    }
    return null;
  }

  /** With one more of a card, or with none of it if no more can be had. */
  toggled(card) {
    const more = [...this.picked, card];
    return this.with({ picked: this.#leadsOn(more) ? more : this.picked.filter((each) => each !== card) });
  }

  armedWith(spot) {
    return this.with({ picked: spot.picks, armed: spot, aim: null });
  }

  letGo() {
    return this.with({ picked: [], aim: null, armed: null, mover: null });
  }

  /** With a figure of the batch in hand, and any goal that it had forgotten. */
  takeUp(row) {
    const goals = new Map([...this.goals].filter(([other]) => other !== row));
    if (goals.size >= this.question.batch.most) return this.#tooMany();
    return this.letGo().with({ mover: row, goals });
  }

  /** With further moves of the batch drawn. */
  drawn(moves) {
    const goals = new Map([...this.goals, ...moves]);
    return goals.size > this.question.batch.most ? this.#tooMany() : this.letGo().with({ goals });
  }

  #tooMany() {
    return this.with({ refusal: `At most ${this.question.batch.most} may move. Take a move back first.` });
  }

  #spotsFor(picks) {
    return this.question.spots.filter((spot) => same(spot.picks, picks) && (this.armed ?? spot) === spot);
  }

  #leadsOn(picks) {
    const fits = (option) => within(picks, option.picks) && (!this.armed || option.spot === this.armed);
    // Whoever is to move is picked before the place that he could move towards.
    const inOrder = ({ spot }) => !spot || within(picks, spot.picks) || within(spot.picks, picks);
    return this.question.options.some((option) => fits(option) && inOrder(option) && !this.#ofOneMover(option));
  }

  #ofOneMover({ picks, moves }) {
    return picks.length === 1 && moves.length > 0 && picks[0].figure === moves[0][0];
  }

  #lists(option) {
    const { picked, armed, mover, goals } = this;
    if (mover != null) return this.#ofOneMover(option) && option.picks[0].figure === mover;
    if (this.#ofOneMover(option) || (goals.size && !option.moves.length) || !within(picked, option.picks)) return false;
    if (armed || !option.spot) return !armed || option.spot === armed;
    const named = option.picks.length > option.spot.picks.length;
    return within(option.spot.picks, picked) && (named || !option.spot.label);
  }

  /** The aimed spots as choices: first those that get there, and failing that the farthest. */
  #aimed() {
    const { point, spots } = this.aim;
    const short = ({ actor, reach }) => Math.max(gap(this.place(actor), point) - (reach ?? Infinity), 0);
    return spots.toSorted((a, b) => short(a) - short(b)).map((spot) => ({
      ...spot,
      ...{ open: false, aimed: true, point, reply: { ...spot.reply, point } },
      label: spot.label ? `${spot.label} here` : "Here",
    }));
  }
}
