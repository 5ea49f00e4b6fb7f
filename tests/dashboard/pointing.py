"""A person in a seat who has only a pointer. He reads the page to find things, as eyes would."""

import random

ASKED = "p.seat.picking && p.seat.question?.number === p.seat.picking.question.number"
OVER = "p.reels[0].result && p.time >= p.end"
_QUESTION = """(({ number, kind, batch, options }, at) => ({
  number, kind, cards: p.seat.picking.ofCards,
  movers: batch?.most ? [...batch.rows].map(at) : [],
  options: options.map(({ label, picks, spot, point, moves }) => ({
    label, drawn: moves.length > 0, spot: spot && point,
    cards: picks.map((thing) => p.seat.picking.question.things.indexOf(thing)),
    places: (spot ?? { picks }).picks.map((thing) => {
      const place = at(thing.rows.at(-1) ?? thing.point);
      const label = place && p.focus.view.labels.at(...p.camera.toScreen(...place));
      return thing.rows.length || (label?.thing ?? thing) === thing ? place : null;
    }),
  })),
}))(p.seat.picking.question, (where) => p.focus.pose.place(where))"""
_PIXEL = """(point) => {
  const [box, [x, y]] = [p.focus.element.getBoundingClientRect(), p.camera.toScreen(...point)];
  const pixel = [box.x + x, box.y + y];
  return document.elementFromPoint(...pixel)?.matches(".hue-table") ? pixel : null;
}"""


class Pointer:
    """Plays anything legal, on the table if he can. `ways` has each kind and how he answered."""

    def __init__(self, visitor, seed=0):
        self.visitor, self.page, self.rng = visitor, visitor.page, random.Random(seed)
        self.ways, self.number = set(), -1
        self.last_kind, self.in_a_row = None, 0

    def next_question(self):
        """The next question once it is on show, or None when the game is over."""
        self.visitor.until(f"({OVER}) || ({ASKED} && p.seat.question.number > {self.number})")
        if not self.visitor.read(ASKED):
            return None
        self.visitor.read("(p.camera.fly(99), p.camera.fly(0), p.focus.draw())")
        question = self.visitor.read(_QUESTION)
        self.number = question["number"]
        return question

    def play(self):
        while question := self.next_question():
            self.answer(question)

    def pixel(self, point):
        """Where a point of the table is in the window, or None if it is out of the picture."""
        return self.visitor.read(f"({_PIXEL})({list(point)})")

    def click(self, point):
        self.page.mouse.click(*self.pixel(point))

    def press(self, selector, label=None):
        found = self.page.locator(f".hue-seat {selector}")
        (found.get_by_text(label, exact=True) if label else found).first.click()

    def answer(self, question):
        def in_view(points):
            return all(point and self.pixel(point) for point in points)

        kind = question["kind"]
        self.in_a_row = self.in_a_row + 1 if kind == self.last_kind else 1
        self.last_kind = kind
        options = self.rng.sample(question["options"], len(question["options"]))
        options.sort(key=lambda it: (kind, "spot" if it["spot"] else "table") in self.ways)
        passes = [it for it in options if not (it["cards"] or it["spot"] or it["drawn"])]
        pointable = (
            option
            for option in options
            if (points := option["places"] + [option["spot"]] * bool(option["spot"]))
            and not option["drawn"]
            and in_view(points)
        )
        movers = (at for at in question["movers"] if in_view([at, (at[0] + 2, at[1])]))
        if question["cards"]:
            way = self._by_cards(options[0])
        elif mover := next(movers, None):
            way = self._by_moves(mover)
        elif passes and self.in_a_row > 2:
            way = self._in_the_list(passes)
        elif option := next(pointable, None):
            way = self._on_the_table(option)
        else:
            way = self._in_the_list(options)
        self.ways.add((kind, way))

    def _by_cards(self, option):
        for card in option["cards"]:
            self.page.locator(".hue-card").nth(card).click()
        if len(option["cards"]) > 1:
            self.press(".hue-main")
        return "cards"

    def _by_moves(self, mover):
        self.click(mover)
        self.click((mover[0] + 2, mover[1]))
        self.visitor.press("Move this one")
        return "moves"

    def _on_the_table(self, option):
        for point in option["places"]:
            self.click(point)
        if option["spot"]:
            self.click(option["spot"])
            assert self.visitor.read("Boolean(p.seat.picking.main)"), option["label"]
            self.click(option["spot"])
            return "spot"
        label = option["label"]
        deed = label.partition(": ")[2] or label  # the group is named no more once it is picked
        self.press(".hue-option", deed[0].upper() + deed[1:])
        return "table"

    def _in_the_list(self, options):
        plain = [it for it in options if not (it["spot"] or it["drawn"])]
        self.press("button", plain[0]["label"])
        return "list"
