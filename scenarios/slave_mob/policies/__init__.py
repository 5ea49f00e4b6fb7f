"""The built-in players of Slave Mob. They see only their side's View."""

from .brawler import Brawler
from .street import Street
from .streetwise import Plan, Streetwise

__all__ = ["Brawler", "Plan", "Street", "Streetwise"]
