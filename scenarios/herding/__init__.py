"""What the live scenarios with cattle share: the pen, the herd, and how it is shown."""

from .country import country, patch
from .pen import Pen, fenced
from .rulebook import Herding, HerdingSettings
from .scene import cow_details, drover_marks

__all__ = [
    "Herding",
    "HerdingSettings",
    "Pen",
    "country",
    "cow_details",
    "drover_marks",
    "fenced",
    "patch",
]
