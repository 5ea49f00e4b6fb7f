"""A gang that only fights."""

from math import inf

from hueandcry.model import Answer, Decision, Policy, View

from ..facts import FighterFacts
from .street import Limits, Street


class Brawler(Policy):
    """Goes for the nearest weak rival, and pays the slavers no heed.

    Replace `urgency` for who activates, `act` for what he does, or `whom_to_free`.
    """

    optional_decisions = ("free",)

    def decide(self, view: View, decision: Decision) -> Answer:
        street, limits = Street(view), decision.limits
        fighters = street.facts.fighters
        if decision.kind == "free":
            mate = self.whom_to_free(street, [fighters[row] for row in limits["free"]])
            return Answer("free", target=mate.id, reason=f"{mate.name} is worth the most.")
        if decision.actor is not None:
            return self.act(street, fighters[decision.actor], limits)._replace(actor=decision.actor)
        ranked = [(*self.urgency(street, fighters[row]), row) for row in limits["activate"]]
        _, reason, row = max(ranked)
        return Answer("activate", target=row, reason=reason)

    def urgency(self, street: Street, me: FighterFacts) -> tuple[float, str]:
        """How much he needs the pebble, and why. The highest gets it."""
        if me.state != "free" or not street.rivals:
            return -inf, f"{me.name} is in no hurry."
        gap = min(street.apart(me.id, rival.id) for rival in street.rivals)
        return -gap, f"{me.name} is nearest to a rival."

    def whom_to_free(self, street: Street, mates: list[FighterFacts]) -> FighterFacts:
        """SM-15: which of several comes out of the cage."""
        return max(mates, key=lambda mate: (mate.worth, mate.flesh))

    def act(self, street: Street, me: FighterFacts, limits: Limits) -> Answer:
        """His next action."""
        if "step-out" in limits:
            return Answer("step-out", reason="Back to the fight.")
        if "move" not in limits or not street.rivals:
            return Answer("wait", reason="Nobody is worth attacking.")
        foes = street.foes_of(me)
        rival = min(
            foes or street.rivals,
            key=lambda it: street.apart(me.id, it.id) + it.flesh - 3 * it.worth,
        )
        reason = f"{rival.name} is the easiest mark."
        if rival.id in limits.get("attack", ()):
            coin = "denarius" if me.denarii and rival.flesh > 1 else None
            return Answer("attack", target=rival.id, value=coin, reason=reason)
        arrives = street.apart(me.id, rival.id) <= limits["move"] + street.touch
        if rival.id in limits.get("throw", ()) and street.facts.actions_left == 1 and not arrives:
            return Answer("throw", target=rival.id, reason=reason)
        return Answer("approach", target=rival.id, reason=reason)
