"""Plain ways to run a gang, and tricks, for the default to beat."""

from math import dist

from hueandcry.model import Answer, Decision, Policy, View
from hueandcry.scenarios.slave_mob.facts import FighterFacts
from hueandcry.scenarios.slave_mob.policies import Brawler, Street
from hueandcry.scenarios.slave_mob.policies.street import Limits


def _strike(street: Street, me: FighterFacts, limits: Limits, *actions: str) -> Answer | None:
    """A blow or a missile at the weakest rival who can be had, with a denarius if he has one."""
    for action in actions:
        if marks := [rival for rival in street.rivals if rival.id in limits.get(action, ())]:
            target = min(marks, key=lambda rival: rival.flesh).id
            return Answer(action, target=target, value="denarius" if me.denarii else None)
    return None


class BestOdds(Policy):
    """The blow or missile that is likeliest to hit, or else a move on the nearest figure."""

    def decide(self, view: View, decision: Decision) -> Answer:
        options = view.options(decision)
        if strikes := [it for it in options if it.answer.action in ("attack", "throw")]:
            return max(strikes, key=lambda option: option.odds or 0).answer
        return Brawler(self.side, self.rng).decide(view, decision)


class StandStill(Brawler):
    """Never moves, and hits whoever is in reach of a blow or a missile."""

    def act(self, street: Street, me: FighterFacts, limits: Limits) -> Answer:
        return _strike(street, me, limits, "attack", "throw") or Answer("wait")


class Counter(Brawler):
    """Stands still until a rival is within one move, and then charges."""

    def act(self, street: Street, me: FighterFacts, limits: Limits) -> Answer:
        reach = street.settings.move + street.touch
        if any(street.apart(me.id, rival.id) <= reach for rival in street.rivals):
            return super().act(street, me, limits)
        return Answer("wait")


class GangUp(Brawler):
    """Everyone goes for the one weakest rival."""

    def act(self, street: Street, me: FighterFacts, limits: Limits) -> Answer:
        if not street.rivals or "move" not in limits:
            return super().act(street, me, limits)
        weakest = min(street.rivals, key=lambda rival: rival.flesh)
        return _strike(street, me, limits, "attack") or Answer("approach", target=weakest.id)


class HitAndRun(Brawler):
    """Throws whenever he can, and spends his last action on backing away from a rival."""

    def act(self, street: Street, me: FighterFacts, limits: Limits) -> Answer:
        (x, y), reach = street.xy[me.id], street.settings.move + street.touch
        near = [at for it in street.rivals if dist(at := street.xy[it.id], (x, y)) <= reach]
        if near and street.facts.actions_left == 1:
            away = street.ground.snap((x + 9 * (x - near[0][0]), y + 9 * (y - near[0][1])))
            return Answer("move", point=(away.item(0), away.item(1)))
        return _strike(street, me, limits, "attack", "throw") or super().act(street, me, limits)


class ScoreAndHide(Brawler):
    """Brawls, but makes for a crowd whenever the gang is ahead or he is prey."""

    def act(self, street: Street, me: FighterFacts, limits: Limits) -> Answer:
        if street.lead <= 0 and me.flesh > me.prey_flesh:
            return super().act(street, me, limits)
        if "blend" in limits:
            return Answer("blend", target=limits["blend"][0], value=limits["blend"][0])
        crowds = [it.id for it in street.crowds if it.calm and it.id in limits.get("approach", ())]
        if not crowds or not me.may_blend:
            return _strike(street, me, limits, "attack", "throw") or Answer("wait")
        return Answer("approach", target=min(crowds, key=lambda row: street.apart(me.id, row)))


_PLAIN: dict[str, str | type[Policy]] = {
    "random": "random",
    "best odds": BestOdds,
    "stand still": StandStill,
    "rush": "brawler",
    "counter-charge": Counter,
    "gang up": GangUp,
    "hit and run": HitAndRun,
    "score and hide": ScoreAndHide,
}
LEAGUE = {"slave-mob": {"red": _PLAIN, "blue": _PLAIN}, "slave-mob-no-market": {"red": _PLAIN}}
