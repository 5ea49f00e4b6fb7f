"""The people and cars of a street."""

from .errands import Errands
from .fright import Fright
from .people import Car, Civilian, Pursuer
from .spots import even_spots
from .ways import by_road, by_sidewalk

__all__ = [
    "Car",
    "Civilian",
    "Errands",
    "Fright",
    "Pursuer",
    "by_road",
    "by_sidewalk",
    "even_spots",
]
