"""What the built-in players share: weighing each open deed, cards, and when to end the game."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product, starmap
from math import atan2, dist
from typing import NamedTuple

from hueandcry.model import Answer, Decision, Point, Policy, View, at_least, parameter

from ..cards import DECK, HAND
from ..choices import SORTS, Deed
from ..facts import Report
from ..forces import full_columns
from ..odds import catch_odds, kill_odds
from ..scoring import victory_points
from ..settings import HERDSMEN, Troops
from ..state import ENEMY
from .outlook import SPREAD, Outlook


class Plan(NamedTuple):
    """What a deed is worth, roughly in victory points, and why.

    A move has a `point`, and `hurry` is what more inches would be worth. A catch names `cows`.
    """

    worth: float
    reason: str = ""
    point: Point | None = None
    cows: int | None = None
    hurry: float = 0.0


NEVER = Plan(0.0)
_WEIGH = {action: f"weigh_{action}".replace("-", "_") for action in SORTS}
_KEPT_LONGEST = ("initiative", "distance", "action", "dice")


class Player(Policy):
    """Answers a decision of kind K with `choose_K`, and weighs a deed D with `weigh_D`."""

    totem_worth = parameter(1.5, "The points that a Totem card must gain to be played.", 0, 20)
    cow_worth = parameter(8.0, "What catching a cow, or making a foe drop one, is worth.", 0, 40)
    haste = parameter(0.6, "Moves given up for each step up in card, when in a fight.", 0, 3)
    firepower = parameter(0.0, "How much more an armed group is worth in the column.", 0, 5)

    def decide(self, view: View, decision: Decision) -> Answer:
        name = f"choose_{decision.kind}".replace("-", "_")
        choose: Callable[[Outlook, Decision], Answer] = getattr(self, name)
        return choose(Outlook(view), decision)

    def choose_column(self, look: Outlook, decision: Decision) -> Answer:
        settings, must = look.settings, ("scouts",) * (self.side == HERDSMEN)
        points = decision.limits["points"] - settings.cost(must)
        troops = _strongest(settings.troops, points, settings.success, self.firepower)
        reason = "Cards move few groups, so each should be strong."
        return Answer("column", value=(*must, *troops), reason=reason)

    # Cards

    def is_quiet(self, look: Outlook) -> bool:
        """Whether the side has nobody to move this turn, and so wants influence."""
        return False

    def choose_hand(self, look: Outlook, decision: Decision) -> Answer:
        cards = look.settings.cards
        if self.is_quiet(look):
            hand = sorted(DECK, key=lambda card: (cards.influence[card - 1], card))[-HAND:]
            return Answer("hand", value=tuple(sorted(hand)), reason="Influence, while we wait.")
        groups = len(look.own)

        def use(card: int) -> float:
            return min(cards.moves[card - 1], groups) + 0.2 * cards.influence[card - 1] + card / 20

        hand = sorted(DECK, key=use)[-HAND:]
        return Answer("hand", value=tuple(sorted(hand)), reason="The cards with the most moves.")

    def choose_card(self, look: Outlook, decision: Decision) -> Answer:
        moves, haste = look.settings.cards.moves, self.haste * self.is_pressed(look)
        card = max(look.facts.hand, key=lambda card: (moves[card - 1] + haste * card, card))
        reason = "To act first." if haste else "The most moves now."
        return Answer("card", value=card, reason=reason)

    def is_pressed(self, look: Outlook) -> bool:
        """Whether it matters who acts first in the coming phase."""
        own = [g.at for g in look.facts.groups.values() if g.side == self.side and g.at]
        prizes = [*look.cows, *map(look.at, look.foes)]
        near = look.settings.medium + SPREAD
        return min(starmap(dist, product(own, prizes)), default=near) < near

    def choose_discard(self, look: Outlook, decision: Decision) -> Answer:
        answers = [option.answer for option in decision.offers]
        least = min(answers, key=lambda it: sum(map(_KEPT_LONGEST.index, it.value)))
        return least._replace(reason="The cards that would help least.")

    def choose_help(self, look: Outlook, decision: Decision) -> Answer:
        points = victory_points(look.facts, look.settings)
        lead = sum(points[self.side].values()) - sum(points[ENEMY[self.side]].values())
        if lead > 0:
            return Answer("end", reason=f"Ahead by {lead}: stop now.")
        return Answer("play-on", reason="Not ahead yet.")

    # Acting

    def weigh(self, look: Outlook, deed: Deed) -> Plan:
        """What any deed but a Totem card is worth."""
        group = None if deed.actor is None else look.facts.groups[deed.actor]
        plan: Plan = getattr(self, _WEIGH[deed.action])(look, group, deed)
        return plan

    def choose_act(self, look: Outlook, decision: Decision) -> Answer:
        """The deed worth most, after any Totem card that would help it."""
        best, chosen, totems, busy = NEVER, None, set(), set()
        left = decision.limits["actions"]
        for deed in decision.limits["deeds"]:
            if (sort := SORTS.get(deed.action)) is None:
                totems.add(deed.value)
            elif sort != "influence" or left[sort]:  # a Totem card's action is worth more than that
                worth = (plan := self.weigh(look, deed)).worth
                if worth > 2 and sort == "move":
                    busy.add(deed.actor)
                if worth > best.worth:
                    best, chosen = plan, deed
        short_handed = len(busy) > left["move"] + left["any"]
        if totems and self.can_spare_totem(look):
            for totem, reason in self.totems_for(look, chosen, best, short_handed).items():
                if totem in totems:
                    return Answer("totem", value=totem, reason=reason)
        if chosen is None:
            return Answer("done", reason="Nothing more is worth doing.")
        value = None if best.point else best.cows or chosen.value
        action, actor, target, _ = chosen
        point = best.point and self.steer(look, chosen, best.point)
        return Answer(action, actor, target, point, value, reason=best.reason)

    def steer(self, look: Outlook, deed: Deed, goal: Point) -> Point:
        """The goal of a move, turned aside if the move would end against a foe (CR-B4)."""
        assert isinstance(deed.value, float)
        here = look.at(look.facts.groups[deed.actor or 0])
        far, bearing = (
            min(deed.value, dist(here, goal)),
            atan2(goal[1] - here[1], goal[0] - here[0]),
        )
        foes = [(look.at(foe), SPREAD * (2 + (foe.men > 1))) for foe in look.foes]
        for turn in (0, 0.4, -0.4, 0.8, -0.8, 1.3, -1.3):
            end = look.land.out(here, bearing + turn, far)
            if all(dist(end, at) > room for at, room in foes):
                return end if turn else goal
        return goal

    def totems_for(
        self, look: Outlook, deed: Deed | None, plan: Plan, short_handed: bool
    ) -> dict[str, str]:
        """The Totem cards worth playing before a deed, with reasons. They cheapen at the end."""
        wanted, price = {}, self.totem_worth * min(look.phases_left / 3, 1.0)
        if look.turn == look.settings.turns:
            wanted["initiative"] = "Whoever has it may end the game."
        if short_handed:
            wanted["action"] = "More groups have work than the card allows."
        if deed and plan.point and isinstance(deed.value, float) and plan.hurry > price:
            far = dist(look.at(look.facts.groups[deed.actor or 0]), plan.point)
            if far > deed.value + SPREAD:
                wanted["distance"] = "Every inch counts here."
        elif deed and deed.action in ("catch", "charge", "break-in", "shoot"):
            look.extra += look.settings.totems.dice
            if self.weigh(look, deed).worth - plan.worth > price:
                wanted["dice"] = "This roll matters."
            look.extra -= look.settings.totems.dice
        return wanted

    def can_spare_totem(self, look: Outlook) -> bool:
        """Whether a Totem card may be played at all."""
        return True

    def go_for(self, look: Outlook, deed: Deed, goal: Point, worth: float, reason: str) -> Plan:
        """A move to something, in a hurry if the distance cards in hand would get it there now."""
        assert isinstance(deed.value, float)
        group = look.facts.groups[deed.actor or 0]
        spare = look.facts.totems.count("distance") * look.settings.totems.inches
        arrives = group.at and dist(group.at, goal) - SPREAD < deed.value + spare
        return Plan(worth, reason, goal, None, worth if arrives else 0.0)

    def weigh_catch(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        assert isinstance(deed.value, int)
        counts = range(1, min(deed.value, 4) + 1)
        haul, cows = max((n * catch_odds(group, n, look.settings, look.extra), n) for n in counts)
        reason = f"Naming {cows} gives the most cows on average."
        return Plan(2 + self.cow_worth * haul, reason, cows=cows)

    def weigh_shoot(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        target = look.facts.groups[deed.target or 0]
        each = kill_odds(group, target, look.facts, look.settings)
        kills = min((group.shots + look.extra) * each, target.men)
        worth = kills * (2 + (3 + self.cow_worth * len(target.cows)) / target.men)
        return Plan(worth, f"A volley should kill {kills:.1f}.")

    def weigh_reload(self, look: Outlook, group: Report, deed: Deed) -> Plan:
        return Plan(1.0, "Empty muskets are no use.")

    def weigh_rally(self, look: Outlook, group: None, deed: Deed) -> Plan:
        friend = look.facts.groups[deed.target or 0]
        return Plan(50 + len(friend.stress), "Steady them first.")

    def weigh_frighten(self, look: Outlook, group: None, deed: Deed) -> Plan:
        target = look.facts.groups.get(deed.target or 0)
        weight = 2 * len(target.cows) + len(target.stress) + target.men / 10 if target else 0.0
        return Plan(49 + weight / 20, "Shake the enemy who matters most.")


@lru_cache(maxsize=64)
def _strongest(troops: Troops, points: int, success: int, firepower: float) -> tuple[str, ...]:
    """The column with the most might squared, where each repeat of a kind counts for less."""
    worth = {
        name: (troop.figures * at_least(1, 1, troop.die, success)) ** 2
        * (1 + firepower * (troop.weapon != "none"))
        for name, troop in troops
    }

    def strength(column: tuple[str, ...]) -> float:
        return sum(worth[name] * 0.85 ** column[:k].count(name) for k, name in enumerate(column))

    return max(full_columns(troops, points), key=strength, default=())
