"""The settings of Mob Rules. Distances are tabletop inches, in a town too (MR-C1)."""

from typing import Literal, Self

from pydantic import model_validator

from hueandcry.model import INCH, MOST_FIGURES, MOST_TURNS, InputError, Point, Settings, setting

from .. import map_settings

Grade = Literal["elite", "professional", "trained", "militia", "civilian"]


class Profile(Settings):
    """What a figure adds to its rolls."""

    command: int = setting(..., "Scans, spotting and initiative.", "MR-B2", ge=0, le=12)
    agility: int = setting(..., "Extra inches in a sprint.", "MR-B2", ge=0, le=12)
    shooting: int = setting(..., "Added to a shot.", "MR-B2", ge=0, le=12)
    defence: int = setting(..., "Added against a shot.", "MR-B2", ge=0, le=12)
    melee: int = setting(..., "Added in close combat.", "MR-B2", ge=0, le=12)


def _profile(*values: int) -> Profile:
    return Profile(**dict(zip(Profile.model_fields, values, strict=True)))


class Profiles(Settings):
    """The profile of each grade."""

    elite: Profile = _profile(5, 5, 6, 3, 6)
    professional: Profile = _profile(3, 4, 5, 2, 4)
    trained: Profile = _profile(2, 3, 4, 2, 4)
    militia: Profile = _profile(2, 3, 3, 2, 3)
    civilian: Profile = _profile(1, 2, 2, 1, 2)


class MobSettings(Settings):
    """Every number and reading of Mob Rules."""

    mission: Literal["escape", "dead-drop", "ambush"] = setting(
        "escape", "What the Hider must do.", "MR-17", set_up=True
    )
    civilians: int = setting(
        40, "People in the crowd, hiders included.", "MR-1", ge=1, le=MOST_FIGURES, set_up=True
    )
    cars: int = setting(6, "Cars on the streets.", "MR-B7", ge=0, le=50_000, set_up=True)
    hiders: int = setting(3, "The Hider's figures.", "MR-B7", ge=1, le=50, set_up=True)
    pursuers: int = setting(4, "The Pursuer's figures.", "MR-B7", ge=1, le=200, set_up=True)
    turns: int = setting(12, "The Hider's time.", "MR-B7", ge=1, le=MOST_TURNS)

    crowd_cover: int = setting(1, "Cover from each civilian in the way.", "MR-1", ge=0, le=6)
    flight_cars: int = setting(1, "Cars that the Hider may name.", "MR-3", ge=0, le=20, set_up=True)
    flight_move: float = setting(12, "A revealed flight car's move.", "MR-3", ge=0, le=100)
    car_cover: int = setting(2, "Cover inside a flight car.", "MR-3", ge=0, le=12)
    crowd_move: float = setting(4, "How far a civilian is moved.", "MR-5", ge=0, le=48)
    car_move: float = setting(4, "How far a car is moved.", "MR-5", ge=0, le=100)
    most_steered: int | None = setting(
        None,
        "A house rule: the most figures that the Pursuer may steer.",
        "MR-5",
        ge=0,
        le=MOST_FIGURES,
    )
    linger: int = setting(
        2, "The most turns that an errand takes on arrival.", "MR-5", ge=0, le=1000, set_up=True
    )
    moves_per_hider: int = setting(5, "Figures moved for each hider.", "MR-6", ge=0, le=100)
    least_moves: int = setting(10, "The Hider's smallest allowance.", "MR-6", ge=0, le=1000)
    least_moves_compulsory: bool = setting(
        False, "He must use that smallest allowance.", "MR-6", reading=True
    )
    one_way_return: Literal["far-end", "spot"] = setting(
        "far-end", "Where a car that left by a one-way street comes back.", "MR-8", reading=True
    )
    returning: Literal["heads-in", "steered"] = setting(
        "heads-in",
        "Whether what has just come back may be steered by the Pursuer, or leave again.",
        "MR-8",
        reading=True,
    )
    scan_penalty: int = setting(1, "Command lost to a civilian in the way.", "MR-11", ge=0, le=6)
    scan_penalty_applies: Literal["each", "once"] = setting(
        "each", "For each civilian, or once for any number.", "MR-11", reading=True
    )
    scan_sight: Literal["wedge", "line"] = setting(
        "wedge", "In the way of any of the circle, or only of its middle.", "MR-11", reading=True
    )
    bystanders: Literal["released", "held"] = setting(
        "released", "What becomes of a bystander who is seized.", "MR-12", reading=True
    )
    panic_figures: int = setting(15, "Civilians who may run in a panic.", "MR-14", ge=0, le=1000)
    panic_move: float = setting(6, "How far they run.", "MR-14", ge=0, le=48)
    panic_moves_extra: bool = setting(
        False, "They come on top of the Hider's allowance.", "MR-14", reading=True
    )
    alert: bool = setting(True, "The pursuers start Alert.", "MR-16", set_up=True)
    notice_range: float = setting(6, "How near a pursuer notices a deed.", "MR-16", ge=0, le=100)

    exits: int = setting(2, "Mission exits.", "MR-B8", ge=1, le=8, set_up=True)
    exits_open: int = setting(5, "The first turn for an escape.", "MR-B8", ge=1, le=MOST_TURNS)
    target_exposed: int = setting(
        1, "The first turn for an attack on the target.", "MR-B8", ge=1, le=MOST_TURNS
    )
    drop_sites: int = setting(3, "Places where the drop may be.", "MR-B8", ge=1, le=8, set_up=True)
    site_radius: float = setting(2, "The radius of an exit or a site.", "MR-B8", ge=0.5, le=24)
    exits_at: tuple[Point, ...] = setting(
        (), "Your own exits, as [x, y] in the terrain's unit.", "MR-B8", set_up=True
    )
    drop_sites_at: tuple[Point, ...] = setting((), "Your own drop sites.", "MR-B8", set_up=True)
    pursuers_at: tuple[Point, ...] = setting(
        (), "Where the first pursuers must start.", "MR-B8", set_up=True
    )

    hider_grade: Grade = setting("professional", "The hiders' profile.", "MR-B2")
    pursuer_grade: Grade = setting("professional", "The pursuers' profile.", "MR-B2")
    target_grade: Grade = setting("civilian", "The profile of an ambush's target.", "MR-B2")
    profiles: Profiles = Profiles()
    move: float = setting(6, "A pursuer's or revealed hider's move.", "MR-B3", ge=0, le=48)
    contact_holds: bool = setting(True, "One whom an enemy has reached cannot move off.", "MR-B3")
    scan_circle: float = setting(4, "The width of a scanned circle.", "MR-B4", ge=0.5, le=48)
    scan_sweeps: bool = setting(
        False, "A Scan also tests a circle round each person in sight.", "MR-B4"
    )
    range_step: float = setting(8, "Each full step costs a shot 1.", "MR-B5", ge=1, le=100)
    moving_fire: int = setting(
        5, "What a shot loses if the shooter has moved.", "MR-B5", ge=0, le=12
    )
    kill_on: int = setting(5, "A hit kills on this roll or more.", "MR-B5", ge=1, le=7)
    wounds: int = setting(2, "The wounds that remove a figure.", "MR-B5", ge=1, le=10)
    wounds_slow: bool = setting(True, "The wounded cannot sprint.", "MR-B5")
    fire_into_scuffles: bool = setting(False, "Someone in a scuffle may be shot at.", "MR-B5")
    melee_help: int = setting(
        1, "Melee from each friend who holds the defender.", "MR-B6", ge=0, le=6
    )
    arms_reach: float = setting(0.1, "The gap that counts as contact.", "MR-B6", ge=0.01, le=6)

    place: Literal["table", "town"] = setting(
        "table", "A tabletop in inches or a town in metres.", "MR-C1", set_up=True
    )
    motion: Literal["measured", "flowing"] = setting(
        "measured", "Exact moves, or a pedestrian model.", "MR-C1", set_up=True
    )
    turn_seconds: float = setting(4, "How long a flowing turn lasts.", "MR-C1", ge=1, le=30)
    groups: float = setting(
        0, "The share who walk in twos and threes.", "MR-C1", ge=0, le=1, set_up=True
    )
    town_size: float | None = setting(
        None,
        "Metres across a generated town; by default it suits the crowd and the cars.",
        "MR-C1",
        ge=120,
        le=3000,
        set_up=True,
    )
    town_seed: int = map_settings.town_seed("MR-C1")
    latitude: float | None = map_settings.latitude("MR-C1")
    longitude: float | None = map_settings.longitude("MR-C1")
    driving_side: map_settings.DrivingSide = map_settings.driving_side("MR-C1")
    cordon: float = setting(
        200, "The hunt is within this walk of the middle.", "MR-C2", ge=12, le=10_000, set_up=True
    )
    earshot: float = setting(100, "How far off civilians heed gunfire.", "MR-C3", ge=0, le=10_000)
    fright_turns: int = setting(0, "How long a fright lasts; 0 for none.", "MR-C3", ge=0, le=100)
    fright_reach: float = setting(7, "How far a fright jumps in a turn.", "MR-C3", ge=0, le=100)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.hiders > self.civilians:
            raise InputError(
                f"{self.civilians} cannot include {self.hiders} hiders", key="civilians"
            )
        if self.groups and self.motion != "flowing":
            raise InputError('people walk in company only with motion = "flowing"', key="groups")
        if self.civilians + self.cars + self.pursuers > MOST_FIGURES:
            too_many = f"with the pursuers, more figures than the limit of {MOST_FIGURES:,}"
            raise InputError(too_many, key=("civilians", "cars"))
        map_settings.check_middle(self)
        if len(self.pursuers_at) > self.pursuers:
            raise InputError(f"more places than the {self.pursuers} pursuers", key="pursuers_at")
        if max(len(self.exits_at), len(self.drop_sites_at)) > 8:
            raise InputError("give at most 8 of each", key=("exits_at", "drop_sites_at"))
        return self

    @property
    def running_speed(self) -> float:
        """MR-C1: the `speed` dealt to a pursuer. Where time passes, it is a move in a turn."""
        return (self.motion == "flowing" and self.move * INCH / self.turn_seconds) or 1.34

    def profile(self, grade: Grade) -> Profile:
        """The profile of a grade."""
        found: Profile = getattr(self.profiles, grade)
        return found

    def scan_needs(self, between: int) -> int:
        """MR-11: the most that a pursuer may roll with that many civilians in the way."""
        counted = between if self.scan_penalty_applies == "each" else min(between, 1)
        return self.profile(self.pursuer_grade).command - self.scan_penalty * counted

    def scan_spread(self, radius: float) -> float:
        """MR-11: how far to each side of a circle's middle a civilian can block the view."""
        return radius if self.scan_sight == "wedge" else 0.0

    def shot_modifiers(self, inches: float, between: int) -> tuple[int, int]:
        """MR-B5 and MR-1: what range takes from a shot, and the cover that the crowd gives."""
        return int(inches // self.range_step), self.crowd_cover * between
