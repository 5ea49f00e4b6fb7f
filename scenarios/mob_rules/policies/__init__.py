"""The built-in players of Mob Rules, and the parts to make others from."""

from ..facts import Table
from .hider import Crafty
from .player import Player
from .pursuer import Hostile, Watchful
from .suspicion import Suspicion

__all__ = ["Crafty", "Hostile", "Player", "Suspicion", "Table", "Watchful"]
