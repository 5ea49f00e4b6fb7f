"""The settings of a walk, and the shapes that they spell."""

from typing import Any, Literal, Self

import shapely
from pydantic import field_validator, model_validator

from hueandcry.model import (
    MOST_FIGURES,
    MOST_TURNS,
    PERSON_RADIUS,
    Gait,
    InputError,
    Settings,
    read_wkt,
    setting,
    single_parts,
    tidy_polygons,
)


def is_name(text: str) -> bool:
    """Whether `text` names a drawn feature and is not WKT."""
    return "(" not in text and not text.upper().endswith("EMPTY")


def read_area(text: str) -> Any:
    """The union of the polygons that `text` spells in WKT. No ring may cross itself."""
    shape = read_wkt(text)
    parts = []
    for part in single_parts(shape):
        if part.geom_type != "Polygon":
            raise InputError(f"must be a POLYGON or MULTIPOLYGON, not a {part.geom_type.upper()}.")
        parts += tidy_polygons(part if part.is_valid else _cut_out(part))
    return shapely.normalize(shapely.union_all(parts))


def _cut_out(polygon: Any) -> Any:
    """A polygon less its holes, which may touch or overlap its edge and each other."""
    rings = shapely.polygons(shapely.get_rings(polygon))
    faulty = rings[~shapely.is_valid(rings)]
    if len(faulty) or not shapely.area(rings[1:] & rings[0]).all():
        why = shapely.is_valid_reason(faulty[0] if len(faulty) else polygon)
        raise InputError(f"the polygon is not valid: {why}.")
    if (rest := rings[0] - shapely.union_all(rings[1:])).is_empty:
        raise InputError("the polygon's holes cover all of it.")
    return rest


class Crowd(Settings):
    """People who share a goal."""

    count: int | None = setting(None, "People to put in `area`.", "W-1", ge=0, le=MOST_FIGURES)
    area: str | None = setting(None, "Where they start: WKT, or a feature's name.", "W-1")
    starts: tuple[tuple[float, ...], ...] | None = setting(None, "Or each one's [x, y].", "W-1")
    per_second: float | None = setting(None, "Enter at this rate.", "W-1", ge=1e-4, le=1e6)
    goal: str = setting(..., "Where they leave: WKT, or a name. Each part is an exit.", "W-6")
    speed: float | None = setting(None, "Everyone's free speed, in m/s.", "W-1", ge=0.01, le=12)
    start: float = setting(0.0, "The second at which they enter.", "W-1", ge=0, le=MOST_TURNS)
    via: tuple[str, ...] = setting((), "Places to pass first, in order: WKT, or names.", "W-7")
    wait: float | tuple[float, ...] = setting(
        0.0, "Seconds spent at each of those, or a list with a number for each.", "W-7"
    )
    radius: float = setting(PERSON_RADIUS, "Half a body's width, in m.", "W-1", ge=0.05, le=2)
    groups: float | None = setting(None, "Its own share in company.", "W-8", ge=0, le=1)

    @property
    def waits(self) -> tuple[float, ...]:
        """The seconds spent at each place of `via`."""
        return self.wait if isinstance(self.wait, tuple) else (self.wait,) * len(self.via)

    @field_validator("via", mode="before")
    @classmethod
    def _one_or_more(cls, via: Any) -> Any:
        return (via,) if isinstance(via, str) else via

    @field_validator("via")
    @classmethod
    def _are_areas(cls, via: tuple[str, ...]) -> tuple[str, ...]:
        for index, text in enumerate(via):
            try:
                cls._is_area(text)
            except InputError as error:
                raise InputError(f"place {index}: {error}") from None
        return via

    @field_validator("area", "goal")
    @classmethod
    def _is_area(cls, text: str | None) -> str | None:
        if text is not None and not is_name(text):
            read_area(text)
        return text

    @field_validator("starts")
    @classmethod
    def _are_points(cls, starts: Any) -> Any:
        for index, start in enumerate(starts or ()):
            if len(start) not in (2, 3):
                raise InputError(f"start {index} must be [x, y], not {list(start)!s:.60}.")
        return starts

    @model_validator(mode="after")
    def _starts_one_way(self) -> Self:
        if self.starts is None and (self.count is None or self.area is None):
            raise InputError("give both `count` and `area`, or else `starts`.")
        if self.starts is not None and self.area is not None:
            raise InputError("give `starts` or `area`, not both.")
        if self.starts is not None and self.count not in (None, len(self.starts)):
            raise InputError(f"`count` is {self.count}, but `starts` lists {len(self.starts)}.")
        return self

    @model_validator(mode="after")
    def _waits_fit(self) -> Self:
        if self.wait and not self.via:
            raise InputError(
                "`wait` is spent at the places of `via`; to set out later, use `start`."
            )
        if len(self.waits) != len(self.via):
            raise InputError(f"`wait` lists {len(self.waits)}, but `via` lists {len(self.via)}.")
        if not all(0 <= it <= MOST_TURNS for it in self.waits):
            raise InputError(f"`wait` must be from 0 to {MOST_TURNS:,} seconds.")
        return self


class WalkSettings(Settings):
    """A floor and its crowds, either drawn or laid out as a plaza."""

    seconds: float = setting(200.0, "The longest that a run lasts.", "W-6", ge=0.2, le=MOST_TURNS)
    layout: Literal["drawn", "open", "blocks"] = setting(
        "drawn", "Use `walkable` and `crowd`, or lay out a plaza of `people`.", "W-1", set_up=True
    )
    people: int = setting(0, "People in the plaza.", "W-1", ge=0, le=MOST_FIGURES, set_up=True)
    walkable: str | None = setting(None, "The floor in WKT; holes are walls.", "W-2", set_up=True)
    crowd: tuple[Crowd, ...] = setting((), "A table for each crowd.", "W-1", set_up=True)
    mean_speed: float = setting(1.34, "Mean free speed, in m/s.", "W-1", ge=0.1, le=8, set_up=True)
    speed_spread: float = setting(0.2, "Its standard deviation.", "W-1", ge=0, le=2, set_up=True)
    groups: float = setting(
        0.0, "The share who walk in twos and threes.", "W-8", ge=0, le=1, set_up=True
    )
    impatience: float = setting(
        2.0,
        "Metres of detour worth taking for each person standing in the way.",
        "W-2",
        ge=0,
        le=50,
    )
    gait: Gait = setting(Gait(), "The pedestrian model.")
    frames_per_second: int = setting(5, "Frames shown and recorded.", ge=1, le=100, set_up=True)
    steps_per_second: int = setting(
        5, "The fewest steps of the model.", "W-4", ge=5, le=100, set_up=True
    )

    @field_validator("walkable")
    @classmethod
    def _is_area(cls, text: str | None) -> str | None:
        if text is not None:
            read_area(text)
        return text

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.layout == "drawn" and self.people:
            raise InputError(
                "only a plaza has this setting; set crowd.0.count instead.", key="people"
            )
        if self.layout != "drawn" and (self.walkable or self.crowd):
            raise InputError(f"{self.layout!r} makes its own `walkable` and `crowd`.", key="layout")
        if self.layout != "drawn" and not self.people:
            raise InputError("a plaza needs at least one.", key="people")
        if sum(crowd.count or len(crowd.starts or ()) for crowd in self.crowd) > MOST_FIGURES:
            raise InputError(f"more people in all than the limit of {MOST_FIGURES:,}.", key="crowd")
        return self
