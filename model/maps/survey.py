"""A whole map sorted into streets, paths and places, from which plans are cut."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely

from .osm import Extract
from .places import Places
from .plan import SURROUNDS, Plan
from .remarks import Remarks
from .ways import Ways


class Survey:
    """The world is flat, so only the map's ground level stays."""

    def __init__(self, extract: Extract) -> None:
        self._remarks = Remarks()
        self._places = Places(extract, self._remarks)
        self.places, self.buildings = self._places.features, self._places.buildings
        self._ways = ways = Ways(extract, self.buildings, self._remarks)
        self.streets, self.crossings, self.clockwise = ways.streets, ways.crossings, ways.clockwise
        self.lines = [way.line for way in ways.streets] + [way.line for way in ways.paths]

    def plan(self, outline: Any, keep_left: bool) -> tuple[Plan, Counter[str]]:
        """The part in and round `outline`, and a tally of what was mended or left out there."""
        near, ways = outline.buffer(SURROUNDS, join_style="mitre"), self._ways
        plan = Plan(outline, crossings=self.crossings, keep_left=keep_left)
        plan.streets = [s._replace(line=part) for s, part in _within(ways.streets, near)]
        plan.paths = [p._replace(line=part) for p, part in _within(ways.paths, near)]
        plan.no_cars, plan.no_people = ways.no_cars, ways.no_people
        touching = shapely.intersects(near, [place.shape for place in self.places])
        plan.places = [place for place, kept in zip(self.places, touching, strict=True) if kept]
        plan.places += (seas := self._places.seas(outline))
        tally = self._remarks.within(outline)
        tally["pieces of coastline too incomplete to give a sea"] = (
            0 if seas else self._places.shores(outline)
        )
        return plan, +tally


def _within(ways: Sequence[Any], box: Any) -> Iterator[tuple[Any, Any]]:
    """Each way with each part of its line that is in the box."""
    lines = np.array([way.line for way in ways], object)
    parts, index = shapely.get_parts(shapely.clip_by_rect(lines, *box.bounds), return_index=True)
    return ((ways[i], part) for i, part in zip(index, parts, strict=True) if part.length)
