"""The built-in players of Cattle Raid, and the parts that a subclass works with."""

from .herdsmen import CloseGuard, Outposts
from .outlook import Outlook
from .player import NEVER, Plan, Player
from .rustlers import Pillage, Rush
from .stalker import Stalker
from .stealth import Stealth

__all__ = [
    "NEVER",
    "CloseGuard",
    "Outlook",
    "Outposts",
    "Pillage",
    "Plan",
    "Player",
    "Rush",
    "Stalker",
    "Stealth",
]
