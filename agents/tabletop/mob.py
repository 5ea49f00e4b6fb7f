"""A mob of citizens: it wanders, and reacts to violence with Panic or Rage (SM-B5, SM-B6)."""

from math import atan2, cos, dist, pi, sin, tau

import numpy as np

from hueandcry.model import (
    Mark,
    Miniature,
    Point,
    Roll,
    as_rows,
    dice_mark,
    goal_of,
    roll_pool,
    spell_dice,
    to_sides,
)

from .fighter import Fighter

_FAN = np.array([0, 1, -1, 2, -2, 3, -3]) * pi / 6


class Mob(Miniature):
    """Its state is "wandering", or "panicking" or "raging" from a reaction until its next move.

    The rulebook calls `step` once a turn when the bag is empty, and `react` after a nearby attack.
    `speed` scales every move, in Panic and Rage too.
    """

    rule = "SM-B5"
    """The rule that its ordinary moves and reactions cite."""
    reactions = 0
    """How many attacks have stirred it in this turn."""
    charged = 0.0
    """How far it has charged in this turn."""

    def muster(self) -> None:
        """Begin a game."""
        self.state = "wandering"

    def step(self) -> None:
        """The mob's own move: to its `goal` if it has one, and otherwise at random."""
        if not self.on_table:
            return
        if goal_of(self) is None:
            self.wander()
        else:
            self.seek_goal()

    def seek_goal(self) -> None:
        """SM-B5: go as far as it would wander, towards its goal."""
        self.state = "wandering"
        self._roll_and_seek(self.rule, self.model.settings.wander_dice)

    def _roll_and_seek(self, rule: str, dice: int) -> None:
        faces, self.moved = self.model.dice.roll(dice), True
        self.walk_to_goal(sum(faces) * self.pace)
        went = f"The {self.name} go {{}} G towards their goal."
        self.tell_move(rule, went, f"The {self.name} get no nearer their goal.", dice=faces)

    def wander(self) -> None:
        """SM-B5: drift towards an hour of the clock face, rolled on a D12."""
        game, (x, y) = self.model, self.xy
        self.state = "wandering"
        hour, faces = game.dice.d(12), game.dice.roll(game.settings.wander_dice)
        far, angle = sum(faces) * self.pace, hour * tau / 12
        self.walk_to((x + 2 * far * sin(angle), y + 2 * far * cos(angle)), far)
        went = f"The {self.name} wander {{}} G towards {hour} o'clock."
        self.tell_move(
            self.rule, went, f"The {self.name} stay where they are.", dice=(hour, *faces)
        )

    def roll_defence(self) -> Roll:
        """SM-B6: fend off a fighter."""
        return roll_pool(self.model, self.model.settings.mob_defence)

    def react(self, attack_at: Point) -> None:
        """SM-B5: roll for Panic, Rage or neither."""
        game, row = self.model, self.unique_id
        face = game.dice.d()
        if face <= game.settings.panic_on:
            game.log(self.rule, f"The {self.name} roll {face} and Panic.", row, dice=[face])
            self.panic(attack_at)
        elif face >= game.settings.rage_on:
            game.log(self.rule, f"The {self.name} roll {face} and Rage.", row, dice=[face])
            self.rage()
        else:
            game.log(self.rule, f"The {self.name} roll {face} and watch.", row, dice=[face])

    def panic(self, away_from: Point, forced_by: Fighter | None = None) -> None:
        """SM-B5, SM-B6: bolt in whichever straight line ends farthest from the trouble."""
        game, start = self.model, self.xy
        self.state = "panicking"
        faces = game.dice.roll(game.settings.flee_dice)
        far = sum(faces) * self.pace
        angles = _FAN + atan2(start[1] - away_from[1], start[0] - away_from[0])
        goals = np.array([np.cos(angles), np.sin(angles)]).T * far + start
        ends = self.ground.straight([start] * len(goals), goals).ends()
        self.go(self.ground.straight(start, goals[np.hypot(*(ends - away_from).T).argmax()]), far)
        went = f"The {self.name} flee {{}} G ({spell_dice(faces)})."
        stayed = f"The {self.name} have nowhere to flee."
        marks = [Mark("ripple", start, radius=3 * self.radius, tone="warning")]
        self.tell_move("SM-B6" if forced_by else self.rule, went, stayed, dice=faces, marks=marks)
        for fighter in self.all_of(Fighter):
            if fighter.state == "free" and self._ran_over(fighter, start):
                self.trample(fighter)

    def trample(self, fighter: Fighter) -> None:
        """SM-B4: a fighter in the way of a fleeing mob jumps clear or is hurt."""
        game, roll = self.model, fighter.roll_agility()
        hurt = 0 if roll.successes >= game.settings.agility_needed else game.settings.trample_flesh
        outcome = f"loses {hurt} Flesh" if hurt else "jumps clear"
        text = f"The {self.name} run over {fighter.name}, who rolls {roll} and {outcome}."
        marks = [dice_mark(fighter.unique_id, roll.faces)]
        game.log("SM-B4", text, self.unique_id, fighter.unique_id, roll.faces, marks=marks)
        fighter.wound(hurt)

    def rage(self) -> None:
        """SM-B5: charge the nearest fighter."""
        self.state = "raging"
        if standing := [fighter for fighter in self.all_of(Fighter) if fighter.state == "free"]:
            self.charge(self.nearest(standing), self.model.settings.rage_move * self.pace)

    def charge(self, victim: Fighter, far: float) -> None:
        """SM-B5: go up to `far` at a fighter, and set on him if that reaches him."""
        if not self.touches(victim):
            self.close_on(victim, far)
            short = "" if self.touches(victim) else ", and fall short"
            went = f"The {self.name} charge {{}} G at {victim.name}{short}."
            stayed = f"The {self.name} get no nearer to {victim.name}."
            self.charged += self.tell_move(self.rule, went, stayed, victim)
        if self.touches(victim):
            self.maul(victim)

    def maul(self, victim: Fighter) -> None:
        """SM-B5: the attack at the end of a charge."""
        game, row, target = self.model, self.unique_id, victim.unique_id
        blows, parry = roll_pool(game, game.settings.rage_dice), victim.roll_defence()
        hits = blows.hits_against(parry)
        text = f"The {self.name} set on {victim.name}: {blows} against {parry}, {hits} Flesh lost."
        marks = [Mark("clash", row, target, tone="danger")]
        game.log(self.rule, text, row, target, blows.faces + parry.faces, marks=marks, hits=hits)
        victim.wound(hits)
        game.motion.beat()

    def _ran_over(self, fighter: Fighter, start: Point) -> bool:
        """Whether the base, sliding here from `start`, passed over the fighter's."""
        game, end = self.model, self.xy
        overlap = self.radius + fighter.radius - game.motion.contact
        if not overlap < dist(start, fighter.xy) < dist(start, end) + overlap:
            return False
        path = np.array([(*start, *end)])
        return to_sides(game.figures.xy, as_rows(fighter.unique_id), path)[0] < overlap
