"""A small fixed table on which a test arranges the groups and scripts the dice."""

from dataclasses import replace

from shapely import box

import hueandcry as hc
from hueandcry.model import Feature, Terrain, honeycomb
from hueandcry.scenarios.cattle_raid import cattle, movement

PIECES = {
    "Thicket 1": ("dangerous", box(34, 4, 40, 10)),
    "Rocks 1": ("blocking", box(8, 26, 10, 34)),
    "Hut 1": ("hut", box(29, 25, 31, 27)),
    "Hut 2": ("hut", box(17, 25, 19, 27)),
    "Hut 3": ("hut", box(17, 9, 19, 11)),
    "the pen": ("pen", box(22, 16, 26, 20)),
}
SETTINGS = {
    "points": 50,
    "herdsmen.groups": ["scouts", "warriors", "archers"],
    "herdsmen.posts": [[46, 34], [46, 20]],
    "herdsmen.huts": ["off table", "Hut 1", "off table"],
    "rustlers.groups": ["warriors", "musketeers", "archers"],
    "rustlers.starts": [[3, 18], [3, 3], [3, 10]],
    "rustlers.exit": "A",
    "cards.moves": [3] * 7,
    "cards.shots": [2] * 7,
    "cards.influence": [1] * 7,
}
WARRIORS, MUSKETEERS, ARCHERS = "Rustler warriors", "Rustler musketeers", "Rustler archers"
SLEEPERS, NEIGHBOURS = "Village warriors", "Village archers"


def scenario(settings=None, pieces=PIECES):
    features = tuple(Feature(kind, shape, name=name) for name, (kind, shape) in pieces.items())
    loaded = hc.load("cattle-raid", SETTINGS | (settings or {}))
    return replace(loaded, terrain=Terrain(box(0, 0, 48, 36), features))


class Raid:
    """A game after set-up, with no Totem cards in hand. Groups are named as in the events."""

    def __init__(self, settings=None, at=None, seed=0, agents=None):
        self.game = hc.Game(scenario(settings), seed, agents=agents)
        self.game.set_up()
        self.game.change({"totems.each_turn": 0})
        self.rules = self.game.rulebook
        for column in self.rules.columns.values():
            column.totems.clear()
        for name, point in (at or {}).items():
            self.put(name, point)

    def __getitem__(self, name):
        return next(g for g in (*self.rules.herdsmen, *self.rules.rustlers) if g.name == name)

    def put(self, name, point):
        """The leader on the point, and his men within 0.96 inches of it."""
        group = self[name]
        state = group.state if group.place == "on table" else None
        movement.stand(self.rules, group, honeycomb(len(group.men)) * 0.96 + point, state)

    def open_pen(self):
        cattle._remove_hedge(self.rules, "dismantled")

    def wake(self):
        """As if the alarm had been raised long ago."""
        self.rules.alarm = (-5, "CR-26a")
        for sentry in self.rules.sentries:
            sentry.release()

    def totems(self, side):
        return self.rules.columns[side].totems

    def idle(self):
        """Answer the pending decision as tamely as possible."""
        decision = self.game.pending
        tame = {"act": hc.Answer("done"), "help": hc.Answer("play-on")}
        self.game.submit(tame.get(decision.kind) or decision.offers[0].answer)

    def until(self, side, kind="act"):
        while (self.game.pending.side, self.game.pending.kind) != (side, kind):
            self.idle()
        return self.game.pending

    def finish_turn(self):
        while not self.game.between_turns:
            self.idle()

    def pass_turns(self, count=1):
        for _ in range(count):
            self.game.begin_turn()
            self.finish_turn()

    def do(self, name, action, target=None, *, point=None, value=None, dice=()):
        """One action at the group's next chance. Exactly the scripted dice must be rolled first."""
        group = self[name]
        self.until(group.side)
        while group.acted:
            self.idle()
            self.until(group.side)
        if action == "catch":
            deeds = self.game.pending.limits["deeds"]
            target = next(d.target for d in deeds if d[:2] == ("catch", group.unique_id))
        elif target:
            target = self[target].unique_id
        return self.submit(hc.Answer(action, group.unique_id, target, point, value), dice)

    def submit(self, answer, dice=()):
        """Returns the events that follow."""
        before = len(self.game.events)
        self.game.dice.script(*dice)
        self.game.submit(answer)
        assert not self.game.dice.scripted
        return self.game.events[before:]

    def may(self, name, action):
        """The deeds of that sort that a group has in its side's next activation."""
        group = self[name]
        deeds = self.until(group.side).limits["deeds"]
        return [deed for deed in deeds if deed[:2] == (action, group.unique_id)]

    def cited(self, rule):
        return [event for event in self.game.events if event.rule == rule]
