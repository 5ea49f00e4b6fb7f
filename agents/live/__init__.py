"""The agents of the live scenarios, which act on what they have sensed."""

from ..car import Car
from .attention import Attention
from .belief import Belief
from .brawler import Brawler
from .bystander import Bystander
from .chaser import Chaser
from .eyes import RUNNING, Outlook
from .fighter import Fighter
from .fugitive import Fugitive
from .person import Person, Sighting, Word
from .quarter import Quarter
from .slaver import Slaver

__all__ = [
    "RUNNING",
    "Attention",
    "Belief",
    "Brawler",
    "Bystander",
    "Car",
    "Chaser",
    "Fighter",
    "Fugitive",
    "Outlook",
    "Person",
    "Quarter",
    "Sighting",
    "Slaver",
    "Word",
]
