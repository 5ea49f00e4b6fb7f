"""Groups of warriors. A group's agent is its leader's figure, and he is the last to fall.

Each other man is a plain Figure of the kind "warrior". He has no move but his group's, in which he
keeps his place in the formation, or goes to his `goal` if he has one.
"""

from typing import Any, ClassVar, Literal

from hueandcry.model import Figure, Floats, Ints, Point, as_points, line_up, to_figures, to_sides

from .country import Country, Piece

Place = Literal["on table", "in hut", "off table", "escaped", "eliminated"]


class Group(Figure):
    """Men who move and fight together. Override a method to change what the group can do.

    `rows` are all the figures that it began with and `men` those that are left, the leader first.
    `stress` has one word for each token: "move", "shoot" or "fight". `cows` are ids, and `hut` is
    the name of the hut that it is in. `detected` is whether the Herdsmen have found it at night.
    """

    side: ClassVar[str]
    sought = False
    """Whether it has had this turn's move towards a goal."""

    def muster(self, name: str, troop: str, rows: Ints) -> None:
        """Take command of `rows`, off the table."""
        self.name, self.troop, self.rows, self.men = name, troop, rows, rows
        self.place: Place = "off table"
        self.hut: str | None = None
        self.stress: tuple[str, ...] = ()
        self.cows: tuple[int, ...] = ()
        self.plunder = 0
        self.loaded, self.acted, self.detected = True, False, False

    def put(self, place: Place, state: str | None = None) -> None:
        """Record where the group is. Its men's state has the same name unless one is given."""
        figures = self.model.figures
        self.place, self.hut = place, None
        figures.state[self.men] = figures.state_code[state or place]

    @property
    def called(self) -> str:
        """Its name in the middle of a sentence."""
        return f"the {self.name}"

    def does(self, verb: str) -> str:
        """The start of a sentence: "The Rustler scouts fall back"."""
        return f"The {self.name} {verb}"

    # What it can do

    def is_awake(self, alarm: bool, night: bool) -> bool:
        """Whether it may move and shoot."""
        return True

    def is_hidden(self, night: bool) -> bool:
        """Whether the other side is kept from knowing anything about it."""
        return False

    @property
    def profile(self) -> Any:
        """CR-B3: the settings of its kind of troops."""
        return getattr(self.model.settings.troops, self.troop)

    def stride(self) -> float:
        """CR-B4, CR-B7: the inches of one move, before picking up the pace."""
        short: float = self.model.settings.short
        if "move" not in self.stress:
            return short
        lost: float = self.stress.count("move") * self.model.settings.stress.inches
        return max(short - lost, short / 4)

    def group_pace(self) -> float:
        """What scales its moves: the leader's `pace`, or that of a slow cow that it leads."""
        if not self.cows:
            return self.pace
        return min([self.pace, *(p for p in self.model.figures.pace(self.cows).tolist() if p < 1)])

    def melee_dice(self) -> int:
        """CR-B6, CR-B7: a die a man, less what stress costs."""
        return self._hampered("fight") if self.stress else len(self.men)

    def shooting_dice(self) -> int:
        """CR-B5, CR-B7: a die a man, less what stress costs."""
        return self._hampered("shoot") if self.stress else len(self.men) or 1

    def _hampered(self, token: str) -> int:
        dice: int = len(self.men) - self.stress.count(token) * self.model.settings.stress.dice
        return dice if dice > 1 else 1

    # Measuring, in inches between the nearest edges

    def nearest(self, rows: Ints) -> tuple[float, int]:
        """The gap to the nearest of some figures, and which it is. In a hut, measure from that."""
        game = self.model
        xy, radius = self.space.agent_positions, game.settings.base_radius
        if self.hut is None:
            distance, row = to_figures(xy, self.men, rows)
            return distance - 2 * radius, row
        distance, row, _, _ = to_sides(xy, rows, Country.of(game.terrain).huts[self.hut].sides)
        return distance - radius, row

    def gap_to_piece(self, piece: Piece) -> float:
        """The gap to the outline of a hut, the pen or a table edge."""
        distance = to_sides(self.space.agent_positions, self.men, piece.sides)[0]
        return float(distance - self.model.settings.base_radius)

    def line_up_against(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        """The order in which the men go in, whom each makes for, and a free place touching him."""
        figures, apart = self.model.figures, 2.02 * self.model.settings.base_radius
        plan = line_up(figures.xy, figures.solid, self.men, rows, apart)
        return plan[:, 0].astype(int), plan[:, 1].astype(int), plan[:, 2:]

    def seen_from(self, eye: Point) -> bool:
        """Whether any of its men is in line of sight from a point."""
        men = self.space.agent_positions.take(self.men, axis=0)
        return Country.of(self.model.terrain).in_sight(eye, self.xy, men)

    def sees(self, other: Figure) -> bool:
        """Whether either leader can see any of the other's men, or this one a lone figure."""
        if not isinstance(other, Group):
            return Country.of(self.model.terrain).in_sight(self.xy, other.xy, as_points(other.xy))
        return other.seen_from(self.xy) or (len(self.men) > 1 and self.seen_from(other.xy))
