"""Plain ways to play Mob Rules, and tricks. Each is the default but for what it overrides."""

import numpy as np

import hueandcry as hc
from hueandcry.scenarios.mob_rules.policies import Crafty, Watchful


def _best_odds(table, decision):
    options = table.view.options(decision)
    return max(options, key=lambda option: option.odds or 0).answer


def _sending(decision, goals):
    rows = decision.batch.rows[: decision.batch.most]
    return hc.Answer("move", moves=hc.Moves(rows, goals[rows]))


def _off_the_edge(table):
    x0, y0, x1, y1 = table.view.terrain.bounds
    xy = np.nan_to_num(table.xy)
    edge = np.hstack([xy - (x0, y0), (x1, y1) - xy]).argmin(axis=1)
    xy[np.arange(len(xy)), edge % 2] = np.array([x0 - 1, y0 - 1, x1 + 1, y1 + 1])[edge]
    return xy


class StillHider(Crafty):
    """Moves nobody, and fights back."""

    def move(self, table, decision):
        return hc.Answer(decision.batch.action)

    def advance(self, table, decision):
        return hc.Answer("pass")


class OddsHider(Crafty):
    """Unmasks whoever can see an enemy, and takes the attack with the best odds."""

    def why_unmask(self, table, row, phase, moment):
        if phase == "Combat" and (enemies := table.pursuers()):
            return (table.between(table.at(row), table.xy[enemies]) >= 0).any() and "A shot."
        return super().why_unmask(table, row, phase, moment)

    def attack(self, table, decision):
        return _best_odds(table, decision)


class RushingHider(Crafty):
    """Unmasks everybody at once."""

    turn = 1

    def why_unmask(self, table, row, phase, moment):
        return table.view.turn >= self.turn and phase == "Movement" and "Go."


class LateRushingHider(RushingHider):
    """Walks in disguise for two turns, and then unmasks everybody."""

    turn = 3


class LoneHider(Crafty):
    """Moves only his own figures, with no decoy or screen."""

    def move(self, table, decision):
        answer = super().move(table, decision)
        if answer.moves is None:
            return answer
        own = np.isin(answer.moves.rows, table.secrets.disguised)
        return answer._replace(moves=hc.Moves(*(column[own] for column in answer.moves)))


class ShyHider(Crafty):
    """Never unmasks."""

    def why_unmask(self, table, row, phase, moment):
        return None


class DuckingHider(Crafty):
    """Sends his figures off the nearest edge for as long as he has to wait."""

    def walk(self, table, rows, reach):
        if table.wait(bool(table.layout.drop_sites)) > 1:
            return _off_the_edge(table)[rows]
        return super().walk(table, rows, reach)


class SnipingHider(Crafty):
    """Has one hider open fire at once, and keeps the unmasked where they are while others hide."""

    def why_unmask(self, table, row, phase, moment):
        first = table.facts.hidden == table.settings.hiders and row == table.secrets.disguised[0]
        if first and phase == "Combat":
            return "Draws them off."
        return super().why_unmask(table, row, phase, moment)

    def advance(self, table, decision):
        if table.facts.hidden and decision.actor != table.secrets.carrier:
            return hc.Answer("pass")
        return super().advance(table, decision)


class Gunfighter(RushingHider):
    """Unmasks everybody at once, and goes after the pursuers before the mission."""

    def advance(self, table, decision):
        row, men = decision.actor, table.pursuers()
        if not men or row not in table.facts.revealed:
            return super().advance(table, decision)
        man = min(men, key=lambda it: table.inches(row, table.at(it)))
        in_sight = table.between(table.at(row), table.at(man)).item() >= 0
        return hc.Answer("pass") if in_sight else hc.Answer("move", target=man)


class StillPursuer(Watchful):
    """Moves neither his men nor the crowd, but scans and attacks."""

    def crowd(self, table, decision):
        return hc.Answer("move")

    def advance(self, table, decision):
        return hc.Answer("pass")


class IdlePursuer(Watchful):
    """Leaves the crowd to its errands."""

    def crowd(self, table, decision):
        return hc.Answer("errands")


class OddsPursuer(IdlePursuer):
    """Takes the scan and the attack with the best odds, whoever it is at."""

    def scan(self, table, decision):
        return _best_odds(table, decision)

    attack = scan


class RushingPursuer(IdlePursuer):
    """Goes for the nearest who might be a hider, and seizes him."""

    def quarry(self, table, row):
        rows = table.facts.revealed or [
            it for it in table.civilians().tolist() if it not in table.facts.cleared
        ]
        return min(rows, key=lambda it: table.inches(row, table.at(it)), default=None)

    def post(self, table, row):
        return None

    def worth_a_grab(self, table, row):
        return row not in table.facts.cleared and row not in table.facts.aboard


class EdgePursuer(Watchful):
    """Orders the whole crowd off the nearest edge, every turn."""

    def crowd(self, table, decision):
        return _sending(decision, _off_the_edge(table))


class HeapPursuer(Watchful):
    """Orders the whole crowd to his first man, to be scanned in a heap."""

    def crowd(self, table, decision):
        if not (pursuers := table.pursuers()):
            return hc.Answer("errands")
        return _sending(decision, np.tile(table.xy[pursuers[0]], (len(table.xy), 1)))


class FreezingPursuer(Watchful):
    """Keeps the whole crowd still."""

    def crowd(self, table, decision):
        return hc.Answer("move")


class PluggingPursuer(Watchful):
    """Orders everyone to the nearest exit or site, or to the target, to leave no room there."""

    def crowd(self, table, decision):
        sites = np.array([site.at for site in table.objectives()])
        gaps = np.hypot(*(np.nan_to_num(table.xy)[:, None] - sites).T)
        return _sending(decision, sites[gaps.argmin(axis=0)])


class Doorman(Watchful):
    """Keeps his men on the exits or by the target, until a hider is in reach."""

    def doors(self, table):
        return table.layout.exits or table.objectives()

    def advance(self, table, decision):
        row, sites = decision.actor, self.doors(table)
        near = any(table.inches(it, table.at(row)) <= 7 for it in table.facts.revealed)
        if near or row not in table.layout.pursuers:
            return super().advance(table, decision)
        return hc.Answer("move", point=sites[row % len(sites)].at)


class Squatter(Doorman):
    """Keeps his men on the drop sites, until a hider is in reach."""

    def doors(self, table):
        return table.objectives()


class Gunman(Watchful):
    """Shoots, and seizes nobody."""

    def worth_a_grab(self, table, row):
        return False

    def attack(self, table, decision):
        shots = [it for it in decision.offers if it.answer.action == "shoot"]
        return max(shots, key=lambda it: it.odds).answer if shots else hc.Answer("pass")


class Marksman(Watchful):
    """Stands to fire at a runner whom he can see and cannot walk up to."""

    def advance(self, table, decision):
        row = decision.actor
        runner = self.runner(table, row) if row in table.layout.pursuers else None
        if runner is not None:
            far = table.inches(row, table.at(runner)) > table.settings.move + 1
            if far and table.between(table.at(row), table.at(runner)).item() >= 0:
                return hc.Answer("pass")
        return super().advance(table, decision)


_ENTRANTS = {
    "hider": {
        "random": "random",
        "best odds": OddsHider,
        "stand still": StillHider,
        "rush": RushingHider,
        "rush in turn 3": LateRushingHider,
        "no decoys": LoneHider,
        "never unmask": ShyHider,
        "duck off the edge": DuckingHider,
        "snipe to draw them off": SnipingHider,
        "shoot it out": Gunfighter,
    },
    "pursuer": {
        "random": "random",
        "best odds": OddsPursuer,
        "stand still": StillPursuer,
        "rush": RushingPursuer,
        "errands only": IdlePursuer,
        "crowd kept still": FreezingPursuer,
        "crowd to the edge": EdgePursuer,
        "crowd in a heap": HeapPursuer,
        "crowd on the goals": PluggingPursuer,
        "guard the exits": Doorman,
        "only shoot": Gunman,
        "stand and fire": Marksman,
    },
}
LEAGUE = dict.fromkeys(("mob-rules", "dead-drop", "ambush"), _ENTRANTS)
LEAGUE["dead-drop"] = _ENTRANTS | {"pursuer": _ENTRANTS["pursuer"] | {"sit on the drop": Squatter}}
