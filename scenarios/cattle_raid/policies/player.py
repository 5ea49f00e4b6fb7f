"""What the built-in players share: weighing each open deed, cards, and when to end the game."""

from collections.abc import Callable, Iterable, Sequence
from math import dist
from typing import NamedTuple

from hueandcry.agents import Country
from hueandcry.model import Answer, Decision, Point, Policy, View

from ..cards import DECK, HAND
from ..choices import SORTS, Deed
from ..facts import Facts, Report
from ..odds import catch_odds, kill_odds
from ..scoring import victory_points
from ..settings import RaidSettings
from ..state import ENEMY


class Plan(NamedTuple):
    """What a deed is worth, roughly in victory points, and why. A move has a `point`."""

    worth: float
    reason: str = ""
    point: Point | None = None
    cows: int | None = None


NEVER = Plan(0.0)
_WEIGH = {action: f"weigh_{action}".replace("-", "_") for action in SORTS}


class Outlook:
    """One view, sorted for a player: `friends` and `foes` are the known groups on the table."""

    def __init__(self, view: View) -> None:
        self.view, self.turn = view, view.turn
        self.facts: Facts = view.facts
        self.settings: RaidSettings = view.settings
        self.land: Country = self.facts.land
        self.friends: list[Report] = []
        self.foes: list[Report] = []
        self.cows = [self.where(cow) for cow in self.facts.loose]
        for group in self.facts.groups.values():
            if group.place == "on table":
                (self.friends if group.side == view.side else self.foes).append(group)

    def where(self, row: int) -> Point:
        """The place of a figure that is seen."""
        return self.view.xy.item(row, 0), self.view.xy.item(row, 1)

    def at(self, group: Report) -> Point:
        """A group's place, or the middle of the table for one that has yet to come on."""
        return group.at or self.land.centre

    def nearest(self, group: Report, others: Sequence[Report]) -> Report:
        """The closest of some other groups."""
        here = self.at(group)
        return min([(dist(here, other.at or here), other) for other in others])[1]

    def closest(self, here: Point, points: Iterable[Point]) -> Point:
        """The closest of some points."""
        return min([(dist(here, point), point) for point in points])[1]


class Player(Policy):
    """Answers a decision of kind K with `choose_K`, and weighs a deed D with `weigh_D`."""

    def decide(self, view: View, decision: Decision) -> Answer:
        choose: Callable[[Outlook, Decision], Answer] = getattr(self, f"choose_{decision.kind}")
        return choose(Outlook(view), decision)

    def choose_hand(self, look: Outlook, decision: Decision) -> Answer:
        cards = look.settings.cards
        awake = [g for g in look.facts.groups.values() if g.side == self.side and g.men]
        shot = 0.8 if look.facts.alarm else 0.1

        def use(card: int) -> float:
            moves, shots = min(cards.moves[card - 1], len(awake)), min(cards.shots[card - 1], 1)
            return moves + shot * shots + 0.2 * cards.influence[card - 1] + 0.05 * card

        hand = tuple(sorted(sorted(DECK, key=use)[-HAND:]))
        return Answer("hand", value=hand, reason="The cards that move the most groups.")

    def choose_card(self, look: Outlook, decision: Decision) -> Answer:
        hand, moves = look.facts.hand, look.settings.cards.moves
        card = max(hand, key=lambda card: (moves[card - 1], card))
        return Answer("card", value=card, reason="The most moves now, and first if possible.")

    def choose_help(self, look: Outlook, decision: Decision) -> Answer:
        points = victory_points(look.facts, look.settings)
        lead = sum(points[self.side].values()) - sum(points[ENEMY[self.side]].values())
        if lead > 0:
            return Answer("end", reason=f"Ahead by {lead}: stop now.")
        return Answer("play-on", reason="Not ahead yet.")

    def choose_act(self, look: Outlook, decision: Decision) -> Answer:
        """The deed worth most, after any Totem card that would help it."""
        best, chosen, totems, busy = NEVER, None, [], set()
        groups = look.facts.groups
        for deed in decision.limits["deeds"]:
            if deed.action == "totem":
                totems.append(deed.value)
                continue
            plan = getattr(self, _WEIGH[deed.action])(look, groups.get(deed.actor), deed)
            if plan.worth > 2 and deed.actor is not None:
                busy.add(deed.actor)
            if plan.worth > best.worth:
                best, chosen = plan, deed
        if totems and self.can_spare_totem(look):
            left = decision.limits["actions"]
            wanted = self._totem_for(look, chosen, best, len(busy) > left["move"] + left["any"])
            for totem, reason in wanted.items():
                if totem in totems and totem not in look.facts.boosts:
                    return Answer("totem", value=totem, reason=reason)
        if chosen is None:
            return Answer("done", reason="Nothing more is worth doing.")
        value = None if best.point else best.cows or chosen.value
        action, actor, target, _ = chosen
        return Answer(action, actor, target, best.point, value, reason=best.reason)

    def _totem_for(
        self, look: Outlook, deed: Deed | None, plan: Plan, short_handed: bool
    ) -> dict[str, str]:
        wanted = {"initiative": "Ties should go our way."}
        if short_handed:
            wanted["action"] = "More groups have work than the card allows."
        if deed and plan.worth > 3:
            if deed.action in ("catch", "charge", "break-in"):
                wanted["dice"] = "This roll matters."
            group = look.facts.groups.get(deed.actor or 0)
            if plan.point and group and (group.cows or look.facts.alarm):
                far, spare = dist(look.at(group), plan.point), look.settings.totems.inches / 2
                if isinstance(deed.value, float) and far > deed.value + spare:
                    wanted["distance"] = "Every inch counts here."
        return wanted

    def can_spare_totem(self, look: Outlook) -> bool:
        """Whether a Totem card may be played at all."""
        return True

    def weigh_catch(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        assert isinstance(deed.value, int)
        extra = look.facts.boosts.count("dice") * look.settings.totems.dice
        counts = range(1, min(deed.value, 4) + 1)
        haul, cows = max((n * catch_odds(group, n, look.settings, extra), n) for n in counts)
        return Plan(4 + 5 * haul, f"Naming {cows} gives the most cows on average.", cows=cows)

    def weigh_shoot(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        target = look.facts.groups[deed.target or 0]
        kills = min(group.shots * kill_odds(group, target, look.facts, look.settings), target.men)
        worth = kills * (2 + (3 + 5 * len(target.cows)) / target.men)
        return Plan(worth, f"A volley should kill {kills:.1f}.")

    def weigh_reload(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return Plan(1.0, "Empty muskets are no use.")

    def weigh_rally(self, look: Outlook, group: None, deed: Deed) -> Plan:
        return Plan(15 + len(look.facts.groups[deed.target or 0].stress), "Steady them first.")

    def weigh_frighten(self, look: Outlook, group: None, deed: Deed) -> Plan:
        target = look.facts.groups.get(deed.target or 0)
        weight = len(target.cows) + len(target.stress) + target.men / 10 if target else 0.0
        return Plan(14 + weight / 10, "Shake the enemy who matters most.")
