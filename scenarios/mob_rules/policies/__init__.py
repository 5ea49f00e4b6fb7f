"""The built-in players of Mob Rules."""

from .hider import Crafty
from .pursuer import Hostile, Watchful

__all__ = ["Crafty", "Hostile", "Watchful"]
