"""A gang's fighter: his dice, his wounds, his pebble, and what capture does to him."""

from math import ceil, floor

from hueandcry.model import SLACK, Mark, Miniature, Point, Roll, roll_pool


class Fighter(Miniature):
    """His state is "free", "blended", "carried", "caged", "down" or "sold".

    `attack`, `defence` and `agility` are his unwounded pools; `pools` gives what he rolls now.
    """

    gang = ""
    starting_flesh = flesh = attack = defence = agility = denarii = 0
    worth = 1.0
    """What the rival gang's points for him are multiplied by."""

    pebble = False
    """Whether his pebble is in the bag."""
    activated = False
    """Whether he has had this turn's activation."""
    captures = 0
    """How often he has been captured in this game."""

    exit: int | None = None
    """While blended, the id of the mob that he will step out of. Only his gang knows it."""
    cage: int | None = None
    """While caged, which of the terrain's markets he is in."""
    since = 0
    """The turn in which he blended or was caged."""

    at_cage = False
    """Whether this turn still counts towards freeing a gang-mate (SM-15)."""
    waited = 0
    """The whole turns that he has spent on that so far."""

    def muster(self, flesh: int, denarii: int) -> None:
        """Begin a game, unhurt and with a full purse."""
        self.state, self.starting_flesh, self.flesh, self.denarii = "free", flesh, flesh, denarii
        self.exit, self.cage, self.captures, self.waited = None, None, 0, 0

    @property
    def in_play(self) -> bool:
        """Whether his player controls him."""
        return self.state in ("free", "blended")

    @property
    def prey_flesh(self) -> int:
        """SM-2: the most Flesh at which he is prey."""
        settings = self.model.settings
        share: float = self.starting_flesh * settings.prey_share
        if settings.threshold == "below-exact":
            return ceil(share - SLACK) - 1
        rounded_down = floor(share + SLACK)
        return rounded_down if settings.threshold == "at-most-rounded" else rounded_down - 1

    @property
    def is_prey(self) -> bool:
        """SM-2: whether slavers want him and can get at him."""
        return self.flesh <= self.prey_flesh and self.state == "free"

    @property
    def pools(self) -> tuple[int, int, int]:
        """SM-B3: the Attack, Defence and Agility dice that his wounds leave him; at least one."""
        lost: int = (self.starting_flesh - self.flesh) // self.model.settings.flesh_a_die
        if not lost:
            return self.attack, self.defence, self.agility
        return max(self.attack - lost, 1), max(self.defence - lost, 1), max(self.agility - lost, 1)

    def roll_attack(self, extra: int = 0) -> Roll:
        """SM-B3: strike, with more dice or fewer."""
        dice, _, _ = self.pools
        return roll_pool(self.model, max(dice + extra, 1))

    def roll_defence(self) -> Roll:
        """SM-B3: parry a blow."""
        _, dice, _ = self.pools
        return roll_pool(self.model, dice)

    def roll_agility(self) -> Roll:
        """SM-B4. SM-16: it spoils a turn at the cage, whatever the dice show."""
        if self.at_cage:
            self.at_cage = False
            text = f"{self.name} has to roll Agility, so this turn at the cage is wasted."
            self.model.log("SM-16", text, self.unique_id)
        _, _, dice = self.pools
        return roll_pool(self.model, dice)

    def wound(self, hits: int) -> None:
        """SM-B3: lose that much Flesh, and go down at none."""
        was_prey, row = self.is_prey, self.unique_id
        self.flesh = max(self.flesh - hits, 0)
        if self.flesh == 0:
            self.state, self.pebble, self.at_cage = "down", False, False
            self.model.log("SM-B3", f"{self.name} is down.", target=row, moment="Down")
        elif self.is_prey and not was_prey:
            text = f"{self.name} has {self.flesh} of {self.starting_flesh} Flesh left and is prey."
            self.model.log("SM-2", text, target=row)

    def fall_captive(self, to: Miniature) -> None:
        """SM-7 and SM-8: go onto the mob's stand, without his denarii or his pebble."""
        game, row = self.model, self.unique_id
        self.state, self.at_cage = "carried", False
        self.captures += 1
        game.motion.place(row, to.xy)
        purse = {0: "no denarii", 1: "1 denarius"}.get(self.denarii, f"{self.denarii} denarii")
        text = f"{self.name} leaves {self.gang}'s control, and the coin bank loses {purse}."
        game.log("SM-7", text, target=row, denarii=self.denarii, again=self.captures > 1)
        self.denarii = 0
        pebble = "leaves the bag" if self.pebble else "will not go back in the bag next turn"
        game.log("SM-8", f"{self.name}'s pebble {pebble}.", target=row)
        self.pebble = False

    def go_free(self, near: Point, beside: Miniature | None = None) -> None:
        """SM-17: stand on the table again. He acts this turn unless he already has."""
        game, row = self.model, self.unique_id
        game.motion.place(row, self.room_near(near, beside))
        self.state, self.cage, self.pebble = "free", None, not self.activated
        when = "goes back in the bag" if self.pebble else "returns next turn, as he has acted"
        text = f"{self.name}'s pebble {when}. His denarii stay lost."
        game.log("SM-17", text, target=row, marks=[Mark("ripple", row, radius=2, tone="good")])
        game.motion.beat()
