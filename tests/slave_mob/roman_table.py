"""A bare table with a few figures on it, played by script."""

from dataclasses import replace

from shapely import box

import hueandcry as hc
from hueandcry.model import Feature, Terrain

HIT, MISS = 6, 1
MARKET = Feature("market", box(40, 28, 44, 32), solid=True)
TOUCH = 1.75
"""Between the centres of a fighter and a mob whose bases touch."""


def building(*corners):
    return Feature("building", box(*corners), solid=True, opaque=True)


class Table:
    """60 G square. Fighters have 8 Flesh, 2 dice in each pool and 2 denarii; mobs stand still.

    Each fighter is a point, or a roster line with `at`. The first of `mobs` is the slavers.
    """

    def __init__(self, red, blue, mobs=((20, 30),), features=(MARKET,), agents=None, **settings):
        def roster(lines):
            plain = {"flesh": 8, "attack": 2, "defence": 2, "agility": 2, "denarii": 2}
            return [plain | (line if isinstance(line, dict) else {"at": line}) for line in lines]

        chosen = {"red.fighters": roster(red), "blue.fighters": roster(blue)}
        chosen |= {"mobs": len(mobs), "mobs_at": mobs, "slave_mobs": min(len(mobs), 1)}
        chosen |= {"wander_dice": 0, "mob_defence": 2, "flesh_a_die": 100}
        chosen |= {"charge_dice": 0, "missile_range": 6, "limp": 1} | settings
        terrain = Terrain(box(0, 0, 60, 60), tuple(features), style="rome")
        self.game = hc.Game(replace(hc.load("slave-mob", chosen), terrain=terrain), agents=agents)
        self.game.set_up()
        self.fighters, self.mobs = self.game.rulebook.fighters, self.game.rulebook.mobs
        self.red, self.blue = self.fighters[: len(red)], self.fighters[len(red) :]
        self.slavers = self.mobs[0] if mobs else None

    def begin(self, fighter):
        """Begin a turn with that fighter's activation."""
        self._draw(fighter, [f for f in self.fighters if f.in_play])
        self.game.begin_turn()
        self._choose(fighter)

    def pass_to(self, fighter):
        """The active fighter waits, and that one is next."""
        self._draw(fighter, self.bag)
        self.game.submit(hc.Answer("wait"))
        self._choose(fighter)

    def act(self, action, target=None, dice=(), **fields):
        """One action, which must use exactly `dice`."""
        self.game.dice.script(*dice)
        row = None if target is None else target.unique_id
        self.game.submit(hc.Answer(action, target=row, **fields))
        assert not self.game.dice.scripted

    def finish(self, *mob_dice):
        """Everyone waits until the turn is over, beginning one if need be. Mobs roll `mob_dice`."""
        self.game.begin_turn()
        while not self.game.between_turns:
            decision = self.game.pending
            if decision.kind == "activate":
                self.game.submit(hc.Answer("activate", target=decision.limits["activate"][0]))
            else:
                self.act("wait", dice=() if self.bag else mob_dice)

    def put(self, figure, x, y):
        self.game.motion.place(figure.unique_id, (x, y))

    def seize(self, fighter):
        """Play a turn in which the slavers capture a fighter who is within their move."""
        fighter.flesh = 1
        self.finish()
        assert fighter.state == "carried"

    @property
    def bag(self):
        return [fighter for fighter in self.fighters if fighter.pebble]

    @property
    def metrics(self):
        return self.game.result.metrics

    def said(self, rule):
        return [event.text for event in self.game.events if event.rule == rule]

    def _draw(self, fighter, bag):
        if len({f.gang for f in bag}) > 1:
            self.game.dice.script(bag.index(fighter) + 1)

    def _choose(self, fighter):
        if self.game.pending.kind == "activate":
            self.game.submit(hc.Answer("activate", target=fighter.unique_id))
        assert self.game.pending.actor == fighter.unique_id
