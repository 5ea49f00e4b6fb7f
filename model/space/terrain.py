"""The table or town: shapely features, and the streets that run between them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import shapely
from shapely.geometry import mapping, shape

from ..basics.arrays import Json, Point
from .ground import Ground
from .sight import Sight
from .streets import Streets
from .walls import clear

INCH = 0.0254 * 56
"""The metres that a tabletop inch stands for, at 1:56."""


@dataclass(frozen=True)
class Feature:
    """A piece of terrain. Nobody enters a `solid` one or sees through an `opaque` one."""

    kind: str
    shape: Any
    solid: bool = False
    opaque: bool = False
    name: str = ""


@dataclass(frozen=True, eq=False)
class Terrain:
    """Everything that stands still. It never changes: a rule that alters it makes a new one.

    `outline` is the polygon that play stays within. Features are listed in drawing order. `style`
    names the kind of place, for pictures. `credit` must be shown wherever the terrain is, and
    `notes` say what an importer repaired or left out.
    """

    outline: Any
    features: tuple[Feature, ...] = ()
    unit: Literal["inch", "metre"] = "inch"
    style: Literal["town", "rome", "savannah", "floor"] = "town"
    streets: Streets | None = None
    credit: str = ""
    notes: tuple[str, ...] = ()
    _grounds: dict[float, Ground] = field(default_factory=dict, init=False, repr=False)

    def __deepcopy__(self, memo: object) -> "Terrain":
        return self

    @property
    def metres(self) -> float:
        """The metres in one unit."""
        return INCH if self.unit == "inch" else 1.0

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right, top."""
        x0, y0, x1, y1 = self.outline.bounds
        return x0, y0, x1, y1

    @cached_property
    def walkable(self) -> Any:
        """The outline less everything solid."""
        solids = [feature.shape for feature in self.features if feature.solid]
        return self.outline.difference(shapely.union_all(solids)) if solids else self.outline

    @cached_property
    def sight(self) -> Sight:
        """Sight lines past the opaque features."""
        opaque = [feature.shape for feature in self.features if feature.opaque]
        return Sight(opaque or shapely.Polygon())

    def line_of_sight(self, eye: Point, target: Point) -> bool:
        """Whether no opaque terrain lies between two points, or round them."""
        if not clear(self.sight.walls, *eye, *target):
            return False
        return self._thickets is None or not shapely.intersects_xy(self._thickets, *eye)

    @cached_property
    def _thickets(self) -> Any:
        """What is opaque but can be entered, if anything is."""
        shapes = [feature.shape for feature in self.features if feature.opaque > feature.solid]
        return shapely.union_all(shapes) if shapes else None

    def ground(self, radius: float) -> Ground:
        """Where the centre of a base of `radius` may go. Corners are passed within 9% of it."""
        if radius not in self._grounds:
            area = self.walkable.buffer(-radius, join_style="mitre", mitre_limit=1.0)
            self._grounds[radius] = Ground(area)
        return self._grounds[radius]

    def of_kind(self, *kinds: str) -> list[Feature]:
        """The features of those kinds."""
        return [feature for feature in self.features if feature.kind in kinds]

    def with_features(self, features: Iterable[Feature]) -> "Terrain":
        """The same place with other features."""
        return replace(self, features=tuple(features))

    def with_opened(self, feature: Feature, kind: str) -> "Terrain":
        """The same place with one solid feature turned into a `kind` that can be entered."""
        opened = replace(feature, kind=kind, solid=False)
        return self.with_features([opened if it is feature else it for it in self.features])

    def to_json(self) -> dict[str, Json]:
        """A GeoJSON FeatureCollection in the terrain's own coordinates, the rest as extra keys."""
        return {
            "type": "FeatureCollection",
            "features": [
                {
                    "type": "Feature",
                    "properties": {k: v for k, v in vars(feature).items() if k != "shape"},
                    "geometry": mapping(feature.shape),
                }
                for feature in self.features
            ],
            "outline": mapping(self.outline),
            "unit": self.unit,
            "style": self.style,
            "streets": self.streets.to_json() if self.streets else None,
            "credit": self.credit,
            "notes": self.notes,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Json]) -> "Terrain":
        """The exact inverse of `to_json`."""
        return cls(
            shape(data["outline"]),
            tuple(Feature(shape=shape(f["geometry"]), **f["properties"]) for f in data["features"]),
            data["unit"],
            data["style"],
            Streets.from_json(data["streets"]) if data["streets"] else None,
            data["credit"],
            tuple(data["notes"]),
        )
