"""What every live scenario shares: its turn, its seats, and what a side is shown."""

from .rulebook import Live, LiveSettings, OwnWay
from .scene import person_details, person_marks
from .starts import own_points, stand_apart

__all__ = [
    "Live",
    "LiveSettings",
    "OwnWay",
    "own_points",
    "person_details",
    "person_marks",
    "stand_apart",
]
