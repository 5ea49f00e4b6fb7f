"""The agents of the live scenarios, which act on what they have sensed."""

from ..car import Car
from .attention import Attention
from .belief import Belief
from .bystander import Bystander
from .chaser import Chaser
from .eyes import RUNNING, Outlook
from .fugitive import Fugitive
from .person import Person, Sighting, Word
from .quarter import Quarter

__all__ = [
    "RUNNING",
    "Attention",
    "Belief",
    "Bystander",
    "Car",
    "Chaser",
    "Fugitive",
    "Outlook",
    "Person",
    "Quarter",
    "Sighting",
    "Word",
]
