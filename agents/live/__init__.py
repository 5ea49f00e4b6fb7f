"""The agents of the live scenarios, which act on what they have sensed."""

from ..car import Car
from .attention import Attention
from .belief import Belief
from .brawler import Brawler
from .bystander import Bystander
from .chaser import Chaser, Cleared
from .cow import Cow
from .drover import Drover
from .eyes import RUNNING, Outlook
from .fighter import Fighter
from .fugitive import Fugitive
from .herdsman import Herdsman
from .person import Person, Sighting, Word
from .quarter import Quarter
from .rustler import Rustler
from .sentry import Sentry
from .slaver import Slaver
from .trail import Trail, barriers, length, towards, unit

__all__ = [
    "RUNNING",
    "Attention",
    "Belief",
    "Brawler",
    "Bystander",
    "Car",
    "Chaser",
    "Cleared",
    "Cow",
    "Drover",
    "Fighter",
    "Fugitive",
    "Herdsman",
    "Outlook",
    "Person",
    "Quarter",
    "Rustler",
    "Sentry",
    "Sighting",
    "Slaver",
    "Trail",
    "Word",
    "barriers",
    "length",
    "towards",
    "unit",
]
