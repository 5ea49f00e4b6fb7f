"""The state of a game of Slave Mob, which the rules in the other modules read and change."""

from collections import Counter

from hueandcry.agents import Fighter, Mob, SlaveMob
from hueandcry.model import Game, Kind, State, Tabletop

from .settings import SlaveMobSettings

SIDES = ("red", "blue")
GONE = ("sold", "removed")
"""The states of a fighter who plays in no later game."""

KINDS = (
    Kind("fighter", Fighter, "Fighter", "disc", "diamond"),
    Kind("mob", Mob, "Mob", "mob"),
    Kind("slave-mob", SlaveMob, "Slave mob", "mob"),
)
STATES = (
    State("free"),
    State("blended", present=False),
    State("carried", solid=False),
    State("caged", solid=False),
    State("down", solid=False, tone="neutral"),
    State("sold", present=False),
    State("wandering"),
    State("panicking", tone="warning"),
    State("raging", tone="danger"),
    State("hunting", tone="danger"),
    State("carrying", tone="danger"),
)


class Brawl(Tabletop[SlaveMobSettings]):
    """A series of games, by default of one. The Game's turns run on from each into the next.

    Ids run through red's roster, blue's roster, the slavers, the other mobs and any who are
    spawned. `mobs` are those that have not been removed.
    """

    own_moment = ("mob", "slave-mob")

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.fighters = [it for it in game.figures.agents if isinstance(it, Fighter)]
        self.mobs = [it for it in game.figures.agents if isinstance(it, Mob)]
        self.has_market = bool(game.terrain.of_kind("market"))
        self.active: Fighter | None = None
        self.actions_left = 0
        self.charge = 0
        """SM-B3: the dice that the active fighter's last action adds to a blow."""
        self.phase = "Deployment"
        # SM-18: which game this is, who is in it, and what the earlier ones came to.
        self.number, self.between_games = 1, False
        self.playing = self.fighters
        self.turns_before = self.turns_held = 0
        self.points = dict.fromkeys(SIDES, 0.0)
        self.record: Counter[tuple[str, str]] = Counter()

    @property
    def turns_left(self) -> int:
        """The turns of this game that follow the present one."""
        return max(self.turns_before + self.settings.turns - self.game.turn, 0)
