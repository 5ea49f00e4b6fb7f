"""Every number in the rules. Lengths are in inches."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from hueandcry.model import Settings, match_name, refuse, setting, successes

HERDSMEN, RUSTLERS = SIDES = ("herdsmen", "rustlers")
OFF_TABLE = "off table"

_Seven = Annotated[tuple[Annotated[int, Field(ge=0, le=9)], ...], Field(min_length=7, max_length=7)]
_Points = Annotated[tuple[tuple[float, float], ...], Field(max_length=100)]
_Names = Annotated[tuple[str, ...], Field(max_length=100)]


def _count(default: int, doc: str, rule: str, most: int = 20, set_up: bool = False) -> Any:
    return setting(default, doc, rule, ge=0, le=most, set_up=set_up)


def _die(default: int, doc: str, rule: str) -> Any:
    return setting(default, f"Sides of the die {doc}.", rule, ge=2, le=20)


def _face(default: int, doc: str, rule: str) -> Any:
    return setting(default, doc, rule, ge=0, le=7)


def _laid(default: float, doc: str, rule: str, least: float, most: float) -> Any:
    return setting(default, doc, rule, ge=least, le=most, set_up=True)


class Table(Settings):
    """The table that is laid out when a scenario brings none of its own."""

    width: float = _laid(48.0, "The table from west to east.", "CR-1", 12, 500)
    depth: float = _laid(36.0, "The table from south to north.", "CR-1", 12, 500)
    huts: int = _laid(2, "Huts, before the die is added.", "CR-1", 0, 30)
    huts_die: int = _laid(3, "Sides of the die added to the huts.", "CR-1", 1, 20)
    areas: int = _laid(3, "Dangerous areas, before the die is added.", "CR-1", 0, 100)
    areas_die: int = _laid(3, "Sides of the die added to the areas.", "CR-1", 1, 20)
    blocking: int = _laid(6, "Blocking pieces, before the die is added.", "CR-1", 0, 100)
    blocking_die: int = _laid(6, "Sides of the die added to the blocking pieces.", "CR-1", 1, 20)
    pen_radius: float = _laid(2.5, "The pen's radius; it grows to hold the herd.", "CR-2", 1, 50)
    hut_radius: float = _laid(1.4, "A hut's radius.", "CR-2", 0.5, 10)
    area_radius: float = _laid(3.0, "The largest radius of a dangerous area.", "CR-3", 0.5, 20)
    blocking_radius: float = _laid(1.4, "The largest radius of a blocking piece.", "CR-3", 0.5, 20)


class Troop(Settings):
    """One kind of group."""

    figures: int = _laid(5, "Men in the group.", "CR-B3", 1, 20)
    points: int = _laid(16, "Its cost.", "CR-B3", 4, 35)
    die: int = _die(6, "that it fights and shoots with", "CR-B3")
    weapon: Literal["none", "spear", "bow", "musket"] = setting("none", "What it shoots.", "CR-B3")


class Troops(Settings):
    """The kinds of group that either side may field."""

    scouts: Troop = Troop(figures=3, points=8, weapon="spear")
    young_warriors: Troop = Troop(points=12, weapon="spear")
    warriors: Troop = Troop(die=8)
    married_warriors: Troop = Troop(figures=4, die=10)
    archers: Troop = Troop(figures=6, points=14, weapon="bow")
    musketeers: Troop = Troop(weapon="musket")

    @field_validator("*", mode="before")
    @classmethod
    def _keep_the_rest(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, Mapping):
            return given
        usual = cls.model_fields[str(info.field_name)].default
        changed = {str(key).strip().casefold() for key in given}
        return {**usual.model_dump(exclude=changed), **given}


class Force(Settings):
    """What a scenario may fix for either side."""

    groups: _Names = setting(
        (), "The column, as kinds of troops. Empty: filled to the budget.", "CR-5", set_up=True
    )

    @field_validator("groups")
    @classmethod
    def _known_troops(cls, groups: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(match_name(troop, Troops.model_fields, "kind of troops") for troop in groups)


class Village(Force):
    """The Herdsmen's force and deployment. Whatever is left out, their player decides."""

    huts: _Names = setting(
        (), 'For each group after the sentries, a hut\'s name or "off table".', "CR-6", set_up=True
    )
    posts: _Points = setting((), "The [x, y] of each sentry.", "CR-9", set_up=True)


class RaidingParty(Force):
    """The Rustlers' force and deployment. Whatever is left out, their player decides."""

    exit: Literal["choose", "A", "B"] = setting(
        "choose", "The way home: A is the west edge and B the east.", "CR-8", set_up=True
    )
    starts: _Points = setting((), "The [x, y] of each group.", "CR-8", set_up=True)


class Listening(Settings):
    die: int = _die(6, "rolled for each moving man", "CR-12")
    within_long: int = _count(3, "Successes needed within L.", "CR-12")
    within_medium: int = _count(2, "Successes needed within M.", "CR-12")
    within_short: int = _count(1, "Successes needed within S.", "CR-12")


class Pen(Settings):
    totems: int = _count(2, "Totem cards spent to dismantle it.", "CR-17")
    successes: int = _count(2, "Successes needed to break in.", "CR-18")


class Cattle(Settings):
    dice: int = _count(3, "Dice rolled for each cow that a group tries to catch.", "CR-19")
    die: int = _die(6, "that cows roll", "CR-19")
    bunch: float = setting(
        2.0, "Loose cows no further apart than this are one bunch.", "CR-19", ge=0.1, le=48
    )
    moves: float = setting(1.0, "Moves of S that loose cows make in a turn.", "CR-20", ge=0, le=12)


class Victory(Settings):
    group: int = _count(3, "To the Herdsmen for each group eliminated.", "CR-29", 100)
    cow_kept: int = _count(5, "To the Herdsmen for each cow they have.", "CR-29", 100)
    cow_stolen: int = _count(10, "To the Rustlers for each cow led off the table.", "CR-29", 100)
    cow_held: int = _count(5, "To the Rustlers for each other cow they have.", "CR-29", 100)
    plunder: int = _count(3, "To the Rustlers for each plunder token they have.", "CR-29", 100)


class Cards(Settings):
    moves: _Seven = setting((3, 2, 2, 1, 2, 1, 1), "Move actions on cards 1 to 7.", "CR-B1")
    shots: _Seven = setting((1, 1, 1, 1, 0, 0, 0), "Shoot actions on cards 1 to 7.", "CR-B1")
    influence: _Seven = setting((0, 1, 0, 1, 0, 1, 0), "Influence on cards 1 to 7.", "CR-B1")


class Totems(Settings):
    each_turn: int = _count(1, "Cards that each side draws in a turn.", "CR-B1")
    for_a_kill: int = _count(1, "Cards for a sentry eliminated before the alarm.", "CR-16")
    for_a_sentry: int = _count(1, "Cards for each sentry alive at the alarm.", "CR-27")
    for_playing_on: int = _count(1, "Cards for the opponent of a side that plays on.", "CR-28")
    dice: int = _count(2, "Dice added by a dice card.", "CR-B2")
    inches: float = setting(4.0, "Inches added by a distance card.", "CR-B2", ge=0, le=24)


class Melee(Settings):
    casualties: float = setting(
        1.0, "Men lost for each success of the gap, rounded up.", "CR-B6", ge=0, le=5
    )
    stress: float = setting(
        0.5, "Stress tokens for each success of the gap, rounded up.", "CR-B6", ge=0, le=5
    )
    retreat: float = setting(
        2.0, "Inches of retreat for each success of the gap, up to M.", "CR-B6", ge=0.5, le=12
    )
    surprised: float = setting(
        0.5, "The share of its dice that a surprised group rolls, here and in CR-24.", "CR-23",
        ge=0.1, le=1,
    )  # fmt: skip
    surprise_stress: int = _count(1, "Stress tokens for it, here and in CR-24.", "CR-23")


class Stress(Settings):
    most: int = _count(4, "Tokens that a group can bear.", "CR-B7")
    inches: float = setting(1.0, "Inches lost for each move token.", "CR-B7", ge=0, le=12)
    dice: int = _count(1, "Dice lost for each shoot or fight token.", "CR-B7")
    influence_die: int = _die(8, "rolled to rally or frighten", "CR-B7")
    from_muskets: int = _count(1, "Tokens for a group that loses men to muskets.", "CR-B5")


class Rolls(Settings):
    """The faces of a d6 on the small tables."""

    beast: int = _face(1, "Dangerous terrain: a beast kills a man on this or less.", "CR-B8")
    scare: int = _face(3, "Otherwise the group takes stress on this or less.", "CR-B8")
    loot: int = _face(6, "Otherwise it finds a Totem card on this or more.", "CR-B8")
    collapse: int = _face(1, "Exhaustion: a man drops out on this or less.", "CR-B9")
    winded: int = _face(3, "Otherwise the group takes stress on this or less.", "CR-B9")
    disturbance: int = _face(1, "Plunder: the alarm is raised on this or less.", "CR-26c")
    plunder: int = _face(4, "Otherwise a token is found on this or more.", "CR-B9")


def _fixing(given: Mapping[str, Any]) -> dict[str, Any]:
    """A number that is given takes the place of the decision, unless that is asked for too."""
    keys = {str(key).strip().casefold().replace("-", "_").replace(" ", "_") for key in given}
    fixed = [f"choose_{key}" for key in ("points", "sentries") if key in keys]
    return {**given, **{flag: False for flag in fixed if flag not in keys}}


class RaidSettings(Settings):
    points: int = _laid(35, "The Rustlers' budget, unless they choose it.", "CR-5", 35, 50)
    sentries: int = _laid(2, "Scouts on watch, unless the Herdsmen choose.", "CR-9", 1, 3)
    choose_points: bool = setting(
        True, "The Rustlers choose their budget. Off if `points` is given.", "CR-5", set_up=True
    )
    choose_sentries: bool = setting(
        True, "The Herdsmen choose how many. Off if `sentries` is given.", "CR-9", set_up=True
    )
    cows: int = _laid(4, "Cows in the pen.", "CR-2", 1, 2000)
    turns: int = setting(7, "Turns in the game.", "CR-30", ge=1, le=100)
    night_turns: int = _count(3, "Turns before dawn.", "CR-30", 100)
    motion: Literal["measured", "flowing"] = setting(
        "measured", "Exact tabletop moves, or people and cattle that jostle.", set_up=True
    )
    village_wakes: Literal["alarm", "dawn"] = setting(
        "alarm", "When hidden groups may first act; the alarm always does.", "CR-6", reading=True
    )
    loose_cows: Literal["nobody", "herdsmen"] = setting(
        "nobody", "Who scores for loose cows on the table.", "CR-29", reading=True
    )
    hidden_movement: bool = setting(
        True, "Whether undetected Rustlers are kept from the Herdsmen's player.", "CR-12"
    )
    short: float = setting(4.0, "The distance S.", ge=1, le=48)
    medium: float = setting(6.0, "The distance M.", ge=1, le=48)
    long: float = setting(12.0, "The distance L.", ge=1, le=48)
    success: int = setting(5, "The least face that is a success, on any die.", ge=1, le=20)
    base_radius: float = _laid(0.4, "The radius of every base.", "", 0.15, 1)
    outnumbering: float = _laid(2.0, "The Herdsmen's budget over the Rustlers'.", "CR-5", 1, 4)
    pace: float = setting(
        2.0, "What picking up the pace multiplies a move by.", "CR-B4", ge=1, le=4
    )
    cover_die: int = _die(8, "for cover in a dangerous area", "CR-1")
    night_cover_die: int = _die(8, "for cover at night", "CR-15")
    gunfire_die: int = _die(8, "rolled for each man who fires a musket", "CR-26b")
    confused_turns: int = _count(1, "Turns of confusion after the alarm.", "CR-27")
    help_die: int = _die(6, "rolled for help from afar", "CR-28")

    herdsmen: Village = Village()
    rustlers: RaidingParty = RaidingParty()
    table: Table = Table()
    listening: Listening = Listening()
    pen: Pen = Pen()
    cattle: Cattle = Cattle()
    victory: Victory = Victory()
    cards: Cards = Cards()
    totems: Totems = Totems()
    troops: Troops = Troops()
    melee: Melee = Melee()
    stress: Stress = Stress()
    rolls: Rolls = Rolls()

    def successes(self, dice: Sequence[int]) -> int:
        """How many of the dice succeed."""
        return successes(dice, self.success)

    def budget(self, side: str, points: int | None = None) -> int:
        """CR-5: the points that a side may spend."""
        return int((points or self.points) * (self.outnumbering if side == HERDSMEN else 1))

    def cost(self, groups: Sequence[str]) -> int:
        """The points of some groups."""
        return sum(getattr(self.troops, troop).points for troop in groups)

    @model_validator(mode="before")
    @classmethod
    def _given_is_fixed(cls, given: Any) -> Any:
        return _fixing(given) if isinstance(given, Mapping) else given

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return super().changed(_fixing(changes))

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        refuse(self._faults())
        return self

    def _faults(self) -> Iterator[tuple[str, str]]:
        if not self.short <= self.medium <= self.long:
            yield "medium", "must lie between short and long"
        for side in SIDES:
            if (cost := self.cost(getattr(self, side).groups)) > (budget := self.budget(side)):
                yield f"{side}.groups", f"they cost {cost} points, and CR-5 allows {budget}"
        if self.herdsmen.groups and "scouts" not in self.herdsmen.groups:
            yield "herdsmen.groups", "CR-5 calls for at least one group of scouts"
        if self.sentries > self.troops.scouts.figures:
            yield "sentries", "there are more than troops.scouts.figures (CR-9)"
        if len(self.herdsmen.posts) > self.sentries:
            yield "herdsmen.posts", f"there are more than the {self.sentries} sentries"
