"""Every number and reading of the rules, the rosters, the deployment and the scoring."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from hueandcry.model import InputError, Point, Settings, setting

_MOST_FIGHTERS = 20
_AREA = "WKT, or the name of a piece of terrain"


class Profile(Settings):
    """One fighter of a roster."""

    name: Annotated[str, Field(max_length=40)] = setting("", "What events call him.", "SM-B2")
    flesh: int = setting(8, "Starting Flesh.", "SM-B2", ge=1, le=100)
    attack: int = setting(5, "Attack dice.", "SM-B2", ge=1, le=30)
    defence: int = setting(5, "Defence dice.", "SM-B2", ge=1, le=30)
    agility: int = setting(6, "Agility dice.", "SM-B2", ge=1, le=30)
    denarii: int = setting(2, "Denarii that he brings to the coin bank.", "SM-B2", ge=0, le=20)
    worth: float = setting(1.0, "Multiplies what rivals score for him.", "SM-B8", ge=0, le=100)
    at: Point | None = setting(None, "Where he starts, if not at random in the area.", "SM-B2")


Roster = Annotated[tuple[Profile, ...], Field(min_length=1, max_length=_MOST_FIGHTERS)]


def _roster(*names: str) -> tuple[Profile, ...]:
    lines = ((9, 6, 5, 5, 2), (8, 6, 5, 6, 2), (8, 5, 5, 6, 2), (6, 6, 5, 7, 2))
    keys = ("flesh", "attack", "defence", "agility", "denarii")
    return tuple(
        Profile.model_validate({"name": name, **dict(zip(keys, line, strict=True))})
        for name, line in zip(names, lines, strict=True)
    )


class Red(Settings):
    """The gang that starts in the west."""

    fighters: Roster = setting(
        _roster("Brutus", "Rufus", "Cato", "Felix"), "Red's roster.", "SM-B2", set_up=True
    )
    area: str = setting(
        "", f"Where red deploys: {_AREA}. Empty: the zone `red`, or the west.", "SM-B2", set_up=True
    )


class Blue(Settings):
    """The gang that starts in the east."""

    fighters: Roster = setting(
        _roster("Titus", "Milo", "Varro", "Otho"), "Blue's roster.", "SM-B2", set_up=True
    )
    area: str = setting(
        "",
        f"Where blue deploys: {_AREA}. Empty: the zone `blue`, or the east.",
        "SM-B2",
        set_up=True,
    )


class Points(Settings):
    """What a gang scores for each rival at the end of a game."""

    down: float = setting(1.0, "Points for a rival who is down.", "SM-B8", ge=0, le=100)
    held: float = setting(3.0, "Points for a rival carried or caged.", "SM-B8", ge=0, le=100)
    sold: float = setting(4.0, "Points for a rival who was sold.", "SM-B8", ge=0, le=100)


class SlaveMobSettings(Settings):
    """Lengths are in Gradus (G), taken as inches."""

    motion: Literal["measured", "flowing"] = setting(
        "measured", "Exact tabletop moves, or walking as in a crowd.", set_up=True
    )

    prey_share: float = setting(0.5, "The share of Flesh that marks prey.", "SM-2", ge=0, le=1)
    threshold: Literal["below-rounded", "below-exact", "at-most-rounded"] = setting(
        "below-rounded",
        "Prey is below the share rounded down, below the exact share, or at most the rounded one.",
        "SM-2",
        reading=True,
    )
    hunt_range: float = setting(14.0, "How near prey starts a hunt, in G.", "SM-3", ge=0, le=100)
    hunt_move: float = setting(7.0, "A hunting mob's move, in G.", "SM-4", ge=0, le=50)
    hunt_ended_by: Literal["forced-panic", "any-panic"] = setting(
        "forced-panic", "What makes slavers break off a hunt.", "SM-4", reading=True
    )
    rage_capture: bool = setting(
        True, "Whether slavers in Rage seize one whom they make prey.", "SM-6", reading=True
    )
    market: bool = setting(True, "Whether the table keeps its slave market.", "SM-9", set_up=True)
    haul_dice: int = setting(1, "D6 of movement with a captive.", "SM-9", ge=1, le=6)
    edge_reactions: Literal["panic-only", "none"] = setting(
        "panic-only", "How slavers react on their way to the edge.", "SM-11", reading=True
    )
    dropped_on: Literal["any-panic", "forced-panic"] = setting(
        "any-panic", "What makes slavers abandon a captive.", "SM-13", reading=True
    )
    cage_turns: int = setting(1, "Whole turns needed to open the cage.", "SM-15", ge=1, le=10)
    games: int = setting(1, "Games in the campaign.", "SM-18", ge=1, le=100, set_up=True)

    actions: int = setting(2, "Actions in an activation.", "SM-B1", ge=1, le=6)

    red: Red = setting(Red(), "The red gang.", "SM-B2")
    blue: Blue = setting(Blue(), "The blue gang.", "SM-B2")
    deploy_depth: float = setting(
        9.0, "How far in a gang with no area may start, in G.", "SM-B2", ge=1, le=50, set_up=True
    )
    move: float = setting(5.0, "A fighter's move for one action, in G.", "SM-B2", ge=0.5, le=30)
    limp: float = setting(
        0.6, "The share of that move that is left to prey.", "SM-B2", ge=0.1, le=1
    )
    denarius_dice: int = setting(3, "Dice that a denarius adds to an attack.", "SM-B2", ge=0, le=10)
    fighter_radius: float = setting(
        0.5, "The radius of a fighter's base, in G.", "SM-B2", ge=0.25, le=1, set_up=True
    )
    mob_radius: float = setting(
        1.25, "The radius of a mob's base, in G.", "SM-B2", ge=0.5, le=3, set_up=True
    )

    success_on: int = setting(4, "The lowest face that succeeds.", "SM-B3", ge=2, le=6)
    charge_dice: int = setting(2, "Dice that a charge adds to a blow.", "SM-B3", ge=0, le=10)
    flesh_a_die: int = setting(3, "Flesh lost for each die off a pool.", "SM-B3", ge=1, le=100)

    agility_needed: int = setting(2, "Successes that pass an Agility test.", "SM-B4", ge=0, le=10)
    missile_range: float = setting(4.0, "How far a missile carries, in G.", "SM-B4", ge=0, le=50)
    missile_penalty: int = setting(1, "Attack dice that a missile lacks.", "SM-B4", ge=0, le=10)
    climb_reach: float = setting(1.0, "How near a wall a climb starts, in G.", "SM-B4", ge=0, le=5)
    trample_flesh: int = setting(1, "Flesh lost under a fleeing mob.", "SM-B4", ge=0, le=10)

    mobs: int = setting(5, "Mobs, slavers included.", "SM-B5", ge=0, le=24, set_up=True)
    slave_mobs: int = setting(1, "How many are slavers.", "SM-B5", ge=0, le=24, set_up=True)
    mob_area: str = setting(
        "",
        f"Where mobs start: {_AREA}. Empty: the zone `mobs`, or between the gangs.",
        "SM-B5",
        set_up=True,
    )
    mobs_at: tuple[Point, ...] = setting(
        (), "Fixed starts for the first mobs, slavers first.", "SM-B5", set_up=True
    )
    wander_dice: int = setting(1, "D6 of movement when wandering.", "SM-B5", ge=0, le=6)
    react_range: float = setting(7.0, "How near an attack stirs a mob, in G.", "SM-B5", ge=0, le=50)
    reactions: int = setting(2, "The most reactions of a mob in one turn.", "SM-B5", ge=0, le=100)
    panic_on: int = setting(2, "The highest reaction roll that is Panic.", "SM-B5", ge=0, le=6)
    rage_on: int = setting(6, "The lowest that is Rage, unless it is Panic.", "SM-B5", ge=1, le=7)
    flee_dice: int = setting(2, "D6 of movement in Panic.", "SM-B5", ge=1, le=6)
    rage_move: float = setting(7.0, "The length of a charge in Rage, in G.", "SM-B5", ge=0, le=50)
    rage_dice: int = setting(5, "Attack dice of a mob in Rage.", "SM-B5", ge=1, le=30)
    mob_defence: int = setting(9, "Defence dice of a mob.", "SM-B6", ge=1, le=30)
    hide_turns: int = setting(
        2, "Turns after which a blended fighter is out.", "SM-B7", ge=1, le=100
    )

    turns: int = setting(7, "Turns in a game.", "SM-B8", ge=1, le=100)
    points: Points = setting(Points(), "The gangs' objectives.", "SM-B8")

    @model_validator(mode="after")
    def _counts_agree(self) -> Self:
        if self.slave_mobs > self.mobs:
            raise InputError(
                f"{self.slave_mobs} is more than `mobs`, {self.mobs}.", key="slave_mobs"
            )
        if len(self.mobs_at) > self.mobs:
            raise InputError(
                f"{len(self.mobs_at)} starts, but `mobs` is {self.mobs}.", key="mobs_at"
            )
        return self

    def gang(self, side: str) -> Red | Blue:
        """A side's roster and deployment area."""
        return self.red if side == "red" else self.blue
